//===- StructureOps.cpp - Kernels, ids and exits --------------------------===//

#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "mlir/Interfaces/FunctionImplementation.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kernel;

//===----------------------------------------------------------------------===//
// FuncOp
//===----------------------------------------------------------------------===//

static void addSignature(Builder &builder, OperationState &state,
                         TypeRange parameters, ArrayRef<int32_t> workgroupSize,
                         Stage stage) {
  state.addAttribute(FuncOp::getFunctionTypeAttrName(state.name),
                     TypeAttr::get(builder.getFunctionType(parameters, {})));
  state.addAttribute(FuncOp::getWorkgroupSizeAttrName(state.name),
                     builder.getDenseI32ArrayAttr(workgroupSize));
  state.addAttribute(FuncOp::getStageAttrName(state.name),
                     StageAttr::get(builder.getContext(), stage));
}

void FuncOp::build(OpBuilder &builder, OperationState &state, StringRef name,
                   ArrayRef<int32_t> workgroupSize, Stage stage) {
  state.addAttribute(getSymNameAttrName(state.name),
                     builder.getStringAttr(name));
  addSignature(builder, state, {}, workgroupSize, stage);
  OpBuilder::InsertionGuard guard(builder);
  builder.createBlock(state.addRegion());
  ReturnOp::create(builder, state.location);
}

BlockArgument FuncOp::addParameter(StringRef name, RefType type,
                                   Location location, unsigned set) {
  Builder builder(getContext());
  NamedAttrList attributes;
  attributes.set(nameAttrName, builder.getStringAttr(name));
  if (set != 0)
    attributes.set(setAttrName, builder.getI32IntegerAttr(set));
  unsigned index = getNumArguments();
  (void)insertArgument(index, type, attributes.getDictionary(getContext()),
                       location);
  return getArgument(index);
}

StringRef FuncOp::getParameterName(unsigned index) {
  auto name = getArgAttrOfType<StringAttr>(index, nameAttrName);
  return name ? name.getValue() : "";
}

unsigned FuncOp::getParameterSet(unsigned index) {
  auto set = getArgAttrOfType<IntegerAttr>(index, setAttrName);
  return set ? set.getValue().getLimitedValue(UINT_MAX) : 0;
}

int64_t FuncOp::getInvocationCount() {
  ArrayRef<int32_t> size = getWorkgroupSize();
  return int64_t{size[0]} * size[1] * size[2];
}

void FuncOp::getAsmBlockArgumentNames(Region &region,
                                      OpAsmSetValueNameFn setName) {
  for (BlockArgument parameter : region.getArguments())
    setName(parameter, getParameterName(parameter.getArgNumber()));
}

static ParseResult parseStage(OpAsmParser &parser, Stage &stage,
                              SmallVectorImpl<int32_t> &workgroupSize) {
  StringRef keyword;
  if (succeeded(
          parser.parseOptionalKeyword(&keyword, {"vertex", "fragment"}))) {
    stage = *symbolizeStage(keyword);
    workgroupSize.assign(3, 1);
    return success();
  }
  stage = Stage::Compute;
  return failure(
      parser.parseKeyword("workgroup_size") ||
      parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, [&] {
        return parser.parseInteger(workgroupSize.emplace_back());
      }));
}

ParseResult FuncOp::parse(OpAsmParser &parser, OperationState &state) {
  StringAttr name;
  SmallVector<OpAsmParser::Argument> parameters;
  Stage stage;
  SmallVector<int32_t> workgroupSize;
  if (parser.parseSymbolName(name, getSymNameAttrName(state.name),
                             state.attributes) ||
      parser.parseArgumentList(parameters, AsmParser::Delimiter::Paren,
                               /*allowType=*/true, /*allowAttrs=*/true) ||
      parseStage(parser, stage, workgroupSize) ||
      parser.parseOptionalAttrDictWithKeyword(state.attributes))
    return failure();

  Builder &builder = parser.getBuilder();
  SmallVector<Type> types;
  for (OpAsmParser::Argument &parameter : parameters) {
    types.push_back(parameter.type);
    NamedAttrList attributes(parameter.attrs);
    if (!attributes.get(nameAttrName))
      attributes.set(nameAttrName, builder.getStringAttr(
                                       parameter.ssaName.name.drop_front()));
    parameter.attrs = attributes.getDictionary(parser.getContext());
  }
  addSignature(builder, state, types, workgroupSize, stage);
  call_interface_impl::addArgAndResultAttrs(builder, state, parameters, {},
                                            getArgAttrsAttrName(state.name),
                                            getResAttrsAttrName(state.name));
  return parser.parseRegion(*state.addRegion(), parameters);
}

