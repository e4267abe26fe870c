//===- Annotations.cpp - Verify our attributes on any op ------------------===//

#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/IR/Preconditions.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"

using namespace mlir;
using namespace mlir::kernel;

namespace {
/// What an attribute holds, or where it stands: a test, and words for it.
template <typename Subject>
struct Condition {
  StringLiteral description;
  bool (*holds)(Subject);
};

template <typename Place>
struct Annotation {
  StringLiteral name;
  Condition<Attribute> value;
  Condition<Place> place;
};
} // namespace

//===----------------------------------------------------------------------===//
// What they hold
//===----------------------------------------------------------------------===//

using Holds = Condition<Attribute>;

template <uint64_t Least, uint64_t Most>
static bool isIntegerFrom(Attribute value) {
  auto integer = dyn_cast<IntegerAttr>(value);
  if (!integer || integer.getType().isInteger(1) ||
      (integer.getValue().isNegative() &&
       !integer.getType().isUnsignedInteger()))
    return false;
  return integer.getValue().uge(Least) && integer.getValue().ule(Most);
}

template <int32_t Least>
static bool isThreeFrom(Attribute value) {
  auto counts = dyn_cast<DenseI32ArrayAttr>(value);
  return counts && counts.size() == 3 &&
         *llvm::min_element(counts.asArrayRef()) >= Least;
}

template <typename Kind>
static bool is(Attribute value) {
  return isa<Kind>(value);
}

constexpr Holds nothing = {"no value", is<UnitAttr>};
constexpr Holds text = {"a string", is<StringAttr>};
constexpr Holds setNumber = {"an integer from 0 to 31",
                             isIntegerFrom<0, maxSets - 1>};
constexpr Holds smallNumber = {"an integer from 0 to 65535",
                               isIntegerFrom<0, UINT16_MAX>};
constexpr Holds word = {"an integer from 0 to 2^32 - 1",
                        isIntegerFrom<0, UINT32_MAX>};
constexpr Holds count = {"an integer that is not negative",
                         isIntegerFrom<0, INT64_MAX>};
constexpr Holds laneCount = {
    "a power of two", [](Attribute value) {
      return isIntegerFrom<1, INT32_MAX>(value) &&
             cast<IntegerAttr>(value).getValue().isPowerOf2();
    }};
constexpr Holds counts = {"an array of three i32 from 0", isThreeFrom<0>};
constexpr Holds factors = {"an array of three i32 from 1", isThreeFrom<1>};
constexpr Holds preconditions = {
    "an array of '#kernel.precondition'", [](Attribute value) {
      auto array = dyn_cast<ArrayAttr>(value);
      return array && llvm::all_of(array, llvm::IsaPred<PreconditionAttr>);
    }};

//===----------------------------------------------------------------------===//
constexpr Holds flag = {"no value, or a flag's name", [](Attribute value) {
                          return isa<UnitAttr, StringAttr>(value);
                        }};
constexpr Holds floatModes = {
    "a dictionary from execution modes to arrays of widths",
    [](Attribute value) {
      auto modes = dyn_cast<DictionaryAttr>(value);
      return modes && llvm::all_of(modes, [](NamedAttribute mode) {
               return isFloatMode(mode.getName()) &&
                      isa<DenseI32ArrayAttr>(mode.getValue());
             });
    }};
constexpr Holds declaration = {
    R"("readonly", "plain" or "aliased")", [](Attribute value) {
      auto word = dyn_cast<StringAttr>(value);
      return word &&
             (word == "readonly" || word == "plain" || word == "aliased");
    }};
constexpr Holds aliases = {
    "a dictionary of names, each alone or with a buffer's type",
    [](Attribute value) {
      auto names = dyn_cast<DictionaryAttr>(value);
      return names && llvm::all_of(names, [](NamedAttribute name) {
               auto type = dyn_cast<TypeAttr>(name.getValue());
               return type ? isBufferType(type.getValue())
                           : isa<UnitAttr>(name.getValue());
             });
    }};

// Where they stand
//===----------------------------------------------------------------------===//

template <typename... Ops>
static constexpr Condition<Operation *> on(StringLiteral description) {
  return {description, [](Operation *op) { return isa<Ops...>(op); }};
}

constexpr auto onKernel = on<FuncOp, gpu::GPUFuncOp>("a kernel");
constexpr auto onGPUFunc = on<gpu::GPUFuncOp>("a 'gpu.func'");

constexpr Annotation<Operation *> ofOps[] = {
    {targetAttrName,
     {"a '#kernel.target'", is<TargetAttr>},
     on<ModuleOp>("a module")},
    {fusedAttrName, nothing, onKernel},
    {openSizeAttrName, flag, onKernel},
    {foreignAttrName, nothing, onKernel},
    {asWrittenAttrName, nothing, onKernel},
    {uncheckedAttrName, nothing, onKernel},
    {volatileAttrName, nothing, onKernel},
    {nativeFloatsAttrName, floatModes, onKernel},
    {preconditionsAttrName, preconditions, onKernel},
    {subgroupSizeAttrName, laneCount, onKernel},
    {vendorIdAttrName, word, onKernel},
    {cappedLoopsAttrName, nothing, onKernel},
    {floatAtomicsAttrName, nothing, onKernel},
    {minWorkgroupsAttrName, counts, onKernel},
    {minWorkgroupTotalAttrName, count, onKernel},
    {stageAttrName, {"a stage", is<StageAttr>}, onGPUFunc},
    {mergeAttrName, factors, onGPUFunc},
    {gridConstantsAttrName, nothing, onGPUFunc},
    {overwrittenAttrName, nothing, on<VariableOp>("a variable")},
    {skipsZeroAttrName, nothing, on<AtomicOp>("an atomic")},
    {zeroedAttrName, nothing,
     on<spirv::GlobalVariableOp, spirv::UndefOp>(
         "a 'spirv.GlobalVariable' or a 'spirv.Undef'")},
    {arrayLengthAttrName, nothing, on<spirv::FuncOp>("a 'spirv.func'")}};

