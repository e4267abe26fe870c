//===- Choices.cpp - The inputs that a search may choose ------------------===//

#include "Choices.h"
#include "kernel/Analysis/Symbolic/Trace.h"
#include "kernel/Dialect/Kernel/IR/Operator.h"
#include "mlir/IR/Matchers.h"

#include <random>

using namespace mlir;
using namespace mlir::kernel;
using llvm::DynamicAPInt;

/// What is chosen must be no burden to the interpreter, or to a command line.
constexpr uint64_t maxInvocations = 1 << 24, maxScalars = 1 << 24;
constexpr int64_t maxImageSide = 1 << 12;
constexpr uint64_t maxListed = 2048;

//===----------------------------------------------------------------------===//
// Plain inputs
//===----------------------------------------------------------------------===//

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
static uint32_t getPlainLength(FuncOp kernel, ArrayRef<uint32_t> counts) {
  constexpr uint64_t tripsOverBuffer = 8, leastLength = 256;
  if (!loopsOverLength(kernel))
    return Inputs::usualLength;
  uint64_t length = tripsOverBuffer * kernel.getInvocationCount();
  for (uint32_t count : counts)
    length = std::min<uint64_t>(length * count, Inputs::usualLength);
  return std::max(length, leastLength);
}

static void splitAtAnd(ClaimAttr test, SmallVector<ClaimAttr> &parts) {
  if (test.getKind() != ClaimKind::And)
    return parts.push_back(test);
  for (ClaimAttr operand : test.getOperands())
    splitAtAnd(operand, parts);
}

Choices::Choices(FuncOp kernel, LaunchAttr launch,
                 std::optional<unsigned> subgroupSize)
    : kernel(kernel), plain{launch}, isSubgroupSizeOpen(!subgroupSize) {
  LaunchAttr meant = launch ? launch : assumeUsualAxes(kernel, launch);
  for (auto [axis, count] : llvm::enumerate(meant.getGroups())) {
    isCountOpen[axis] = count < 0;
    plain.workgroupCount[axis] = count < 0 ? 2 : count;
  }
  plain.length = getPlainLength(kernel, plain.workgroupCount);
  plain.subgroupSize = subgroupSize.value_or(Inputs::usualSubgroupSize);
  plain.zeroed = getCounters(kernel);
  for (ClaimAttr test : getPreconditions(kernel))
    splitAtAnd(test, tests);
}

Inputs Choices::getPlain(uint32_t uniform, bool counts) const {
  Inputs inputs = plain;
  inputs.uniform = uniform;
  inputs.counts = counts;
  return inputs;
}

//===----------------------------------------------------------------------===//
// Choosing
//===----------------------------------------------------------------------===//

static Space getSpace(Value root) {
  return cast<RefType>(root.getType()).getSpace();
}

static Type getElement(Value root) {
  return cast<RefType>(root.getType()).getElement();
}

static bool hasOpenLength(Value root) {
  Type type = getElement(root);
  return getOpenArray(type) || isa<ImageType>(type);
}

LogicalResult Choices::chooseScalar(Inputs &inputs, Value parameter,
                                    uint64_t position, int64_t value) const {
  if (position >= inputs.countScalars(parameter) ||
      (getSpace(parameter) == Space::Uniform &&
       getLaunchFact(plain.launch, parameter, position)))
    return failure();
  auto type =
      dyn_cast<IntegerType>(getScalarType(getElement(parameter), position));
  if (!type)
    return failure();
  inputs.scalars[{parameter, position}] = wrap(value, type.getWidth());
  return success();
}

LogicalResult Choices::chooseLength(Inputs &inputs, Value parameter,
                                    unsigned axis, int64_t value) const {
  if (!hasOpenLength(parameter) || getLengthFact(plain.launch, parameter, axis))
    return failure();
  Type type = getElement(parameter);
  uint64_t each = isa<ImageType>(type)
                      ? 1
                      : getScalarCount(getOpenArray(type).getElement());
  int64_t most = isa<ImageType>(type) ? maxImageSide : maxScalars / each;
  if (value < 1 || value > most)
    return failure();
  inputs.lengths[{parameter, axis}] = value;
  if (value * each > maxListed)
    inputs.scalars.remove_if(
        [&](const auto &scalar) { return scalar.first.first == parameter; });
  return success();
}

LogicalResult Choices::chooseCount(Inputs &inputs, unsigned axis,
                                   int64_t value) const {
  if (!isCountOpen[axis] || value < 1 || value > usualWorkgroupCount)
    return failure();
  uint64_t invocations = kernel.getInvocationCount();
  for (auto [other, count] : llvm::enumerate(inputs.workgroupCount))
    invocations = llvm::SaturatingMultiply<uint64_t>(
        invocations, other == axis ? value : count);
  if (invocations > maxInvocations && value > inputs.workgroupCount[axis])
    return failure();
  inputs.workgroupCount[axis] = value;
  return success();
}