void FuncOp::print(OpAsmPrinter &printer) {
  printer << ' ';
  printer.printSymbolName(getName());
  function_interface_impl::printFunctionSignature(
      printer, *this, getArgumentTypes(), /*isVariadic=*/false, {});
  if (getStage() == Stage::Compute)
    printer << " workgroup_size [" << getWorkgroupSize() << "]";
  else
    printer << ' ' << stringifyStage(getStage());
  function_interface_impl::printFunctionAttributes(
      printer, *this,
      {getFunctionTypeAttrName(), getStageAttrName(), getArgAttrsAttrName(),
       getWorkgroupSizeAttrName()});
  printer << ' ';
  printer.printRegion(getBody(), /*printEntryBlockArgs=*/false);
}

static LogicalResult verifyLaunchFact(FuncOp kernel, NamedAttribute fact) {
  auto indices = llvm::seq(kernel.getNumArguments());
  auto index = llvm::find_if(indices, [&](unsigned each) {
    return kernel.getParameterName(each) == fact.getName();
  });
  if (index == indices.end())
    return kernel.emitOpError("has no parameter ")
           << fact.getName() << ", which a launch names";
  auto scalars = dyn_cast<DenseI64ArrayAttr>(fact.getValue());
  auto type = cast<RefType>(kernel.getArgumentTypes()[*index]);
  if (!scalars)
    return success();
  if (isa<ImageType>(type.getElement())) {
    if (scalars.size() == 2)
      return success();
    return kernel.emitOpError("has a launch that gives the image ")
           << fact.getName() << " " << scalars.size() << " sides, not 2";
  }
  if (type.getSpace() != Space::Uniform ||
      getScalarCount(type.getElement()) != scalars.asArrayRef().size())
    return kernel.emitOpError("has a launch that gives ")
           << fact.getName() << " " << scalars.size()
           << " scalars, but it is not a uniform of so many";
  return success();
}

LogicalResult FuncOp::verify() {
  // Well above any device's limits, and low enough not to overflow.
  constexpr int32_t maxInvocations = 65536;
  if (llvm::max_element(getWorkgroupSize())[0] > maxInvocations ||
      getInvocationCount() > maxInvocations)
    return emitError() << "a workgroup has at most " << maxInvocations
                       << " invocations, and devices allow about 1024";
  if (getMerge() && !getGridConstants())
    return emitOpError("with 'merge' needs 'grid_constants'");
  if (getNumResults() != 0)
    return emitOpError("cannot have results");

  llvm::StringSet<> names;
  for (auto [index, type] : llvm::enumerate(getArgumentTypes())) {
    auto reference = dyn_cast<RefType>(type);
    if (!reference || reference.getSpace() == Space::Private ||
        reference.getSpace() == Space::Shared)
      return emitOpError("parameter ")
             << index << " must be a storage, uniform or image reference";
    StringRef name = getParameterName(index);
    if (name.empty() || !names.insert(name).second)
      return emitOpError("parameter ") << index << " needs a name of its own";
  }
  for (Attribute launch :
       getLaunches().value_or(ArrayAttr::get(getContext(), {})))
    for (NamedAttribute fact : cast<LaunchAttr>(launch).getValues())
      if (failed(verifyLaunchFact(*this, fact)))
        return failure();
  return success();
}

/// The only stage that may run `op`, if there is one.
static std::optional<Stage> getRequiredStage(Operation *op) {
  return TypeSwitch<Operation *, std::optional<Stage>>(op)
      .Case([](SharedOp) { return Stage::Compute; })
      .Case([](FragCoordOp) { return Stage::Fragment; })
      .Case([](IdOp id) {
        return id.getKind() == IdKind::Vertex ? Stage::Vertex : Stage::Compute;
      })
      .Case([](SyncOpInterface sync) -> std::optional<Stage> {
        if (sync.getScope() != Scope::Device)
          return Stage::Compute;
        return std::nullopt;
      })
      .Default(std::optional<Stage>());
}

