//===- Contraction.cpp - Loops that combine rows with columns -------------===//

#include "Contraction.h"
#include "Speculation.h"
#include "kernel/Analysis/Sharing/IndexTerms.h"
#include "kernel/Analysis/Symbolic/LoopView.h"
#include "kernel/Dialect/Kernel/IR/WideOps.h"
#include "kernel/Dialect/Kernel/Utils/Branches.h"
#include "kernel/Dialect/Kernel/Utils/CodeSize.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::kernel;
using matchers::m_Val;

/// What follows the loop is repeated for each output. This is for each sum.
constexpr uint64_t maxEpilogueOps = 160;

namespace {
/// What a value may depend on.
enum Input : unsigned {
  X = 1,
  Y = 2,
  Z = 4,
  Counter = 8,
  Carried = 16,
  Buffer = 32
};

class ContractionFinder {
public:
  ContractionFinder(FuncOp source, Contraction &found)
      : source(source), found(found), terms(source) {}
  StringRef run();
  void speculateLoops();

private:
  unsigned getInputs(Value value);
  unsigned getInputs(Operation *op);
  bool isMixed(unsigned all) { return all & Carried || (all & X && all & Y); }

  bool asksOfLaunch(Value test);
  bool mayRunAway(scf::IfOp branch);
  bool shouldSpeculate(scf::IfOp branch);
  StringRef findLoops();
  StringRef findOperands();
  Contraction::Operand describe(Value value);
  void findProduct();

  FuncOp source;
  Contraction &found;
  IndexTerms terms;
  DenseMap<Operation *, unsigned> inputs;
};
} // namespace

unsigned ContractionFinder::getInputs(Value value) {
  if (auto reference = dyn_cast<RefType>(value.getType()))
    return reference.getSpace() == Space::Uniform ? 0 : Buffer;
  if (Operation *op = value.getDefiningOp())
    return getInputs(op);
  return getLoopOfCounter(value) ? Counter : Carried;
}

unsigned ContractionFinder::getInputs(Operation *op) {
  if (auto known = inputs.find(op); known != inputs.end())
    return known->second;
  unsigned all = isa<scf::ForOp>(op) ? Carried : 0;
  op->walk([&](IdOp id) {
    if (id.getKind() == IdKind::LocalIndex)
      all |= X | Y;
    else if (id.getKind() == IdKind::Local || id.getKind() == IdKind::Workgroup)
      all |= 1 << id.getDimension();
  });
  if (!isa<LengthOp>(op))
    for (Value used : getUsedValues(op))
      all |= getInputs(used);
  return inputs[op] = all;
}

/// Whether some part of `test` is the same for the whole launch. A loop under
/// it may be meant for no invocation at all, and have any length then.
bool ContractionFinder::asksOfLaunch(Value test) {
  SetVector<Value> parts;
  parts.insert(test);
  for (size_t next = 0; next < parts.size(); ++next) {
    Operation *op = parts[next].getDefiningOp();
    if (!op || !parts[next].getType().isInteger(1) ||
        isa<arith::ConstantOp>(op))
      continue;
    if (!(getInputs(op) & (X | Y | Z | Counter | Carried)))
      return true;
    op->walk(
        [&](Operation *inner) { parts.insert_range(inner->getOperands()); });
  }
  return false;
}

static bool subtracts(IndexTerms &terms, TermRef term) {
  bool found = false;
  walk(term, [&](TermRef part) {
    if (part->getWidth() != 32 || part->isConstant())
      return;
    Sum sum = terms.getSum(part);
    found |= sum.constant > INT32_MAX;
    for (auto [other, factor] : sum.parts)
      found |= factor > INT32_MAX;
  });
  return found;
}

/// Whether a loop in `branch` ends at a difference, such as `n - 1`, that may
/// wrap where the branch is not taken.
bool ContractionFinder::mayRunAway(scf::IfOp branch) {
  return holdsOp<scf::ForOp>(branch, [&](scf::ForOp loop) {
    if (!loop.getUnsignedCmp() || !countsPlainly(loop))
      return false;
    TermRef limit = terms.get(loop.getUpperBound());
    return limit->getMax() > UINT16_MAX && subtracts(terms, limit);
  });
}

/// A branch around the loop must go, and so must one within it that mixes rows
/// and columns.
bool ContractionFinder::shouldSpeculate(scf::IfOp branch) {
  if (holdsOp<LoopLikeOpInterface>(branch))
    return !asksOfLaunch(branch.getCondition()) && !mayRunAway(branch);
  return branch->getParentOfType<scf::ForOp>() && isMixed(getInputs(branch));
}

