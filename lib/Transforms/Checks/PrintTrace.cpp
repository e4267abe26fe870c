//===- PrintTrace.cpp - Show the terms and the trace ----------------------===//

#include "kernel/Analysis/Symbolic/Spelling.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "kernel/Transforms/Passes.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_PRINTTRACEPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

static void printTerms(raw_ostream &out, Trace &trace) {
  trace.kernel.walk<WalkOrder::PreOrder>([&](Operation *op) {
    for (Value result : op->getResults()) {
      auto facts = trace.values.find(result);
      TermRef term = facts == trace.values.end() ? nullptr : facts->second.term;
      if (!term || term->isConstant() || !result.getType().isInteger())
        continue;
      out << "  line " << getLine(op->getLoc()) << ": " << spell(trace, term);
      if (!term->range.isFullSet())
        out << ", from " << term->getMin() << " to " << term->getMax();
      out << '\n';
    }
  });
}

static std::string describeStep(const Trace &trace, const Step &step) {
  std::string line = " at line " + std::to_string(getLine(step.op->getLoc()));
  switch (step.kind) {
  case Step::Kind::Access:
    return spell(trace, step) + (step.repeats ? ", in any trip" : "");
  case Step::Kind::Barrier:
    return "barrier" + line;
  case Step::Kind::Fence:
    return (step.isOpaque ? "opaque op" : "fence") + line;
  case Step::Kind::Place:
    return "place" + line;
  case Step::Kind::Branch:
    return "branch" + line + " on " + spell(trace, step.test);
  case Step::Kind::Loop:
    return "loop" + line + ", whose trips " + spell(trace, step.counter) +
           " counts";
  }
  llvm_unreachable("every kind is handled");
}

static void printSteps(raw_ostream &out, const Trace &trace,
                       const Sequence &sequence, unsigned indent) {
  for (const Step *step : sequence.steps) {
    out.indent(indent) << describeStep(trace, *step);
    StringRef joint = ", if ";
    if (!step->ownReach->is(1))
      for (TermRef test : getConjuncts(step->ownReach))
        out << std::exchange(joint, " and ") << spell(trace, test);
    out << '\n';
    printSteps(out, trace, step->parts[0], indent + 2);
    if (step->kind == Step::Kind::Branch && !step->parts[1].steps.empty())
      out.indent(indent) << "else\n";
    printSteps(out, trace, step->parts[1], indent + 2);
  }
}

namespace {
struct PrintTracePass : kernel::impl::PrintTracePassBase<PrintTracePass> {
  void runOnOperation() override {
    for (FuncOp kernel : getOperation().getOps<FuncOp>()) {
      Trace trace(kernel, {.assumeUsualLaunch = true, .allValues = true});
      llvm::errs() << "terms of " << kernel.getName() << '\n';
      printTerms(llvm::errs(), trace);
      llvm::errs() << "steps of " << kernel.getName() << '\n';
      printSteps(llvm::errs(), trace, trace.body, /*indent=*/2);
    }
    markAllAnalysesPreserved();
  }
};
} // namespace
