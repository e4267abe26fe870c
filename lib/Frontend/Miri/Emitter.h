//===- Emitter.h - Turn the typed tree into IR ------------------*- C++ -*-===//
//
// Expressions and control flow are the same on both sides, and `Emitter` has
// them. `DeviceEmitter` and `HostEmitter` say where variables live, and add
// what only their side can do.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_FRONTEND_MIRI_EMITTER_H
#define KERNEL_LIB_FRONTEND_MIRI_EMITTER_H

#include "Arithmetic.h"
#include "Reporter.h"
#include "kernel/Dialect/Host/HostOps.h"
#include "kernel/Frontend/Limits.h"
#include "llvm/ADT/StringSet.h"

namespace mlir::kernel::miri {

using Shape = std::array<int32_t, 3>;

/// Makes each function and entry point once, under a name of its own.
class ModuleEmitter {
public:
  ModuleEmitter(const Program &program, const Reporter &reporter,
                ModuleOp module)
      : program(program), reporter(reporter), module(module) {}

  /// `threads` sizes the workgroups of each `gpu fn` that is never launched.
  LogicalResult emit(std::optional<Shape> threads);

  MLIRContext *getContext() { return module.getContext(); }
  OperationBudget &getBudget() { return budget; }
  const TypeTable &getTypes() const { return program.types; }
  /// The position of `text`, with its start as the origin.
  Location locate(StringRef text) const;
  /// A host function's body comes later; a device function has its own.
  func::FuncOp getFunction(const Function &function);
  FuncOp getKernel(const Function &function, Shape shape);
  /// An empty entry point. A `kind` of construct is named after its line.
  FuncOp createKernel(StringRef kind, StringRef text, Shape shape);

private:
  void emitUnlaunched(const Function &function, std::optional<Shape> threads);
  FuncOp createNamedKernel(StringRef name, Location location, Shape shape);

  const Program &program;
  const Reporter &reporter;
  ModuleOp module;
  OperationBudget budget;
  host::ProgramOp hostProgram;
  DenseMap<const Function *, func::FuncOp> functions;
  std::map<std::pair<const Function *, Shape>, FuncOp> kernels;
  SmallPtrSet<const Function *, 8> launched;
  llvm::StringSet<> deviceNames, hostNames;
};

/// The type that a kernel's parameter has for data of `type`.
Type getStoredType(MLIRContext *context, TypeRef type);

class Emitter {
public:
  virtual ~Emitter() = default;

  /// The type of SSA values of `type`.
  virtual Type getType(TypeRef type) = 0;

protected:
  Emitter(ModuleEmitter &module, Side side)
      : module(module), builder(module.getContext(), &module.getBudget()),
        side(side) {}

  /// A variable or a value, and the elements and fields that lead into it. The
  /// indices have been evaluated, and nothing has been read.
  struct Place {
    struct Step {
      const Node *node;
      Value index;
    };

    const Node *node;
    const Variable *variable;
    Value base;
    SmallVector<Step, 2> steps;
  };

  Location locate(const Node &node) const { return module.locate(node.text); }
  Arithmetic at(const Node &node) { return {builder, locate(node), side}; }

  /// An object that it gives is borrowed, at least until the statement ends.
  virtual Value emit(const Node &node);
  Typed emitTyped(const Node &node) { return {emit(node), node.type}; }
  SmallVector<Value> emitOperands(const Node &node);
  Place emitPlace(const Node &node);
  /// Gives the result, or null for a function that has none.
  Value emitBody(const Function &function);
  void emitStatement(const Node &node);

  /// Emits the kinds of node, and types of value, that differ between sides.
  virtual Value emitForSide(const Node &node) = 0;
  virtual Value load(const Place &place) = 0;
  virtual void store(const Place &place, const Node &assignment) = 0;
  virtual void declare(const Variable &variable, const Node &initializer) = 0;
  /// Emits `node` and ends its temporaries. The caller owns the value.
  virtual Value emitIsolated(const Node &node) { return emit(node); }
  /// Makes `value` a temporary of the current statement.
  virtual Value own(Value value) { return value; }
  /// Releases all but the first `count` of `owned`, on this path alone.
  virtual void releaseDownTo(size_t count, Location location) {}
  void endLifetimes(size_t count, Location location);

  ModuleEmitter &module;
  OpBuilder builder;
  Side side;
  /// The place of each variable, or the value of one that never changes.
  DenseMap<const Variable *, Value> variables;
  /// The objects, and variables that hold one, that are yet to be released.
  SmallVector<Value> owned;
  /// The variable for the function's result.
  Variable result;

private:
  struct Target {
    Value label;
    size_t ownedCount = 0;
  };

  Value emitBlock(const Node &node);
  Value emitConditional(const Node &node);
  void emitLoop(const Node &node);
  void emitLoopTest(const Node &loop, const Node &test);
  void emitScope(Location location, function_ref<void(Target)> emitInside);
  void emitExit(Target target, Location location);
  void emitReturn(const Node &node);

  Target functionEnd;
  DenseMap<const Node *, Target> loopEnds, tripEnds;
  /// That of the innermost assignment.
  const Place *assigned = nullptr;
};

} // namespace mlir::kernel::miri

#endif // KERNEL_LIB_FRONTEND_MIRI_EMITTER_H
