//===- Emitter.cpp - From one entry point to a kernel ---------------------===//

#include "Emitter.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::reader;
using enum spv::Op;

void OpListener::notifyOperationInserted(Operation *op,
                                         OpBuilder::InsertPoint previous) {
  OperationBudget::notifyOperationInserted(op, previous);
  // With `contract`, upstream would cancel one conversion against another.
  if (auto real = dyn_cast<arith::ArithFastMathInterface>(op);
      real && !isa<arith::ExtFOp, arith::TruncFOp, arith::CmpFOp>(op))
    op->setAttr(real.getFastMathAttrName(),
                arith::FastMathFlagsAttr::get(op->getContext(), freedom));
}

Emitter::Emitter(const Module &module, Locator &locator, FuncOp kernel,
                 Interface &interface, OpListener &listener)
    : module(module), locator(locator), kernel(kernel), interface(interface),
      listener(listener),
      builder(kernel.getLoc(), kernel.front().getTerminator(), &listener) {}

/// Calls within calls can stand for work without end, and need make no op.
bool Emitter::isOver(uint64_t steps) {
  stepsLeft -= std::min(steps, stepsLeft);
  if (stepsLeft == 0)
    fail("with its calls inlined, this kernel is too large to read; call the "
         "large functions from fewer places");
  return locator.hasFailed() || listener.isSpent();
}

// Values

/// A value of SPIR-V reaches all that its block dominates, and one of ours only
/// the end of its region. So a variable is moved out as far as its uses need,
/// and any other value goes through a variable.
Value Emitter::use(Value value) {
  auto isVisible = [&] {
    return value.getParentRegion()->isAncestor(builder.getBlock()->getParent());
  };
  if (isVisible())
    return value;
  Operation *op = value.getDefiningOp();
  if (std::optional<uint64_t> bits = getConstantBits(op))
    return getConstant(value.getType(), *bits);
  if (isa<VariableOp>(op)) {
    while (!isVisible())
      op->moveBefore(op->getParentOp());
    return value;
  }
  Value &variable = spills[value];
  if (!variable) {
    ImplicitLocOpBuilder after(op->getLoc(), op->getBlock(),
                               std::next(op->getIterator()), &listener);
    variable = VariableOp::create(after, "", value.getType());
    StoreOp::create(after, value, variable, ValueRange());
  }
  return LoadOp::create(builder, use(variable), ValueRange());
}

Value Emitter::getConstant(Type type, uint64_t bits) {
  if (auto fragment = dyn_cast<FragmentType>(type))
    return FragmentSplatOp::create(builder, type,
                                   getConstant(fragment.getElement(), bits));
  unsigned width = type.getIntOrFloatBitWidth();
  APInt number(width, wrap(bits, width));
  auto real = dyn_cast<FloatType>(type);
  TypedAttr attribute =
      real ? TypedAttr(FloatAttr::get(
                 real, APFloat(real.getFloatSemantics(), number)))
           : IntegerAttr::get(type, number);
  Value &constant = constants[attribute];
  if (!constant) {
    auto top = OpBuilder::atBlockBegin(&kernel.front(), &listener);
    constant = arith::ConstantOp::create(top, kernel.getLoc(), attribute);
  }
  return constant;
}

Value Emitter::createFloat(Value like, double value) {
  Type type = like.getType();
  return getConstant(type, builder.getFloatAttr(type, value)
                               .getValue()
                               .bitcastToAPInt()
                               .getZExtValue());
}

SmallVector<Type> Emitter::getScalarTypes(const TypeInfo &type) {
  if (!type.isComposite() || type.scalarCount == 0)
    return SmallVector<Type>(type.scalarCount, type.scalar);
  SmallVector<Type> types;
  for (uint64_t position : llvm::seq(type.length))
    llvm::append_range(types, getScalarTypes(type.getPart(position)));
  return types;
}

Item Emitter::getConstant(const Constant &constant) {
  Item item{constant.type};
  if (isLarge(*constant.type)) {
    item.place = {&memories.emplace_back(Memory{.kind = Memory::Table,
                                                .type = constant.type,
                                                .table = &constant}),
                  constant.type};
    return item;
  }
  for (auto [position, type] : llvm::enumerate(getScalarTypes(*constant.type)))
    item.scalars.push_back(getConstant(type, constant.getBits(position)));
  return item;
}

