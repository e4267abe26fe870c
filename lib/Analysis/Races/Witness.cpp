//===- Witness.cpp - Find a run that races --------------------------------===//

#include "kernel/Analysis/Races/Witness.h"
#include "Replay.h"
#include "kernel/Dialect/Kernel/IR/Agreement.h"

using namespace mlir;
using namespace mlir::kernel;

/// For each workgroup of a run, in operations of one invocation.
constexpr int64_t shortRun = 1'500'000;
constexpr int64_t longRun = 4'000'000;
constexpr uint64_t tripsOverBuffer = 8;
constexpr uint64_t leastLength = 256;

static bool isGiven(LaunchAttr launch, unsigned axis) {
  return launch && launch.getGroups()[axis] >= 0;
}

static std::array<uint32_t, 3> chooseCounts(FuncOp kernel, LaunchAttr launch) {
  launch = launch ? launch : assumeUsualAxes(kernel, launch);
  std::array<uint32_t, 3> counts;
  for (auto [axis, count] : llvm::enumerate(counts))
    count = isGiven(launch, axis) ? launch.getGroups()[axis] : 2;
  return counts;
}

/// Whether a buffer's length may decide when a loop ends.
static bool loopsOverLength(FuncOp kernel) {
  llvm::SetVector<Value> reached;
  kernel.walk([&](LengthOp length) { reached.insert(length); });
  for (size_t next = 0; next < reached.size(); ++next)
    for (Operation *user : reached[next].getUsers()) {
      if (isa<scf::ForOp, scf::WhileOp, scf::ConditionOp>(user))
        return true;
      if (isa<scf::YieldOp>(user))
        user = user->getParentOp();
      if (!isa<AccessOpInterface>(user))
        reached.insert_range(user->getResults());
    }
  return false;
}

/// A loop over a long buffer would use up a run's steps before what follows it,
/// so it gets a few trips for each invocation.
static uint32_t chooseLength(FuncOp kernel, ArrayRef<uint32_t> counts) {
  if (!loopsOverLength(kernel))
    return Inputs::usualLength;
  uint64_t length = tripsOverBuffer * kernel.getInvocationCount();
  for (uint32_t count : counts)
    length = std::min<uint64_t>(length * count, Inputs::usualLength);
  return std::max(length, leastLength);
}

/// Runs the first workgroup, its neighbours, and the last.
static std::optional<Witness> tryInputs(FuncOp kernel, Inputs inputs,
                                        bool onlyCertain) {
  using Id = std::array<uint32_t, 3>;
  const Id &counts = inputs.workgroupCount;
  SmallVector<Id> ids = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  if (Id last = {counts[0] - 1, counts[1] - 1, counts[2] - 1};
      !llvm::is_contained(ids, last))
    ids.push_back(last);
  Replay replay(kernel, inputs);
  for (const Id &id : ids) {
    bool exists = true, isCertain = true;
    for (unsigned axis : {0, 1, 2}) {
      exists &= id[axis] < counts[axis];
      isCertain &= id[axis] == 0 || isGiven(inputs.launch, axis);
    }
    if (!exists || (onlyCertain && !isCertain))
      continue;
    replay.run(id, isCertain, onlyCertain ? shortRun : longRun);
    if (replay.getWitness() && replay.getWitness()->isCertain)
      break;
  }
  if (replay.getWitness() || !replay.hasMissedBuffer() ||
      inputs.length == Inputs::usualLength)
    return replay.getWitness();
  inputs.length = Inputs::usualLength;
  return tryInputs(kernel, inputs, onlyCertain);
}

std::optional<Witness> kernel::findWitness(FuncOp kernel, LaunchAttr launch,
                                           bool onlyCertain) {
  if (kernel.getStage() != Stage::Compute || hasUnknownOp(kernel))
    return std::nullopt;
  bool hasChoice = llvm::any_of(kernel.getArguments(), [&](Value parameter) {
    return cast<RefType>(parameter.getType()).getSpace() == Space::Uniform &&
           !getLaunchFact(launch, parameter);
  });
  Inputs inputs{launch, chooseCounts(kernel, launch)};
  inputs.length = chooseLength(kernel, inputs.workgroupCount);
  for (bool counts : {true, false})
    for (uint32_t uniform : {3, 0, 1, 100}) {
      inputs.counts = counts;
      inputs.uniform = uniform;
      std::optional<Witness> witness = tryInputs(kernel, inputs, onlyCertain);
      if (onlyCertain)
        return witness && witness->isCertain ? witness : std::nullopt;
      if (witness)
        return witness;
      if (!hasChoice)
        break;
    }
  return std::nullopt;
}

static bool holdsBool(Type type) {
  return type
      .walk([](IntegerType integer) {
        return integer.getWidth() == 1 ? WalkResult::interrupt()
                                       : WalkResult::advance();
      })
      .wasInterrupted();
}

static std::string getArgument(Value parameter, const Inputs &inputs) {
  auto reference = cast<RefType>(parameter.getType());
  Type type = reference.getElement();
  std::optional<uint64_t> fact = getLaunchFact(inputs.launch, parameter);
  if (isa<ImageType>(type))
    return llvm::formatv("zeros:{0}x{0}", Inputs::imageSide);
  if (reference.getSpace() == Space::Uniform) {
    if (fact && type.isInteger())
      return type.isSignlessInteger(32) || type.isSignlessInteger(64)
                 ? std::to_string(
                       llvm::SignExtend64(*fact, type.getIntOrFloatBitWidth()))
                 : std::to_string(*fact);
    uint32_t value = holdsBool(type) ? inputs.uniform != 0 : inputs.uniform;
    if (!isComposite(type))
      return std::to_string(value);
    return llvm::formatv("fill:{0}:{1}", getScalarCount(type), value);
  }
  auto array = dyn_cast<ArrayType>(type);
  uint64_t scalars =
      array && array.hasRunTimeLength()
          ? fact.value_or(inputs.length) * getScalarCount(array.getElement())
          : getScalarCount(type);
  return llvm::formatv(
      "{0}:{1}", inputs.counts && !holdsBool(type) ? "iota" : "zeros", scalars);
}

std::string kernel::getFlags(FuncOp kernel, const Inputs &inputs) {
  std::string flags =
      llvm::formatv("--kernel {0} --groups {1:$[,]}", kernel.getName(),
                    llvm::make_range(inputs.workgroupCount.begin(),
                                     inputs.workgroupCount.end()));
  for (Value parameter : kernel.getArguments())
    flags += llvm::formatv(" --arg {0}={1}", getMemoryName(parameter),
                           getArgument(parameter, inputs));
  return flags;
}
