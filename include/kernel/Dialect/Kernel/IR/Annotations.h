//===- Annotations.h - Our attributes on any op -----------------*- C++ -*-===//
//
// Every attribute that starts with `kernel.`. Annotations.cpp says where each
// may stand and what it holds, and refuses all others.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_DIALECT_KERNEL_IR_ANNOTATIONS_H
#define KERNEL_DIALECT_KERNEL_IR_ANNOTATIONS_H

#include "llvm/ADT/StringRef.h"

namespace mlir::kernel {

// On a module.

/// The `#kernel.target` that its kernels are tuned for.
constexpr llvm::StringLiteral targetAttrName = "kernel.target";

// On a kernel.

/// No further product may be fused into a sum.
constexpr llvm::StringLiteral fusedAttrName = "kernel.fused";
/// Its workgroup size is only a default; see OpenSize.h.
constexpr llvm::StringLiteral openSizeAttrName = "kernel.open_size";
/// What every launch must satisfy; see Preconditions.h.
constexpr llvm::StringLiteral preconditionsAttrName = "kernel.preconditions";

// On a kernel that another compiler wrote; see Foreign.h.

/// Its host may promise what it does not say.
constexpr llvm::StringLiteral foreignAttrName = "kernel.foreign";
/// Its barriers are not known to be uniform, or its size to be right.
constexpr llvm::StringLiteral asWrittenAttrName = "kernel.as_written";
/// What the dialect defines and Vulkan does not is left to the device.
constexpr llvm::StringLiteral uncheckedAttrName = "kernel.unchecked";
/// A device must make each of its loads and stores of shared memory and
/// buffers.
constexpr llvm::StringLiteral volatileAttrName = "kernel.volatile";
/// Its floats are the device's, under these execution modes.
constexpr llvm::StringLiteral nativeFloatsAttrName = "kernel.native_floats";

// On a kernel: what it assumes as a variant, and the runtime checks.

/// Each run of this many local indices is a subgroup.
constexpr llvm::StringLiteral subgroupSizeAttrName = "kernel.subgroup_size";
/// The device is of this vendor.
constexpr llvm::StringLiteral vendorIdAttrName = "kernel.vendor_id";
/// The driver cuts long loops short.
constexpr llvm::StringLiteral cappedLoopsAttrName = "kernel.capped_loops";
/// The device adds floats atomically, so `addf` needs no loop.
constexpr llvm::StringLiteral floatAtomicsAttrName = "kernel.float_atomics";
/// The launch has so many workgroups along each axis, and in all.
constexpr llvm::StringLiteral minWorkgroupsAttrName = "kernel.min_workgroups";
constexpr llvm::StringLiteral minWorkgroupTotalAttrName =
    "kernel.min_workgroup_total";

// On a `gpu.func`: what a `kernel.func` says without the prefix.

constexpr llvm::StringLiteral stageAttrName = "kernel.stage";
constexpr llvm::StringLiteral mergeAttrName = "kernel.merge";
constexpr llvm::StringLiteral gridConstantsAttrName = "kernel.grid_constants";

// On a parameter that the runtime binds itself. `FuncOp` names the others.

/// It holds spilled variables.
constexpr llvm::StringLiteral scratchAttrName = "kernel.scratch";
/// Through it, the kernel says whether its loops were cut short.
constexpr llvm::StringLiteral loopStatusAttrName = "kernel.loop_status";

// On other ops.

/// A private variable, each of whose scalars is stored before it is loaded, so
/// that the zeros which it starts with are never seen.
constexpr llvm::StringLiteral overwrittenAttrName = "kernel.overwritten";
/// An atomic that must not happen if its operand is zero: it would change
/// nothing, but could race with a plain access. It lasts only while workgroups
/// are merged.
constexpr llvm::StringLiteral skipsZeroAttrName = "kernel.skips_zero";

// What the spirv dialect cannot say, and the serialiser patches in.

/// On a `spirv.GlobalVariable` that starts as zeros, or a `spirv.Undef` that
/// stands for them.
constexpr llvm::StringLiteral zeroedAttrName = "kernel.zeroed";
/// On a function of one buffer, each call of which is an `OpArrayLength`.
constexpr llvm::StringLiteral arrayLengthAttrName = "kernel.array_length";

} // namespace mlir::kernel

#endif // KERNEL_DIALECT_KERNEL_IR_ANNOTATIONS_H
