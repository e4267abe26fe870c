//===- PrintHazards.cpp - Show the hazard analysis ------------------------===//

#include "kernel/Analysis/Races/Races.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "kernel/Dialect/Kernel/IR/Touches.h"
#include "kernel/Dialect/Kernel/Utils/Fences.h"
#include "kernel/Transforms/Passes.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_PRINTHAZARDSPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

static void printMemory(raw_ostream &out, Value root, const Verdict &verdict) {
  auto conflicts =
      llvm::filter_to_vector(verdict.conflicts, [&](const Conflict &conflict) {
        return conflict.roots[0] &&
               getMemory(conflict.roots[0]) == getMemory(root);
      });
  bool isProven =
      conflicts.empty() &&
      (verdict.kind == Verdict::Kind::RaceFree || !verdict.conflicts.empty());
  std::optional<Witness> witness = verdict.witness;
  bool races = witness && witness->first.access.getRoot() == root;
  out << "  " << stringifySpace(cast<RefType>(root.getType()).getSpace())
      << " '" << getMemoryName(root) << "': "
      << (races      ? "race"
          : isProven ? "race-free"
                     : "unknown")
      << '\n';
  for (const Conflict &conflict : conflicts)
    out << "    " << describeAccess(conflict.ops[0]) << " may meet "
        << describeAccess(conflict.ops[1])
        << (conflict.isBetweenWorkgroups ? ", in another workgroup\n" : "\n");
}

static void printHazards(raw_ostream &out, FuncOp kernel) {
  OwningOpRef<FuncOp> widened = kernel.clone();
  widenBarriers(*widened);
  auto hazards = HazardAnalysis(*widened).findHazards();
  if (!hazards)
    return void(out << "  too large to list its hazards\n");
  for (const Hazard &hazard : llvm::reverse(*hazards)) {
    out << "  hazard <" << stringifySpaces(hazard.spaces) << "> from "
        << describeAccess(hazard.first) << " to "
        << describeAccess(hazard.second)
        << (hazard.isInLaterTrip ? " in a later trip" : "") << ", cut at line ";
    llvm::interleave(
        hazard.points, out,
        [&](Operation *point) { out << getLine(point->getLoc()); }, " or ");
    out << '\n';
  }
}

namespace {
struct PrintHazardsPass : kernel::impl::PrintHazardsPassBase<PrintHazardsPass> {
  void runOnOperation() override {
    for (FuncOp kernel : getOperation().getOps<FuncOp>()) {
      Verdict verdict = judgeRaces(kernel);
      llvm::errs() << kernel.getName() << ": " << verdict.getName() << '\n';
      for (SharedOp shared : kernel.getOps<SharedOp>())
        printMemory(llvm::errs(), shared, verdict);
      for (Value parameter : kernel.getArguments())
        if (!cast<RefType>(parameter.getType()).getReadOnly())
          printMemory(llvm::errs(), parameter, verdict);
      printHazards(llvm::errs(), kernel);
    }
    markAllAnalysesPreserved();
  }
};
} // namespace
