//===- Types.h - Miri's types -----------------------------------*- C++ -*-===//

#ifndef KERNEL_LIB_FRONTEND_MIRI_TYPES_H
#define KERNEL_LIB_FRONTEND_MIRI_TYPES_H

#include "Syntax.h"
#include "llvm/ADT/StringMap.h"

#include <map>

namespace mlir::kernel::miri {

/// Where code runs. `int` and `float` have 64 bits on the host, 32 on the
/// device.
enum class Side { Host, Device };

struct DataType;
/// Equal types are one object.
using TypeRef = const DataType *;

struct DataType {
  enum Kind {
    /// The type of what has been reported. It fits everywhere.
    Invalid,
    Void,
    Bool,
    Integer,
    Float,
    String,
    Vector,
    Dim3,
    Array,
    List,
    Atomic,
    Struct,
    Class,
    Tuple,
    Optional,
    Map,
    Set,
    // Values of the rest exist only while compiling.
    Kernel,
    Launch,
    Function
  };

  Kind kind = Invalid;
  std::string name;
  unsigned bits = 0;
  bool isSigned = false;
  /// For `int` and `float`.
  bool isNative = false;
  /// Of an array or a vector.
  int64_t length = 0;
  /// The element type, or the type arguments.
  std::vector<TypeRef> arguments;
  const RecordSyntax *record = nullptr;
  /// Filled in once they are resolved, since a class may refer to itself.
  mutable SmallVector<TypeRef> fields;

  bool is(Kind other) const { return kind == other; }
  bool isNumber() const { return is(Integer) || is(Float); }
  bool hasComponents() const { return is(Vector) || is(Dim3); }
  /// Whether it is a number, a bool, a vector or a Dim3.
  bool isSimple() const { return isNumber() || is(Bool) || hasComponents(); }
  bool isSequence() const { return is(Array) || is(List); }
  bool isData() const { return !is(Void) && kind < Kernel; }
  /// Whether programs that use it are checked, but cannot be run.
  bool isCheckedOnly() const {
    return (kind >= Class && kind <= Set) || bits > 64;
  }

  /// The type that an element is read as: T, for an `Atomic<T>`.
  TypeRef getElement() const {
    TypeRef element = arguments.front();
    return element->is(Atomic) ? element->getElement() : element;
  }
  /// A vector's component, or else the type itself.
  TypeRef getScalar() const { return hasComponents() ? getElement() : this; }
  bool hasAtomics() const { return is(Array) && arguments.front()->is(Atomic); }
  unsigned getWidth(Side side) const {
    return isNative && side == Side::Device ? 32 : bits;
  }
};

raw_ostream &operator<<(raw_ostream &stream, TypeRef type);

class TypeTable {
public:
  TypeTable();

  /// A type that takes no arguments; null if there is none of that name.
  TypeRef lookUp(StringRef name) const { return named.lookup(name); }
  SmallVector<StringRef> getNames() const;
  /// Invalid if an argument is, except for a struct or a class.
  TypeRef get(DataType::Kind kind, ArrayRef<TypeRef> arguments = {},
              int64_t length = 0, const RecordSyntax *record = nullptr);
  /// The type of a host copy, which has no atomics.
  TypeRef getHostCopy(TypeRef type);

  TypeRef invalid, none, boolean, integer, real, f32, u32, u64, string, dim3;

private:
  TypeRef define(DataType type);

  using Key = std::tuple<DataType::Kind, std::vector<TypeRef>, int64_t,
                         const RecordSyntax *>;
  std::deque<DataType> storage;
  llvm::StringMap<TypeRef> named;
  std::map<Key, TypeRef> composed;
};

/// Whether a value of `from` is converted to `to` without being asked.
bool fits(TypeRef from, TypeRef to);

/// Whether the two are one type once `int` is `i32` and `float` is `f32`.
bool isSameOnDevice(TypeRef first, TypeRef second);

/// The first of `type`, its arguments and its fields, at any depth, that
/// `isWanted`; or null.
TypeRef findWithin(TypeRef type, function_ref<bool(TypeRef)> isWanted);

/// The part of `type` that keeps it from being resident, or null.
TypeRef findUnaccelerable(TypeRef type);

/// Whether device code may hold a value of `type`.
bool isDeviceValue(TypeRef type);

/// Whether a resident value of `type` is in memory that a kernel can be given.
/// Other resident values stay with the host, where nothing can tell.
bool fitsBuffer(TypeRef type);

/// Whether the integer type `type` has the value `value`.
bool holds(TypeRef type, Side side, Wide value);

/// The value of the integer type `type` that has the low bits of `value`.
Wide wrap(TypeRef type, Side side, Wide value);

/// The type that `left OP right` is worked out in.
TypeRef getWorkingType(TypeRef left, TypeRef right, Side side);

} // namespace mlir::kernel::miri

#endif // KERNEL_LIB_FRONTEND_MIRI_TYPES_H
