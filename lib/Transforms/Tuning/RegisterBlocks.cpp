//===- RegisterBlocks.cpp - Keep a block's sums in registers --------------===//
//
// An invocation has a few rows and columns of the block. In each step it reads
// one value for each of those, and runs the source's own code for every pair.
// So each output is computed by the same operations in the same order.
//
//===----------------------------------------------------------------------===//

#include "BlockEmitter.h"
#include "kernel/Dialect/Kernel/IR/WideOps.h"

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

namespace {
class RegisterEmitter : public BlockEmitter {
public:
  RegisterEmitter(FuncOp source, const Contraction &contraction,
                  BlockShape shape, std::array<uint32_t, 2> own,
                  unsigned subgroupSize)
      : BlockEmitter(source, contraction, shape,
                     shape.getArea() / (own[0] * own[1])),
        own(own), subgroupSize(subgroupSize) {}

private:
  using Invocations = SmallVector<Invocation, 0>;

  SmallVector<Value> start() override;
  void fill(TermRef stage) override;
  SmallVector<Value> compute(TermRef stage, ValueRange sums) override;
  void finish(ValueRange sums) override;

  void chooseLines();
  Invocations createOwn();
  /// Padding lets a column of a tile be written without conflicts.
  uint32_t getPitch(const Contraction::Operand &operand) const {
    return shape.sides[operand.axis] + (operand.isAlongAxis ? 0 : maxRunWords);
  }
  void readOperands(scf::ForOp loop, TermRef slot, Group group);
  SmallVector<Value> repeat(TermRef count, ValueRange sums,
                            FoldingBuilder::Body body);
  SmallVector<Value> emitRound(TermRef stage, TermRef place, ValueRange sums,
                               bool isFull);
  uint64_t countFullSteps() const {
    return std::min<uint64_t>(contraction.innerTrips, slotsInRound);
  }

  /// How many outputs an invocation has along each axis, and where.
  std::array<uint32_t, 2> own;
  SmallVector<TermRef> lines[2];
  unsigned subgroupSize;
  SmallVector<Value> tiles;
};
} // namespace

/// A subgroup covers a patch that is about square, so that it reads few lines.
/// An invocation's own come in runs, and neighbours have neighbouring runs.
void RegisterEmitter::chooseLines() {
  uint32_t across = shape.sides[0] / own[0], down = shape.sides[1] / own[1];
  uint32_t wide = std::min(across, 1U << (llvm::Log2_32(subgroupSize) + 1) / 2);
  uint32_t high = std::min(down, subgroupSize / wide);
  TermRef places[] = {
      terms.join(getDigit(localIndex, wide * high, across / wide), wide,
                 getDigit(localIndex, 1, wide)),
      terms.join(getDigit(localIndex, across * high, down / high), high,
                 getDigit(localIndex, wide, high))};
  for (unsigned axis : {0, 1}) {
    uint32_t run = std::min(own[axis], maxRunWords);
    for (uint32_t line : llvm::seq(own[axis]))
      lines[axis].push_back(
          terms.join(places[axis], run,
                     constant(line / run * run * shape.sides[axis] / own[axis] +
                              line % run)));
  }
}

RegisterEmitter::Invocations RegisterEmitter::createOwn() {
  Invocations all;
  for (TermRef y : lines[1])
    for (TermRef x : lines[0])
      all.push_back(createInvocation(x, y));
  return all;
}

SmallVector<Value> RegisterEmitter::start() {
  for (const Contraction::Operand &operand : contraction.operands) {
    auto tile =
        SharedOp::create(builder, operand.axis == 0 ? "columns" : "rows",
                         ArrayType::get(shape.depth * getPitch(operand),
                                        operand.value.getType()));
    tile.setUninitialized(true);
    tiles.push_back(tile);
  }
  chooseLines();
  Invocations all = createOwn();
  return inStep.gather(contraction.outer.getInitArgs(), getGroup(all));
}

/// Neighbouring lanes read neighbouring runs of memory: a whole line of them,
/// or else as many along the loop as the smallest transfer holds.
void RegisterEmitter::fill(TermRef stage) {
  constexpr uint32_t transferWords = 8;
  for (auto [operand, tile] : llvm::zip_equal(contraction.operands, tiles)) {
    uint32_t side = shape.sides[operand.axis],
             each = side * shape.depth / invocations;
    uint32_t run =
        std::min({operand.runLength, maxRunWords, each, side, shape.depth});
    uint32_t deep = std::min(transferWords, shape.depth) / run;
    for (uint32_t turn : llvm::seq(each / run)) {
      TermRef item = terms.apply(Add, localIndex, turn * invocations);
      Invocations readers;
      SmallVector<TermRef> offsets;
      for (uint32_t word : llvm::seq(run)) {
        TermRef line, slot;
        if (operand.isAlongAxis) {
          line = terms.join(getDigit(item, 1, side / run), run, constant(word));
          slot = terms.apply(DivU, item, side / run);
        } else {
          line = getDigit(item, deep, side);
          slot = terms.join(terms.join(terms.apply(DivU, item, deep * side),
                                       deep, getDigit(item, 1, deep)),
                            run, constant(word));
        }
        readers.push_back(createReader(operand, line, stage, slot));
        offsets.push_back(terms.join(slot, getPitch(operand), line));
      }
      for (auto [value, offset] : llvm::zip_equal(
               inStep.gather(operand.value, getGroup(readers)), offsets))
        builder.createStore(value, tile, offset);
    }
  }
}

