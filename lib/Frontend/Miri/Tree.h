//===- Tree.h - A Miri program, checked and typed ---------------*- C++ -*-===//
//
// The checker builds one of these trees for each way that a function is
// called. Names are resolved, conversions and transfers are explicit, and
// `for`, `match`, `and`, `or` and the host's folds are made of simpler nodes,
// so the emitters decide nothing and report nothing.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_FRONTEND_MIRI_TREE_H
#define KERNEL_LIB_FRONTEND_MIRI_TREE_H

#include "Types.h"
#include "kernel/Dialect/Kernel/IR/KernelTypes.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::kernel::miri {

struct Node;
struct Function;

struct Variable {
  enum Role { Let, Var, Constant, LoopName, Parameter, Out, Shared };

  /// As declared; empty for one that the checker made.
  StringRef name;
  TypeRef type = nullptr;
  Role role = Let;
  bool isResident = false;

  // What the checker knows at the point that it has reached.

  /// The value, if it exists only while compiling.
  Node *value = nullptr;
  /// How many blocks are around the declaration.
  size_t depth = 0;
  /// Whether it may index a store to a buffer without a proof.
  bool isPlain = true;

  bool isMutable() const {
    return role == Var || role == Out || role == Shared;
  }
  bool isParameter() const { return role == Parameter || role == Out; }
  /// Whether host code has a device buffer for it.
  bool holdsBuffer() const { return isResident && fitsBuffer(type); }
  /// Whether it is an array that all invocations see.
  bool isBuffer() const { return isResident && type->is(DataType::Array); }
};

enum class MathFunction {
  Abs,
  Min,
  Max,
  Sqrt,
  Pow,
  Exp,
  Exp2,
  Log,
  Log2,
  Sin,
  Cos,
  Tan,
  Tanh,
  Atan2,
  Floor,
  Ceil,
  Round,
  Sign,
  Fract,
  Step,
  Clamp,
  Mix,
  Sigmoid,
  Smoothstep,
  Hash,
  ValueNoise,
  Fbm,
  CurlNoiseX,
  CurlNoiseY,
  Dot,
  Length,
  Normalize,
  Reflect,
  Cross
};

/// What `system.gpu` can be asked.
enum class Question {
  Uploads,
  Launches,
  Readbacks,
  Fences,
  Releases,
  Available
};

/// An expression or a statement. The comment on a kind lists its operands.
struct Node {
  enum Kind {
    // On either side.
    Invalid,
    Constant,
    Zero,
    Read,        ///< None; a `variable`. On the host, a buffer gives itself.
    Element,     ///< The sequence and the index.
    Field,       ///< The base; a `position`.
    Length,      ///< The sequence or string.
    Compose,     ///< The parts.
    Convert,     ///< A number or a vector.
    Unary,       ///< The operand.
    Binary,      ///< Left and right.
    Math,        ///< The arguments, of one type but for a vector's `mix`.
    Call,        ///< The arguments of `function`.
    Conditional, ///< The condition and one or two sides.
    Block,       ///< Statements; unless it is void, the last is its value.
    Let,         ///< The initial value of `variable`.
    Assign,      ///< The place and the value.
    Current,     ///< None; what the place of the enclosing `Assign` holds.
    Loop,        ///< The test before, the body, the test after and the step.
    Break,       ///< None; a `loop`.
    Continue,    ///< None; a `loop`.
    Return,      ///< The value, if any.

    // In device code.
    Id,      ///< None; an `id`, along the axis `position`.
    Barrier, ///< None.
    Shuffle, ///< The value and the distance.
    Atomic,  ///< The element, then the values.

    // In host code.
    Format,     ///< The pieces.
    Print,      ///< The string.
    PrintError, ///< The string.
    Panic,      ///< The string.
    Query,      ///< None; a `question`.
    Reset,      ///< None.
    Slice,      ///< The sequence or buffer, the start and the end.
    Upload,     ///< A host value; gives a new buffer.
    Download,   ///< A buffer.
    Move,       ///< None; takes the buffer of `variable`.
    Overwrite,  ///< A buffer, and a buffer or host value.
    Reduce,     ///< A buffer and the start; gives a new buffer.
    Bind,       ///< The arguments of the `gpu fn` in `function`.
    Launch,     ///< A `Bind`, the grid and the block.
    Forall,     ///< Ranges; the body is in `function`.
    Range,      ///< The start and the end; an `op`.
    Callee,     ///< None; `syntax`, and for a lambda its `function`.
  };

  Kind kind = Invalid;
  TypeRef type = nullptr;
  StringRef text;
  /// Those of a `Loop` may be null.
  SmallVector<Node *, 2> operands;

  Wide integer = 0;
  double decimal = 0;
  std::string string;
  Operator op = Operator::None;
  unsigned position = 0;
  Variable *variable = nullptr;
  Function *function = nullptr;
  const FunctionSyntax *syntax = nullptr;
  const Node *loop = nullptr;
  MathFunction math = {};
  IdKind id = {};
  AtomicKind atomic = {};
  Question question = {};
  /// For an `Assign` that is refused unless it is proven to be alone.
  bool needsProof = false;

  bool is(Kind other) const { return kind == other; }
  bool isInvalid() const { return type->is(DataType::Invalid); }
  const Node &operator[](size_t index) const { return *operands[index]; }
};

constexpr StringLiteral blockShapeName = "kernel.block_dim";

/// A function for one side and one mix of residencies, or a `forall`'s body.
struct Function {
  /// Null for a `forall`, and for the statements of a script.
  const FunctionSyntax *syntax = nullptr;
  StringRef name;
  Side side = Side::Host;
  /// The type of a method's `self`, which is its first parameter.
  TypeRef owner = nullptr;
  SmallVector<Variable *> parameters;
  /// The outer variables that a `forall` uses, and where it first does.
  llvm::MapVector<Variable *, StringRef> captures;
  TypeRef result = nullptr;
  /// Of a `gpu fn`. Each of its launches may have its own block, so that is
  /// still the scalars of a parameter called `blockShapeName`.
  SmallVector<PreconditionAttr> preconditions;
  /// Null until it has been checked.
  Node *body = nullptr;
  /// The call that asked for it, if that may be what is at fault.
  StringRef callSite;
  const Function *caller = nullptr;
};

struct Program {
  TypeTable types;
  /// Null for a file of kernels and other declarations alone.
  const Function *main = nullptr;
  /// All host functions, `main` included.
  SmallVector<const Function *> functions;
  /// Each `gpu fn`.
  SmallVector<const Function *> kernels;
  Arena<Node, Variable, Function> arena;
};

/// Visits `node` and all within it, except for the body of a device `forall`.
void walk(const Node &node, function_ref<void(const Node &)> visit);

/// The variable that `place` is a part of, or null if it is no place.
Variable *getRoot(const Node &place);

/// Whether a call within `node` is given `variable` as an `out` argument.
bool lendsOut(const Node &node, const Variable *variable);

/// Whether running `node` may change `variable`.
bool changes(const Node &node, const Variable *variable);

/// Whether control may reach the end of `node`.
bool fallsThrough(const Node &node);

/// Whether `index` is plain, as the concurrent-write rule says.
bool isPlain(const Node &index);

/// The first use of each sort that device code makes of a buffer.
struct BufferUses {
  StringRef read;
  StringRef write;
  StringRef atomic;

  bool mayChange() const { return !write.empty() || !atomic.empty(); }
};
llvm::MapVector<const Variable *, BufferUses> findBufferUses(const Node &body);

} // namespace mlir::kernel::miri

#endif // KERNEL_LIB_FRONTEND_MIRI_TREE_H
