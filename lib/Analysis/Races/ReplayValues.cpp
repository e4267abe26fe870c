//===- ReplayValues.cpp - The ids and the integers of a replay ------------===//

#include "Replay.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/IR/Touches.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kernel;

/// Subgroups are runs of local indices, as on the interpreter.
uint32_t Replay::getId(IdKind kind, unsigned axis, uint32_t lane) {
  const Inputs &inputs = request->inputs;
  switch (kind) {
  case IdKind::Local:
    return lane / llvm::product_of(extents.take_front(axis)) % extents[axis];
  case IdKind::Global:
    return getId(IdKind::Workgroup, axis, lane) * extents[axis] +
           getId(IdKind::Local, axis, lane);
  case IdKind::Workgroup:
    return request->workgroups[workgroup][axis];
  case IdKind::WorkgroupSize:
    return extents[axis];
  case IdKind::WorkgroupCount:
    return inputs.workgroupCount[axis];
  case IdKind::LocalIndex:
    return lane;
  case IdKind::Lane:
    return lane % inputs.subgroupSize;
  case IdKind::Subgroup:
    return lane / inputs.subgroupSize;
  case IdKind::SubgroupSize:
    return inputs.subgroupSize;
  case IdKind::SubgroupCount:
    return llvm::divideCeil(size, inputs.subgroupSize);
  case IdKind::Vertex:
    break;
  }
  llvm_unreachable("only compute kernels are replayed");
}

/// The subgroup size does not count as chosen, since each is tried for a race
/// that is to be certain.
void Replay::runId(IdOp id, const Mask &mask) {
  IdKind kind = id.getKind();
  unsigned axis = id.getDimension();
  LaunchAttr launch = request->inputs.launch;
  bool isOpen = !launch || launch.getGroups()[axis] < 0;
  Column &column =
      define(id, kind == IdKind::WorkgroupCount && isOpen ? Chosen : 0);
  for (uint32_t lane : mask.lanes)
    column.bits[lane] = getId(kind, axis, lane);
}

void Replay::fill(Value value, uint64_t bits, const Mask &mask) {
  Column &column = define(value, 0);
  for (uint32_t lane : mask.lanes)
    column.bits[lane] = bits;
}

template <typename Integer>
static bool overflows(Operator which, Integer lhs, Integer rhs) {
  Integer result;
  switch (which) {
  case Operator::Add:
    return __builtin_add_overflow(lhs, rhs, &result);
  case Operator::Sub:
    return __builtin_sub_overflow(lhs, rhs, &result);
  case Operator::Mul:
    return __builtin_mul_overflow(lhs, rhs, &result);
  default:
    return static_cast<uint32_t>(rhs) < 32 &&
           __builtin_mul_overflow(lhs, int64_t{1} << rhs, &result);
  }
}

Replay::Marks Replay::findOverflow(Operator which, const Column &lhs,
                                   const Column &rhs, const Mask &mask) {
  Marks marks = 0;
  for (uint32_t lane : mask.lanes) {
    if (overflows<int32_t>(which, lhs.bits[lane], rhs.bits[lane]))
      marks |= WrongIfSigned;
    if (overflows<uint32_t>(which, lhs.bits[lane], rhs.bits[lane]))
      marks |= WrongIfUnsigned;
  }
  return marks;
}

void Replay::runIntegers(Value value, const Application &application,
                         const Mask &mask) {
  ArrayRef<Value> operands = application.operands;
  const Column &first = values[operands.front()],
               &second = values[operands[operands.size() > 1]],
               &third = values[operands.back()];
  Column &result = define(value, first.marks | second.marks | third.marks);
  unsigned width = value.getType().getIntOrFloatBitWidth();
  unsigned operandWidth = operands.front().getType().getIntOrFloatBitWidth();
  Operator which = application.which;
  for (uint32_t lane : mask.lanes)
    result.bits[lane] = wrap(evaluate(which, operandWidth, first.bits[lane],
                                      second.bits[lane], third.bits[lane]),
                             width);

  using enum Operator;
  // Who masks, divides or compares a number that overflowed, as a hash does,
  // most likely meant it to.
  if (llvm::is_contained({And, Xor, DivU, DivS, RemU, RemS, ShrU, ShrS},
                         which) ||
      isComparison(which))
    result.marks &= ~Overflowed;
  else if (llvm::is_contained({Add, Sub, Mul, Shl}, which) && width == 32 &&
           ((result.marks | workgroupMarks) & Chosen))
    result.marks |= findOverflow(which, first, second, mask);
  if (result.marks & Rounded && value.getType().isInteger())
    result.marks |= Unknown;
}

