//===- Upstream.h - Reading upstream's kernels ------------------*- C++ -*-===//

#ifndef KERNEL_LIB_CONVERSION_GPUTOKERNEL_UPSTREAM_H
#define KERNEL_LIB_CONVERSION_GPUTOKERNEL_UPSTREAM_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::kernel::upstream {

/// Gives `source`, a `gpu.func` or a `gpu.launch`, a kernel at the end of
/// `into`. It is not yet legal. `threads` may be empty.
FailureOr<FuncOp> readKernel(Operation *source, ModuleOp into,
                             ArrayRef<int32_t> threads);

/// Replaces an op that gives an id or a size. Says whether `op` was one.
bool raiseId(Operation *op);
/// Replaces a shuffle or a reduction; leaves any other op alone.
LogicalResult raiseCollective(Operation *op);
/// Spells out an op on vectors that the legal form has no splitting for.
void expandVectorOp(Operation *op);
/// Replaces an op of the index dialect by that of `arith`.
void expandIndexOp(Operation *op);

InFlightDiagnostic refuse(Operation *op);
/// An `index` as an `i32`, and back.
Value toWord(ImplicitLocOpBuilder &builder, OpFoldResult index);
Value toIndex(ImplicitLocOpBuilder &builder, Value word);
/// A scalar counts as a vector of one.
SmallVector<Value> getElements(ImplicitLocOpBuilder &builder, Value value);
Value fromElements(ImplicitLocOpBuilder &builder, Type type,
                   ValueRange elements);
/// What `body` gives if `condition` holds, and else `otherwise`.
SmallVector<Value> createGuarded(ImplicitLocOpBuilder &builder, Value condition,
                                 ValueRange otherwise,
                                 function_ref<SmallVector<Value>()> body);

/// Where the elements of a memref lie, in a root that is one flat array.
struct View {
  /// Null for a constant, which has a table.
  Value root;
  Value offset;
  SmallVector<Value> sizes, strides;
  DenseElementsAttr table = {};
};

/// Replaces the memrefs of one kernel by references.
class MemRefs {
public:
  /// `source` is where the kernel's symbols are looked up.
  MemRefs(FuncOp kernel, Operation *source) : kernel(kernel), source(source) {}

  /// Each makes `value` stand for something new.
  LogicalResult addParameter(Value value, const Twine &name, bool mayOverlap);
  LogicalResult allocate(Value memref, Space space, const Twine &name);
  /// The bytes of `gpu.dynamic_shared_memory`, if they are known.
  std::optional<int64_t> dynamicSharedBytes;

  /// Replaces each op that takes or gives a memref, or refuses it.
  LogicalResult raise();

private:
  // MemRefs.cpp
  Value addUniform(ImplicitLocOpBuilder &builder, const Twine &name, Type type);
  void describeParameter(ImplicitLocOpBuilder &builder, View &view,
                         MemRefType type, const Twine &name);
  LogicalResult raiseGlobal(memref::GetGlobalOp op);
  LogicalResult raiseBytes(memref::ViewOp op);
  LogicalResult raiseView(Operation *op);
  LogicalResult raise(Operation *op);

  // MemRefAccesses.cpp
  Value load(ImplicitLocOpBuilder &builder, Value memref, Value position);
  void store(ImplicitLocOpBuilder &builder, Value value, Value memref,
             Value position);
  /// Gives the position of an element, and whether its indices are in range.
  std::pair<Value, Value> locate(ImplicitLocOpBuilder &builder, Value memref,
                                 ValueRange indices);
  /// A run of elements along one dimension; `stored` is null for a read.
  struct Run {
    Value memref;
    ValueRange indices;
    Type type;
    Value stored = {}, mask = {}, padding = {};
    /// Of the memref. With none, it is the last; past its rank, all are one.
    std::optional<unsigned> dimension = {};
    bool stopsAtEnd = false;
  };
  void raiseRun(Operation *op, const Run &run);
  static std::optional<Run> getRun(Operation *op);
  LogicalResult raiseAtomic(Operation *op, Value memref, ValueRange indices);
  LogicalResult raiseAccess(Operation *op);

  FuncOp kernel;
  Operation *source;
  DenseMap<Value, View> views;
  /// By the symbol of a global, and by a buffer of bytes.
  DenseMap<Operation *, View> globals;
  llvm::MapVector<Value, Value> typedRoots;
  Value dynamicShared;
  unsigned allocations = 0;
};

} // namespace mlir::kernel::upstream

#endif // KERNEL_LIB_CONVERSION_GPUTOKERNEL_UPSTREAM_H