constexpr Condition<RefType> onAny = {"a parameter",
                                      [](RefType) { return true; }};
constexpr Condition<RefType> onUniform = {"a uniform", [](RefType type) {
                                            return type.getSpace() ==
                                                   Space::Uniform;
                                          }};
constexpr Condition<RefType> onResource = {
    "a buffer or an image",
    [](RefType type) { return type.getSpace() != Space::Uniform; }};
// `read` promises that nothing changes the memory, under any name.
constexpr Condition<RefType> onWritable = {
    "a parameter that is not 'read'",
    [](RefType type) { return !type.getReadOnly(); }};
constexpr Condition<RefType> onWritableBuffer = {
    "a buffer that is not 'read'", [](RefType type) {
      return type.getSpace() == Space::Storage && !type.getReadOnly();
    }};

constexpr Annotation<RefType> ofParameters[] = {
    {FuncOp::nameAttrName, text, onAny},
    {FuncOp::setAttrName, setNumber, onAny},
    {FuncOp::bindingAttrName, smallNumber, onAny},
    {FuncOp::offsetAttrName, smallNumber, onUniform},
    {FuncOp::pushConstantAttrName, nothing, onUniform},
    {FuncOp::overlapGroupAttrName, text, onWritable},
    {FuncOp::coherentAttrName, nothing, onResource},
    {FuncOp::unsharedAttrName, nothing, onResource},
    {FuncOp::inPlaceAttrName, declaration, onResource},
    {FuncOp::viewAttrName, nothing, onResource},
    {FuncOp::aliasesAttrName, aliases, onAny},
    {scratchAttrName, nothing, onWritableBuffer},
    {loopStatusAttrName, nothing, onWritableBuffer}};

//===----------------------------------------------------------------------===//
// Verifying
//===----------------------------------------------------------------------===//

template <typename Place>
static const Annotation<Place> *lookUp(ArrayRef<Annotation<Place>> table,
                                       StringRef name) {
  const auto *found =
      llvm::find_if(table, [&](const auto &each) { return each.name == name; });
  return found == table.end() ? nullptr : found;
}

/// For a name that is not in the table of the place where it stands.
static LogicalResult refuseName(Operation *op, StringRef name) {
  constexpr unsigned maxSlips = 2;
  InFlightDiagnostic error = op->emitError() << "'" << name << "' ";
  if (const auto *known = lookUp<Operation *>(ofOps, name))
    return error << "belongs on " << known->place.description;
  if (lookUp<RefType>(ofParameters, name))
    return error << "belongs on a parameter of a kernel";
  error << "is not an attribute of the kernel dialect";
  auto suggest = [&](const auto &table) {
    for (const auto &each : table)
      if (name.edit_distance(each.name) <= maxSlips)
        error << "; did you mean '" << each.name << "'?";
  };
  suggest(ofOps);
  suggest(ofParameters);
  return error;
}

template <typename Place>
static LogicalResult verifyAnnotation(Operation *op, NamedAttribute attribute,
                                      Place place,
                                      ArrayRef<Annotation<Place>> table) {
  const Annotation<Place> *known = lookUp(table, attribute.getName());
  if (!known)
    return refuseName(op, attribute.getName());
  if (!known->place.holds(place))
    return op->emitError() << "'" << known->name << "' belongs on "
                           << known->place.description;
  if (!known->value.holds(attribute.getValue()))
    return op->emitError() << "'" << known->name << "' takes "
                           << known->value.description << ", not "
                           << attribute.getValue();
  return success();
}

LogicalResult
KernelDialect::verifyOperationAttribute(Operation *op,
                                        NamedAttribute attribute) {
  if (failed(verifyAnnotation<Operation *>(op, attribute, op, ofOps)))
    return failure();
  if (attribute.getName() == preconditionsAttrName)
    return verifyPreconditions(cast<FunctionOpInterface>(op));
  return success();
}

LogicalResult
KernelDialect::verifyRegionArgAttribute(Operation *op, unsigned /*region*/,
                                        unsigned index,
                                        NamedAttribute attribute) {
  if (!onKernel.holds(op))
    return refuseName(op, attribute.getName());
  // One that is not a reference is refused for that, with the whole kernel.
  auto type = dyn_cast<RefType>(
      cast<FunctionOpInterface>(op).getArgumentTypes()[index]);
  return type ? verifyAnnotation<RefType>(op, attribute, type, ofParameters)
              : success();
}

LogicalResult
KernelDialect::verifyRegionResultAttribute(Operation *op, unsigned /*region*/,
                                           unsigned /*index*/,
                                           NamedAttribute attribute) {
  return refuseName(op, attribute.getName());
}
