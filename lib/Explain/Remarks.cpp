//===- Remarks.cpp - Say what a pass did, and why -------------------------===//

#include "kernel/Explain/Remarks.h"
#include "kernel/Analysis/Races/Races.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "mlir/IR/Remarks.h"

using namespace mlir;
using namespace mlir::kernel;
using Argument = remark::detail::Remark::Arg;

void kernel::remarkOnBarrier(Operation *barrier, StringRef fate,
                             const Twine &reason, const Hazard *hazard) {
  auto report =
      remark::passed(barrier->getLoc(),
                     remark::RemarkOpts::name(fate).category(barrierCategory));
  report << reason.str();
  if (hazard)
    report << Argument("first", getLine(hazard->first->getLoc()))
           << Argument("second", getLine(hazard->second->getLoc()));
}

void kernel::remarkApplied(Location location, StringRef pass,
                           const Twine &what) {
  remark::passed(location,
                 remark::RemarkOpts::name(pass).category(tuningCategory))
      << what.str();
}

void kernel::remarkMissed(Location location, StringRef pass, const Twine &why) {
  remark::missed(location,
                 remark::RemarkOpts::name(pass).category(tuningCategory))
      << why.str();
}

std::string kernel::describe(const Hazard &hazard) {
  return describeAccess(hazard.first) + " and " +
         describeAccess(hazard.second) +
         (hazard.isInLaterTrip ? " in a later trip" : "");
}
