//===- Types.cpp - The types of expressions -------------------------------===//

#include "Types.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::clsl;

OpenInteger *OpenInteger::findRoot() {
  OpenInteger *node = this;
  for (; node->parent; node = node->parent)
    if (node->parent->parent)
      node->parent = node->parent->parent;
  return node;
}

ExprType ExprType::getElement() const {
  if (auto matrix = as<MatrixType>())
    return matrix.getColumn().getElementType();
  if (auto vector = as<VectorType>())
    return vector.getElementType();
  return *this;
}

bool ExprType::hasIntegers() const {
  return open || (known && getElement().get().isInteger() && !isBool());
}

unsigned ExprType::getWidth() const {
  return get() ? getElement().get().getIntOrFloatBitWidth() : 32;
}

bool ExprType::hasUnsigned() const {
  return get() && getElement().get().isUnsignedInteger();
}

ExprType ExprType::withElement(ExprType element) const {
  if (auto vector = as<VectorType>())
    return Type(vector.clone(element.get()));
  return element;
}

bool clsl::unify(ExprType left, ExprType right) {
  if (!left.getOpen())
    std::swap(left, right);
  OpenInteger *open = left.getOpen();
  if (!open)
    return left.get() == right.get();
  if (!right.isScalar() || !right.hasIntegers())
    return false;
  OpenInteger *other = right.getOpen();
  if (!other) {
    open->solution = right.get();
  } else if (other != open) {
    other->parent = open;
    open->mayBeUnsigned |= other->mayBeUnsigned;
  }
  return true;
}

ArrayRef<StringRef> clsl::getTypeKeywords() {
  static constexpr StringRef keywords[] = {
      "BOOL",   "INT",   "UINT",   "FLOAT", "VEC2",  "VEC3",   "VEC4",
      "IVEC2",  "IVEC3", "IVEC4",  "UVEC2", "UVEC3", "UVEC4",  "MAT2",
      "MAT3",   "MAT4",  "INT8",   "UINT8", "INT16", "UINT16", "INT64",
      "UINT64", "HALF",  "DOUBLE", "HVEC2", "HVEC3", "HVEC4"};
  return keywords;
}

static Type getNamedScalar(MLIRContext *context, StringRef keyword) {
  unsigned width = 32;
  if (keyword.contains("INT"))
    llvm::to_integer(keyword.drop_until(llvm::isDigit), width);
  switch (keyword.front()) {
  case 'B':
    return IntegerType::get(context, 1);
  case 'I':
    return IntegerType::get(context, width);
  case 'U':
    return IntegerType::get(context, width, IntegerType::Unsigned);
  case 'H':
    return Float16Type::get(context);
  case 'D':
    return Float64Type::get(context);
  default:
    return Float32Type::get(context);
  }
}

Type clsl::getNamedType(MLIRContext *context, StringRef keyword) {
  if (!llvm::is_contained(getTypeKeywords(), keyword))
    return {};
  Type scalar = getNamedScalar(context, keyword);
  if (!keyword.contains("VEC") && !keyword.contains("MAT"))
    return scalar;
  int64_t size = keyword.back() - '0';
  auto vector = VectorType::get({size}, scalar);
  if (keyword.front() == 'M')
    return MatrixType::get(context, size, vector);
  return vector;
}

raw_ostream &clsl::operator<<(raw_ostream &stream, ExprType type) {
  if (type.getOpen())
    return stream << "an integer";
  if (!type.get())
    return stream << "no value";
  if (auto record = type.as<StructType>())
    return stream << record.getName().upper();
  if (auto image = type.as<ImageType>())
    return stream << "(:IMAGE-2D :"
                  << stringifyImageFormat(image.getFormat()).upper() << ")";
  if (auto array = type.as<ArrayType>()) {
    stream << "(:ARRAY " << ExprType(array.getElement());
    if (!array.hasRunTimeLength())
      stream << " " << array.getLength();
    return stream << ")";
  }
  for (StringRef keyword : getTypeKeywords())
    if (getNamedType(type.get().getContext(), keyword) == type.get())
      return stream << ":" << keyword;
  return stream << "a vector of " << getPartCount(type.get()) << " "
                << type.getElement();
}
