//===- ExpandChecks.cpp - Spell out what makes ops total ------------------===//
//
// Devices differ in what they do out of range and with a divisor of zero, and
// robust buffer access covers neither shared memory nor inner indices. So every
// such case is decided here, by ordinary arithmetic and branches.
//
// The divisions and shifts of `arith` get the results of ours as well. Upstream
// leaves those cases open, but proofs and the interpreter have taken them so.
//
//===----------------------------------------------------------------------===//

#include "kernel/Dialect/Kernel/IR/WideOps.h"
#include "kernel/Dialect/Kernel/Utils/CreateLike.h"
#include "kernel/Transforms/Passes.h"
#include "kernel/Transforms/Scalar/Simplify.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_EXPANDCHECKSPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;
using Predicate = arith::CmpIPredicate;

namespace {
class Expander {
public:
  explicit Expander(Operation *op) : op(op), builder(op->getLoc(), op) {}

  void expandAccess(AccessOpInterface access);
  template <typename Wide>
  void expandRun(Wide access);
  template <typename Plain>
  Value expandDivision();
  template <typename Plain>
  Value expandShift();
  template <typename Plain>
  Value expandConversion();

private:
  Value constant(const APInt &value) {
    return arith::ConstantOp::create(
        builder, builder.getIntegerAttr(
                     builder.getIntegerType(value.getBitWidth()), value));
  }
  Value compare(Predicate predicate, Value lhs, Value rhs) {
    return builder.createOrFold<arith::CmpIOp>(predicate, lhs, rhs);
  }
  Value select(Value condition, Value chosen, Value other) {
    return builder.createOrFold<arith::SelectOp>(condition, chosen, other);
  }
  unsigned getWidth() {
    return op->getResultTypes()[0].getIntOrFloatBitWidth();
  }
  Value createRangeTest(AccessOpInterface access);
  bool joinBranch(function_ref<Value()> createTest);

  Operation *op;
  ImplicitLocOpBuilder builder;
};

struct ExpandChecksPass : kernel::impl::ExpandChecksPassBase<ExpandChecksPass> {
  void runOnOperation() override;
};
} // namespace

Value Expander::createRangeTest(AccessOpInterface access) {
  Value root = access.getRoot();
  Value test = constant(APInt(1, 1));
  for (auto [axis, index, type] :
       llvm::enumerate(access.getIndices(),
                       getIndexedTypes(access.getRoot().getType().getElement(),
                                       access.getIndices()))) {
    // A promise says nothing of a constant index in code that never runs.
    if (access.getInBounds() &&
        (isa<ImageType>(type) || ShapedType::isDynamic(getPartCount(type)) ||
         !matchPattern(index, m_Constant())))
      continue;
    Value length;
    if (isa<ImageType>(type))
      length = LengthOp::create(builder, root, static_cast<unsigned>(axis));
    else if (ShapedType::isDynamic(getPartCount(type)))
      length = LengthOp::create(builder, root);
    else
      length = createI32(builder, op->getLoc(), getPartCount(type));
    test = builder.createOrFold<arith::AndIOp>(
        compare(Predicate::ult, index, length), test);
  }
  return test;
}

/// If the op is all that a branch does, and the branch gives zeros otherwise,
/// adds `test` to its condition. A driver predicates one branch, but not two.
bool Expander::joinBranch(function_ref<Value()> createTest) {
  auto branch = dyn_cast<scf::IfOp>(op->getParentOp());
  if (!branch || op != &branch.thenBlock()->front() ||
      op->getNextNode() != branch.thenYield() ||
      !llvm::equal(op->getResults(), branch.thenYield().getOperands()))
    return false;
  if (Block *other = branch.elseBlock();
      other && (!llvm::hasSingleElement(*other) ||
                !llvm::all_of(other->back().getOperands(), [](Value value) {
                  return matchPattern(value, m_Zero()) ||
                         matchPattern(value, m_PosZeroFloat());
                })))
    return false;
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPoint(branch);
  branch.getConditionMutable().assign(
      builder.createOrFold<arith::AndIOp>(branch.getCondition(), createTest()));
  return true;
}

