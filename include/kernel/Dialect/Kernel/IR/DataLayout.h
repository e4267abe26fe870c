//===- DataLayout.h - Where data lies, and how it is bound ------*- C++ -*-===//

#ifndef KERNEL_DIALECT_KERNEL_IR_DATALAYOUT_H
#define KERNEL_DIALECT_KERNEL_IR_DATALAYOUT_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "llvm/ADT/MapVector.h"

#include <map>

namespace mlir::kernel {

/// What std140 rounds the alignment of arrays and structs up to.
constexpr uint64_t std140Alignment = 16;

/// The layout of a data type: std140 in the `uniform` space, else std430. In a
/// parameter, the strides and offsets that the type states come first. A bool
/// is a 32-bit word, and a matrix is an array of its columns.
struct TypeLayout {
  TypeLayout(Type type, Space space);

  /// In bytes; 0 if a length is not in the type.
  uint64_t size = 0;
  uint64_t alignment = 1;
  /// Of a vector, matrix or array.
  uint64_t stride = 0;
  /// Of a struct's members.
  SmallVector<uint64_t> offsets;
};

/// Where the array of run-time length lies, in a buffer that has one.
struct OpenLayout {
  explicit OpenLayout(Type type);

  /// How many elements a range of `bytes` has room for.
  uint64_t getLength(uint64_t bytes) const;

  uint64_t start = 0;
  uint64_t stride;
};

/// Whether `type` is an array of numbers or vectors, with no gaps.
bool canHoldTiles(Type type, Space space);

/// The bytes of shared memory that `kernel` needs.
uint64_t getSharedBytes(Operation *kernel);

/// Well above any device's limit.
constexpr unsigned maxSets = 32;
/// What every device has room for.
constexpr uint64_t maxPushConstantBytes = 128;
/// What most have, and applications use.
constexpr uint64_t maxForeignPushConstantBytes = 256;
/// The first workgroup's id and the counts; see `grid_constants`.
constexpr unsigned gridConstantCount = 6;

struct Binding {
  unsigned set = 0;
  unsigned binding = 0;
  /// Of a uniform: which member of its block it is, and where.
  unsigned member = 0;
  uint64_t offset = 0;
  /// Such a uniform has no set and no binding.
  bool isPushConstant = false;
};

/// The uniforms that are bound together.
struct UniformBlock {
  /// The numbers of the parameters, in the order of their offsets.
  SmallVector<unsigned> members;
  uint64_t size = 0;
};

/// Where the host binds the parameters of a kernel: where their attributes say,
/// and else by the defaults of docs/attributes.md.
struct Bindings {
  explicit Bindings(FunctionOpInterface kernel);

  /// The grid constants follow the kernel's own push constants, if they fit.
  uint64_t getGridOffset() const { return pushConstants.size; }
  bool hasRoomForGrid() const {
    return getGridOffset() + 4 * gridConstantCount <= maxPushConstantBytes;
  }

  SmallVector<Binding> parameters;
  /// By set and binding.
  std::map<std::pair<unsigned, unsigned>, UniformBlock> blocks;
  UniformBlock pushConstants;
  /// By set, the size of the block at binding 0.
  std::map<unsigned, uint64_t> blockSizes;
};

/// Refuses parameters that collide, and layouts that Vulkan does not allow. All
/// must be references.
LogicalResult verifyBindings(FunctionOpInterface kernel, bool hasGridConstants);

/// Whether the parameter is a buffer of the runtime's own.
bool isBoundByRuntime(FunctionOpInterface kernel, unsigned index);

/// The descriptor set after the last that `kernel` uses, if that is not past
/// what the dialect allows.
std::optional<unsigned> getFreeSet(FuncOp kernel);

/// How what a kernel prints reaches the host; see docs/layout.md. The buffer is
/// a count of words, and then a record for each `kernel.print` that ran.
struct OutputLayout {
  explicit OutputLayout(FunctionOpInterface kernel);

  /// The format's number, the workgroup's id and the local index.
  static constexpr unsigned headerWords = 5;
  static constexpr unsigned binding = 1;

  bool empty() const { return numbers.empty(); }

  /// The one after the last that the parameters use.
  unsigned set = 0;
  /// For the parts of each format. They count from 0, in the order of the text.
  llvm::MapVector<ArrayAttr, unsigned> numbers;
};

} // namespace mlir::kernel

#endif // KERNEL_DIALECT_KERNEL_IR_DATALAYOUT_H
