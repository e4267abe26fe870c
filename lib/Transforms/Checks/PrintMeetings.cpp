//===- PrintMeetings.cpp - Show the questions about two accesses ----------===//

#include "kernel/Analysis/Hazards/Conflicts.h"
#include "kernel/Analysis/Symbolic/Spelling.h"
#include "kernel/Transforms/Passes.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_PRINTMEETINGSPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

static StringRef describeFinding(Finding finding) {
  switch (finding) {
  case Finding::ApartByRanges:
    return "apart, by ranges";
  case Finding::ApartByEnumeration:
    return "apart, by enumeration";
  case Finding::ApartBySolver:
    return "apart, by the solver";
  case Finding::MetInEnumeration:
    return "they meet, by enumeration";
  case Finding::Undecided:
    return "they may meet";
  case Finding::OutOfBudget:
    return "they may meet, as the budget ran out";
  }
  llvm_unreachable("every finding is handled");
}

static void printMeetings(raw_ostream &out, FuncOp kernel) {
  Trace trace(kernel, {.assumeUsualLaunch = true});
  Conflicts conflicts(trace);
  auto printPair = [&](const Step &first, const Step &second) {
    auto ask = [&](Parties parties) {
      return describeFinding(
          conflicts.ask(first, second, conflicts.getShift({}), parties));
    };
    out << "  " << spell(trace, first) << " and "
        << (&first == &second ? "itself" : spell(trace, second)) << '\n';
    out << "    in one workgroup: " << ask(Parties::ofOneWorkgroup()) << '\n';
    if (first.getSpace() != Space::Shared)
      out << "    in two: " << ask(Parties::ofTwoWorkgroups()) << '\n';
  };
  out << "meetings in " << kernel.getName() << '\n';
  for (auto [position, first] : llvm::enumerate(trace.steps))
    for (const Step &second : llvm::drop_begin(trace.steps, position))
      if (first.memory && first.memory == second.memory &&
          (first.writes || second.writes))
        printPair(first, second);
}

namespace {
struct PrintMeetingsPass
    : kernel::impl::PrintMeetingsPassBase<PrintMeetingsPass> {
  void runOnOperation() override {
    for (FuncOp kernel : getOperation().getOps<FuncOp>())
      printMeetings(llvm::errs(), kernel);
    markAllAnalysesPreserved();
  }
};
} // namespace
