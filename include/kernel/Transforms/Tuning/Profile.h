//===- Profile.h - What tuning knows of a device ----------------*- C++ -*-===//

#ifndef KERNEL_TRANSFORMS_TUNING_PROFILE_H
#define KERNEL_TRANSFORMS_TUNING_PROFILE_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// What the cost models take for a loop whose length they do not know.
constexpr double guessedTrips = 16;

/// How many ops of arithmetic a quotient, a root or the like costs.
constexpr double priceOfApproximated = 8;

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

  /// The rows, columns and depth of a product of cooperative matrices, of f16
  /// into f32 and of 8-bit integers into 32; zeros if it has none.
  std::array<int32_t, 3> halfProduct = {}, byteProduct = {};
};

/// How many workgroups of `kernel` keep the device busy. If it has been
/// coarsened, its invocations have more to do at once, and fewer will do.
uint64_t countBusyWorkgroups(FuncOp kernel, const Profile &profile);

/// Those that are built in.
ArrayRef<Profile> getProfiles();
/// Null if there is none.
const Profile *findProfile(StringRef name);

TargetAttr getTargetAttr(MLIRContext *context, const Profile &profile);

/// The one that the module of `op` describes, if any.
std::optional<Profile> getDescribedProfile(Operation *op);
/// That, or else the built-in one called `name`. Reports it if there is none.
FailureOr<Profile> chooseProfile(Operation *op, StringRef name);

} // namespace mlir::kernel

#endif // KERNEL_TRANSFORMS_TUNING_PROFILE_H
