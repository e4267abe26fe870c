//===- UseRanges.cpp - Drop the checks that cannot fail -------------------===//
//
// Nothing here assumes more of the launch than the kernel's preconditions,
// which the runtime checks. An access is in range if, in every trip that the
// trace has for it, the tests on the way there imply so. A pass that takes it
// from under those tests must clear `in_bounds`.
//
//===----------------------------------------------------------------------===//

#include "kernel/Analysis/Solver/Solver.h"
#include "kernel/Transforms/Passes.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_USERANGESPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

#define DEBUG_TYPE "kernel-use-ranges"
ALWAYS_ENABLED_STATISTIC(proven, "Bounds checks proved away");

static bool shareSymbol(TermRef lhs, TermRef rhs) {
  llvm::SmallPtrSet<TermRef, 8> symbols;
  walk(lhs, [&](TermRef term) {
    if (term->kind == Term::Kind::Symbol || term->kind == Term::Kind::Opaque)
      symbols.insert(term);
  });
  bool shares = false;
  walk(rhs, [&](TermRef term) { shares |= symbols.contains(term); });
  return shares;
}

/// Whether `test` holds at `step`.
static bool implies(const Step &step, TermRef test, Trace &trace,
                    Enumerator &enumerator, Budget &budget) {
  TermRef reach = step.reach;
  SmallVector<TermRef> known = getConjuncts(reach);
  if (llvm::is_contained(known, test))
    return true;
  TermRef failure = trace.terms.negate(test);
  if (test->isOfLocalId()) {
    const Footprint *failing =
        enumerator.getFootprint({}, trace.terms.both(reach, failure));
    if (failing && (failing->touches.empty() || failing->isExact))
      return failing->touches.empty();
  }
  // Ranges have had their say, so only a guard on both sides can help.
  TermRef all = trace.terms.both(reach, step.facts);
  if (!llvm::all_of(test->operands, [&](TermRef side) {
        return side->isConstant() || shareSymbol(side, all);
      }))
    return false;
  Question question;
  question.tests.push_back({failure});
  for (TermRef term : getConjuncts(all))
    (shareSymbol(term, test) && llvm::is_contained(known, term)
         ? question.tests
         : question.facts)
        .push_back({term});
  return refute(question, trace.terms, budget);
}

static SmallVector<AccessOpInterface> findProven(Trace &trace) {
  Budget budget(4'000'000);
  Enumerator enumerator(trace, budget);
  llvm::MapVector<Operation *, bool> isProven;
  for (const Step &step : trace.steps) {
    if (step.kind != Step::Kind::Access || step.isOpaque ||
        step.getAccess().getInBounds() || isa<TileOpInterface>(step.op))
      continue;
    bool &holds = isProven.try_emplace(step.op, true).first->second;
    holds =
        holds && llvm::all_of(getConjuncts(step.inRange), [&](TermRef test) {
          return implies(step, test, trace, enumerator, budget);
        });
  }
  SmallVector<AccessOpInterface> proven;
  for (auto [op, holds] : isProven)
    if (holds)
      proven.push_back(cast<AccessOpInterface>(op));
  return proven;
}

/// A cheaper value that equals the result of `op`, or null.
static Value simplifyByRanges(Operation *op, const Trace &trace) {
  auto getRange = [&](Value value) {
    auto found = trace.values.find(value);
    return found != trace.values.end()
               ? found->second.range
               : llvm::ConstantRange::getFull(
                     value.getType().getIntOrFloatBitWidth());
  };
  if (op->getNumResults() != 1 || !op->getResult(0).getType().isInteger() ||
      op->hasTrait<OpTrait::ConstantLike>() || op->use_empty())
    return {};
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  if (llvm::ConstantRange range = getRange(op->getResult(0));
      range.isSingleElement())
    return arith::ConstantOp::create(
        builder,
        builder.getIntegerAttr(op->getResult(0).getType(), range.getLower()));
  if (!isa<DivSIOp, RemSIOp>(op) ||
      !llvm::all_of(op->getOperands(), [&](Value operand) {
        return getRange(operand).isAllNonNegative();
      }))
    return {};
  if (isa<DivSIOp>(op))
    return DivUIOp::create(builder, op->getOperands());
  return RemUIOp::create(builder, op->getOperands());
}

namespace {
struct UseRangesPass : kernel::impl::UseRangesPassBase<UseRangesPass> {
  void runOnOperation() override {
    TraceOptions options;
    options.allAccesses = options.allValues = true;
    Trace trace(getOperation(), options);
    for (AccessOpInterface access : findProven(trace)) {
      access.setInBounds(true);
      ++proven;
    }
    SmallVector<std::pair<Value, Value>> replacements;
    getOperation().walk([&](Operation *op) {
      if (Value simpler = simplifyByRanges(op, trace))
        replacements.emplace_back(op->getResult(0), simpler);
    });
    for (auto [value, simpler] : replacements)
      value.replaceAllUsesWith(simpler);
  }
};
} // namespace
