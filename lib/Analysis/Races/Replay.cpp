//===- Replay.cpp - Run workgroups, all invocations in step ---------------===//

#include "Replay.h"
#include "kernel/Analysis/Hazards/HandOvers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kernel;

Replay::Replay(FuncOp kernel, const Inputs &inputs)
    : kernel(kernel), inputs(inputs), size(kernel.getInvocationCount()) {
  fencedSpaces = getHandedOverSpaces(kernel);
  for (Value parameter : kernel.getArguments())
    memories[parameter].trust = Trust::Chosen;
  // References into the table must stay good while it fills.
  size_t valueCount = 0;
  kernel.walk([&](Block *block) {
    valueCount += block->getNumArguments();
    for (Operation &op : *block)
      valueCount += op.getNumResults();
  });
  values.reserve(valueCount);
}

void Replay::run(std::array<uint32_t, 3> workgroup, bool isCertain,
                 int64_t steps) {
  workgroups.emplace_back(workgroup, isCertain);
  budget = Budget(steps);
  for (Spaces space : {Spaces::Shared, Spaces::Storage, Spaces::Image})
    orders[space] = {std::vector<uint64_t>(size), std::vector<uint64_t>(size)};
  run(kernel.front(), {llvm::BitVector(size, true),
                       isCertain ? Trust::Certain : Trust::Chosen});
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

Replay::Lanes &Replay::define(Value value, Trust trust) {
  Lanes &lanes = values[value];
  lanes.bits.resize(size);
  lanes.trust = trust;
  return lanes;
}

/// All are read before any is written, since they may be the same values.
void Replay::assign(ValueRange targets, ValueRange sources, const Mask &mask) {
  if (budget.isSpent())
    return;
  auto copies = llvm::map_to_vector(
      sources, [&](Value source) { return values[source]; });
  for (auto [target, source] : llvm::zip_equal(targets, copies)) {
    Lanes &lanes = values[target];
    lanes.trust = std::max({lanes.trust, source.trust, mask.trust});
    lanes.bits.resize(size);
    for (unsigned lane : mask.active.set_bits())
      lanes.bits[lane] = source.bits[lane];
  }
}

void Replay::runId(IdOp id) {
  unsigned axis = id.getDimension();
  ArrayRef<int32_t> extents = kernel.getWorkgroupSize();
  uint32_t stride = llvm::product_of(extents.take_front(axis));
  uint32_t workgroup = workgroups.back().first[axis];
  Lanes &lanes = define(id, Trust::Certain);
  for (auto [lane, bits] : llvm::enumerate(lanes.bits)) {
    uint32_t local = lane / stride % extents[axis];
    switch (id.getKind()) {
    case IdKind::Local:
      bits = local;
      break;
    case IdKind::Global:
      bits = uint32_t{workgroup * extents[axis] + local};
      break;
    case IdKind::Workgroup:
      bits = workgroup;
      break;
    case IdKind::WorkgroupSize:
      bits = extents[axis];
      break;
    case IdKind::WorkgroupCount:
      bits = inputs.workgroupCount[axis];
      if (!inputs.launch || inputs.launch.getGroups()[axis] < 0)
        lanes.trust = Trust::Chosen;
      break;
    case IdKind::LocalIndex:
      bits = lane;
      break;
    default:
      lanes.trust = Trust::Unknown;
    }
  }
}

using FloatOperation = uint64_t (*)(uint64_t, uint64_t);

static float toFloat(uint64_t bits) {
  return llvm::bit_cast<float>(static_cast<uint32_t>(bits));
}

static uint64_t toBits(float number) {
  return llvm::bit_cast<uint32_t>(number);
}

/// Enough to tell two stored floats apart. A device may fuse a product with a
/// sum, so no float decides a branch or an index.
static FloatOperation getFloatOperation(Operation *op) {
  if (!op->getResult(0).getType().isF32() || op->getNumOperands() == 0 ||
      op->getOperand(0).getType().getIntOrFloatBitWidth() != 32)
    return nullptr;
  using Bits = uint64_t;
  if (isa<arith::AddFOp>(op))
    return
        [](Bits lhs, Bits rhs) { return toBits(toFloat(lhs) + toFloat(rhs)); };
  if (isa<arith::SubFOp>(op))
    return
        [](Bits lhs, Bits rhs) { return toBits(toFloat(lhs) - toFloat(rhs)); };
  if (isa<arith::MulFOp>(op))
    return
        [](Bits lhs, Bits rhs) { return toBits(toFloat(lhs) * toFloat(rhs)); };
  if (isa<arith::UIToFPOp>(op))
    return [](Bits value, Bits) { return toBits(value); };
  if (isa<arith::SIToFPOp>(op))
    return [](Bits value, Bits) { return toBits(static_cast<int32_t>(value)); };
  return nullptr;
}

void Replay::runArithmetic(Operation *op) {
  for (Value result : op->getResults())
    define(result, Trust::Unknown);
  if (op->getNumResults() != 1)
    return;
  Lanes &result = values[op->getResult(0)];
  if (std::optional<uint64_t> bits = getConstantBits(op)) {
    result = {std::vector<uint64_t>(size, *bits), Trust::Certain};
    return;
  }
  std::optional<Application> application = getApplication(op);
  FloatOperation onFloats = application ? nullptr : getFloatOperation(op);
  if (!application && !onFloats)
    return;
  ValueRange operands = application ? ValueRange(application->operands)
                                    : ValueRange(op->getOperands());
  const uint64_t *columns[3];
  result.trust = Trust::Certain;
  for (size_t position : llvm::seq(size_t{3})) {
    const Lanes &operand =
        values[operands[std::min(position, operands.size() - 1)]];
    columns[position] = operand.bits.data();
    result.trust = std::max(result.trust, operand.trust);
  }
  unsigned width = op->getResult(0).getType().getIntOrFloatBitWidth();
  unsigned operandWidth = operands[0].getType().getIntOrFloatBitWidth();
  for (auto [lane, bits] : llvm::enumerate(result.bits))
    bits =
        onFloats
            ? onFloats(columns[0][lane], columns[1][lane])
            : wrap(evaluate(application->which, operandWidth, columns[0][lane],
                            columns[1][lane], columns[2][lane]),
                   width);
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

Replay::Mask Replay::narrow(const Mask &mask, const Lanes &test, bool wanted) {
  Mask narrower{mask.active, std::max(mask.trust, test.trust)};
  for (unsigned lane : mask.active.set_bits())
    narrower.active[lane] = test.bits[lane] == wanted;
  return narrower;
}

/// With other inputs `op` might store elsewhere, or pass other barriers.
void Replay::noteChoice(Operation *op, Trust trust) {
  if (trust == Trust::Certain)
    return;
  op->walk([&](Operation *inner) {
    budget.spend(4);
    if (auto access = dyn_cast<AccessOpInterface>(inner);
        access && access.writes()) {
      Memory &memory = memories[access.getRoot()];
      memory.trust = std::max(memory.trust, trust);
    } else if (isa<BarrierOp, FenceOp>(inner)) {
      lastChosenBarrier = ++time;
      if (trust == Trust::Unknown)
        for (Order &order : llvm::make_second_range(orders))
          order.ordered.assign(size, time);
    }
  });
}

/// For a branch or a loop whose test is not known.
void Replay::skip(Operation *op) {
  noteChoice(op, Trust::Unknown);
  for (Value result : op->getResults())
    define(result, Trust::Unknown);
}

void Replay::runIf(scf::IfOp op, const Mask &mask) {
  const Lanes &test = values[op.getCondition()];
  if (test.trust == Trust::Unknown)
    return skip(op);
  noteChoice(op, test.trust);
  for (unsigned side : {0, 1}) {
    Mask taken = narrow(mask, test, side == 0);
    if (op->getRegion(side).empty() || taken.active.none())
      continue;
    Block &arm = op->getRegion(side).front();
    run(arm, taken);
    assign(op.getResults(), arm.back().getOperands(), taken);
  }
  noteChoice(op, test.trust);
}

void Replay::runFor(scf::ForOp op, Mask mask) {
  Lanes step = values[op.getStep()], end = values[op.getUpperBound()];
  Lanes &index = values[op.getInductionVar()] =
      Lanes(values[op.getLowerBound()]);
  index.trust = std::max(index.trust, step.trust);
  Lanes test{std::vector<uint64_t>(size), std::max(index.trust, end.trust)};
  if (test.trust == Trust::Unknown)
    return skip(op);
  unsigned width = op.getStep().getType().getIntOrFloatBitWidth();
  Operator isLess = op.getUnsignedCmp() ? Operator::LessU : Operator::LessS;
  noteChoice(op, test.trust);
  assign(op.getResults(), op.getInitArgs(), mask);
  while (budget.spend(2 * size)) {
    for (unsigned lane : llvm::seq(size))
      test.bits[lane] =
          evaluate(isLess, width, index.bits[lane], end.bits[lane]);
    mask = narrow(mask, test, true);
    if (mask.active.none())
      break;
    assign(op.getRegionIterArgs(), op.getResults(), mask);
    run(*op.getBody(), mask);
    assign(op.getResults(), op.getYieldedValues(), mask);
    for (unsigned lane : llvm::seq(size))
      index.bits[lane] = wrap(index.bits[lane] + step.bits[lane], width);
  }
  for (Value result : op.getResults())
    values[result].trust = std::max(values[result].trust, test.trust);
  noteChoice(op, test.trust);
}

void Replay::runWhile(scf::WhileOp op, Mask mask) {
  scf::ConditionOp condition = op.getConditionOp();
  assign(op.getBeforeArguments(), op.getInits(), mask);
  while (true) {
    run(*op.getBeforeBody(), mask);
    if (!budget.spend(2 * size))
      return;
    const Lanes &test = values[condition.getCondition()];
    if (test.trust == Trust::Unknown)
      return skip(op);
    noteChoice(op, test.trust);
    mask.trust = std::max(mask.trust, test.trust);
    assign(op.getResults(), condition.getArgs(), mask);
    mask = narrow(mask, test, true);
    if (mask.active.none())
      return;
    assign(op.getAfterArguments(), condition.getArgs(), mask);
    run(*op.getAfterBody(), mask);
    assign(op.getBeforeArguments(), op.getYieldedValues(), mask);
  }
}

/// A subgroup's barrier is taken for the workgroup's, which hides races but
/// invents none.
void Replay::synchronize(Operation *op, const Mask &mask) {
  auto barrier = dyn_cast<BarrierOp>(op);
  Spaces spaces = barrier ? barrier.getSpaces() : cast<FenceOp>(op).getSpaces();
  for (auto &[space, order] : orders) {
    if (bitEnumContainsAny(spaces, space))
      for (unsigned lane : mask.active.set_bits())
        order.fenced[lane] = time;
    if (barrier)
      for (auto [ordered, fenced] :
           llvm::zip_equal(order.ordered, order.fenced))
        ordered = std::max(ordered, fenced);
  }
}

void Replay::run(Block &block, const Mask &mask) {
  for (Operation &op : block.without_terminator()) {
    if (!budget.spend(size + 32))
      return;
    ++time;
    if (op.getNumRegions() != 0)
      for (Value result : op.getResults())
        define(result, Trust::Certain);
    TypeSwitch<Operation *>(&op)
        .Case([&](scf::IfOp branch) { runIf(branch, mask); })
        .Case([&](scf::ForOp loop) { runFor(loop, mask); })
        .Case([&](scf::WhileOp loop) { runWhile(loop, mask); })
        .Case([&](AccessOpInterface access) { runAccess(access, mask); })
        .Case<BarrierOp, FenceOp>([&](auto) { synchronize(&op, mask); })
        .Case<SharedOp, VariableOp>(
            [&](Value root) { memories[root] = Memory(); })
        .Case([&](IdOp id) { runId(id); })
        .Case([&](LengthOp length) {
          values[length] = getLength(length.getRoot(),
                                     length.getRoot().getType().getElement());
        })
        .Default([&](Operation *other) { runArithmetic(other); });
  }
}
