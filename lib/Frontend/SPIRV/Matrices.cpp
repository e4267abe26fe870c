//===- Matrices.cpp - Products and inverses of small matrices -------------===//

#include "Real.h"
#include "kernel/Frontend/Geometry.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::reader;
using enum spv::Op;

namespace {
/// Scalars by columns. A vector is a column, unless it is transposed.
struct Grid {
  Grid(Scalars scalars, size_t rows)
      : scalars(std::move(scalars)), rows(rows) {}

  size_t getColumns() const { return scalars.size() / rows; }
  Value at(size_t row, size_t column) const {
    return scalars[column * rows + row];
  }
  ArrayRef<Value> getColumn(size_t column) const {
    return ArrayRef(scalars).slice(column * rows, rows);
  }

  Grid transpose() const {
    Scalars turned;
    for (size_t row : llvm::seq(rows))
      for (size_t column : llvm::seq(getColumns()))
        turned.push_back(at(row, column));
    return {turned, getColumns()};
  }

  Grid without(size_t row, size_t column) const {
    Scalars kept;
    for (auto [position, scalar] : llvm::enumerate(scalars))
      if (position % rows != row && position / rows != column)
        kept.push_back(scalar);
    return {kept, rows - 1};
  }

  Scalars scalars;
  size_t rows;
};
} // namespace

static Grid asGrid(Scalars scalars, const TypeInfo *type) {
  bool isMatrix = type && type->kind == TypeInfo::Matrix &&
                  type->scalarCount == scalars.size();
  size_t rows = isMatrix ? type->getPart().length : scalars.size();
  return {std::move(scalars), rows};
}

void Emitter::emitProduct() {
  auto getGrid = [&](unsigned index) {
    return asGrid(getScalars(getArgument(index), Domain::Float),
                  module.findTypeOf(getArgument(index)));
  };
  Grid lhs = getGrid(0), rhs = getGrid(1);
  // What is wanted of the left factor is its rows.
  if (current.opcode != OpDot && current.opcode != OpVectorTimesMatrix)
    lhs = lhs.transpose();
  if (current.opcode == OpOuterProduct)
    rhs = rhs.transpose();
  if (lhs.rows != rhs.rows || lhs.at(0, 0).getType() != rhs.at(0, 0).getType())
    return fail("these factors do not fit each other");
  Scalars product;
  for (size_t column : llvm::seq(rhs.getColumns()))
    for (size_t row : llvm::seq(lhs.getColumns()))
      product.push_back(createDot(builder, builder.getLoc(), lhs.getColumn(row),
                                  rhs.getColumn(column)));
  define(product);
}

static Real createDeterminant(Emitter &emitter, const Grid &matrix);

static Real createCofactor(Emitter &emitter, const Grid &matrix, size_t row,
                           size_t column) {
  Real minor = createDeterminant(emitter, matrix.without(row, column));
  return (row + column) % 2 ? -minor : minor;
}

static Real createDeterminant(Emitter &emitter, const Grid &matrix) {
  if (matrix.rows == 1)
    return {emitter, matrix.at(0, 0)};
  Scalars cofactors;
  for (size_t row : llvm::seq(matrix.rows))
    cofactors.push_back(createCofactor(emitter, matrix, row, 0));
  ImplicitLocOpBuilder &builder = emitter.getBuilder();
  return {emitter,
          createDot(builder, builder.getLoc(), matrix.getColumn(0), cofactors)};
}

void Emitter::emitInverse(bool onlyDeterminant) {
  Grid matrix = asGrid(getScalars(getArgument(0), Domain::Float),
                       module.findTypeOf(getArgument(0)));
  if (matrix.rows != matrix.getColumns() || matrix.rows == 1)
    return fail("this needs a square matrix");
  Value determinant = createDeterminant(*this, matrix);
  if (onlyDeterminant)
    return define(determinant);
  Scalars inverse;
  for (size_t column : llvm::seq(matrix.rows))
    for (size_t row : llvm::seq(matrix.rows))
      inverse.push_back(
          createCofactor(*this, matrix, /*row=*/column, /*column=*/row) /
          determinant);
  define(inverse);
}

bool Emitter::emitMatrixOp() {
  if (current.opcode == OpTranspose)
    define(asGrid(getScalars(getArgument(0), Domain::Float),
                  module.findTypeOf(getArgument(0)))
               .transpose()
               .scalars);
  else if (current.opcode >= OpVectorTimesMatrix && current.opcode <= OpDot)
    emitProduct();
  else
    return false;
  return true;
}