/// Those that `loop` itself computes.
void RegisterEmitter::readOperands(scf::ForOp loop, TermRef slot, Group group) {
  for (auto [operand, tile] : llvm::zip_equal(contraction.operands, tiles)) {
    if (Value(operand.value).getParentBlock() != loop.getBody())
      continue;
    SmallVector<Value> values;
    for (TermRef line : lines[operand.axis])
      values.push_back(
          builder.createLoad(tile, terms.join(slot, getPitch(operand), line)));
    for (auto [position, invocation] : llvm::enumerate(group))
      invocation->values[operand.value] =
          values[operand.axis == 0 ? position % own[0] : position / own[0]];
  }
}

/// Unrolled, if `count` is a constant.
SmallVector<Value> RegisterEmitter::repeat(TermRef count, ValueRange sums,
                                           FoldingBuilder::Body body) {
  if (!count->isConstant())
    return builder.createLoop(count, sums, body).getResults();
  SmallVector<Value> next = sums;
  for (uint64_t trip : llvm::seq(count->value))
    next = body(constant(trip), next);
  return next;
}

/// For the round at `place` in `stage`.
SmallVector<Value> RegisterEmitter::emitRound(TermRef stage, TermRef place,
                                              ValueRange sums, bool isFull) {
  scf::ForOp outer = contraction.outer, inner = contraction.inner;
  TermRef round = terms.join(stage, roundsInStage, place);
  Invocations all = createOwn();
  for (Invocation &invocation : all)
    enterRound(invocation, round);
  InStep::scatter(outer.getRegionIterArgs(), getGroup(all), sums);
  readOperands(outer, terms.apply(Mul, place, slotsInRound), getGroup(all));
  if (inner) {
    auto emitStep = [&](TermRef step, ValueRange carried) {
      Invocations stepping = all;
      for (Invocation &invocation : stepping)
        enterStep(invocation, round, step);
      InStep::scatter(inner.getRegionIterArgs(), getGroup(stepping), carried);
      readOperands(inner, terms.join(place, slotsInRound, step),
                   getGroup(stepping));
      return inStep.gather(inner.getYieldedValues(), getGroup(stepping));
    };
    TermRef steps =
        isFull ? constant(countFullSteps()) : countSteps(all[0], round);
    InStep::scatter(inner.getResults(), getGroup(all),
                    repeat(steps,
                           inStep.gather(inner.getInitArgs(), getGroup(all)),
                           emitStep));
  }
  return inStep.gather(outer.getYieldedValues(), getGroup(all));
}

/// A full stage is unrolled, and any other takes just the steps that it has.
SmallVector<Value> RegisterEmitter::compute(TermRef stage, ValueRange sums) {
  TermRef left = countRoundsLeft(stage);
  TermRef isFull = terms.apply(AtMostU, constant(roundsInStage), left);
  for (uint32_t place : llvm::seq(roundsInStage)) {
    TermRef round = terms.join(stage, roundsInStage, constant(place));
    Invocation any = createInvocation(constant(0), constant(0));
    enterRound(any, round);
    isFull = terms.apply(
        And, isFull,
        terms.apply(Equal, countSteps(any, round), countFullSteps()));
  }
  return builder.createBranch(builder.materialize(isFull), [&](bool holds) {
    auto emit = [&](TermRef place, ValueRange carried) {
      return emitRound(stage, place, carried, holds);
    };
    if (holds)
      return repeat(constant(roundsInStage), sums, emit);
    return SmallVector<Value>(
        builder.createLoop(terms.apply(MinU, left, roundsInStage), sums, emit)
            .getResults());
  });
}

void RegisterEmitter::finish(ValueRange sums) {
  Invocations all = createOwn();
  size_t each = own[0] * contraction.outer.getNumResults();
  for (uint32_t row : llvm::seq(own[1]))
    emitEpilogue(getGroup(MutableArrayRef(all).slice(row * own[0], own[0])),
                 sums.slice(row * each, each));
}

uint32_t kernel::countOutputsInRegisters(const Contraction &contraction,
                                         const Profile &profile) {
  uint32_t words = 0;
  for (Type type : scf::ForOp(contraction.outer).getResultTypes())
    words += llvm::divideCeil(type.getIntOrFloatBitWidth(), 32);
  // A third of the registers are for the operands.
  return llvm::bit_floor(profile.maxLiveValues * 2 / 3 / words);
}

OwningOpRef<FuncOp> kernel::emitInRegisters(FuncOp source,
                                            const Contraction &contraction,
                                            BlockShape shape,
                                            const Profile &profile) {
  constexpr uint32_t leastSubgroups = 4, maxInvocations = 1024;
  uint32_t outputs =
      std::min(countOutputsInRegisters(contraction, profile),
               shape.getArea() / (leastSubgroups * profile.subgroupSize));
  if (outputs == 0)
    return {};
  std::array own = contraction.choosePatch(outputs);
  uint32_t invocations = shape.getArea() / outputs;
  if (own[0] > shape.sides[0] || own[1] > shape.sides[1] ||
      invocations > maxInvocations ||
      *llvm::min_element(shape.sides) * shape.depth < invocations)
    return {};
  return RegisterEmitter(source, contraction, shape, own, profile.subgroupSize)
      .run();
}