LogicalResult Choices::choose(Inputs &inputs, ClaimAttr choice,
                              int64_t value) const {
  switch (choice.getKind()) {
  case ClaimKind::Scalar:
    if (value < 0 && !isSigned(kernel, choice))
      return failure();
    return chooseScalar(inputs, getParameter(kernel, choice),
                        choice.getNumber(), value);
  case ClaimKind::Length:
    return chooseLength(inputs, getParameter(kernel, choice),
                        choice.getNumber(), value);
  case ClaimKind::WorkgroupCount:
    return chooseCount(inputs, choice.getNumber(), value);
  default:
    if (!isSubgroupSizeOpen || !llvm::is_contained(subgroupSizes, value))
      return failure();
    inputs.subgroupSize = value;
    return success();
  }
}

LogicalResult Choices::lengthen(Inputs &inputs,
                                const llvm::MapVector<Value, uint32_t> &needed,
                                ArrayRef<Value> roots) const {
  bool isChanged = false;
  for (auto [root, length] : needed)
    isChanged |= llvm::is_contained(roots, root) &&
                 succeeded(chooseLength(inputs, root, 0, length));
  return success(isChanged && countBroken(inputs) == 0);
}

Inputs Choices::getScattered(uint32_t seed) const {
  constexpr int64_t numbers[] = {-1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 17, 32};
  constexpr uint64_t maxScattered = 16;
  // The standard fixes its sequence, so every machine tries the same.
  std::mt19937 random(seed);
  Inputs inputs = getPlain();
  for (Value parameter : kernel.getArguments()) {
    if (getSpace(parameter) != Space::Uniform)
      continue;
    for (uint64_t position :
         llvm::seq(std::min(inputs.countScalars(parameter), maxScattered))) {
      int64_t number = numbers[random() % std::size(numbers)];
      if (number >= 0 ||
          !getScalarType(getElement(parameter), position).isUnsignedInteger())
        (void)chooseScalar(inputs, parameter, position, number);
    }
  }
  (void)chooseCount(inputs, 0, 1 + random() % 4);
  return inputs;
}

/// The buffer is cut short if it can be, since each scalar must be written out.
void Choices::listScalars(Inputs &inputs, Value buffer,
                          const Meeting &meeting) const {
  auto scalars =
      llvm::filter_to_vector(meeting.scalars, [&](const auto &scalar) {
        return scalar.first.first == buffer;
      });
  if (scalars.empty())
    return;
  if (hasOpenLength(buffer) && inputs.countScalars(buffer) > maxListed) {
    Type element = getOpenArray(getElement(buffer)).getElement();
    uint64_t last = 0;
    for (auto &[place, bits] : scalars)
      last = std::max(last, place.second / getScalarCount(element));
    (void)chooseLength(inputs, buffer, 0, last + 1);
  }
  if (inputs.countScalars(buffer) <= maxListed)
    for (auto &[place, bits] : scalars)
      (void)chooseScalar(inputs, buffer, place.second, bits);
}

Inputs Choices::getWith(Inputs inputs, const Meeting &meeting) const {
  for (auto [axis, count] : llvm::enumerate(meeting.workgroupCount))
    (void)chooseCount(inputs, axis, count);
  if (meeting.subgroupSize)
    (void)choose(inputs, ClaimBuilder(kernel.getContext()).getSubgroupSize(),
                 *meeting.subgroupSize);
  for (auto [parameter, length] : meeting.lengths)
    (void)chooseLength(inputs, parameter, 0, length);
  for (auto [place, bits] : meeting.scalars)
    if (getSpace(place.first) == Space::Uniform)
      (void)chooseScalar(inputs, place.first, place.second, bits);
  for (Value parameter : kernel.getArguments())
    if (getSpace(parameter) == Space::Storage &&
        !llvm::is_contained(plain.zeroed, parameter))
      listScalars(inputs, parameter, meeting);
  return inputs;
}

/// The position of the scalar that `load` reads, if its path is constant.
static std::optional<uint64_t> getPosition(LoadOp load) {
  Type whole = getElement(load.getRoot());
  SmallVector<int64_t> path;
  for (auto [index, type] : llvm::zip_equal(
           load.getIndices(), getIndexedTypes(whole, load.getIndices()))) {
    APInt constant;
    if (!matchPattern(index, m_ConstantInt(&constant)) ||
        constant.uge(getPartCount(type)))
      return std::nullopt;
    path.push_back(static_cast<int64_t>(constant.getZExtValue()));
  }
  return getScalarPosition(whole, path);
}

ClaimAttr Choices::getChoice(Value value) const {
  ClaimBuilder builder(kernel.getContext());
  if (auto id = value.getDefiningOp<IdOp>())
    return id.getKind() == IdKind::WorkgroupCount
               ? builder.getWorkgroupCount(id.getDimension())
           : id.getKind() == IdKind::SubgroupSize ? builder.getSubgroupSize()
                                                  : nullptr;
  if (auto length = value.getDefiningOp<LengthOp>();
      length && hasOpenLength(length.getRoot()))
    return builder.getLength(
        getMemoryName(length.getRoot()),
        llvm::to_underlying(length.getAxis().value_or(Axis::X)));
  auto load = value.getDefiningOp<LoadOp>();
  if (!load || getSpace(load.getRoot()) != Space::Uniform ||
      !value.getType().isInteger())
    return nullptr;
  std::optional<uint64_t> position = getPosition(load);
  return position ? builder.getScalar(getMemoryName(load.getRoot()), *position)
                  : nullptr;
}

