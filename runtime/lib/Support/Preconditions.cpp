//===- Preconditions.cpp - What a launch must satisfy ---------------------===//
//
// The kernel was compiled on the promise that its preconditions hold over
// unbounded integers. They are worked out in 128 bits, and a launch for which
// that is not enough is refused as if it broke them.
//
//===----------------------------------------------------------------------===//

#include "Support/Preconditions.h"

#include "Support/Scalars.h"
#include "kernel-runtime/Device.h"

#include <algorithm>

using namespace kernel;
using namespace kernel::runtime;
using Kind = Claim::Kind;

namespace {
__extension__ using Wide = __int128;
/// Absent if it does not fit.
using Exact = std::optional<Wide>;

struct KindInfo {
  std::string_view name;
  size_t operandCount;
};
} // namespace

/// In the order of the enum.
static constexpr std::array<KindInfo, 23> kinds = {{{"constant", 0},
                                                    {"scalar", 0},
                                                    {"length", 0},
                                                    {"workgroup_count", 0},
                                                    {"subgroup_size", 0},
                                                    {"add", 2},
                                                    {"sub", 2},
                                                    {"mul", 2},
                                                    {"floor_div", 2},
                                                    {"floor_mod", 2},
                                                    {"div", 2},
                                                    {"rem", 2},
                                                    {"min", 2},
                                                    {"max", 2},
                                                    {"shift", 2},
                                                    {"select", 3},
                                                    {"less", 2},
                                                    {"at_most", 2},
                                                    {"equal", 2},
                                                    {"power_of_two", 1},
                                                    {"and", 2},
                                                    {"or", 2},
                                                    {"not", 1}}};
static_assert(kinds.size() == static_cast<size_t>(Kind::Not) + 1);

std::optional<Kind> runtime::findClaimKind(std::string_view name) {
  const auto *found = std::ranges::find(kinds, name, &KindInfo::name);
  // A constant is written as a number.
  if (found == kinds.end() || found == kinds.begin())
    return std::nullopt;
  return static_cast<Kind>(found - kinds.begin());
}

size_t runtime::getOperandCount(Kind kind) {
  return kinds[static_cast<size_t>(kind)].operandCount;
}

//===----------------------------------------------------------------------===//
// Leaves
//===----------------------------------------------------------------------===//

/// `position` is below the count of the scalars of `type`.
static void locateScalar(const DataType &type, uint64_t position, Claim &leaf) {
  if (type.kind == DataType::Kind::Scalar) {
    leaf.scalar = type.scalar;
    return;
  }
  const DataType *part = &type.children.front();
  if (type.kind == DataType::Kind::Sequence) {
    leaf.offset += position / part->scalarCount * type.stride;
    return locateScalar(*part, position % part->scalarCount, leaf);
  }
  for (; position >= part->scalarCount; ++part)
    position -= part->scalarCount;
  leaf.offset += part->offset;
  locateScalar(*part, position, leaf);
}

static bool resolveLeaf(const Parameter &parameter, Claim &leaf) {
  auto number = static_cast<uint64_t>(leaf.number);
  if (leaf.kind == Kind::Length)
    return parameter.kind == Parameter::Kind::Image
               ? number < 2
               : parameter.kind == Parameter::Kind::Buffer &&
                     parameter.type.isRuntimeSized() && number == 0;
  if (parameter.kind != Parameter::Kind::Uniform ||
      number >= parameter.type.scalarCount)
    return false;
  locateScalar(parameter.type, number, leaf);
  return !isFloat(leaf.scalar);
}

Status runtime::resolveLeaves(const std::vector<Parameter> &parameters,
                              Claim &claim) {
  for (Claim &operand : claim.operands)
    KERNEL_TRY(resolveLeaves(parameters, operand));
  bool exists = claim.kind != Kind::WorkgroupCount || claim.number < 3;
  if (claim.kind == Kind::Scalar || claim.kind == Kind::Length) {
    auto found =
        std::ranges::find(parameters, claim.parameterName, &Parameter::name);
    claim.parameter = found - parameters.begin();
    exists = found != parameters.end() && resolveLeaf(*found, claim);
  }
  if (exists)
    return {};
  return usageError("a precondition reads '", claim.text,
                    "', which is no integer that a launch gives");
}

static Wide readScalar(const Claim &leaf, const KernelArgument &argument) {
  return std::visit(
      [](auto value) { return static_cast<Wide>(value); },
      loadNumber(leaf.scalar,
                 static_cast<const char *>(argument.value.data) + leaf.offset));
}

static Wide readLength(const Claim &leaf, const LaunchFacts &launch) {
  const Parameter &parameter = launch.parameters[leaf.parameter];
  const KernelArgument &argument = launch.arguments[leaf.parameter];
  if (parameter.kind == Parameter::Kind::Buffer)
    return argument.buffer->size / parameter.type.stride;
  return leaf.number == 0 ? argument.image->width : argument.image->height;
}

