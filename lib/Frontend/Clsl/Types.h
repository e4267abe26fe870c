//===- Types.h - The types of expressions -----------------------*- C++ -*-===//
//
// clsl's types are the dialect's data types, with `:uint` as ui32. An
// expression may also have no value, never finish, or be an integer whose
// type its uses have yet to decide.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_FRONTEND_CLSL_TYPES_H
#define KERNEL_LIB_FRONTEND_CLSL_TYPES_H

#include "kernel/Dialect/Kernel/IR/KernelTypes.h"

namespace mlir::kernel::clsl {

/// Integers that must agree on one type, as a union-find node.
struct OpenInteger {
  OpenInteger *findRoot();

  OpenInteger *parent = nullptr;
  Type solution;
  /// It stands where any integer will do, so a literal too large for `:int`
  /// may make it `:uint`.
  bool mayBeUnsigned = false;
};

class ExprType {
public:
  ExprType() = default;
  ExprType(Type type) : known(type) {}
  ExprType(OpenInteger *open) : open(open) {}
  static ExprType nothing() { return {}; }
  static ExprType never() {
    ExprType type;
    type.diverges = true;
    return type;
  }

  /// Null unless it is a value of a settled type.
  Type get() const { return open ? open->findRoot()->solution : known; }
  /// Null unless it is an integer that is still undecided.
  OpenInteger *getOpen() const {
    return open && !get() ? open->findRoot() : nullptr;
  }
  template <typename T>
  T as() const {
    return dyn_cast_if_present<T>(get());
  }

  bool isNever() const { return diverges; }
  bool isNothing() const { return !diverges && !known && !open; }
  /// Whether it can be copied, as an image or a buffer of any length cannot.
  bool isData() const { return open || (known && isDataType(known)); }
  bool isBool() const { return known && known.isInteger(1); }
  bool isScalar() const { return open || (known && known.isIntOrFloat()); }

  /// The scalars of a vector or matrix; any other type itself.
  ExprType getElement() const;
  bool hasIntegers() const;
  bool hasFloats() const { return bool(getElement().as<FloatType>()); }
  bool hasUnsigned() const;
  /// Of its scalars. An integer that is undecided counts as an `:int`.
  unsigned getWidth() const;
  /// This scalar or vector, with its scalars changed to `element`.
  ExprType withElement(ExprType element) const;

private:
  Type known;
  OpenInteger *open = nullptr;
  bool diverges = false;
};

/// Makes two types the same, if settling open integers can.
bool unify(ExprType left, ExprType right);

/// The type that a keyword such as `:vec3` names, or null.
Type getNamedType(MLIRContext *context, StringRef keyword);
ArrayRef<StringRef> getTypeKeywords();

/// Prints as the user would write it.
raw_ostream &operator<<(raw_ostream &stream, ExprType type);

} // namespace mlir::kernel::clsl

#endif // KERNEL_LIB_FRONTEND_CLSL_TYPES_H