void Expander::expandAccess(AccessOpInterface access) {
  auto hasOpenIndex = [&] {
    return llvm::none_of(access.getIndices(), [](Value index) {
      return matchPattern(index, m_Constant());
    });
  };
  if (!access.getInBounds() && hasOpenIndex() &&
      joinBranch([&] { return createRangeTest(access); }))
    return access.setInBounds(true);
  Value test = createRangeTest(access);
  access.setInBounds(true);
  if (matchPattern(test, m_One()))
    return;
  auto zeros = llvm::map_to_vector(op->getResultTypes(), [&](Type type) {
    return createZero(builder, op->getLoc(), type);
  });
  // Drivers may refuse a constant index out of range, even in dead code.
  if (matchPattern(test, m_Zero())) {
    op->replaceAllUsesWith(zeros);
    return op->erase();
  }
  bool isUsed = !op->use_empty();
  auto branch = scf::IfOp::create(
      builder, isUsed ? TypeRange(op->getResults()) : TypeRange(), test,
      isUsed);
  op->moveBefore(branch.thenBlock(), branch.thenBlock()->begin());
  if (!isUsed)
    return;
  op->replaceAllUsesWith(branch);
  builder.setInsertionPointToEnd(branch.thenBlock());
  scf::YieldOp::create(builder, op->getResults());
  builder.setInsertionPointToEnd(branch.elseBlock());
  scf::YieldOp::create(builder, zeros);
}

/// A run that is not whole is moved element by element.
template <typename Wide>
void Expander::expandRun(Wide access) {
  if (access.getInBounds())
    return;
  unsigned elements =
      countRunElements(access.getRoot().getType(), access.getElements().size());
  bool isWhole = holdsWholeRuns(access.getRoot(), elements);
  auto createTest = [&] {
    Value last = builder.createOrFold<arith::OrIOp>(
        access.getIndex(), constant(APInt(32, isWhole ? 0 : elements - 1)));
    return compare(Predicate::ult, last,
                   builder.createOrFold<LengthOp>(access.getRoot()));
  };
  if (isWhole && joinBranch(createTest))
    return access.setInBounds(true);
  auto branch = scf::IfOp::create(builder, op->getResultTypes(), createTest(),
                                  true, true);
  op->replaceAllUsesWith(branch);
  builder.setInsertionPointToEnd(branch.elseBlock());
  SmallVector<Value> others;
  if (isWhole)
    for (Type type : op->getResultTypes())
      others.push_back(createZero(builder, op->getLoc(), type));
  else if constexpr (std::is_same_v<Wide, WideLoadOp>)
    others = access.createNarrowLoads(builder);
  else
    access.createNarrowStores(builder);
  scf::YieldOp::create(builder, others);
  branch.walk(
      [](AccessOpInterface narrow) { Expander(narrow).expandAccess(narrow); });
  access.setInBounds(true);
  op->moveBefore(branch.thenBlock(), branch.thenBlock()->end());
  builder.setInsertionPointAfter(op);
  scf::YieldOp::create(builder, op->getResults());
}

template <typename Plain>
Value Expander::expandDivision() {
  Value dividend = op->getOperand(0), divisor = op->getOperand(1);
  Value zero = constant(APInt::getZero(getWidth()));
  Value isZero = compare(Predicate::eq, divisor, zero);
  Value isMinusOne = llvm::is_one_of<Plain, arith::DivSIOp, arith::RemSIOp>()
                         ? compare(Predicate::eq, divisor,
                                   constant(APInt::getAllOnes(getWidth())))
                         : constant(APInt(1, 0));
  Value result = Plain::create(
      builder, dividend,
      select(builder.createOrFold<arith::OrIOp>(isZero, isMinusOne),
             constant(APInt(getWidth(), 1)), divisor));
  // The remainder of a division by 1 is 0 already.
  if (llvm::is_one_of<Plain, arith::RemSIOp, arith::RemUIOp>())
    return result;
  return select(isZero, zero,
                select(isMinusOne,
                       arith::SubIOp::create(builder, zero, dividend), result));
}

