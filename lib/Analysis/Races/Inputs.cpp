//===- Inputs.cpp - All that one run is given -----------------------------===//

#include "kernel/Analysis/Races/Inputs.h"
#include "kernel/Analysis/Symbolic/Trace.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/IR/Operator.h"

using namespace mlir;
using namespace mlir::kernel;

static RefType getReference(Value root) {
  return cast<RefType>(root.getType());
}

SmallVector<Value> kernel::getCounters(FuncOp kernel) {
  SmallVector<Value> counters;
  for (Value parameter : kernel.getArguments())
    if (llvm::any_of(parameter.getUsers(), [](Operation *user) {
          return isa<AtomicOp>(user) && !user->use_empty();
        }))
      counters.push_back(parameter);
  return counters;
}

std::optional<uint64_t> kernel::getLengthFact(LaunchAttr launch,
                                              Value parameter, unsigned axis) {
  if (!launch || !isa<ImageType>(getReference(parameter).getElement()))
    return getLaunchFact(launch, parameter);
  auto sides =
      launch.getValues().getAs<DenseI64ArrayAttr>(getMemoryName(parameter));
  return sides && axis < sides.size() ? std::optional<uint64_t>(sides[axis])
                                      : std::nullopt;
}

uint32_t Inputs::getLength(Value root, unsigned axis) const {
  Type type = getReference(root).getElement();
  bool isImage = isa<ImageType>(type);
  if (!isImage && !getOpenArray(type))
    return getPartCount(type);
  if (std::optional<uint64_t> fact = getLengthFact(launch, root, axis))
    return *fact;
  const auto *own = lengths.find({root, axis});
  return own != lengths.end() ? own->second : isImage ? imageSide : length;
}

uint64_t Inputs::countScalars(Value parameter) const {
  Type type = getReference(parameter).getElement();
  return getScalarCount(type, getOpenArray(type) ? getLength(parameter) : 0);
}

/// As `--arg` calls it.
static StringRef getPattern(const Inputs &inputs, Value buffer) {
  if (llvm::is_contained(inputs.zeroed, buffer))
    return "zeros";
  return inputs.isRandom ? "random" : inputs.counts ? "iota" : "zeros";
}

/// SplitMix64, as in the launcher: floats are from 0 to 1.
static uint64_t getRandomScalar(uint64_t position, Type type) {
  uint64_t bits = (position + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  bits ^= bits >> 31;
  auto floatType = dyn_cast<FloatType>(type);
  if (!floatType)
    return wrap(bits, type.getIntOrFloatBitWidth());
  int precision = floatType.getFPMantissaWidth();
  APFloat whole(floatType.getFloatSemantics(), bits >> (64 - precision));
  return scalbn(whole, -precision, APFloat::rmNearestTiesToEven)
      .bitcastToAPInt()
      .getZExtValue();
}

static uint64_t encode(uint64_t number, Type type) {
  if (type.isF32())
    return llvm::bit_cast<uint32_t>(static_cast<float>(number));
  if (auto floatType = dyn_cast<FloatType>(type))
    return APFloat(floatType.getFloatSemantics(), number)
        .bitcastToAPInt()
        .getZExtValue();
  return wrap(number, type.getIntOrFloatBitWidth());
}

uint64_t Inputs::getScalar(Value parameter, uint64_t position,
                           Type type) const {
  bool isUniform = getReference(parameter).getSpace() == Space::Uniform;
  if (isUniform && type.isInteger())
    if (auto fact = getLaunchFact(launch, parameter, position))
      return encode(*fact, type);
  if (const auto *own = scalars.find({parameter, position});
      own != scalars.end())
    return encode(own->second, type);
  if (isUniform)
    return encode(uniform, type);
  StringRef pattern = getPattern(*this, parameter);
  return pattern == "random" ? getRandomScalar(position, type)
                             : encode(pattern == "iota" ? position : 0, type);
}

static std::string spellScalar(const Inputs &inputs, Value parameter,
                               uint64_t position) {
  Type type = getScalarType(getReference(parameter).getElement(), position);
  APInt bits(type.getIntOrFloatBitWidth(),
             inputs.getScalar(parameter, position, type));
  SmallString<24> text;
  if (auto floatType = dyn_cast<FloatType>(type))
    APFloat(floatType.getFloatSemantics(), bits).toString(text);
  else
    bits.toString(text, 10, !type.isUnsignedInteger() && !type.isInteger(1));
  return text.str().str();
}

static std::string spellArgument(const Inputs &inputs, Value parameter) {
  if (isa<ImageType>(getReference(parameter).getElement()))
    return llvm::formatv("zeros:{0}x{1}", inputs.getLength(parameter, 0),
                         inputs.getLength(parameter, 1));
  uint64_t count = inputs.countScalars(parameter);
  if (getReference(parameter).getSpace() != Space::Uniform &&
      llvm::none_of(inputs.scalars, [&](const auto &scalar) {
        return scalar.first.first == parameter;
      }))
    return llvm::formatv("{0}:{1}", getPattern(inputs, parameter), count);
  auto list = llvm::map_to_vector(llvm::seq(count), [&](uint64_t position) {
    return spellScalar(inputs, parameter, position);
  });
  if (count > 1 && llvm::all_equal(list))
    return llvm::formatv("fill:{0}:{1}", count, list.front());
  return llvm::join(list, ",");
}

std::string kernel::getFlags(FuncOp kernel, const Inputs &inputs) {
  std::string flags =
      llvm::formatv("--kernel {0} --groups {1:$[,]}", kernel.getName(),
                    llvm::make_range(inputs.workgroupCount.begin(),
                                     inputs.workgroupCount.end()));
  if (inputs.subgroupSize != Inputs::usualSubgroupSize)
    flags += llvm::formatv(" --subgroup-size {0}", inputs.subgroupSize);
  for (Value parameter : kernel.getArguments())
    if (!isView(parameter))
      flags += llvm::formatv(" --arg {0}={1}", getMemoryName(parameter),
                             spellArgument(inputs, parameter));
  return flags;
}
