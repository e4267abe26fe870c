//===- Fragments.cpp - Cooperative matrices -------------------------------===//

#include "Emitter.h"
#include "kernel/Dialect/Kernel/IR/DataLayout.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::reader;

/// Fragments of one shape and use give a lane the same elements, so arithmetic
/// on them is a loop over those.
void Emitter::mapFragments(ArrayRef<Scalars> operands, Formula formula) {
  auto type = cast<FragmentType>(getResultType().scalar);
  for (const Scalars &operand : operands)
    if (auto other = dyn_cast<FragmentType>(operand.front().getType());
        other && (other.getRows() != type.getRows() ||
                  other.getColumns() != type.getColumns() ||
                  other.getUse() != type.getUse()))
      return emitUnmodelled(
          "between cooperative matrices of two shapes or uses");
  Value start = getConstant(type, 0),
        length = FragmentLengthOp::create(builder, type);
  auto loop =
      scf::ForOp::create(builder, getWord(0), length, getWord(1), start);
  {
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(loop.getBody());
    Value position = loop.getInductionVar();
    Value element = formula(
        llvm::map_to_vector(operands, [&](const Scalars &operand) -> Value {
          auto fragment = dyn_cast<FragmentType>(operand.front().getType());
          return fragment
                     ? FragmentExtractOp::create(builder, fragment.getElement(),
                                                 operand.front(), position)
                     : operand.front();
        }));
    scf::YieldOp::create(
        builder, FragmentInsertOp::create(builder, element,
                                          loop.getRegionIterArg(0), position)
                     .getResult());
  }
  define(loop.getResult(0));
}

Value Emitter::getFragment(Id id) {
  Item item = get(id);
  if (item.type->kind == TypeInfo::Fragment)
    return item.scalars.front();
  fail("%" + Twine(id) + " is not a cooperative matrix");
  return getConstant(FragmentType::get(builder.getContext(), 1, 1,
                                       builder.getF32Type(), FragmentUse::A),
                     0);
}

void Emitter::emitTile() {
  bool stores = current.opcode == newer::cooperativeMatrixStore;
  Place place = getPlace(getArgument(0));
  const Memory &memory = *place.memory;
  if (memory.kind == Memory::Unknown)
    return emitUnmodelled(memory.name);
  std::optional<uint64_t> isColumnMajor =
      module.findInteger(getArgument(1 + stores));
  if (isColumnMajor.value_or(2) > 1 || getArgument(2 + stores) == 0)
    return emitUnmodelled("with this layout");
  if (memory.roots.empty() || memory.kind == Memory::Flat ||
      place.path.empty() || memory.isPrivate())
    return emitUnmodelled("on this memory");
  auto [root, indices] = getAddress(place);
  auto reference = cast<RefType>(root.getType());
  if (indices.empty() || reference.getSpace() == Space::Uniform ||
      !canHoldTiles(
          getTypeAt(reference.getElement(), ArrayRef(indices).drop_back()),
          reference.getSpace()))
    return emitUnmodelled("on this memory");
  Value stride = getIndex(getArgument(2 + stores));
  noteAccess(place, firstArgument + 3 + stores);
  if (stores)
    FragmentStoreOp::create(builder, getFragment(getArgument(1)), root, indices,
                            stride, *isColumnMajor != 0);
  else if (getResultType().kind == TypeInfo::Fragment)
    define(FragmentLoadOp::create(builder, getResultType().scalar, root,
                                  indices, stride, *isColumnMajor != 0)
               .getResult());
  else
    fail("this must give a cooperative matrix");
}

void Emitter::emitFragmentProduct() {
  enum { signedLhs = 1, signedRhs = 2, saturates = 16 };
  uint32_t flags = getArgument(3);
  if (flags & saturates)
    return emitUnmodelled("that saturates");
  Value lhs = getFragment(getArgument(0)), rhs = getFragment(getArgument(1)),
        addend = getFragment(getArgument(2));
  if (addend.getType() != getResultType().scalar)
    return emitUnmodelled("whose result is of another type than its addend");
  define(FragmentMultiplyOp::create(builder, lhs, rhs, addend,
                                    (flags & signedLhs) != 0,
                                    (flags & signedRhs) != 0)
             .getResult());
}

bool Emitter::emitFragmentOp() {
  const TypeInfo *measured = current.opcode == newer::cooperativeMatrixLength
                                 ? module.findType(getArgument(0))
                                 : nullptr;
  if (measured && measured->kind == TypeInfo::Fragment)
    define(
        FragmentLengthOp::create(builder, cast<FragmentType>(measured->scalar))
            .getResult());
  else if (current.opcode == newer::cooperativeMatrixLoad ||
           current.opcode == newer::cooperativeMatrixStore)
    emitTile();
  else if (current.opcode == newer::cooperativeMatrixMulAdd)
    emitFragmentProduct();
  else
    return false;
  return true;
}