template <typename Plain>
Value Expander::expandShift() {
  Value last = constant(APInt(getWidth(), getWidth() - 1));
  Value fits = compare(Predicate::ule, op->getOperand(1), last);
  Value result = Plain::create(builder, op->getOperand(0),
                               select(fits, op->getOperand(1), last));
  if (std::is_same_v<Plain, arith::ShRSIOp>)
    return result;
  return select(fits, result, constant(APInt::getZero(getWidth())));
}

template <typename Plain>
Value Expander::expandConversion() {
  bool isSigned = isa<FPToSIOp>(op);
  unsigned width = getWidth();
  Value number = op->getOperand(0);
  // The bounds below are too large for an f16.
  if (number.getType().isF16())
    number = arith::ExtFOp::create(builder, builder.getF32Type(), number);
  auto test = [&](arith::CmpFPredicate predicate, double bound) {
    return arith::CmpFOp::create(
        builder, predicate, number,
        arith::ConstantOp::create(
            builder, builder.getFloatAttr(number.getType(), bound)));
  };
  double limit = std::ldexp(1.0, isSigned ? width - 1 : width);
  Value result = Plain::create(builder, op->getResultTypes()[0], number);
  Value zero = constant(APInt::getZero(width));
  // A NaN fails every ordered test, and so ends as zero.
  result = select(test(arith::CmpFPredicate::OGT, isSigned ? -limit : 0),
                  result, zero);
  if (isSigned)
    result = select(test(arith::CmpFPredicate::OLE, -limit),
                    constant(APInt::getSignedMinValue(width)), result);
  return select(test(arith::CmpFPredicate::OGE, limit),
                constant(isSigned ? APInt::getSignedMaxValue(width)
                                  : APInt::getMaxValue(width)),
                result);
}

static std::optional<APInt> getConstant(Value value) {
  APInt constant;
  return matchPattern(value, m_ConstantInt(&constant)) ? std::optional(constant)
                                                       : std::nullopt;
}

/// Whether `test` holds whenever `value` is `bad`.
static bool catches(Value test, Value value, const APInt &bad) {
  if (auto either = test.getDefiningOp<arith::OrIOp>())
    return catches(either.getLhs(), value, bad) ||
           catches(either.getRhs(), value, bad);
  auto equal = test.getDefiningOp<arith::CmpIOp>();
  return equal && equal.getPredicate() == Predicate::eq &&
         equal.getLhs() == value && getConstant(equal.getRhs()) == bad;
}

/// Whether `divisor` is a constant, or a choice of `expandDivision`, that
/// cannot be `bad`.
static bool avoids(Value divisor, const APInt &bad) {
  if (auto choice = divisor.getDefiningOp<arith::SelectOp>())
    return getConstant(choice.getTrueValue()).value_or(bad) != bad &&
           catches(choice.getCondition(), choice.getFalseValue(), bad);
  return getConstant(divisor).value_or(bad) != bad;
}

/// Whether `count` is a constant, or a choice of `expandShift`, below `width`.
static bool isBelow(Value count, unsigned width) {
  if (auto choice = count.getDefiningOp<arith::SelectOp>()) {
    auto fits = choice.getCondition().getDefiningOp<arith::CmpIOp>();
    return fits && fits.getPredicate() == Predicate::ule &&
           fits.getLhs() == choice.getTrueValue() &&
           fits.getRhs() == choice.getFalseValue() &&
           isBelow(fits.getRhs(), width);
  }
  std::optional<APInt> constant = getConstant(count);
  return constant && constant->ult(width);
}

