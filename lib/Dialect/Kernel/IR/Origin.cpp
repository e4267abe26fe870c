//===- Origin.cpp - The user's words, kept in locations -------------------===//

#include "kernel/Dialect/Kernel/IR/Origin.h"

using namespace mlir;
using namespace mlir::kernel;

Location kernel::withOrigin(Location position, StringRef form,
                            StringRef owner) {
  MLIRContext *context = position.getContext();
  return FusedLoc::get(context, {position},
                       OriginAttr::get(context, form, owner));
}

static Location getInnermost(Location location) {
  while (auto call = dyn_cast<CallSiteLoc>(location))
    location = call.getCallee();
  return location;
}

OriginAttr kernel::getOrigin(Location location) {
  auto fused = dyn_cast<FusedLoc>(getInnermost(location));
  return fused ? dyn_cast_if_present<OriginAttr>(fused.getMetadata()) : nullptr;
}

FileLineColRange kernel::getPosition(Location location) {
  return getInnermost(location)->findInstanceOf<FileLineColRange>();
}

unsigned kernel::getLine(Location location) {
  FileLineColRange position = getPosition(location);
  return position ? position.getStartLine() : 0;
}

SmallVector<Location> kernel::getCallSites(Location location) {
  auto call = dyn_cast<CallSiteLoc>(location);
  if (!call)
    return {};
  SmallVector<Location> sites = getCallSites(call.getCallee());
  sites.push_back(getInnermost(call.getCaller()));
  llvm::append_range(sites, getCallSites(call.getCaller()));
  return sites;
}

constexpr StringLiteral exitTestName = "exit test";

Location kernel::markAsExitTest(Location location) {
  return NameLoc::get(StringAttr::get(location.getContext(), exitTestName),
                      location);
}

bool kernel::isExitTest(Location location) {
  auto named = dyn_cast<NameLoc>(location);
  return named && named.getName() == exitTestName;
}

static StringRef getName(Notation notation) {
  return notation == Notation::Lisp ? "lisp notation" : "infix notation";
}

Location kernel::withNotation(Location position, Notation notation) {
  return NameLoc::get(StringAttr::get(position.getContext(), getName(notation)),
                      position);
}

std::optional<Notation> kernel::getNotation(Location location) {
  auto named = location->findInstanceOf<NameLoc>();
  for (Notation notation : {Notation::Lisp, Notation::Infix})
    if (named && named.getName() == getName(notation))
      return notation;
  return std::nullopt;
}

std::string kernel::describe(Operation *op) {
  if (OriginAttr origin = getOrigin(op->getLoc()))
    return origin.getForm().str();
  return ("'" + op->getName().getStringRef() + "'").str();
}
