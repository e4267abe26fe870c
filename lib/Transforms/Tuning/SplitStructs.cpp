//===- SplitStructs.cpp - Give each shared member its own array -----------===//
//
// The other passes follow arrays of one kind of number, and so lose a tree of
// (value, index) pairs or a tile of particles. An array of structs becomes one
// array for each member. Each scalar still has one place, and each index its
// bound, if every use is an access that names a member; that index is a
// constant.
//
//===----------------------------------------------------------------------===//

#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "kernel/Explain/Remarks.h"
#include "kernel/Transforms/Passes.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_SPLITSTRUCTSPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

/// Each array costs the other passes a search of the kernel.
constexpr int64_t maxMembers = 16;

/// `type`, which is arrays around a struct, with `member` in the struct's
/// place.
static Type narrowTo(Type type, int64_t member) {
  if (isa<StructType>(type))
    return getPartType(type, member);
  return ArrayType::get(getPartCount(type),
                        narrowTo(getPartType(type), member));
}

/// Gives the arrays that take the place of `shared`; none if it stays.
static SmallVector<SharedOp> split(SharedOp shared) {
  Type type = shared.getType().getElement();
  unsigned depth = 0;
  for (; isa<ArrayType>(type); type = getPartType(type))
    ++depth;
  auto record = dyn_cast<StructType>(type);
  if (!record || getPartCount(record) > maxMembers ||
      !llvm::all_of(shared->getUsers(), [&](Operation *user) {
        auto access = dyn_cast<AccessOpInterface>(user);
        return access && access.getIndices().size() > depth;
      }))
    return {};
  remarkApplied(shared.getLoc(), "split-structs",
                "each member of '" + shared.getName() +
                    "' has an array of its own");
  ImplicitLocOpBuilder builder(shared.getLoc(), shared);
  SmallVector<SharedOp> parts;
  for (auto [member, name] : llvm::enumerate(record.getMemberNames())) {
    parts.push_back(SharedOp::create(
        builder, (shared.getName() + "." + name.getValue()).str(),
        narrowTo(shared.getType().getElement(), member)));
    parts.back().setUninitialized(shared.getUninitialized());
  }
  for (Operation *user : llvm::to_vector(shared->getUsers())) {
    auto access = cast<AccessOpInterface>(user);
    access.getRootMutable().assign(
        parts[*getConstantIntValue(access.getIndices()[depth])]);
    access.getIndicesMutable().erase(depth);
  }
  shared.erase();
  return parts;
}

namespace {
struct SplitStructsPass : kernel::impl::SplitStructsPassBase<SplitStructsPass> {
  void runOnOperation() override {
    if (!isTunable(getOperation()))
      return markAllAnalysesPreserved();
    auto left = llvm::to_vector(getOperation().getOps<SharedOp>());
    while (!left.empty())
      left.append(split(left.pop_back_val()));
  }
};
} // namespace
