//===- FragmentOps.cpp - Matrices of a subgroup ---------------------------===//

#include "kernel/Dialect/Kernel/IR/DataLayout.h"

using namespace mlir;
using namespace mlir::kernel;

static Type getElement(TileOpInterface tile) {
  return getTypeAt(tile.getRoot().getType().getElement(), tile.getIndices());
}

int64_t TileOpInterface::getRunCount() {
  return getColumnMajor() ? getFragmentType().getColumns()
                          : getFragmentType().getRows();
}

int64_t TileOpInterface::getRunLength() {
  FragmentType type = getFragmentType();
  uint64_t bytes = (getColumnMajor() ? type.getRows() : type.getColumns()) *
                   type.getElement().getIntOrFloatBitWidth() / 8;
  return llvm::divideCeilSigned<int64_t, int64_t>(
      bytes, TypeLayout(getElement(*this), Space::Storage).size);
}

static LogicalResult verifyTile(TileOpInterface tile) {
  Space space = tile.getSpace();
  if (space != Space::Shared && space != Space::Storage)
    return tile->emitOpError("needs shared or storage memory");
  if (tile.getIndices().empty() || !getElement(tile) ||
      !canHoldTiles(getTypeAt(tile.getRoot().getType().getElement(),
                              tile.getIndices().drop_back()),
                    space))
    return tile->emitOpError("needs a path to a number or a vector, in an "
                             "array with no gaps");
  if (tile.writes() && tile.getRoot().getType().getReadOnly())
    return tile->emitOpError("cannot change read-only memory");
  return success();
}

LogicalResult FragmentLoadOp::verify() { return verifyTile(*this); }

LogicalResult FragmentStoreOp::verify() { return verifyTile(*this); }

LogicalResult FragmentMultiplyOp::verify() {
  FragmentType lhs = getLhs().getType(), rhs = getRhs().getType(),
               sum = getType();
  if (lhs.getUse() != FragmentUse::A || rhs.getUse() != FragmentUse::B ||
      sum.getUse() != FragmentUse::Accumulator)
    return emitOpError("takes an 'a', a 'b' and an 'accumulator'");
  if (lhs.getColumns() != rhs.getRows() || lhs.getRows() != sum.getRows() ||
      rhs.getColumns() != sum.getColumns())
    return emitOpError("takes matrices of M by K, K by N and M by N");
  if (!llvm::all_equal({lhs.getElement().isInteger(),
                        rhs.getElement().isInteger(),
                        sum.getElement().isInteger()}))
    return emitOpError("takes all integers, or all floats");
  return success();
}
