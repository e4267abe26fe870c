//===- Preconditions.cpp - What every launch must satisfy -----------------===//

#include "kernel/Dialect/Kernel/IR/Preconditions.h"

#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::kernel;
using llvm::DynamicAPInt;
using enum ClaimKind;

SmallVector<PreconditionAttr>
kernel::getStatedPreconditions(Operation *kernel) {
  auto stated = kernel->getAttrOfType<ArrayAttr>(preconditionsAttrName);
  if (!stated)
    return {};
  return llvm::to_vector(stated.getAsRange<PreconditionAttr>());
}

SmallVector<ClaimAttr> kernel::getPreconditions(FuncOp kernel) {
  return llvm::map_to_vector(
      getStatedPreconditions(kernel),
      [](PreconditionAttr stated) { return stated.getClaim(); });
}

void kernel::addPrecondition(FuncOp kernel, ClaimAttr test, StringRef text) {
  auto stated = llvm::to_vector_of<Attribute>(getStatedPreconditions(kernel));
  stated.push_back(PreconditionAttr::get(kernel.getContext(), test, text));
  kernel->setAttr(preconditionsAttrName, Builder(kernel).getArrayAttr(stated));
}

bool kernel::isTooLarge(ClaimAttr claim) {
  SmallVector<ClaimAttr> parts = {claim};
  for (size_t next = 0; next < parts.size() && next <= maxClaimSize; ++next)
    llvm::append_range(parts, parts[next].getOperands());
  return parts.size() > maxClaimSize;
}

//===----------------------------------------------------------------------===//
// Leaves
//===----------------------------------------------------------------------===//

static void collectLeaves(ClaimAttr claim, llvm::SetVector<ClaimAttr> &leaves) {
  if (claim.isLeaf() && claim.getKind() != Constant)
    leaves.insert(claim);
  for (ClaimAttr operand : claim.getOperands())
    collectLeaves(operand, leaves);
}

SmallVector<ClaimAttr> kernel::getLeaves(ClaimAttr claim) {
  llvm::SetVector<ClaimAttr> leaves;
  collectLeaves(claim, leaves);
  return llvm::to_vector(leaves);
}

static std::optional<unsigned> findParameter(FunctionOpInterface kernel,
                                             StringAttr name) {
  for (unsigned index : llvm::seq(kernel.getNumArguments()))
    if (name && kernel.getArgAttr(index, FuncOp::nameAttrName) == name)
      return index;
  return std::nullopt;
}

BlockArgument kernel::getParameter(FuncOp kernel, ClaimAttr leaf) {
  std::optional<unsigned> index =
      findParameter(kernel, leaf.getParameterName());
  return index ? kernel.getArgument(*index) : nullptr;
}

IntegerType kernel::getLeafType(FuncOp kernel, ClaimAttr leaf) {
  if (leaf.getKind() != Scalar)
    return IntegerType::get(kernel.getContext(), 32, IntegerType::Unsigned);
  auto reference = cast<RefType>(getParameter(kernel, leaf).getType());
  return cast<IntegerType>(
      getScalarType(reference.getElement(), leaf.getNumber()));
}

bool kernel::isSigned(FuncOp kernel, ClaimAttr leaf) {
  IntegerType type = getLeafType(kernel, leaf);
  return !type.isUnsigned() && type.getWidth() > 1;
}

/// Whether a parameter of `type` has the scalar or the length `leaf`.
static bool hasLeaf(RefType type, ClaimAttr leaf) {
  Type data = type.getElement();
  auto number = static_cast<uint64_t>(leaf.getNumber());
  if (leaf.getKind() == Scalar)
    return type.getSpace() == Space::Uniform && number < getScalarCount(data) &&
           getScalarType(data, number).isInteger();
  auto array = dyn_cast<ArrayType>(data);
  return isa<ImageType>(data) ||
         (array && array.hasRunTimeLength() && number == 0);
}

static bool givesLeaf(FunctionOpInterface kernel, unsigned parameter,
                      ClaimAttr leaf) {
  auto type = dyn_cast<RefType>(kernel.getArgumentTypes()[parameter]);
  return type && hasLeaf(type, leaf) &&
         !kernel.getArgAttr(parameter, scratchAttrName) &&
         !kernel.getArgAttr(parameter, loopStatusAttrName);
}

bool kernel::isGivenByLaunch(FuncOp kernel, ClaimAttr leaf) {
  BlockArgument parameter = getParameter(kernel, leaf);
  return parameter && !isView(parameter) &&
         givesLeaf(kernel, parameter.getArgNumber(), leaf);
}

static bool isComputeKernel(FunctionOpInterface kernel) {
  if (auto source = dyn_cast<FuncOp>(*kernel))
    return source.getStage() == Stage::Compute;
  auto stage = kernel->getAttrOfType<StageAttr>(stageAttrName);
  return !stage || stage.getValue() == Stage::Compute;
}

