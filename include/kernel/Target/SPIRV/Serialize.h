//===- Serialize.h - From the spirv dialect to a binary ---------*- C++ -*-===//

#ifndef KERNEL_TARGET_SPIRV_SERIALIZE_H
#define KERNEL_TARGET_SPIRV_SERIALIZE_H

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"

namespace mlir::kernel {

/// Gives the bytes of `module`, with the markers of Annotations.h made real. It
/// uses the module up. `keepDebugInfo` keeps names and source lines.
FailureOr<std::string> serializeSPIRV(spirv::ModuleOp module,
                                      bool keepDebugInfo);

} // namespace mlir::kernel

#endif // KERNEL_TARGET_SPIRV_SERIALIZE_H
