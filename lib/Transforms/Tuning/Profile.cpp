//===- Profile.cpp - What tuning knows of a device ------------------------===//

#include "kernel/Transforms/Tuning/Profile.h"
#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;
using namespace mlir::kernel;

constexpr StringLiteral nvidiaText =
#include "nvidia.mlir.inc"
    ;

static Profile readProfile(TargetAttr target) {
  PricesAttr prices = target.getPrices();
  return {.name = target.getName(),
          .vendorId = target.getVendorId(),
          .subgroupSize = target.getSubgroupSize(),
          .banks = target.getBanks(),
          .busyInvocations = target.getBusyInvocations(),
          .registers = target.getRegisters(),
          .maxLiveValues = target.getMaxLiveValues(),
          .maxSharedBytes = target.getMaxSharedBytes(),
          .freeSharedBytes = target.getFreeSharedBytes(),
          .arithmetic = prices.getArithmetic().getValueAsDouble(),
          .sharedAccess = prices.getSharedAccess().getValueAsDouble(),
          .cachedAccess = prices.getCachedAccess().getValueAsDouble(),
          .memoryAccess = prices.getMemoryAccess().getValueAsDouble(),
          .barrier = prices.getBarrier().getValueAsDouble(),
          .start = prices.getStart().getValueAsDouble(),
          .contendedAtomic = prices.getContendedAtomic().getValueAsDouble()};
}

/// Beyond this, too few workgroups fit a processor at once.
uint64_t Profile::getSharedRoom(uint64_t invocations) const {
  return std::clamp<uint64_t>(2 * freeSharedBytes * invocations,
                              maxSharedBytes / 3, maxSharedBytes);
}

static Profile parseBuiltIn(StringRef name, StringRef text) {
  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.loadDialect<KernelDialect>();
  Profile profile =
      readProfile(getTarget(*parseSourceString<ModuleOp>(text, &context)));
  // The name that was read dies with the context.
  profile.name = name;
  return profile;
}

ArrayRef<Profile> kernel::getProfiles() {
  static const Profile profiles[] = {parseBuiltIn("nvidia", nvidiaText)};
  return profiles;
}

const Profile *kernel::findProfile(StringRef name) {
  ArrayRef<Profile> profiles = getProfiles();
  const Profile *found = llvm::find_if(
      profiles, [&](const Profile &profile) { return profile.name == name; });
  return found == profiles.end() ? nullptr : found;
}

std::optional<Profile> kernel::getDescribedProfile(Operation *op) {
  TargetAttr target = getTarget(op);
  return target ? std::optional(readProfile(target)) : std::nullopt;
}

FailureOr<Profile> kernel::chooseProfile(Operation *op, StringRef name) {
  if (std::optional<Profile> described = getDescribedProfile(op))
    return *described;
  if (const Profile *builtIn = findProfile(name))
    return *builtIn;
  return emitError(op->getLoc(), "there is no profile '") << name << "'";
}
