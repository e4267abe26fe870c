//===- Profile.cpp - What tuning knows of a device ------------------------===//

#include "kernel/Transforms/Tuning/Profile.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;
using namespace mlir::kernel;

constexpr StringLiteral nvidiaText =
#include "nvidia.mlir.inc"
    ;

static std::array<int32_t, 3> readShape(DenseI32ArrayAttr shape) {
  return shape ? std::array{shape[0], shape[1], shape[2]}
               : std::array<int32_t, 3>{};
}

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
          .contendedAtomic = prices.getContendedAtomic().getValueAsDouble(),
          .halfProduct = readShape(target.getF16Product()),
          .byteProduct = readShape(target.getI8Product())};
}

TargetAttr kernel::getTargetAttr(MLIRContext *context, const Profile &profile) {
  Builder builder(context);
  auto price = [&](double cycles) { return builder.getF64FloatAttr(cycles); };
  auto shape = [&](ArrayRef<int32_t> sides) {
    return sides[0] == 0 ? nullptr : builder.getDenseI32ArrayAttr(sides);
  };
  return TargetAttr::get(
      context, profile.name, profile.vendorId, profile.subgroupSize,
      profile.banks, profile.busyInvocations, profile.registers,
      profile.maxLiveValues, profile.maxSharedBytes, profile.freeSharedBytes,
      PricesAttr::get(context, price(profile.arithmetic),
                      price(profile.sharedAccess), price(profile.cachedAccess),
                      price(profile.memoryAccess), price(profile.barrier),
                      price(profile.start), price(profile.contendedAtomic)),
      shape(profile.halfProduct), shape(profile.byteProduct));
}

/// Beyond this, too few workgroups fit a processor at once.
uint64_t Profile::getSharedRoom(uint64_t invocations) const {
  return std::clamp<uint64_t>(2 * freeSharedBytes * invocations,
                              maxSharedBytes / 3, maxSharedBytes);
}

uint64_t kernel::countBusyWorkgroups(FuncOp kernel, const Profile &profile) {
  // A reshaped invocation has several reads under way, so half as many do.
  return llvm::divideCeil(profile.busyInvocations,
                          kernel.getInvocationCount() *
                              (kernel.getLeastWorkgroups() ? 2 : 1));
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