/// Zero comes last, since it satisfies most tests by leaving nothing to do.
SmallVector<int64_t> Choices::suggestValues(ArrayRef<int64_t> bounds) {
  llvm::SetVector<int64_t, SmallVector<int64_t>> values;
  for (uint64_t offset : {0, 1, -1})
    for (int64_t bound : bounds)
      values.insert(bound + offset);
  for (int64_t small : {4, 8, 2, 1, 5, 6, 7, 9, 10, 11, 12})
    values.insert(small);
  for (int64_t power = 16; power <= 4096; power *= 2)
    values.insert(power);
  values.remove(0);
  values.insert(0);
  return values.takeVector();
}

//===----------------------------------------------------------------------===//
// Preconditions
//===----------------------------------------------------------------------===//

DynamicAPInt Choices::evaluate(ClaimAttr claim, const Inputs &inputs) const {
  return kernel::evaluate(claim, [&](ClaimAttr leaf) {
    if (leaf.getKind() == ClaimKind::WorkgroupCount)
      return DynamicAPInt(inputs.workgroupCount[leaf.getNumber()]);
    if (leaf.getKind() == ClaimKind::SubgroupSize)
      return DynamicAPInt(inputs.subgroupSize);
    Value parameter = getParameter(kernel, leaf);
    if (leaf.getKind() == ClaimKind::Length)
      return DynamicAPInt(inputs.getLength(parameter, leaf.getNumber()));
    IntegerType type = getLeafType(kernel, leaf);
    APInt bits(type.getWidth(),
               inputs.getScalar(parameter, leaf.getNumber(), type));
    return DynamicAPInt(isSigned(kernel, leaf) ? bits.sext(128)
                                               : bits.zext(128));
  });
}

bool Choices::isRefuted(ClaimAttr test) const {
  auto isGiven = [&](ClaimAttr leaf) {
    if (leaf.getKind() == ClaimKind::WorkgroupCount)
      return plain.launch && !isCountOpen[leaf.getNumber()];
    if (leaf.getKind() == ClaimKind::SubgroupSize)
      return !isSubgroupSizeOpen;
    Value parameter = getParameter(kernel, leaf);
    return (leaf.getKind() == ClaimKind::Length
                ? getLengthFact(plain.launch, parameter, leaf.getNumber())
                : getLaunchFact(plain.launch, parameter, leaf.getNumber()))
        .has_value();
  };
  SmallVector<ClaimAttr> parts;
  splitAtAnd(test, parts);
  return llvm::any_of(parts, [&](ClaimAttr part) {
    return llvm::all_of(getLeaves(part), isGiven) && evaluate(part, plain) == 0;
  });
}

size_t Choices::countBroken(const Inputs &inputs) const {
  return llvm::count_if(
      tests, [&](ClaimAttr test) { return evaluate(test, inputs) == 0; });
}

/// Makes `test` hold by the one change that leaves the fewest others broken. A
/// value that would do is most often that of a part of the test.
LogicalResult Choices::mend(Inputs &inputs, ClaimAttr test) const {
  constexpr size_t maxParts = 16, maxChoices = 8;
  SmallVector<ClaimAttr> parts = {test};
  SmallVector<int64_t> bounds;
  for (size_t next = 0; next < std::min(parts.size(), maxParts); ++next) {
    ClaimAttr part = parts[next];
    llvm::append_range(parts, part.getOperands());
    if (DynamicAPInt value = evaluate(part, inputs);
        !part.isTest() && abs(value) <= UINT32_MAX)
      bounds.push_back(static_cast<int64_t>(value));
  }
  std::optional<Inputs> best;
  size_t fewest = SIZE_MAX;
  SmallVector<ClaimAttr> choices = getLeaves(test);
  for (int64_t value : suggestValues(bounds))
    for (ClaimAttr choice : ArrayRef(choices).take_front(maxChoices)) {
      Inputs changed = inputs;
      if (fewest == 0 || failed(choose(changed, choice, value)) ||
          evaluate(test, changed) == 0)
        continue;
      if (size_t broken = countBroken(changed); broken < fewest) {
        fewest = broken;
        best = std::move(changed);
      }
    }
  if (best)
    inputs = std::move(*best);
  return success(best.has_value());
}

LogicalResult Choices::satisfyPreconditions(Inputs &inputs) const {
  // Mending one test may break another.
  constexpr unsigned maxRounds = 3;
  for (unsigned round = 0; round < maxRounds; ++round)
    for (ClaimAttr test : tests)
      if (evaluate(test, inputs) == 0 && failed(mend(inputs, test)))
        return failure();
  return success(countBroken(inputs) == 0);
}
