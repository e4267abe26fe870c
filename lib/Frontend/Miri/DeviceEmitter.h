//===- DeviceEmitter.h - Emit device code -----------------------*- C++ -*-===//

#ifndef KERNEL_LIB_FRONTEND_MIRI_DEVICEEMITTER_H
#define KERNEL_LIB_FRONTEND_MIRI_DEVICEEMITTER_H

#include "Emitter.h"

namespace mlir::kernel::miri {

/// What is known, when compiling, of the values of one name of a `forall`. The
/// kernel has a parameter for each that is not.
struct Extent {
  std::optional<int64_t> start;
  std::optional<int64_t> count;
  /// The axis of the grid that walks it.
  unsigned axis = 0;
};

/// Fills in one function or entry point.
class DeviceEmitter final : public Emitter {
public:
  /// The invocations of each workgroup of a reduction.
  static constexpr int32_t reductionWidth = 256;

  explicit DeviceEmitter(ModuleEmitter &module)
      : Emitter(module, Side::Device) {}

  Type getType(TypeRef type) override;
  void emitFunction(const Function &function, func::FuncOp op);
  void emitKernel(const Function &function, FuncOp op);
  /// The parameters are the captures that are not in `constants`, and then what
  /// is unknown of `extents`.
  void emitForall(const Function &function, FuncOp op, ArrayRef<Extent> extents,
                  const DenseMap<const Variable *, TypedAttr> &constants);
  /// The parameters are the input, its length, the start, and the output, which
  /// gets an element for each workgroup.
  void emitReduction(const Node &reduce, FuncOp op);

private:
  void enter(FuncOp op);
  Value addUniform(StringRef name, Type type, Location location);
  void addParameter(const Variable &variable, bool isWritten);

  Value emitForSide(const Node &node) override;
  Value load(const Place &place) override;
  void store(const Place &place, const Node &assignment) override;
  void declare(const Variable &variable, const Node &initializer) override;
  SmallVector<Value> getPath(const Place &place);
  Value emitShuffle(const Node &node);

  FuncOp kernel;
};

/// What `x OP identity` leaves as `x`, for a sum or a product.
Value createIdentity(Arithmetic arithmetic, Operator op, TypeRef type);

} // namespace mlir::kernel::miri

#endif // KERNEL_LIB_FRONTEND_MIRI_DEVICEEMITTER_H
