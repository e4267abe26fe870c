//===- PrintHazards.cpp - Show the hazard analysis ------------------------===//

#include "kernel/Analysis/Races/Races.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "kernel/Dialect/Kernel/Utils/Fences.h"
#include "kernel/Transforms/Passes.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_PRINTHAZARDSPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

static void printMemory(raw_ostream &out, const Verdict::Memory &memory) {
  out << "  " << stringifySpace(memory.getSpace()) << " '" << memory.getName()
      << "': " << getName(memory.kind) << '\n';
  for (const auto &[conflict, reason] : memory.doubts)
    out << "    " << describeAccess(conflict.ops[0]) << " may meet "
        << describeAccess(conflict.ops[1])
        << (conflict.isBetweenWorkgroups ? ", in another workgroup\n" : "\n");
}

static void printHazards(raw_ostream &out, FuncOp kernel) {
  OwningOpRef<FuncOp> widened = kernel.clone();
  widenBarriers(*widened);
  auto hazards = HazardAnalysis(*widened).findHazards();
  if (!hazards)
    return void(out << (staysAsWritten(kernel)
                            ? "  its barriers stay as written\n"
                            : "  too large to list its hazards\n"));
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
      OwningOpRef<FuncOp> apart = kernel.clone();
      presumeApart(*apart);
      Verdict verdict = judgeRaces(*apart);
      llvm::errs() << kernel.getName() << ": " << verdict.getName() << '\n';
      for (const Verdict::Memory &memory : verdict.memories)
        if (!cast<RefType>(memory.root.getType()).getReadOnly())
          printMemory(llvm::errs(), memory);
      printHazards(llvm::errs(), kernel);
    }
    markAllAnalysesPreserved();
  }
};
} // namespace