static Wide readLeaf(const Claim &leaf, const LaunchFacts &launch) {
  switch (leaf.kind) {
  case Kind::Scalar:
    return readScalar(leaf, launch.arguments[leaf.parameter]);
  case Kind::Length:
    return readLength(leaf, launch);
  case Kind::WorkgroupCount:
    return launch.count[leaf.number];
  case Kind::SubgroupSize:
    return launch.subgroupSize;
  default:
    return leaf.number;
  }
}

//===----------------------------------------------------------------------===//
// Evaluating
//===----------------------------------------------------------------------===//

static Exact multiply(Wide left, Wide right) {
  Wide product = 0;
  return __builtin_mul_overflow(left, right, &product) ? Exact() : product;
}

static Exact divide(Kind kind, Wide dividend, Wide divisor) {
  bool givesQuotient = kind == Kind::Div || kind == Kind::FloorDiv;
  if (divisor == 0)
    return 0;
  // The one quotient that overflows would trap.
  if (divisor == -1)
    return givesQuotient ? multiply(dividend, divisor) : 0;
  Wide quotient = dividend / divisor, remainder = dividend % divisor;
  if ((kind == Kind::FloorDiv || kind == Kind::FloorMod) && remainder != 0 &&
      (remainder < 0) != (divisor < 0)) {
    quotient -= 1;
    remainder += divisor;
  }
  return givesQuotient ? quotient : remainder;
}

static Exact shift(Wide value, Wide count) {
  constexpr Wide signPosition = 127;
  if (count <= 0 || value == 0)
    return value >> -std::clamp<Wide>(count, -signPosition, 0);
  return count < signPosition ? multiply(value, Wide{1} << count) : Exact();
}

static Exact apply(Kind kind, Wide left, Wide right) {
  Wide result = 0;
  switch (kind) {
  case Kind::Add:
    return __builtin_add_overflow(left, right, &result) ? Exact() : result;
  case Kind::Sub:
    return __builtin_sub_overflow(left, right, &result) ? Exact() : result;
  case Kind::Mul:
    return multiply(left, right);
  case Kind::Min:
    return std::min(left, right);
  case Kind::Max:
    return std::max(left, right);
  case Kind::Shift:
    return shift(left, right);
  case Kind::Less:
    return left < right;
  case Kind::AtMost:
    return left <= right;
  case Kind::Equal:
    return left == right;
  default:
    return divide(kind, left, right);
  }
}

/// Leaves out what cannot change the result, which then need not fit.
static Exact evaluate(const Claim &claim, const LaunchFacts &launch) {
  if (claim.operands.empty())
    return readLeaf(claim, launch);
  auto getOperand = [&](size_t index) {
    return evaluate(claim.operands[index], launch);
  };
  Exact first = getOperand(0);
  if (!first)
    return first;
  switch (claim.kind) {
  case Kind::Not:
    return *first == 0;
  case Kind::PowerOfTwo:
    return *first > 0 && (*first & (*first - 1)) == 0;
  case Kind::And:
    return *first == 0 ? first : getOperand(1);
  case Kind::Or:
    return *first != 0 ? first : getOperand(1);
  case Kind::Select:
    return getOperand(*first != 0 ? 1 : 2);
  default:
    Exact second = getOperand(1);
    return second ? apply(claim.kind, *first, *second) : second;
  }
}

/// Adds "TEXT = VALUE" for each leaf that is not yet among `values`.
static void describeLeaves(const Claim &claim, const LaunchFacts &launch,
                           std::vector<std::string> &values) {
  for (const Claim &operand : claim.operands)
    describeLeaves(operand, launch, values);
  if (!claim.operands.empty() || claim.kind == Kind::Constant)
    return;
  Wide value = readLeaf(claim, launch);
  std::string described =
      value < 0 ? concat(claim.text, " = ", static_cast<int64_t>(value))
                : concat(claim.text, " = ", static_cast<uint64_t>(value));
  if (!std::ranges::count(values, described))
    values.push_back(std::move(described));
}

Status runtime::checkPreconditions(const Variant &variant,
                                   const LaunchFacts &launch) {
  for (const Precondition &precondition : variant.preconditions) {
    Exact holds = evaluate(precondition.test, launch);
    if (holds.value_or(0) != 0)
      continue;
    std::vector<std::string> values;
    describeLeaves(precondition.test, launch, values);
    std::string message =
        concat("the kernel may assume ", precondition.text, ", which ",
               holds ? "does not hold" : "needs more than 128 bits to check");
    for (const std::string &value : values)
      message += concat(&value == &values.front() ? " for " : ", ", value);
    return runError(message);
  }
  return {};
}