static LogicalResult verifyLeaf(FunctionOpInterface kernel, ClaimAttr leaf) {
  StringAttr name = leaf.getParameterName();
  if (!name && !isComputeKernel(kernel))
    return kernel.emitOpError("needs the compute stage for ") << leaf;
  if (!name)
    return success();
  std::optional<unsigned> index = findParameter(kernel, name);
  if (!index)
    return kernel.emitOpError("has no parameter ")
           << name << ", which a precondition names";
  if (givesLeaf(kernel, *index, leaf))
    return success();
  return kernel.emitOpError("has a precondition on ")
         << leaf << ", which is not "
         << (leaf.getKind() == Scalar ? "an integer or a bool of a uniform"
                                      : "a length that the launch decides");
}

LogicalResult kernel::verifyPreconditions(FunctionOpInterface kernel) {
  for (PreconditionAttr stated : getStatedPreconditions(kernel))
    for (ClaimAttr leaf : getLeaves(stated.getClaim()))
      if (failed(verifyLeaf(kernel, leaf)))
        return failure();
  return success();
}

//===----------------------------------------------------------------------===//
// Evaluating
//===----------------------------------------------------------------------===//

static DynamicAPInt shift(const DynamicAPInt &value,
                          const DynamicAPInt &count) {
  auto held = static_cast<int64_t>(std::clamp(
      count, DynamicAPInt(-maxClaimShift), DynamicAPInt(maxClaimShift)));
  DynamicAPInt power(APInt::getOneBitSet(maxClaimShift + 2, std::abs(held)));
  return held < 0 ? floorDiv(value, power) : value * power;
}

static bool isPowerOfTwo(DynamicAPInt value) {
  while (value > 1 && value % 2 == 0)
    value /= 2;
  return value == 1;
}

static DynamicAPInt divide(ClaimKind kind, const DynamicAPInt &dividend,
                           const DynamicAPInt &divisor) {
  if (divisor == 0)
    return divisor;
  DynamicAPInt quotient = kind == Div || kind == Rem
                              ? dividend / divisor
                              : floorDiv(dividend, divisor);
  return kind == Div || kind == FloorDiv ? quotient
                                         : dividend - quotient * divisor;
}

static bool decide(ClaimKind kind, ArrayRef<DynamicAPInt> values) {
  switch (kind) {
  case Less:
    return values[0] < values[1];
  case AtMost:
    return values[0] <= values[1];
  case Equal:
    return values[0] == values[1];
  case PowerOfTwo:
    return isPowerOfTwo(values[0]);
  case And:
    return values[0] != 0 && values[1] != 0;
  case Or:
    return values[0] != 0 || values[1] != 0;
  default:
    return values[0] == 0;
  }
}

static DynamicAPInt compute(ClaimKind kind, ArrayRef<DynamicAPInt> values) {
  switch (kind) {
  case Add:
    return values[0] + values[1];
  case Sub:
    return values[0] - values[1];
  case Mul:
    return values[0] * values[1];
  case Min:
    return std::min(values[0], values[1]);
  case Max:
    return std::max(values[0], values[1]);
  case Shift:
    return shift(values[0], values[1]);
  case Select:
    return values[values[0] != 0 ? 1 : 2];
  default:
    return divide(kind, values[0], values[1]);
  }
}

DynamicAPInt kernel::evaluate(ClaimAttr claim,
                              function_ref<DynamicAPInt(ClaimAttr)> getLeaf) {
  if (claim.getKind() == Constant)
    return DynamicAPInt(claim.getNumber());
  if (claim.isLeaf())
    return getLeaf(claim);
  auto values =
      llvm::map_to_vector<3>(claim.getOperands(), [&](ClaimAttr operand) {
        return evaluate(operand, getLeaf);
      });
  return claim.isTest() ? DynamicAPInt(decide(claim.getKind(), values))
                        : compute(claim.getKind(), values);
}

/// For `n % c == 0`, the leaf and the constant.
static std::pair<ClaimAttr, int64_t> findMultiple(ClaimAttr test) {
  auto isConstant = [](ClaimAttr claim) {
    return claim.getKind() == ClaimKind::Constant;
  };
  if (test.getKind() == ClaimKind::Equal)
    for (unsigned position : {0, 1})
      if (ClaimAttr rest = test.getOperand(position),
          zero = test.getOperand(1 - position);
          isConstant(zero) && zero.getNumber() == 0 &&
          llvm::is_contained({ClaimKind::Rem, ClaimKind::FloorMod},
                             rest.getKind()) &&
          rest.getOperand(0).isLeaf() && !isConstant(rest.getOperand(0)) &&
          isConstant(rest.getOperand(1)))
        return {rest.getOperand(0), rest.getOperand(1).getNumber()};
  return {nullptr, 0};
}

unsigned kernel::countLowZeros(FuncOp kernel, ClaimAttr leaf) {
  unsigned zeros = 0;
  for (SmallVector<ClaimAttr> pending = getPreconditions(kernel);
       !pending.empty();) {
    ClaimAttr test = pending.pop_back_val();
    if (test.getKind() == ClaimKind::And)
      llvm::append_range(pending, test.getOperands());
    else if (auto [multiple, divisor] = findMultiple(test);
             multiple == leaf && divisor > 0)
      zeros = std::max<unsigned>(zeros, llvm::countr_zero<uint64_t>(divisor));
  }
  return zeros;
}
