//===- HostEmitter.h - Emit host code ---------------------------*- C++ -*-===//
//
// Every object has one owner: a variable, another object, or the statement that
// made it. `owned` lists those of the function, so that each way out of a block
// can release what it leaves behind.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_FRONTEND_MIRI_HOSTEMITTER_H
#define KERNEL_LIB_FRONTEND_MIRI_HOSTEMITTER_H

#include "DeviceEmitter.h"

namespace mlir::kernel::miri {

/// Fills in one function.
class HostEmitter final : public Emitter {
public:
  explicit HostEmitter(ModuleEmitter &module) : Emitter(module, Side::Host) {}

  Type getType(TypeRef type) override;
  Type getParameterType(const Variable &parameter);
  void emitFunction(const Function &function, func::FuncOp op);
  /// Fills in the program's entry, which calls `main`.
  void emitEntry(const Function &main, func::FuncOp op);

private:
  /// One range of a `forall`, as the device's 32-bit numbers.
  struct Span {
    Value start;
    Value count;
  };

  // HostEmitter.cpp
  Type getBufferType(TypeRef type);
  Type getVariableType(const Variable &variable);
  Value emit(const Node &node) override;
  Value emitForSide(const Node &node) override;
  Value emitIsolated(const Node &node) override;
  /// Emits `node`, whose value the caller then owns.
  Value emitOwned(const Node &node);
  Value own(Value value) override;
  void releaseDownTo(size_t count, Location location) override;
  void declare(const Variable &variable, const Node &initializer) override;
  /// The reference, or else the value, that `steps` lead to from `base`.
  Value follow(Value base, ArrayRef<Place::Step> steps, Location location);
  Value read(Value place, Location location);
  Value load(const Place &place) override;
  void store(const Place &place, const Node &assignment) override;
  Value createZero(TypeRef type, Location location);
  Value createZero(TypeRef type, Location location,
                   DenseMap<TypeRef, Value> &made);
  Value createUnsupported(TypeRef culprit, Type type, Location location);
  Value emitCompose(const Node &node);
  Value emitFormat(const Node &node);
  Value emitCall(const Node &node);

  // EmitLaunches.cpp
  Value createInteger(int64_t value, Location location);
  Value fitsDevice(Value integer, Location location);
  /// Converts a host value to what a kernel takes.
  Value narrow(Typed value, StringRef text);
  void launch(FuncOp kernel, ArrayRef<Value> groups, ValueRange arguments,
              Location location, bool isContinued = false);
  void emitLaunch(const Node &node);
  SmallVector<Span> emitRanges(const Node &forall);
  void emitForall(const Node &node);
  Value emitReduce(const Node &node);

  /// The innermost node that was emitted in isolation.
  const Node *statement = nullptr;

  DenseMap<TypeRef, Type> records;
};

} // namespace mlir::kernel::miri

#endif // KERNEL_LIB_FRONTEND_MIRI_HOSTEMITTER_H