static uint64_t computeUnary(Operation *op, const APInt &bits) {
  return TypeSwitch<Operation *, uint64_t>(op)
      .Case([&](math::AbsIOp) { return bits.abs().getZExtValue(); })
      .Case([&](math::CtPopOp) { return bits.popcount(); })
      .Case([&](math::CountLeadingZerosOp) { return bits.countl_zero(); })
      .Case([&](math::CountTrailingZerosOp) { return bits.countr_zero(); })
      .Case([&](ReverseBitsOp) { return bits.reverseBits().getZExtValue(); })
      .Case([&](arith::BitcastOp) { return bits.getZExtValue(); });
}

/// For the ops on the bits of one number that are no operators.
void Replay::runUnary(Operation *op, const Mask &mask) {
  const Column &operand = values[op->getOperand(0)];
  Column &result = define(op->getResult(0), operand.marks & Deciding);
  if (operand.marks & Rounded)
    result.marks |= Unknown;
  unsigned width = op->getResult(0).getType().getIntOrFloatBitWidth();
  for (uint32_t lane : mask.lanes)
    result.bits[lane] =
        computeUnary(op, APInt(width, wrap(operand.bits[lane], width)));
}

void Replay::runLookup(LookupOp lookup, const Mask &mask) {
  const Column &index = values[lookup.getIndex()];
  Column &result = define(lookup, index.marks & Deciding);
  for (uint32_t lane : mask.lanes)
    result.bits[lane] = lookup.getBits(index.bits[lane]);
}

void Replay::runMulHigh(MulHighOp high, const Mask &mask) {
  const Column &lhs = values[high.getLhs()], &rhs = values[high.getRhs()];
  Column &result = define(high, (lhs.marks | rhs.marks) & Deciding);
  auto *multiply =
      high.getIsSigned() ? llvm::APIntOps::mulhs : llvm::APIntOps::mulhu;
  for (uint32_t lane : mask.lanes)
    result.bits[lane] =
        multiply(APInt(32, lhs.bits[lane]), APInt(32, rhs.bits[lane]))
            .getZExtValue();
}

/// A length counts as certain, since any buffer might be empty and race
/// nowhere.
void Replay::runArithmetic(Operation *op, const Mask &mask) {
  if (op->getNumResults() != 1 || !isNumber(op->getResult(0).getType()) ||
      isa<FragmentExtractOp, FragmentLengthOp, UnmodelledOp>(op))
    return;
  Value result = op->getResult(0);
  if (auto lookup = dyn_cast<LookupOp>(op))
    return runLookup(lookup, mask);
  if (auto high = dyn_cast<MulHighOp>(op))
    return runMulHigh(high, mask);
  if (std::optional<uint64_t> bits = getConstantBits(op))
    return fill(result, *bits, mask);
  if (auto length = dyn_cast<LengthOp>(op)) {
    if (isView(length.getRoot()))
      return;
    unsigned axis = llvm::to_underlying(length.getAxis().value_or(Axis::X));
    return fill(result, request->inputs.getLength(length.getRoot(), axis),
                mask);
  }
  auto [entry, isNew] = applications.try_emplace(op);
  if (isNew)
    entry->second = getApplication(op);
  if (entry->second)
    runIntegers(result, *entry->second, mask);
  else if (isa<math::AbsIOp, math::CtPopOp, math::CountLeadingZerosOp,
               math::CountTrailingZerosOp, ReverseBitsOp, arith::BitcastOp>(op))
    runUnary(op, mask);
  else
    runFloats(op, mask);
}
