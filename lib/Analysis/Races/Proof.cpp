//===- Proof.cpp - What is left in doubt, and why -------------------------===//

#include "kernel/Analysis/Races/Proof.h"

using namespace mlir;
using namespace mlir::kernel;

Proof::Proof(FuncOp kernel, LaunchAttr launch, const VerdictOptions &)
    : analysis(kernel, {/*assumeUsualLaunch=*/true, launch}) {
  for (const auto &conflicts :
       {analysis.findConflictsWithinWorkgroup(maxDoubts),
        analysis.findConflictsBetweenWorkgroups(maxDoubts)}) {
    tooLarge |= !conflicts;
    for (const Conflict &conflict : conflicts.value_or(SmallVector<Conflict>()))
      doubts.push_back({conflict, DoubtReason::Unmodelled});
  }
}

SmallVector<Meeting> Proof::findMeetings(const Doubt &) { return {}; }

std::optional<std::string> Proof::findRemedy(Value) { return std::nullopt; }