/// What a constant that was not folded does, as a function would say it.
static Instruction getComputation(Instruction constant,
                                  SmallVector<uint32_t> &words) {
  if (constant.opcode == OpConstantComposite ||
      constant.opcode == OpSpecConstantComposite)
    constant.opcode = OpCompositeConstruct;
  if (constant.opcode != OpSpecConstantOp)
    return constant;
  words = {constant[0], constant[1]};
  llvm::append_range(words, constant.from(3));
  return {static_cast<spv::Op>(constant[2] & spv::OpCodeMask),
          constant.position, words};
}

Item Emitter::get(Id id) {
  if (const Constant *constant = module.findConstant(id))
    return getConstant(*constant);
  if (const Instruction *deferred = module.findDeferred(id);
      deferred && !isOver()) {
    llvm::SaveAndRestore deeper(nesting, nesting + 1);
    llvm::SaveAndRestore instruction(current);
    llvm::SaveAndRestore arguments(firstArgument);
    llvm::SaveAndRestore freedom(listener.freedom);
    Location location = builder.getLoc();
    SmallVector<uint32_t> words;
    if (nesting > maxNesting)
      fail("this constant rests on itself, or on too many others");
    else
      emit(getComputation(*deferred, words));
    builder.setLoc(location);
  }
  Item item = frame->items.lookup(id);
  if (!item.type)
    item = globals.lookup(id);
  if (!item.type) {
    fail("%" + Twine(id) + " is not a value that is defined before this");
    return {&interface.getPlaceholder(), {getWord(0)}};
  }
  isOver(item.scalars.size() + item.type->memberCount);
  for (Value &value : llvm::concat<Value>(item.scalars, item.place.path))
    value = use(value);
  return item;
}

static bool isIn(Domain domain, Type type) {
  if (auto fragment = dyn_cast<FragmentType>(type))
    type = fragment.getElement();
  switch (domain) {
  case Domain::Bool:
    return type.isInteger(1);
  case Domain::Integer:
    return type.isInteger() && !type.isInteger(1);
  case Domain::Word:
    return type.isInteger(32);
  case Domain::BoolOrInteger:
    return type.isInteger();
  case Domain::Float:
    return isa<FloatType>(type);
  case Domain::Single:
    return type.isF32();
  default:
    return true;
  }
}

Scalars Emitter::getScalars(Id id, Domain domain,
                            std::optional<uint64_t> count) {
  Item item = get(id);
  TypeInfo::Kind kind = item.type->kind;
  bool isPlain = kind == TypeInfo::Scalar || kind == TypeInfo::Vector ||
                 kind == TypeInfo::Matrix;
  if (isPlain && isIn(domain, item.type->scalar) &&
      item.scalars.size() == count.value_or(item.scalars.size()))
    return item.scalars;
  fail("%" + Twine(id) + " has the wrong type for this instruction");
  Type type = domain == Domain::Bool ? builder.getI1Type()
              : domain == Domain::Float || domain == Domain::Single
                  ? Type(builder.getF32Type())
                  : builder.getI32Type();
  return Scalars(count.value_or(1), getConstant(type, 0));
}

Scalars Emitter::getScalars(Id id, Type type, uint64_t count) {
  Scalars scalars = getScalars(id, Domain::Any, count);
  if (scalars.empty() || scalars.front().getType() == type)
    return scalars;
  fail("%" + Twine(id) + " has the wrong type for this instruction");
  return Scalars(count, getConstant(type, 0));
}

Value Emitter::getIndex(Id id) {
  // Vulkan binds at most 4 GiB, so no index in range needs more bits.
  const TypeInfo *type = module.findTypeOf(id);
  return resize(getScalars(id, Domain::Integer, 1).front(),
                builder.getI32Type(), type && !type->isUnsigned);
}

const TypeInfo &Emitter::getResultType() {
  const TypeInfo *type = module.findType(current[0]);
  if (!type)
    fail("%" + Twine(current[0]) + " is not a type");
  return type ? *type : interface.getPlaceholder();
}

