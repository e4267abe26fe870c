//===- KernelOps.cpp - The generated part of the ops ----------------------===//

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

using namespace mlir;
using namespace mlir::kernel;

/// Nothing can change read-only memory, so reading it has no effect, and
/// upstream's passes may merge such loads across barriers.
static void
getAccessEffects(AccessOpInterface access,
                 SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  if (access.getRoot().getType().getReadOnly())
    return;
  OpOperand *root = &access.getRootMutable();
  if (access->getNumResults() != 0)
    effects.emplace_back(MemoryEffects::Read::get(), root);
  // Even an atomic load must not be merged with an earlier one.
  if (access.writes() || isa<AtomicOp>(access))
    effects.emplace_back(MemoryEffects::Write::get(), root);
}

static ParseResult
parseAtomicType(OpAsmParser &parser,
                ArrayRef<OpAsmParser::UnresolvedOperand> values,
                SmallVectorImpl<Type> &valueTypes, Type &type) {
  type = parser.getBuilder().getI32Type();
  if (succeeded(parser.parseOptionalArrow()) && parser.parseType(type))
    return failure();
  valueTypes.assign(values.size(), type);
  return success();
}

static void printAtomicType(OpAsmPrinter &printer, Operation *, ValueRange,
                            TypeRange, Type type) {
  if (!type.isInteger(32))
    printer << " -> " << type;
}

#define GET_OP_CLASSES
#include "kernel/Dialect/Kernel/IR/KernelOps.cpp.inc"
