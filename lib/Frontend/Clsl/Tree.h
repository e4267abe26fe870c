//===- Tree.h - The typed tree ----------------------------------*- C++ -*-===//
//
// The checker reduces all of clsl to these few kinds of node. Names are
// resolved, conversions are explicit, and the order of evaluation is that of a
// node's operands. Nodes never change once made, so one may be used twice.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_FRONTEND_CLSL_TREE_H
#define KERNEL_LIB_FRONTEND_CLSL_TREE_H

#include "Form.h"
#include "Types.h"

#include <deque>
#include <variant>

namespace mlir::kernel::clsl {

/// What a form may ask of a place, beyond reading it.
enum class Demand { Write, Atomic, UniformLoad };

struct Expr;

struct Variable {
  enum class Kind {
    Private,
    /// Holds a value that is used twice. It is never assigned.
    Temporary,
    /// An array or image parameter: the caller's own place.
    Reference,
    Shared,
    Uniform,
    Buffer,
    Image
  };

  Kind kind = Kind::Private;
  /// Its name; or the form that needs it, if the user did not declare it.
  const Form *form = nullptr;
  /// Nothing, if its declaration was refused.
  ExprType type;
  bool isWritable = true;
  unsigned set = 0;
  /// It starts from literals alone, so a float may yet give it its type.
  bool isFlexible = false;
  /// Which call of a local function it is in; see `Lessons`.
  unsigned expansion = 0;
  /// Of a local function's array or image parameter: the caller's place.
  Expr *alias = nullptr;
  /// For each Demand, the first form that makes it.
  std::array<const Form *, 3> demands = {};

  bool isAssigned() const {
    return demands[llvm::to_underlying(Demand::Write)];
  }
};

/// The name of a block.
struct Label {
  StringRef name;
  SmallVector<Expr *> exits;
};

enum class Primitive {
  // These work on each scalar, and repeat a scalar that meets a composite.
  Convert,
  Bitcast,
  Select,
  Add,
  Subtract,
  Multiply,
  Divide,
  Negate,
  Min,
  Max,
  Abs,
  Signum,
  Mod,
  Rem,
  Floor,
  Ceiling,
  Truncate,
  Round,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  And,
  Or,
  Xor,
  Not,
  Shift,
  BitCount,
  IntegerLength,
  LoadByte,
  DepositByte,
  ReverseBits,
  PackedDot,
  Sqrt,
  InverseSqrt,
  Exp,
  Log,
  Power,
  Sin,
  Cos,
  Tan,
  Asin,
  Acos,
  Atan,
  Atan2,
  Sinh,
  Cosh,
  Tanh,
  Fma,
  Mix,
  // These take vectors and matrices whole.
  Product,
  Dot,
  Cross,
  Normalize,
  Magnitude,
  Transpose,
  PackHalves,
  UnpackHalves,
  CountVotes,
  CountLowerVotes
};

/// What a barrier or a fence orders, and for whom.
struct Ordering {
  Scope scope;
  Spaces spaces;
};

struct Combination {
  LaneRange range;
  /// As for signed integers.
  Combiner combiner;
};

/// Of a primitive whose types are fixed, by their keywords.
struct Signature {
  Primitive primitive;
  StringRef operand, result;
};

/// What is printed before each value, and after the last.
using Texts = SmallVector<std::string>;

struct Routine;

using Detail = std::variant<std::monostate, Exact, Real, Variable *, Label *,
                            Routine *, Primitive, IdKind, AtomicKind, Ordering,
                            Combination, ShuffleKind, Signature, Texts *>;

struct Expr {
  /// Each with its detail, if it has one, and its operands.
  enum class Kind {
    Integer,     ///< Exact. Also `t` and `nil`.
    Float,       ///< Real
    Zero,        ///<
    Variable,    ///< Variable
    Part,        ///< (composite, index)
    Bind,        ///< Variable (value)
    Assign,      ///< (place, value)
    Sequence,    ///< (step...)
    If,          ///< (test, then, else)
    Block,       ///< Label (body)
    Exit,        ///< Label (value)
    Loop,        ///< (step...)
    Call,        ///< Routine (argument...)
    Primitive,   ///< Primitive (operand...)
    Splice,      ///< (scalar or vector...), to make a vector or matrix
    Compose,     ///< (member...), to make a struct
    Fill,        ///< (element), to make an array
    Length,      ///< (array or image)
    Id,          ///< IdKind
    FragCoord,   ///<
    Barrier,     ///< Ordering
    Fence,       ///< Ordering
    Atomic,      ///< AtomicKind, as for signed integers (place, value...)
    UniformLoad, ///< (place)
    Combine,     ///< Combination (value)
    Shuffle,     ///< ShuffleKind (value, selector)
    Ballot,      ///< (vote)
    Elect,       ///<
    ImageLoad,   ///< (image, position)
    ImageStore,  ///< (image, position, texel)
    Print,       ///< Texts (value...)
  };

  template <typename T>
  T get() const {
    return std::get<T>(detail);
  }

  /// The variable's node, if this is a variable or a part of one; else null.
  const Expr *getRoot() const {
    if (kind == Kind::Part)
      return operands.front()->getRoot();
    bool isPlace = kind == Kind::Variable &&
                   get<Variable *>()->kind != Variable::Kind::Temporary;
    return isPlace ? this : nullptr;
  }

  /// Whether it stands for a value that is never reached.
  bool isUnreached() const {
    return kind == Kind::Sequence && operands.size() == 2 &&
           operands.front()->type.isNever();
  }

  Kind kind;
  ExprType type;
  const Form *form;
  SmallVector<Expr *, 2> operands;
  Detail detail;
  /// It stands under `(safety 0)`.
  bool isUnchecked = false;
  /// It is made of literals alone, and so may turn into floats of any type.
  bool isLiteral = false;
  unsigned depth = 0;
};

/// A shader, a function, or a constant that does not fold to a scalar.
struct Routine {
  enum class Progress { Unchecked, Checking, Done };

  const Form *form = nullptr;
  const Form *name = nullptr;
  ArrayRef<Form> bodyForms;
  /// A shader's has its shared variables too.
  SmallVector<Variable *> parameters;
  bool hasSoundSignature = true;
  bool isConstant = false;

  /// Of a shader only.
  std::optional<Stage> stage;
  std::array<int32_t, 3> workgroupSize = {1, 1, 1};
  SmallVector<PreconditionAttr> preconditions;

  Progress progress = Progress::Unchecked;
  /// Null if it was refused.
  Expr *body = nullptr;
  /// For each Stage, the first form that runs only there.
  std::array<const Form *, 3> stageForms = {};
  /// Why it gives no value, if its branches give different types.
  std::string disagreement;
};

/// Owns the nodes, so that a deep tree is not freed by recursion.
struct Arena {
  std::deque<Expr> exprs;
  std::deque<Variable> variables;
  std::deque<Label> labels;
  std::deque<OpenInteger> integers;
  std::deque<Texts> texts;
};

} // namespace mlir::kernel::clsl

#endif // KERNEL_LIB_FRONTEND_CLSL_TREE_H