void ContractionFinder::speculateLoops() {
  source.walk([&](scf::IfOp branch) {
    if (shouldSpeculate(branch)) {
      speculate(branch, Speculated::Loops);
      inputs.clear();
    }
  });
}

StringRef ContractionFinder::findLoops() {
  auto first = llvm::find_if(source.front(), [](Operation &op) {
    return holdsOp<LoopLikeOpInterface>(&op) || !isMemoryEffectFree(&op);
  });
  found.outer =
      first == source.front().end() ? nullptr : dyn_cast<scf::ForOp>(*first);
  if (!found.outer || !isMemoryEffectFree(found.outer) ||
      found.outer.getNumResults() == 0)
    return "it does not start with a counted loop that only reads and sums";
  SmallVector<Operation *> loops;
  found.outer.walk([&](LoopLikeOpInterface loop) { loops.push_back(loop); });
  found.inner = loops.size() == 2 ? dyn_cast<scf::ForOp>(loops[0]) : nullptr;
  if (loops.size() > 1 &&
      (!found.inner || found.inner->getParentOp() != found.outer))
    return "its loops are nested more than two deep, or follow each other";
  for (Operation *loop : loops)
    for (Value bound : loop->getOperands().take_front(3))
      if (getInputs(bound) & (X | Y | Carried) || !countsPlainly(loop))
        return "its invocations may make different trips, or its counter may "
               "wrap";
  found.outerTrips = terms.getTripCount(found.outer)->getMax();
  if (found.inner) {
    found.innerTrips = terms.getTripCount(found.inner)->getMax();
    found.isInnerFixed = terms.getTripCount(found.inner)->isConstant();
    found.isPerfect =
        llvm::equal(found.outer.getRegionIterArgs(),
                    found.inner.getInitArgs()) &&
        llvm::equal(found.outer.getYieldedValues(), found.inner.getResults()) &&
        llvm::all_of(found.outer.getRegionIterArgs(),
                     [](Value sum) { return sum.hasOneUse(); });
  }
  uint64_t epilogueOps = 0;
  for (Operation *op = found.outer->getNextNode(); op; op = op->getNextNode())
    epilogueOps += holdsOp<LoopLikeOpInterface>(op) ? UINT32_MAX : countOps(op);
  return epilogueOps > maxEpilogueOps * found.outer.getNumResults()
             ? "too much follows its loop"
             : "";
}

/// Guesses from the last load that `value` is computed from; only speed depends
/// on it.
Contraction::Operand ContractionFinder::describe(Value value) {
  Contraction::Operand operand{value, getInputs(value) & X ? 0U : 1U, false, 1};
  SetVector<Value> values;
  values.insert(value);
  for (size_t next = 0; next < values.size(); ++next) {
    Operation *op = values[next].getDefiningOp();
    if (!op || !(getInputs(op) & Counter))
      continue;
    LoadOp load;
    op->walk([&](LoadOp each) {
      load = WideLoadOp::canRead(each.getRoot().getType()) ? each : load;
    });
    if (!load) {
      values.insert_range(getUsedValues(op));
      continue;
    }
    TermRef index = terms.get(load.getIndices()[0]);
    std::optional<int32_t> stride = terms.guessStride(index, operand.axis);
    unsigned run = countRunElements(load.getRoot().getType(), maxRunWords);
    operand.isAlongAxis = stride == 1;
    bool isAligned = (operand.isAlongAxis || stride.value_or(0) % run == 0) &&
                     llvm::all_of(terms.getSum(index).parts, [&](auto part) {
                       bool counts =
                           part.second == 1 && terms.getDefinition(part.first);
                       return counts || part.first->isOfLocalId() ||
                              llvm::countr_zero(part.second) +
                                      terms.countLowZeros(part.first) >=
                                  llvm::Log2_32(run);
                     });
    operand.runLength = isAligned ? run : 1;
    break;
  }
  return operand;
}