LogicalResult FuncOp::verifyRegions() {
  if (!isa<ReturnOp>(front().back()))
    return emitOpError("must end with 'kernel.return'");
  if (failed(verifyBindings(*this, getGridConstants())))
    return failure();
  WalkResult result = getBody().walk([&](Operation *op) -> WalkResult {
    std::optional<Stage> stage = getRequiredStage(op);
    if (stage && *stage != getStage())
      return op->emitOpError("needs the ")
             << stringifyStage(*stage) << " stage";
    if (op->hasTrait<OpTrait::IsTerminator>() || op->getNumRegions() != 0)
      if (llvm::any_of(op->getOperandTypes(),
                       llvm::IsaPred<RefType, LabelType>))
        return op->emitOpError("cannot carry a reference or a label");
    return success();
  });
  return failure(result.wasInterrupted());
}

//===----------------------------------------------------------------------===//
// IdOp
//===----------------------------------------------------------------------===//

LogicalResult IdOp::verify() {
  if (getKind() > IdKind::WorkgroupCount)
    return getAxis() ? emitOpError("of this kind takes no axis")
                     : LogicalResult(success());
  if (!getAxis() || *getAxis() == Axis::W)
    return emitOpError("of this kind needs an axis: x, y or z");
  return success();
}

bool IdOp::isUniformIn(Scope scope) {
  switch (getKind()) {
  case IdKind::WorkgroupSize:
  case IdKind::WorkgroupCount:
  case IdKind::SubgroupSize:
    return true;
  case IdKind::Workgroup:
  case IdKind::SubgroupCount:
    return scope <= Scope::Workgroup;
  case IdKind::Subgroup:
    return scope == Scope::Subgroup;
  default:
    return false;
  }
}

OpFoldResult IdOp::fold(FoldAdaptor) {
  auto kernel = (*this)->getParentOfType<FuncOp>();
  if (!kernel)
    return {};
  int32_t size = kernel.getWorkgroupSize()[getDimension()];
  if (getKind() == IdKind::WorkgroupSize)
    return IntegerAttr::get(getType(), size);
  if (getKind() == IdKind::Local && size == 1)
    return IntegerAttr::get(getType(), 0);
  return {};
}

void IdOp::getAsmResultNames(OpAsmSetValueNameFn setName) {
  std::string name = stringifyIdKind(getKind()).str();
  if (getAxis())
    name += ("_" + stringifyAxis(*getAxis())).str();
  setName(getResult(), name);
}

//===----------------------------------------------------------------------===//
// ScopeOp and ExitOp
//===----------------------------------------------------------------------===//

void ScopeOp::build(OpBuilder &builder, OperationState &state) {
  state.addRegion()->emplaceBlock().addArgument(builder.getType<LabelType>(),
                                                state.location);
}

ParseResult ScopeOp::parse(OpAsmParser &parser, OperationState &state) {
  OpAsmParser::Argument label;
  label.type = parser.getBuilder().getType<LabelType>();
  return failure(parser.parseArgument(label) ||
                 parser.parseRegion(*state.addRegion(), label) ||
                 parser.parseOptionalAttrDict(state.attributes));
}

void ScopeOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getLabel() << ' ';
  printer.printRegion(getRegion(), /*printEntryBlockArgs=*/false);
  printer.printOptionalAttrDict((*this)->getAttrs());
}

LogicalResult ScopeOp::verify() {
  if (getBody()->getNumArguments() != 1 ||
      !isa<LabelType>(getLabel().getType()))
    return emitOpError("needs a label as its only block argument");
  return success();
}

LogicalResult ExitOp::verify() {
  for (Operation *parent = (*this)->getParentOp();
       isa_and_present<scf::IfOp, LoopOp, ScopeOp>(parent);
       parent = parent->getParentOp())
    if (auto scope = dyn_cast<ScopeOp>(parent))
      if (scope.getLabel() == getLabel())
        return success();
  return emitOpError("can only leave 'scf.if', 'kernel.loop' and "
                     "'kernel.scope' on the way to its scope");
}
