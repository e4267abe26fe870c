//===- MemoryModel.cpp - Restate a module in Vulkan's memory model --------===//
//
// There, a barrier or a fence orders only the accesses that are not private,
// and publishes them only if it says so. Saying both everywhere gives each the
// meaning that the dialect does, and takes the place of `Coherent`.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kernel;
using spirv::MemorySemantics;

static void shareAccess(Operation *access, StringRef attributeName) {
  using spirv::StorageClass;
  if (!llvm::is_contained(
          {StorageClass::Workgroup, StorageClass::StorageBuffer},
          cast<spirv::PointerType>(access->getOperand(0).getType())
              .getStorageClass()))
    return;
  auto flags = spirv::MemoryAccess::NonPrivatePointer;
  if (auto former =
          access->getAttrOfType<spirv::MemoryAccessAttr>(attributeName))
    flags = flags | former.getValue();
  access->setAttr(attributeName,
                  spirv::MemoryAccessAttr::get(access->getContext(), flags));
}

LogicalResult kernel::useVulkanMemoryModel(spirv::ModuleOp module,
                                           Globals &globals) {
  module.setMemoryModel(spirv::MemoryModel::Vulkan);
  globals.require(spirv::Capability::VulkanMemoryModel);
  WalkResult result = module.walk([&](Operation *op) -> WalkResult {
    if (isa<spirv::ImageWriteOp>(op))
      return emitError(op->getLoc(), "no SPIR-V can be made for a kernel that "
                                     "has cooperative matrices and writes an "
                                     "image; run it with --interpret");
    op->removeAttr("coherent");
    if (auto scope = op->getAttrOfType<spirv::ScopeAttr>("memory_scope");
        scope && scope.getValue() == spirv::Scope::Device)
      globals.require(spirv::Capability::VulkanMemoryModelDeviceScope);
    TypeSwitch<Operation *>(op)
        .Case<spirv::LoadOp, spirv::StoreOp>([](auto access) {
          shareAccess(access, access.getMemoryAccessAttrName());
        })
        .Case<spirv::KHRCooperativeMatrixLoadOp,
              spirv::KHRCooperativeMatrixStoreOp>([](auto access) {
          shareAccess(access, access.getMemoryOperandAttrName());
        })
        .Case<spirv::ControlBarrierOp, spirv::MemoryBarrierOp>(
            [](auto barrier) {
              if (barrier.getMemorySemantics() != MemorySemantics::None)
                barrier.setMemorySemantics(barrier.getMemorySemantics() |
                                           MemorySemantics::MakeAvailable |
                                           MemorySemantics::MakeVisible);
            });
    return success();
  });
  return failure(result.wasInterrupted());
}
