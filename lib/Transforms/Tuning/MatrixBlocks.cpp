//===- MatrixBlocks.cpp - Keep a block's sums in cooperative matrices -----===//
//
// The sum of products is the source's, but for its order, if:
//
//  1. That order cannot be seen: the sum is of integers, which wrap alike, or
//     may be reassociated. The initial value is added last.
//  2. Each factor is exactly a number of the matrices' type, and both are
//     extended alike. A product of two halves is exact in an f32.
//  3. Both factors are zero in a slot that has no step. So neither an infinity
//     nor a NaN from beyond the loop's end is multiplied.
//  4. All lanes of a subgroup reach each op on fragments, and barriers of the
//     subgroup keep each row of results apart from the next.
//
//===----------------------------------------------------------------------===//

#include "BlockEmitter.h"
#include "kernel/Dialect/Kernel/IR/Subgroups.h"
#include "kernel/Dialect/Kernel/IR/WideOps.h"
#include "kernel/Dialect/Kernel/Utils/Combiners.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

/// The subgroups of a workgroup stand in a square of this side.
constexpr uint32_t subgroupsAlong = 2;

static uint32_t countInVector(Type element) {
  return 32 * maxRunWords / element.getIntOrFloatBitWidth();
}

namespace {
class MatrixEmitter : public BlockEmitter {
public:
  MatrixEmitter(FuncOp source, const Contraction &contraction, BlockShape shape,
                std::array<int32_t, 3> matrix, unsigned subgroupSize)
      : BlockEmitter(source, contraction, shape,
                     subgroupsAlong * subgroupsAlong * subgroupSize),
        product(*contraction.product), sides{matrix[1], matrix[0]},
        depth(matrix[2]), subgroupSize(subgroupSize),
        inVector(countInVector(product.element)) {}

private:
  SmallVector<Value> start() override;
  void fill(TermRef stage) override;
  SmallVector<Value> compute(TermRef stage, ValueRange sums) override;
  void finish(ValueRange sums) override;

  /// A tile lies as its factor does in memory, in lines of this many vectors,
  /// and one more against bank conflicts.
  uint32_t countVectors(unsigned axis) const {
    return (product.factors[axis].isAlongAxis ? shape.sides[axis]
                                              : shape.depth) /
           inVector;
  }
  /// How many fragments a subgroup has along `axis`, and where they start.
  uint32_t countFragments(unsigned axis) const {
    return shape.sides[axis] / subgroupsAlong / sides[axis];
  }
  TermRef getFirstLine(unsigned axis);
  Type getSumType() { return contraction.outer.getType(0); }
  uint32_t countTileVectors(unsigned axis) const {
    return shape.sides[axis] * shape.depth / inVector / countVectors(axis) *
           (countVectors(axis) + 1);
  }
  /// The vector at `along` in the line `across` of a tile.
  TermRef getPlace(unsigned axis, TermRef across, TermRef along) {
    return terms.apply(Add, terms.join(across, countVectors(axis) + 1, along),
                       axis == 0 ? 0 : countTileVectors(0));
  }
  Value narrow(Value value);
  TermRef hasStep(Invocation &reader, TermRef stage, TermRef slot);
  SmallVector<Value> pack(ArrayRef<Value> values);
  SmallVector<Value> readWhole(ArrayRef<Value> values);
  Value loadFragment(unsigned axis, uint32_t fragment, uint32_t slot);
  void finishRow(uint32_t row, ValueRange sums);

  Contraction::Product product;
  /// Of a fragment, along x and y, and along the loop.
  std::array<int32_t, 2> sides;
  int32_t depth;
  unsigned subgroupSize;
  /// How many of a factor a vector of words holds.
  uint32_t inVector;
  /// Both tiles, and once the loop is over the sums.
  Value memory;
};
} // namespace

TermRef MatrixEmitter::getFirstLine(unsigned axis) {
  return terms.apply(Mul,
                     getDigit(localIndex,
                              subgroupSize * (axis == 0 ? 1 : subgroupsAlong),
                              subgroupsAlong),
                     shape.sides[axis] / subgroupsAlong);
}

SmallVector<Value> MatrixEmitter::start() {
  assumeSubgroups(*target, subgroupSize);
  uint32_t ofSums = subgroupsAlong * sides[1] *
                    (shape.sides[0] / maxRunWords + subgroupsAlong);
  auto shared = SharedOp::create(
      builder, "tiles",
      ArrayType::get(
          std::max(countTileVectors(0) + countTileVectors(1), ofSums),
          VectorType::get(maxRunWords, builder.getI32Type())));
  shared.setUninitialized(true);
  memory = shared;
  Value zeros =
      createZero(builder, builder.getLoc(),
                 FragmentType::get(builder.getContext(), sides[1], sides[0],
                                   getSumType(), FragmentUse::Accumulator));
  return SmallVector<Value>(countFragments(0) * countFragments(1), zeros);
}