StringRef ContractionFinder::findOperands() {
  SetVector<Value> staged;
  bool readsOwn = false;
  found.outer.getBody()->walk([&](Operation *op) {
    if (!isa<scf::ForOp>(op->getParentOp()) ||
        (!isMixed(getInputs(op)) && !isa<scf::YieldOp>(op)))
      return;
    found.mixedOps += !isa<scf::ForOp, scf::YieldOp>(op);
    for (Value used : isa<scf::ForOp>(op) ? SetVector<Value>(llvm::from_range,
                                                             op->getOperands())
                                          : getUsedValues(op)) {
      unsigned all = getInputs(used);
      readsOwn |= isa<RefType>(used.getType()) && all & Buffer;
      if (!isMixed(all) && all & Buffer && all & Counter && all & (X | Y))
        staged.insert(used);
    }
  });
  if (readsOwn)
    return "its loop reads what no other invocation does";
  unsigned axes = 0;
  for (Value value : staged) {
    found.operands.push_back(describe(value));
    axes |= getInputs(value);
  }
  return axes & X && axes & Y ? ""
                              : "its loop does not combine rows with columns";
}

/// Whether `value` is zero or a number that `extension` has widened, or a
/// choice among those. `extension` is the first that is met.
static bool isExtended(Value value, Operation *&extension) {
  Operation *op = value.getDefiningOp();
  if (isa_and_present<arith::ExtFOp, arith::ExtSIOp, arith::ExtUIOp>(op)) {
    extension = extension ? extension : op;
    return op->getName() == extension->getName() &&
           op->getOperand(0).getType() == extension->getOperand(0).getType();
  }
  if (auto select = dyn_cast_if_present<arith::SelectOp>(op))
    return isExtended(select.getTrueValue(), extension) &&
           isExtended(select.getFalseValue(), extension);
  if (auto branch = dyn_cast_if_present<scf::IfOp>(op))
    return llvm::all_of(branch->getRegions(), [&](Region &arm) {
      return isExtended(arm.front().back().getOperand(
                            cast<OpResult>(value).getResultNumber()),
                        extension);
    });
  return op && getConstantBits(op) == 0;
}

template <typename AddOp, typename MulOp>
static bool addsProduct(Value next, Value sum, Value lhs, Value rhs) {
  auto product = m_Op<MulOp>(m_Val(lhs), m_Val(rhs));
  return matchPattern(next, m_Op<AddOp>(m_Val(sum), product)) ||
         matchPattern(next, m_Op<AddOp>(product, m_Val(sum)));
}

void ContractionFinder::findProduct() {
  scf::ForOp loop = found.inner ? found.inner : found.outer;
  if (!found.isPerfect || loop.getNumResults() != 1 ||
      found.operands.size() != 2)
    return;
  Value lhs = found.operands[0].value, rhs = found.operands[1].value;
  Value sum = loop.getRegionIterArg(0), next = loop.getYieldedValues()[0];
  auto matches = [&](Value one, Value other) {
    return matchPattern(
               next, m_Op<math::FmaOp>(m_Val(one), m_Val(other), m_Val(sum))) ||
           addsProduct<arith::AddIOp, arith::MulIOp>(next, sum, one, other) ||
           addsProduct<arith::AddFOp, arith::MulFOp>(next, sum, one, other);
  };
  Operation *extension = nullptr;
  if ((!matches(lhs, rhs) && !matches(rhs, lhs)) ||
      !isExtended(lhs, extension) || !isExtended(rhs, extension) ||
      !extension || sum.getType().getIntOrFloatBitWidth() != 32)
    return;
  Type element = extension->getOperand(0).getType();
  if (!element.isF16() && !element.isInteger(8))
    return;
  auto ofFloats = next.getDefiningOp<arith::ArithFastMathInterface>();
  unsigned first = found.operands[0].axis;
  found.product = {{found.operands[first], found.operands[1 - first]},
                   element,
                   isa<arith::ExtSIOp>(extension),
                   !ofFloats || bitEnumContainsAll(
                                    ofFloats.getFastMathFlagsAttr().getValue(),
                                    arith::FastMathFlags::reassoc)};
}

StringRef ContractionFinder::run() {
  if (StringRef obstacle = findLoops(); !obstacle.empty())
    return obstacle;
  if (StringRef obstacle = findOperands(); !obstacle.empty())
    return obstacle;
  findProduct();
  return "";
}

StringRef kernel::findContraction(FuncOp source, Contraction &contraction) {
  return ContractionFinder(source, contraction).run();
}

void kernel::speculateLoops(FuncOp source) {
  Contraction none;
  ContractionFinder(source, none).speculateLoops();
}

std::array<uint32_t, 2> Contraction::choosePatch(uint32_t area) const {
  uint32_t across = area;
  while (across > 1 &&
         across / 2 * countOperands(0) > area / across * countOperands(1))
    across /= 2;
  return {across, area / across};
}
