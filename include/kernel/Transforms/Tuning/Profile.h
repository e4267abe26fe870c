//===- Profile.h - What tuning knows of a device ----------------*- C++ -*-===//

#ifndef KERNEL_TRANSFORMS_TUNING_PROFILE_H
#define KERNEL_TRANSFORMS_TUNING_PROFILE_H

#include "mlir/IR/Operation.h"

namespace mlir::kernel {

/// What the cost models take for a loop whose length they do not know.
constexpr double guessedTrips = 16;

/// A `#kernel.target` as plain numbers, for the cost models.
struct Profile {
  /// The most shared memory that tuning may leave a workgroup with.
  uint64_t getSharedRoom(uint64_t invocations) const;

  StringRef name;
  /// 0 if it names none.
  uint32_t vendorId;
  unsigned subgroupSize;
  /// Of shared memory, each 32 bits wide.
  unsigned banks;
  /// How many invocations it takes to keep the device busy.
  unsigned busyInvocations;
  /// The 32-bit registers of one processor, and how many of them an invocation
  /// may spend on data.
  unsigned registers, maxLiveValues;
  /// The shared memory that a workgroup may have, and how much for each
  /// invocation still lets a processor hold all the workgroups that it could.
  unsigned maxSharedBytes, freeSharedBytes;

  // Prices in cycles of one processor: of an op for a whole subgroup,
  double arithmetic, sharedAccess, cachedAccess, memoryAccess, barrier;
  // and for a workgroup, of starting it and of an atomic that all contend for.
  double start, contendedAtomic;
};

/// Those that are built in.
ArrayRef<Profile> getProfiles();
/// Null if there is none.
const Profile *findProfile(StringRef name);

/// The one that the module of `op` describes, if any.
std::optional<Profile> getDescribedProfile(Operation *op);
/// That, or else the built-in one called `name`. Reports it if there is none.
FailureOr<Profile> chooseProfile(Operation *op, StringRef name);

} // namespace mlir::kernel

#endif // KERNEL_TRANSFORMS_TUNING_PROFILE_H