/// The number that `value` was extended from.
Value MatrixEmitter::narrow(Value value) {
  Operation *op = value.getDefiningOp();
  if (isa<arith::ExtFOp, arith::ExtSIOp, arith::ExtUIOp>(op))
    return op->getOperand(0);
  if (getConstantBits(op) == 0)
    return createZero(builder, builder.getLoc(), product.element);
  if (auto select = dyn_cast<arith::SelectOp>(op)) {
    Value chosen = narrow(select.getTrueValue());
    return builder.createSelect(select.getCondition(), chosen,
                                narrow(select.getFalseValue()));
  }
  if (product.element.isInteger())
    return arith::TruncIOp::create(builder, product.element, value);
  return arith::TruncFOp::create(builder, product.element, value);
}

TermRef MatrixEmitter::hasStep(Invocation &reader, TermRef stage,
                               TermRef slot) {
  TermRef place = terms.apply(DivU, slot, slotsInRound);
  TermRef left = countRoundsLeft(stage);
  return terms.apply(
      And, terms.apply(LessU, place, left),
      terms.apply(LessU, terms.apply(RemU, slot, slotsInRound),
                  countSteps(reader, terms.join(stage, roundsInStage, place))));
}

/// The words of `values`, if those are the loads of one aligned run; else none.
SmallVector<Value> MatrixEmitter::readWhole(ArrayRef<Value> values) {
  auto first = values[0].getDefiningOp<LoadOp>();
  if (!first || !WideLoadOp::canRead(first.getRoot().getType()))
    return {};
  TermRef start = terms.get(first.getIndices()[0]);
  for (auto [place, value] : llvm::enumerate(values))
    if (auto load = value.getDefiningOp<LoadOp>();
        !load || load.getRoot() != first.getRoot() ||
        terms.get(load.getIndices()[0]) != terms.apply(Add, start, place))
      return {};
  if (terms.countLowZeros(start) < llvm::Log2_32(inVector))
    return {};
  return WideLoadOp::create(
             builder, SmallVector<Type>(maxRunWords, builder.getI32Type()),
             first.getRoot(), first.getIndices()[0])
      .getResults();
}

/// The words of a run. Where its numbers are chosen alike, it is chosen whole.
SmallVector<Value> MatrixEmitter::pack(ArrayRef<Value> values) {
  auto first = values[0].getDefiningOp<arith::SelectOp>();
  if (first && llvm::all_of(values, [&](Value value) {
        auto select = value.getDefiningOp<arith::SelectOp>();
        return select && select.getCondition() == first.getCondition();
      })) {
    auto packArm = [&](unsigned arm) {
      return pack(llvm::map_to_vector(values, [&](Value value) {
        return value.getDefiningOp()->getOperand(arm);
      }));
    };
    SmallVector<Value> words = packArm(1);
    for (auto [word, other] : llvm::zip_equal(words, packArm(2)))
      word = builder.createSelect(first.getCondition(), word, other);
    return words;
  }
  SmallVector<Value> words = readWhole(values);
  return words.empty() ? packWords(builder, builder.getLoc(), values) : words;
}

void MatrixEmitter::fill(TermRef stage) {
  for (auto [axis, factor] : llvm::enumerate(product.factors)) {
    uint32_t vectors = countVectors(axis);
    for (uint32_t turn :
         llvm::seq(shape.sides[axis] * shape.depth / inVector / invocations)) {
      TermRef item = terms.apply(Add, localIndex, turn * invocations);
      TermRef along = terms.apply(RemU, item, vectors),
              across = terms.apply(DivU, item, vectors);
      SmallVector<Value> values;
      for (uint32_t place : llvm::seq(inVector)) {
        TermRef slot = terms.join(along, inVector, constant(place)),
                line = across;
        if (factor.isAlongAxis)
          std::swap(slot, line);
        Invocation reader = createReader(factor, line, stage, slot);
        Value value = narrow(inStep.get(factor.value, reader));
        Value exists = builder.materialize(hasStep(reader, stage, slot));
        values.push_back(builder.createSelect(
            exists, value,
            createZero(builder, builder.getLoc(), product.element)));
      }
      TermRef vector = getPlace(axis, across, along);
      for (auto [place, word] : llvm::enumerate(pack(values)))
        builder.createStore(word, memory, {vector, constant(place)});
    }
  }
}

Value MatrixEmitter::loadFragment(unsigned axis, uint32_t fragment,
                                  uint32_t slot) {
  bool isAlongAxis = product.factors[axis].isAlongAxis;
  TermRef across = terms.apply(Add, getFirstLine(axis), fragment * sides[axis]),
          along = constant(slot);
  if (isAlongAxis)
    std::swap(across, along);
  uint32_t pitch = countVectors(axis) + 1;
  MLIRContext *context = builder.getContext();
  auto type = axis == 0 ? FragmentType::get(context, depth, sides[0],
                                            product.element, FragmentUse::B)
                        : FragmentType::get(context, sides[1], depth,
                                            product.element, FragmentUse::A);
  Value first = builder.materialize(
      getPlace(axis, across, terms.apply(DivU, along, inVector)));
  return FragmentLoadOp::create(
      builder, type, memory, first, builder.materialize(constant(pitch)),
      /*column_major=*/isAlongAxis == (axis == 1), /*in_bounds=*/true);
}

