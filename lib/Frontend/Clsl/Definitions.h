//===- Definitions.h - The top-level forms of a file ------------*- C++ -*-===//
//
// A definition may be used before it is written, so each is worked out when it
// is first needed.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_FRONTEND_CLSL_DEFINITIONS_H
#define KERNEL_LIB_FRONTEND_CLSL_DEFINITIONS_H

#include "Problems.h"
#include "Tree.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace mlir::kernel::clsl {

class Indexer;

/// A scalar that is known while compiling.
struct Folded {
  /// `Open` is an exact integer of no type, as a literal is.
  enum class Kind { Open, Int, Uint, Float, Bool };
  Kind kind = Kind::Open;
  Exact integer = 0;
  float real = 0;

  bool isInteger() const { return kind < Kind::Float; }
};

struct Constant {
  Routine routine;
  Routine::Progress folding = Routine::Progress::Unchecked;
  std::optional<Folded> folded;

  const Form &getValue() const { return routine.bodyForms.front(); }
};

struct Record {
  const Form *form = nullptr;
  Routine::Progress progress = Routine::Progress::Unchecked;
  /// Null if it was refused.
  StructType type;
};

/// What a name means at the head of a form.
struct Operator {
  const Form *definition = nullptr;
  Routine *function = nullptr;
  Record *record = nullptr;
  /// The slot that it reads; none if it makes the record.
  std::optional<unsigned> slot;
};

/// The heads of the top-level forms that are ours.
ArrayRef<StringRef> getDefiners();

/// Whether a top-level form is for Common Lisp alone.
bool isHostForm(const Form &form);

/// Says that the host's macro `name` is not expanded, and how to have it so.
std::string explainMacro(StringRef name);

/// Whether Common Lisp has a function, a macro or a special operator `name`.
bool isStandardOperator(StringRef name);

class Definitions : public Problems {
public:
  /// Tells which names are local variables, and so hide constants.
  using Shadows = function_ref<bool(StringRef)>;

  explicit Definitions(MLIRContext *context) : context(context) {}

  void collect(ArrayRef<Form> forms);
  /// The constant that -D means by `name`; or null.
  Constant *findOverridden(StringRef name) const;
  /// Gives a constant the value that `text` spells; or says why it cannot.
  std::optional<std::string> override(StringRef name, StringRef text);
  void checkAll();

  /// Gives the checked body, or null if it was refused.
  Expr *require(Routine &routine, const Form &use, Problems &problems);
  StructType require(Record &record);

  /// Gives null, and tells `problems` why.
  Type parseType(const Form &form, Problems &problems, Shadows shadows = {});
  Type makeArrayType(const Form &form, Type element, int64_t length,
                     Problems &problems);
  std::optional<int64_t> parseSize(const Form &form, StringRef what,
                                   Problems &problems, Shadows shadows = {});

  /// Gives nothing for what it cannot work out, and never complains.
  std::optional<Folded> fold(const Form &form, Shadows shadows = {});
  std::optional<Folded> fold(Constant &constant);

  MLIRContext *context;
  Arena arena;
  std::deque<Routine> shaders;
  llvm::StringMap<Constant *> constants;
  llvm::StringMap<Operator> operators;
  /// The functions, macros and variables that host code defines.
  llvm::StringSet<> hostNames;
  /// Those of them that are macros.
  llvm::StringSet<> macros;
  /// How deep checking has recursed, across definitions.
  unsigned depth = 0;
  static constexpr unsigned maxDepth = 1000;
  /// Null unless the file is checked for an editor.
  Indexer *indexer = nullptr;

private:
  friend class Indexer;

  void collectHostForm(const Form &form);
  void collectShader(const Form &form);
  void collectFunction(const Form &form);
  void collectRecord(const Form &form);
  void collectConstant(const Form &form);
  bool isDefinedTwice(const Form &name, const Form *earlier);
  void addOperator(StringRef name, Operator meaning);

  Type parseCompoundType(const Form &form, Problems &problems, Shadows shadows);
  StructType parseRecord(const Form &form);
  bool checkBulk(const Form &form, Type type, Problems &problems);
  std::optional<Folded> foldCall(const Form &form, Shadows shadows);

  void parseSignature(Routine &routine);
  void parseStage(Routine &shader);
  void parseShaderParameters(Routine &shader);
  Variable *parseParameter(Routine &routine, const Form &form,
                           bool takesOptions);
  void parseUniform(Variable &variable, const Form &form);

  std::deque<Routine> functions;
  std::deque<Constant> constantStorage;
  std::deque<Record> recordStorage;
  llvm::StringMap<Record *> records;
  /// The macros that may expand to definitions.
  llvm::StringSet<> definingMacros;
  std::deque<Form> overrides;
  DenseMap<Type, unsigned> typeDepths;
};

/// Whether `form` can name a variable; if not, tells `problems` why.
bool checkVariableName(const Form &form, Problems &problems);

} // namespace mlir::kernel::clsl

#endif // KERNEL_LIB_FRONTEND_CLSL_DEFINITIONS_H
