//===- Profile.cpp - What tuning knows of a device ------------------------===//

#include "kernel/Transforms/Tuning/Profile.h"

using namespace mlir;
using namespace mlir::kernel;

/// The prices are from an H100: 132 processors at 1.98 GHz, 3 TB/s, 0.6 ns to
/// start a workgroup and 1.2 ns for an atomic on one address.
static constexpr Profile profiles[] = {{.name = "nvidia",
                                        .vendorId = 0x10DE,
                                        .subgroupSize = 32,
                                        .banks = 32,
                                        .busyInvocations = 132 * 480,
                                        .registers = 65536,
                                        .maxLiveValues = 100,
                                        .maxSharedBytes = 49152,
                                        .freeSharedBytes = 48,
                                        .arithmetic = 0.25,
                                        .sharedAccess = 1,
                                        .cachedAccess = 3,
                                        .memoryAccess = 11,
                                        .barrier = 2,
                                        .start = 157,
                                        .contendedAtomic = 310}};

/// Beyond this, too few workgroups fit a processor at once.
uint64_t Profile::getSharedRoom(uint64_t invocations) const {
  return std::clamp<uint64_t>(2 * freeSharedBytes * invocations,
                              maxSharedBytes / 3, maxSharedBytes);
}

ArrayRef<Profile> kernel::getProfiles() { return profiles; }

const Profile *kernel::findProfile(StringRef name) {
  const Profile *found = llvm::find_if(
      profiles, [&](const Profile &profile) { return profile.name == name; });
  return found == std::end(profiles) ? nullptr : found;
}
