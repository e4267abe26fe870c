//===- Report.cpp - A race in the user's words ----------------------------===//

#include "kernel/Analysis/Races/Races.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "kernel/Dialect/Kernel/IR/Touches.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::kernel;

static StringRef getVerb(AccessOpInterface access) {
  return isa<AtomicOp>(access) ? "atomic" : access.writes() ? "write" : "read";
}

std::string kernel::describeAccess(Operation *op) {
  if (auto unmodelled = dyn_cast<UnmodelledOp>(op))
    return llvm::formatv("the {0} at line {1}", unmodelled.getWhat(),
                         getLine(op->getLoc()));
  if (isOpaque(op))
    return llvm::formatv("the '{0}' at line {1}", op->getName().getStringRef(),
                         getLine(op->getLoc()));
  auto access = dyn_cast<AccessOpInterface>(op);
  if (!access)
    return llvm::formatv("the fence at line {0}", getLine(op->getLoc()));
  return llvm::formatv("the {0} {1} '{2}' at line {3}", getVerb(access),
                       isa<AtomicOp>(op) ? "on" : "of",
                       getMemoryName(access.getRoot()), getLine(op->getLoc()));
}

static std::string describe(const Witness::Side &side, bool withWorkgroup) {
  std::string text = llvm::formatv("invocation {0}", side.localIndex);
  if (withWorkgroup)
    text += llvm::formatv(" of workgroup ({0}, {1}, {2})", side.workgroup[0],
                          side.workgroup[1], side.workgroup[2]);
  return text;
}

/// Whether the two are one store, or the halves of one update such as `x += 1`.
static bool isOneUpdate(AccessOpInterface first, AccessOpInterface second) {
  return first->getBlock() == second->getBlock() &&
         getLine(first->getLoc()) == getLine(second->getLoc()) &&
         getAsOpFoldResult(first.getIndices()) ==
             getAsOpFoldResult(second.getIndices());
}

static StringRef advise(const Witness &witness) {
  AccessOpInterface first = witness.first.access;
  if (witness.first.workgroup != witness.second.workgroup)
    return "No barrier orders workgroups: use an atomic, give each an element "
           "of its own, or launch twice";
  if (isOneUpdate(first, witness.second.access))
    return "Use an atomic, or give each invocation an element of its own";
  if (first.getSpace() == Space::Shared)
    return "Put a barrier between the two, or let --fix-barriers do so";
  return "Put a memory barrier and a barrier between the two, or let "
         "--fix-barriers do so";
}

std::string kernel::describe(const Witness &witness, StringRef remedy) {
  AccessOpInterface first = witness.first.access,
                    second = witness.second.access;
  bool withWorkgroup = witness.first.workgroup != witness.second.workgroup;
  std::string element = getMemoryName(first.getRoot()).str();
  for (uint32_t index : witness.element)
    element += llvm::formatv("[{0}]", index);
  std::string advice =
      remedy.empty() ? advise(witness).str()
                     : ("It takes particular sizes; if no launch has them, say "
                        "so with " +
                        remedy)
                           .str();
  return llvm::formatv(
      "race on {0}: nothing orders this {1} by {2} and the {3} at line {4} by "
      "{5}. {6}.",
      element, getVerb(second), ::describe(witness.second, withWorkgroup),
      getVerb(first), getLine(first->getLoc()),
      ::describe(witness.first, withWorkgroup), advice);
}

InFlightDiagnostic kernel::reportRace(const Witness &witness,
                                      DiagnosticSeverity severity,
                                      StringRef remedy) {
  Operation *first = witness.first.access, *second = witness.second.access;
  InFlightDiagnostic report =
      first->getContext()->getDiagEngine().emit(second->getLoc(), severity);
  report << describe(witness, remedy);
  report.attachNote(first->getLoc()) << "the other access is here";
  return report;
}
