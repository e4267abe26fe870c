//===- Syntax.h - A Miri program as it was written --------------*- C++ -*-===//
//
// Every `text` is a piece of the source buffer, and serves as the position.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_FRONTEND_MIRI_SYNTAX_H
#define KERNEL_LIB_FRONTEND_MIRI_SYNTAX_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <deque>
#include <string>

namespace mlir::kernel::miri {

/// Holds every signed and every unsigned 64-bit number.
using Wide = __int128;

enum class Operator {
  None,
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  BitAnd,
  BitOr,
  BitXor,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  And,
  Or,
  Range,
  RangeInclusive,
  Plus,
  Negate,
  Not,
  Complement,
  Await
};

inline bool isArithmetic(Operator op) {
  return op >= Operator::Add && op <= Operator::Remainder;
}
inline bool isComparison(Operator op) {
  return op >= Operator::Equal && op <= Operator::GreaterEqual;
}

struct Expression;
struct Statement;
struct FunctionSyntax;
using Statements = SmallVector<const Statement *, 2>;

struct TypeSyntax {
  enum Kind { Named, Array, List, Tuple, Optional, Constant };

  Kind kind = Named;
  StringRef text;
  StringRef name;
  SmallVector<const TypeSyntax *, 2> arguments;
  /// Set for a `Constant`, and for a bare name, which may turn out to be one.
  const Expression *value = nullptr;
};

struct MatchArm {
  /// Empty if the arm takes every value.
  SmallVector<const Expression *> patterns;
  StringRef text;
  Statements body;
};

struct Expression {
  enum Kind {
    Integer,
    Decimal,
    Bool,
    String,
    Format,      ///< Its pieces.
    Name,        ///< With a `type` if it has type arguments.
    Unary,       ///< The operand.
    Binary,      ///< Left and right. A range is one.
    Conditional, ///< The condition, then the two sides.
    Cast,        ///< The operand, and a `type`.
    Call,        ///< The callee, then the arguments.
    Index,       ///< The base and the index.
    Member,      ///< The base, and a `name`.
    Array,
    Tuple,
    Set,
    Map, ///< Keys and values in turn.
    Lambda,
    Match ///< The subject, and `arms`.
  };

  Kind kind = Integer;
  StringRef text;
  SmallVector<const Expression *, 2> operands;
  Operator op = Operator::None;
  StringRef name;
  /// The name that an argument is given under.
  StringRef label;
  const TypeSyntax *type = nullptr;
  Wide integer = 0;
  double decimal = 0;
  std::string string;
  const FunctionSyntax *lambda = nullptr;
  std::vector<MatchArm> arms;
  /// The number of expressions on the longest path down from here.
  unsigned height = 1;

  bool isRange() const {
    return op == Operator::Range || op == Operator::RangeInclusive;
  }
  ArrayRef<const Expression *> getArguments() const {
    return ArrayRef(operands).drop_front();
  }
};

struct Statement {
  enum Kind {
    Evaluate, ///< The expression.
    Let,      ///< The initialiser, if any; so too for the next three.
    Var,
    Const,
    Shared,
    Assign,  ///< The place and the value; `op` is set for `+=` and kin.
    If,      ///< The condition.
    While,   ///< The condition, or none for `forever`.
    DoWhile, ///< The condition.
    For,     ///< What it walks.
    Forall,  ///< The ranges.
    Frame,
    Return, ///< The value, if any.
    Break,
    Continue
  };

  Kind kind = Evaluate;
  /// Leaves out the body.
  StringRef text;
  SmallVector<const Expression *, 2> operands;
  /// The names that it declares.
  SmallVector<StringRef, 1> names;
  const TypeSyntax *type = nullptr;
  Operator op = Operator::None;
  bool isGpu = false;
  /// For `unless` and `until`.
  bool isNegated = false;
  Statements body;
  Statements otherwise;
};

struct ParameterSyntax {
  enum Mark { Unmarked, Gpu, Host };

  StringRef name;
  bool isOut = false;
  Mark mark = Unmarked;
  const TypeSyntax *type = nullptr;
  const Expression *defaultValue = nullptr;
};

struct FunctionSyntax {
  /// For a lambda, the word `fn`.
  StringRef name;
  bool isGpu = false;
  bool isAsync = false;
  bool isLambda = false;
  SmallVector<ParameterSyntax> parameters;
  const TypeSyntax *result = nullptr;
  Statements body;
};

struct FieldSyntax {
  StringRef name;
  const TypeSyntax *type;
  bool isLet;
};

/// A struct or a class.
struct RecordSyntax {
  StringRef name;
  bool isClass = false;
  SmallVector<StringRef> typeParameters;
  SmallVector<StringRef> traits;
  SmallVector<FieldSyntax> fields;
  SmallVector<const FunctionSyntax *> methods;
};

struct UseSyntax {
  StringRef text;
  std::string module;
  /// Empty if it takes all of the module.
  SmallVector<StringRef> names;
};

/// Owns nodes of the given types, at stable addresses.
template <typename... Nodes>
class Arena {
public:
  template <typename Node>
  Node &create() {
    return std::get<std::deque<Node>>(nodes).emplace_back();
  }

private:
  std::tuple<std::deque<Nodes>...> nodes;
};

struct File {
  SmallVector<UseSyntax> uses;
  SmallVector<const FunctionSyntax *> functions;
  SmallVector<const RecordSyntax *> records;
  Statements constants;
  /// The rest of the top level.
  Statements statements;
  /// The text of each statement that is a line of a block, with its own blocks.
  std::vector<StringRef> blockLines;
  Arena<TypeSyntax, Expression, Statement, FunctionSyntax, RecordSyntax> arena;
};

/// The library's types that take arguments.
inline ArrayRef<StringRef> getGenericTypeNames() {
  static constexpr StringRef names[] = {"Array",  "List", "Map",  "Set",
                                        "Atomic", "Vec2", "Vec3", "Vec4"};
  return names;
}

/// A use of a name that the statements around it do not declare.
struct Mention {
  StringRef name;
  bool isInForall;
  /// Whether a `gpu forall` or a `gpu frame` is around it.
  bool isInGpuForall;
  /// Whether it is the `a` of `a.length()`.
  bool isForLength;
};

/// The mentions in `body`, in order, of all names but those in `declared`.
SmallVector<Mention> findMentions(const Statements &body,
                                  ArrayRef<StringRef> declared = {});

} // namespace mlir::kernel::miri

#endif // KERNEL_LIB_FRONTEND_MIRI_SYNTAX_H
