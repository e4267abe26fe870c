//===- MergePreparation.cpp - Ready a kernel for merging ------------------===//
//
// A branch that differs by workgroup is repeated whole, so nothing in it is
// pooled, and each copy's reads wait for those of the copy before.
//
// `if (v != 0) atomic(w)` loses its branch only if:
//
//  1. Zero is the atomic's identity, and nothing else in the branch has an
//     effect.
//  2. `w` is `v`, or the same place read again in the branch with no effect
//     since.
//  3. The atomic still does not happen for zero, where it could race with a
//     plain access. It is marked, and tested again after pooling.
//
// A load leaves its branch only if:
//
//  4. The kernel never writes that memory, so the load cannot race.
//  5. It is checked again, since the branch may be what kept it in range.
//
//===----------------------------------------------------------------------===//

#include "Merge.h"
#include "Speculation.h"
#include "kernel/Dialect/Kernel/Utils/Combiners.h"
#include "kernel/Dialect/Kernel/Utils/Ids.h"
#include "kernel/Transforms/Scalar/Simplify.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::kernel;

/// Whether `again`, at the start of an arm of `branch`, reads what `tested`
/// did.
static bool isReread(Value tested, Value again, scf::IfOp branch) {
  AccessOpInterface first = asLoad(tested.getDefiningOp()),
                    second = asLoad(again.getDefiningOp());
  return first && second && second->getParentOp() == branch &&
         first->getBlock() == branch->getBlock() &&
         llvm::equal(first->getOperands(), second->getOperands()) &&
         llvm::all_of(llvm::make_range(std::next(first->getIterator()),
                                       branch->getIterator()),
                      [](Operation &op) { return isMemoryEffectFree(&op); });
}

/// The arm that runs if the value that `test` compares is not zero, provided
/// that the other arm is empty; else null.
static Block *getNonzeroArm(scf::IfOp branch, arith::CmpIOp test) {
  using enum arith::CmpIPredicate;
  Block *arm = branch.thenBlock(), *other = branch.elseBlock();
  if (test.getPredicate() == eq)
    std::swap(arm, other);
  bool fits = matchPattern(test.getRhs(), m_Zero()) &&
              llvm::is_contained({eq, ne, ugt}, test.getPredicate()) &&
              branch.getNumResults() == 0 &&
              (!other || llvm::hasSingleElement(*other));
  return fits ? arm : nullptr;
}

/// Turns `if (v != 0) atomic(v)` into an atomic that skips zero, and can be
/// pooled.
static void dropZeroTest(scf::IfOp branch) {
  auto test = branch.getCondition().getDefiningOp<arith::CmpIOp>();
  Block *arm = test ? getNonzeroArm(branch, test) : nullptr;
  auto atomic =
      arm ? dyn_cast_if_present<AtomicOp>(arm->back().getPrevNode()) : nullptr;
  std::optional<AtomicKind> kind = atomic ? getCombiner(atomic) : std::nullopt;
  Value operand = kind ? atomic.getValues()[0] : Value();
  if (!kind || getIdentityBits(*kind, atomic.getType()) != 0 ||
      (operand != test.getLhs() && !isReread(test.getLhs(), operand, branch)) ||
      !llvm::all_of(arm->without_terminator(), [&](Operation &op) {
        return &op == atomic || &op == operand.getDefiningOp() || isPure(&op);
      }))
    return;
  // Another's atomic may come between two atomic loads, so one serves for both.
  if (operand != test.getLhs()) {
    operand.replaceAllUsesWith(test.getLhs());
    operand.getDefiningOp()->erase();
  }
  atomic.setInBounds(false);
  atomic->setAttr(skipsZeroAttrName, UnitAttr::get(atomic.getContext()));
  branch->getBlock()->getOperations().splice(branch->getIterator(),
                                             arm->getOperations(), arm->begin(),
                                             arm->back().getIterator());
  branch.erase();
  if (test.use_empty())
    test.erase();
}

/// Takes reads of the inputs out from under an edge test. They are safe without
/// it, and those of all the merged workgroups can then be in flight at once.
static void hoistReads(scf::IfOp branch,
                       const WorkgroupDependence &dependence) {
  if (dependence.getAxes(branch.getCondition()) == 0 ||
      !isFreeOfData(branch.getCondition()))
    return;
  for (Operation &op :
       llvm::make_early_inc_range(branch.thenBlock()->without_terminator())) {
    auto load = dyn_cast<LoadOp>(op);
    bool isSafe = load ? isa<BlockArgument>(load.getRoot()) &&
                             !dependence.isOutput(load.getRoot())
                       : op.getNumRegions() == 0 && isPure(&op);
    if (!isSafe || llvm::any_of(op.getOperands(), [&](Value operand) {
          return operand.getParentBlock() == branch.thenBlock();
        }))
      continue;
    if (load)
      load.setInBounds(false);
    op.moveBefore(branch);
  }
}

void kernel::prepareToMerge(FuncOp kernel,
                            const FrozenRewritePatternSet &simplifications) {
  expandGlobalIds(kernel);
  kernel.walk(dropZeroTest);
  WorkgroupDependence dependence(kernel, 3);
  kernel.walk([&](scf::IfOp branch) { hoistReads(branch, dependence); });
  simplify(kernel, simplifications);
}
