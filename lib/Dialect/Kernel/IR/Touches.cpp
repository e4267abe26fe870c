//===- Touches.cpp - Which memory an op may touch -------------------------===//

#include "kernel/Dialect/Kernel/IR/Touches.h"

using namespace mlir;
using namespace mlir::kernel;

static FuncOp getKernelOfParameter(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  return argument ? dyn_cast<FuncOp>(argument.getOwner()->getParentOp())
                  : nullptr;
}

bool kernel::isRoot(Value reference) {
  return isa_and_present<SharedOp, VariableOp>(reference.getDefiningOp()) ||
         getKernelOfParameter(reference);
}

Value kernel::getMemory(Value root) {
  FuncOp kernel = getKernelOfParameter(root);
  if (!kernel)
    return root;
  auto getGroup = [&](Value parameter) {
    return kernel.getArgAttrOfType<StringAttr>(
        cast<BlockArgument>(parameter).getArgNumber(),
        FuncOp::overlapGroupAttrName);
  };
  StringAttr group = getGroup(root);
  if (!group)
    return root;
  return *llvm::find_if(kernel.getArguments(),
                        [&](Value other) { return getGroup(other) == group; });
}

bool kernel::isNumber(Type type) {
  return type.isIntOrFloat() && type.getIntOrFloatBitWidth() != 0 &&
         type.getIntOrFloatBitWidth() <= 64;
}

bool kernel::isLegalValue(Type type) {
  return isNumber(type) || isa<FragmentType>(type);
}

bool kernel::isOpaque(Operation *op) {
  if (isa<scf::IfOp, scf::ForOp, scf::WhileOp>(op))
    return !llvm::all_of(op->getOperandTypes(), isLegalValue) ||
           !llvm::all_of(op->getResultTypes(), isLegalValue);
  if (op->getNumRegions() != 0)
    return !isa<FuncOp>(op);
  if (auto load = dyn_cast<WideLoadOp>(op))
    return !isRoot(load.getRoot()) || !isMemoryEffectFree(op);
  if (auto access = dyn_cast<AccessOpInterface>(op))
    return !isRoot(access.getRoot());
  return !isMemoryEffectFree(op) &&
         !isa<SyncOpInterface, SharedOp, VariableOp, PrintOp>(op);
}

bool kernel::hasOpaqueOp(FuncOp kernel) {
  WalkResult result = kernel.getBody().walk([](Operation *op) {
    return isOpaque(op) ? WalkResult::interrupt() : WalkResult::advance();
  });
  return result.wasInterrupted();
}

Operation *kernel::findOpaqueAncestor(Operation *op) {
  Operation *outermost = nullptr;
  for (; op && !isa<FuncOp>(op); op = op->getParentOp())
    if (isOpaque(op))
      outermost = op;
  return outermost;
}

/// Any op but an access may keep a reference for a later one. An unmodelled op
/// is given all that it could reach.
static bool canReach(Operation *opaque, Value root) {
  return llvm::any_of(root.getUsers(), [&](Operation *user) {
    return opaque->isAncestor(user) ||
           (!isa<UnmodelledOp>(opaque) &&
            !isa<AccessOpInterface, LengthOp, WideLoadOp, WideStoreOp>(user));
  });
}

SmallVector<Touch, 1> kernel::getTouches(Operation *op) {
  if (!isOpaque(op)) {
    if (auto access = dyn_cast<AccessOpInterface>(op))
      return {{op, access.getRoot(), access.writes()}};
    return {};
  }
  SmallVector<Touch, 1> touches;
  auto consider = [&](Value root) {
    if (canReach(op, root))
      touches.push_back(
          {op, root, !cast<RefType>(root.getType()).getReadOnly()});
  };
  auto kernel = op->getParentOfType<FuncOp>();
  llvm::for_each(kernel.getArguments(), consider);
  kernel.walk([&](Operation *allocation) {
    if (isa<SharedOp, VariableOp>(allocation))
      consider(allocation->getResult(0));
  });
  return touches;
}