void Emitter::define(Item item) {
  const TypeInfo &type = getResultType();
  bool fits = isLarge(type)
                  ? item.place.memory &&
                        item.place.type->scalarCount == type.scalarCount
                  : llvm::equal(ValueRange(item.scalars).getTypes(),
                                getScalarTypes(type));
  if (!fits || isOver(type.memberCount))
    return fail("this does not give a value of its result type");
  item.type = &type;
  frame->items[current[1]] = std::move(item);
}

void Emitter::map(Domain result, ArrayRef<Domain> domains, Formula formula) {
  const TypeInfo &type = getResultType();
  bool isFragment = type.kind == TypeInfo::Fragment;
  if (!llvm::is_contained({TypeInfo::Scalar, TypeInfo::Vector, TypeInfo::Matrix,
                           TypeInfo::Fragment},
                          type.kind) ||
      !isIn(result, type.scalar))
    return fail("this instruction cannot give a value of its result type");
  auto getElement = [](Value value) {
    auto fragment = dyn_cast<FragmentType>(value.getType());
    return fragment ? fragment.getElement() : value.getType();
  };
  SmallVector<Scalars> operands;
  for (auto [index, domain] : llvm::enumerate(domains)) {
    Id id = getArgument(index);
    const TypeInfo *given = module.findTypeOf(id);
    operands.push_back(isFragment && given && given->kind == TypeInfo::Fragment
                           ? get(id).scalars
                           : getScalars(id, Domain::Any));
    Type element = getElement(operands.back().front());
    if ((operands.back().size() != 1 &&
         operands.back().size() != type.scalarCount) ||
        (domain == Domain::Same ? element != getElement(operands[0][0])
                                : !isIn(domain, element)))
      fail("%" + Twine(id) + " has the wrong type for this instruction");
  }
  if (isOver())
    return;
  if (isFragment)
    return mapFragments(operands, formula);
  Scalars results;
  for (uint64_t position : llvm::seq(type.scalarCount))
    results.push_back(
        formula(llvm::map_to_vector(operands, [&](const Scalars &operand) {
          return operand[position % operand.size()];
        })));
  define(results);
}

Type Emitter::getResultScalar() {
  Type scalar = getResultType().scalar;
  auto fragment = dyn_cast<FragmentType>(scalar);
  return fragment ? fragment.getElement() : scalar;
}

// Instructions

void Emitter::setInstruction(const Instruction &instruction,
                             const Twine &form) {
  current = instruction;
  Location position = locator.locate(instruction);
  Location location = withOrigin(
      position, form.isTriviallyEmpty()
                    ? getName(instruction.opcode)
                    : (form + " at line " + Twine(getLine(position))).str());
  builder.setLoc(frame && frame->call
                     ? Location(CallSiteLoc::get(location, frame->call))
                     : location);
}

void Emitter::dispatch() {
  if (current.opcode == OpFunctionCall)
    return emitCall();
  if (emitMemoryOp() || emitCompositeOp())
    return;
  if (usesUnmodelledType())
    return;
  if (current.opcode == OpExtInst)
    return emitLibraryCall();
  if (!emitArithmetic() && !emitMatrixOp() && !emitSynchronization() &&
      !emitSubgroupOp() && !emitImageOp() && !emitFragmentOp())
    emitUnmodelled();
}

void Emitter::emit(const Instruction &instruction) {
  if (module.isDebugInfo(instruction) ||
      instruction.opcode == OpSelectionMerge ||
      instruction.opcode == OpLoopMerge)
    return;
  setInstruction(instruction);
  bool hasResult = module.hasResult(instruction);
  firstArgument = instruction.opcode == OpExtInst ? 4 : hasResult ? 2 : 0;
  bool isStrict =
      hasResult &&
      module.getDecoration(instruction[1], spv::Decoration::NoContraction);
  using enum arith::FastMathFlags;
  listener.freedom = isStrict ? afn : afn | contract;
  dispatch();
}

LogicalResult Emitter::emit(const Function &entry) {
  Frame outermost{entry, nullptr, {}};
  frame = &outermost;
  for (const Instruction &variable : module.variables) {
    builder.setLoc(kernel.getLoc());
    current = variable;
    if (!isOver())
      globals[variable[1]] = {
          &getResultType(), {getWord(0)}, declare(variable)};
  }
  emitFunction(outermost);
  frame = nullptr;
  return failure(isOver());
}