SmallVector<Value> MatrixEmitter::compute(TermRef, ValueRange sums) {
  SmallVector<Value> next = sums;
  for (uint32_t slot = 0; slot < shape.depth; slot += depth) {
    auto columns =
        llvm::map_to_vector(llvm::seq(countFragments(0)), [&](uint32_t column) {
          return loadFragment(0, column, slot);
        });
    Value *sum = next.begin();
    for (uint32_t row : llvm::seq(countFragments(1))) {
      Value lhs = loadFragment(1, row, slot);
      for (Value rhs : columns) {
        *sum = FragmentMultiplyOp::create(builder, lhs, rhs, *sum,
                                          product.isSigned, product.isSigned);
        ++sum;
      }
    }
  }
  return next;
}

/// No lane knows which elements of a fragment are its own, so a row of them
/// passes through the subgroup's part of shared memory.
void MatrixEmitter::finishRow(uint32_t row, ValueRange sums) {
  uint32_t vectors = countFragments(0) * sides[0] / maxRunWords,
           pitch = vectors + 1;
  TermRef base = terms.apply(Mul, terms.apply(DivU, localIndex, subgroupSize),
                             sides[1] * pitch);
  if (row != 0)
    BarrierOp::create(builder, Scope::Subgroup, Spaces::Shared);
  for (auto [column, sum] : llvm::enumerate(sums))
    FragmentStoreOp::create(builder, sum, memory,
                            builder.materialize(terms.apply(
                                Add, base, column * sides[0] / maxRunWords)),
                            builder.materialize(constant(pitch)),
                            /*column_major=*/false, /*in_bounds=*/true);
  BarrierOp::create(builder, Scope::Subgroup, Spaces::Shared);
  for (uint32_t first = 0; first < sides[1] * vectors; first += subgroupSize) {
    TermRef item =
        terms.apply(Add, terms.apply(RemU, localIndex, subgroupSize), first);
    TermRef along = terms.apply(RemU, item, vectors),
            down = terms.apply(DivU, item, vectors);
    TermRef x = terms.join(along, maxRunWords, getFirstLine(0));
    TermRef y = terms.apply(Add, terms.apply(Add, getFirstLine(1), down),
                            row * sides[1]);
    SmallVector<Invocation, 0> outputs;
    SmallVector<Value> values;
    for (uint32_t place : llvm::seq(maxRunWords)) {
      outputs.push_back(createInvocation(terms.apply(Add, x, place), y));
      Value word = builder.createLoad(
          memory, {terms.join(down, pitch, terms.apply(Add, base, along)),
                   constant(place)});
      values.push_back(
          builder.createOrFold<arith::BitcastOp>(getSumType(), word));
    }
    Value initial = contraction.outer.getInitArgs()[0];
    if (!matchPattern(initial, m_AnyZeroFloat()))
      for (auto [value, start] :
           llvm::zip_equal(values, inStep.gather(initial, getGroup(outputs))))
        value = createCombination(builder, AtomicKind::Add, start, value);
    emitEpilogue(getGroup(outputs), values);
  }
}

void MatrixEmitter::finish(ValueRange sums) {
  // The sums take the tiles' place, and a loop of one stage ends with no
  // barrier.
  Operation *end =
      sums[0].getDefiningOp<scf::ForOp>().getBody()->getTerminator();
  if (!isa<BarrierOp>(end->getPrevNode()))
    BarrierOp::create(builder);
  for (uint32_t row : llvm::seq(countFragments(1)))
    finishRow(row, sums.slice(row * countFragments(0), countFragments(0)));
}

std::array<int32_t, 3> kernel::getMatrixShape(Type element,
                                              const Profile &profile) {
  return element.isF16() ? profile.halfProduct : profile.byteProduct;
}

OwningOpRef<FuncOp> kernel::emitOnMatrices(FuncOp source,
                                           const Contraction &contraction,
                                           BlockShape shape,
                                           const Profile &profile) {
  Type element = contraction.product->element;
  auto [rows, columns, depth] = getMatrixShape(element, profile);
  uint32_t inVector = countInVector(element);
  uint32_t invocations = subgroupsAlong * subgroupsAlong * profile.subgroupSize;
  if (rows % inVector != 0 || columns % inVector != 0 ||
      depth % inVector != 0 || shape.depth % depth != 0 ||
      shape.sides[0] % (subgroupsAlong * columns) != 0 ||
      shape.sides[1] % (subgroupsAlong * rows) != 0 ||
      *llvm::min_element(shape.sides) * shape.depth < invocations * inVector ||
      rows * shape.sides[0] <
          subgroupsAlong * maxRunWords * profile.subgroupSize)
    return {};
  return MatrixEmitter(source, contraction, shape, {rows, columns, depth},
                       profile.subgroupSize)
      .run();
}