/// Whether `op` is a division or a shift of `arith` that needs no more checks,
/// so that to run this pass twice adds none.
static bool isCheckedAlready(Operation *op) {
  bool isShift = isa<arith::ShLIOp, arith::ShRSIOp, arith::ShRUIOp>(op);
  bool isSigned = isa<arith::DivSIOp, arith::RemSIOp>(op);
  if (!isShift && !isSigned && !isa<arith::DivUIOp, arith::RemUIOp>(op))
    return false;
  Value operand = op->getOperand(1);
  // Legalising leaves no other type.
  if (!operand.getType().isInteger())
    return true;
  unsigned width = operand.getType().getIntOrFloatBitWidth();
  if (isShift)
    return isBelow(operand, width);
  return avoids(operand, APInt::getZero(width)) &&
         (!isSigned || avoids(operand, APInt::getAllOnes(width)));
}

static Value expandArithmetic(Operation *op) {
  if (isCheckedAlready(op))
    return {};
  Expander expander(op);
  return TypeSwitch<Operation *, Value>(op)
      .Case<DivSIOp, arith::DivSIOp>(
          [&](auto) { return expander.expandDivision<arith::DivSIOp>(); })
      .Case<DivUIOp, arith::DivUIOp>(
          [&](auto) { return expander.expandDivision<arith::DivUIOp>(); })
      .Case<RemSIOp, arith::RemSIOp>(
          [&](auto) { return expander.expandDivision<arith::RemSIOp>(); })
      .Case<RemUIOp, arith::RemUIOp>(
          [&](auto) { return expander.expandDivision<arith::RemUIOp>(); })
      .Case<ShLIOp, arith::ShLIOp>(
          [&](auto) { return expander.expandShift<arith::ShLIOp>(); })
      .Case<ShRSIOp, arith::ShRSIOp>(
          [&](auto) { return expander.expandShift<arith::ShRSIOp>(); })
      .Case<ShRUIOp, arith::ShRUIOp>(
          [&](auto) { return expander.expandShift<arith::ShRUIOp>(); })
      .Case([&](FPToSIOp) {
        return expander.expandConversion<arith::FPToSIOp>();
      })
      .Case([&](FPToUIOp) {
        return expander.expandConversion<arith::FPToUIOp>();
      })
      .Default(Value());
}

/// Vulkan's own instruction, for a kernel that leaves its edge cases open.
static Value dropChecks(Operation *op) {
  Operation *plain = TypeSwitch<Operation *, Operation *>(op)
                         .Case<DivSIOp>(createLike<arith::DivSIOp>)
                         .Case<DivUIOp>(createLike<arith::DivUIOp>)
                         .Case<RemSIOp>(createLike<arith::RemSIOp>)
                         .Case<RemUIOp>(createLike<arith::RemUIOp>)
                         .Case<ShLIOp>(createLike<arith::ShLIOp>)
                         .Case<ShRSIOp>(createLike<arith::ShRSIOp>)
                         .Case<ShRUIOp>(createLike<arith::ShRUIOp>)
                         .Case<FPToSIOp>(createLike<arith::FPToSIOp>)
                         .Case<FPToUIOp>(createLike<arith::FPToUIOp>)
                         .Default(nullptr);
  return plain ? plain->getResult(0) : Value();
}

void ExpandChecksPass::runOnOperation() {
  bool isUnchecked = getOperation()->hasAttr(uncheckedAttrName);
  getOperation().walk([&](Operation *op) {
    // No branch can leave out a part of a matrix.
    if (isa<TileOpInterface>(op))
      return;
    if (auto access = dyn_cast<AccessOpInterface>(op)) {
      if (isUnchecked)
        access.setInBounds(true);
      Expander(op).expandAccess(access);
    } else if (auto load = dyn_cast<WideLoadOp>(op)) {
      Expander(op).expandRun(load);
    } else if (auto store = dyn_cast<WideStoreOp>(op)) {
      Expander(op).expandRun(store);
    } else if (Value plain =
                   isUnchecked ? dropChecks(op) : expandArithmetic(op)) {
      op->getResult(0).replaceAllUsesWith(plain);
      op->erase();
    }
  });
  // Tests that folded leave their operands behind.
  eraseDeadOps(getOperation());
}
