//===- Checker.h - From a body's forms to its typed tree --------*- C++ -*-===//
//
// Every function that gives an `Expr *` gives null for what was refused, and
// takes null in silence, so one fault makes one message.
//
// Types flow upward. An integer literal starts open and is settled by whatever
// it meets, or as `:int` at the end. Whether a variable is a float cannot wait
// that long, since it changes which conversions there are: when one that
// started from literals turns out to be, the body is checked again.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_FRONTEND_CLSL_CHECKER_H
#define KERNEL_LIB_FRONTEND_CLSL_CHECKER_H

#include "Definitions.h"

namespace mlir::kernel::clsl {

class Checker;

/// What becomes of a form's value. The branches of a `Tail`, a function's last
/// form, need agree on a type only if a caller uses it.
enum class Use { Effect, Value, Tail };

/// A use of a built-in operator, with a fitting number of arguments.
struct Call {
  const Form &form;
  StringRef name;
  ArrayRef<Form> arguments;
  Use use;
  const Detail &detail;

  template <typename T>
  T get() const {
    return std::get<T>(detail);
  }
};

struct Builtin {
  StringLiteral name;
  /// Its arguments, as a message shows them. They give its arity too: one in
  /// brackets is optional, and one with dots may repeat or be left out.
  StringLiteral usage;
  Expr *(Checker::*check)(const Call &);
  Detail detail = {};
  /// The only stage that has it, if there is one.
  std::optional<Stage> stage = {};
  /// The user may define a function of any other built-in's name.
  bool isSyntax = false;
};

ArrayRef<Builtin> getBuiltins();
const Builtin *findBuiltin(StringRef name);

/// Fills in the body of `routine`, whose signature is parsed.
void checkRoutine(Definitions &definitions, Routine &routine);

/// What one round of checking a body leaves for the next.
struct Lessons {
  /// A local function is checked anew at each call, with other types. So a
  /// form is told by its *expansion* too, which is 0 outside such a call.
  using Site = std::pair<const Form *, unsigned>;

  /// The expansion that each call of a local function starts.
  DenseMap<Site, unsigned> expansions;
  /// For a variable's name, the type that it must have from its start.
  DenseMap<Site, Type> types;
  bool areNew = false;
};

class Checker : public Problems {
public:
  using Exprs = SmallVector<Expr *>;

  Checker(Definitions &definitions, Routine &routine, Lessons &lessons);

  Expr *checkWhole();

  // The built-in operators. Builtins.cpp says which has which name.
  Expr *checkProgn(const Call &call);
  Expr *checkLet(const Call &call);
  Expr *checkProg1(const Call &call);
  Expr *checkValuesBinding(const Call &call);
  Expr *checkLocalFunctions(const Call &call);
  Expr *checkThe(const Call &call);
  Expr *checkIf(const Call &call);
  Expr *checkWhen(const Call &call);
  Expr *checkCond(const Call &call);
  Expr *checkCase(const Call &call);
  Expr *checkAndOr(const Call &call);
  Expr *checkNot(const Call &call);
  Expr *checkBlock(const Call &call);
  Expr *checkReturn(const Call &call);
  Expr *checkDotimes(const Call &call);
  Expr *checkDo(const Call &call);
  Expr *checkLoop(const Call &call);
  Expr *checkAref(const Call &call);
  Expr *checkComponent(const Call &call);
  Expr *checkSwizzle(const Call &call);
  Expr *checkSetf(const Call &call);
  Expr *checkIncf(const Call &call);
  Expr *checkRotatef(const Call &call);
  Expr *checkArithmetic(const Call &call);
  Expr *checkSuccessor(const Call &call);
  Expr *checkMagnitudeOrSign(const Call &call);
  Expr *checkRounding(const Call &call);
  Expr *checkComparison(const Call &call);
  Expr *checkSign(const Call &call);
  Expr *checkParity(const Call &call);
  Expr *checkBitwise(const Call &call);
  Expr *checkBitTest(const Call &call);
  Expr *checkShift(const Call &call);
  Expr *checkByteAccess(const Call &call);
  Expr *checkFloatFunction(const Call &call);
  Expr *checkPower(const Call &call);
  Expr *checkClamp(const Call &call);
  Expr *checkFixed(const Call &call);
  Expr *checkConversion(const Call &call);
  Expr *checkSplice(const Call &call);
  Expr *checkGeometry(const Call &call);
  Expr *checkMakeArray(const Call &call);
  Expr *checkLength(const Call &call);
  Expr *checkId(const Call &call);
  Expr *checkFragCoord(const Call &call);
  Expr *checkBarrier(const Call &call);
  Expr *checkFence(const Call &call);
  Expr *checkAtomic(const Call &call);
  Expr *checkUniformLoad(const Call &call);
  Expr *checkCombine(const Call &call);
  Expr *checkVote(const Call &call);
  Expr *checkShuffle(const Call &call);
  Expr *checkBallot(const Call &call);
  Expr *checkElect(const Call &call);
  Expr *checkImage(const Call &call);
  Expr *checkFormat(const Call &call);
  Expr *refuseMisplaced(const Call &call);

private:
  friend class Indexer;
  friend class LoopBuilder;
  using Kind = Expr::Kind;

  struct OpenBlock {
    Label *label;
    Use use;
  };

  struct LocalFunction {
    /// `(NAME (PARAMETER...) FORM...)`
    const Form *form;
    /// How many of each were visible where it was defined.
    size_t variableCount, functionCount, blockCount;
    bool isUnchecked;
    bool isRunning = false;
  };

  /// Forgets, as it ends, the names and declarations that were added.
  class LexicalScope {
  public:
    explicit LexicalScope(Checker &checker)
        : checker(checker), variableCount(checker.visible.size()),
          functionCount(checker.functions.size()),
          wasUnchecked(checker.isUnchecked) {}
    ~LexicalScope() {
      checker.visible.truncate(variableCount);
      checker.functions.truncate(functionCount);
      checker.isUnchecked = wasUnchecked;
    }

  private:
    Checker &checker;
    size_t variableCount, functionCount;
    bool wasUnchecked;
  };

  // Forms.
  Expr *check(const Form &form, Use use);
  Expr *checkByKind(const Form &form, Use use);
  Expr *checkSymbol(const Form &form);
  Expr *checkCall(const Form &form, Use use);
  Expr *refuseUnknown(const Form &form);
  Expr *checkBuiltin(const Builtin &builtin, const Form &form, Use use);
  Expr *checkFunctionCall(Routine &callee, const Form &form);
  Expr *checkReferenceArgument(const Variable &parameter, const Form &form);
  Expr *checkRecordOperator(const Operator &meaning, const Form &form);
  Expr *checkMakeRecord(StructType type, const Form &form);
  Expr *checkSequence(const Form &whole, ArrayRef<Form> forms, Use use);
  /// Takes in the declarations that start a body, and gives the rest.
  ArrayRef<Form> checkDeclarations(ArrayRef<Form> body);
  /// The same for a routine, which may have a string and preconditions too.
  ArrayRef<Form> checkPreamble(ArrayRef<Form> body);
  bool requireStage(Stage stage, const Form &use, const Form &cause);
  Expr *checkCaseKeys(Expr *key, const Form &clause);
  /// Gives the value of each of `keywords` in a list of options, or null.
  std::optional<SmallVector<const Form *>>
  parseOptions(const Form &whole, ArrayRef<Form> options,
               ArrayRef<StringRef> keywords);

  // Local functions.
  bool checkDefinition(const Call &call, const Form &definition);
  LocalFunction *findFunction(StringRef name);
  Variable *bindArgument(const Form &parameter, Expr *argument, Exprs &steps);
  Expr *checkLocalCall(LocalFunction &callee, const Form &form, Use use);
  Expr *expand(LocalFunction &callee, ArrayRef<Variable *> parameters, Use use);

  /// Any value, an image or a buffer of any length included.
  Expr *checkOperand(const Form &form);
  /// A value that can be copied.
  Expr *checkValue(const Form &form);
  Expr *requireValue(Expr *expr);
  Expr *checkAs(const Form &form, Type type);
  Expr *checkTest(const Form &form);
  /// A scalar of any integer type.
  Expr *checkInteger(const Form &form);
  /// Scalars or vectors of numbers; also matrices, if `allowMatrices`.
  std::optional<Exprs> checkNumbers(const Call &call,
                                    bool allowMatrices = false);
  Expr *requireNumber(Expr *expr, StringRef user, bool allowMatrices = false);
  Expr *requireIntegers(Expr *expr, StringRef user);
  Expr *requireScalar(Expr *expr, StringRef user);
  bool requireComponent(const Call &call, const Expr &vector, int64_t position);

  // Types.
  Type getType(StringRef keyword) {
    return getNamedType(definitions.context, keyword);
  }
  Type parseType(const Form &form);
  std::optional<Exact> foldInteger(const Expr &expr);
  /// The value of `form`, if it is made of integers that have no type.
  std::optional<Exact> foldExactly(const Form &form);
  Expr *coerce(Expr *expr, ExprType type);
  Expr *convert(Expr *expr, Type element);
  /// As the name of a type does.
  Expr *convertAsAsked(Expr *expr, Type element);
  /// Literals become floats of `element` themselves; else it converts.
  Expr *convertToFloats(Expr *expr, Type element);
  /// Only where that needs no asking: a float with a type of its own stays.
  Expr *toFloat(Expr *expr, Type element);
  Expr *toFloat(Expr *expr) { return toFloat(expr, getType("FLOAT")); }
  /// The type of float that `operands` must agree on; null if none is a float.
  static Type chooseFloat(ArrayRef<Expr *> operands);
  /// Gives whether that is news, and so the body will be checked again.
  bool learn(const Variable &variable, Type type);
  /// Gives the operands one type of scalar, and gives the type of the result.
  std::optional<ExprType> balance(const Form &form,
                                  MutableArrayRef<Expr *> operands);
  /// The type of a form that gives one of `arms`, which it converts.
  std::optional<ExprType> join(const Form &form, MutableArrayRef<Expr *> arms,
                               Use use);
  void settleIntegers();
  void checkRange(const Expr &literal);
  void warnOfShifts();

  // Variables and places.
  Variable *findVariable(StringRef name);
  /// Makes a variable that is not yet visible, and gives its `Bind`.
  Expr *declare(const Form &name, Expr *value, Variable *&variable);
  Expr *checkBindings(const Call &call, size_t most,
                      SmallVectorImpl<Variable *> &variables);
  /// Evaluates `expr` in `steps`, and gives a node that may be used twice.
  Expr *remember(Expr *expr, Exprs &steps);
  /// The same, for the indices of a place.
  Expr *rememberPlace(Expr *place, Exprs &steps);
  Expr *checkPlace(const Form &form);
  bool demand(Expr *place, Demand what, const Form &form);

  // Nodes.
  Expr *make(Kind kind, ExprType type, const Form &form,
             ArrayRef<Expr *> operands = {}, Detail detail = {});
  Expr *makeInteger(const Form &form, Exact value, ExprType type = {});
  Expr *makeBool(const Form &form, bool value);
  Expr *makeFloatLiteral(const Form &form, Real value);
  Expr *makeFolded(const Form &form, const Constant &constant);
  Expr *makeRead(const Form &form, Variable *variable);
  Expr *makePart(const Form &form, Expr *composite, Expr *index);
  Expr *makeAssign(const Form &form, Expr *place, Expr *value);
  Expr *makeSequence(const Form &form, ArrayRef<Expr *> steps = {});
  Expr *makeIf(const Form &form, Expr *test, Expr *yes, Expr *no, Use use);
  Expr *makeBlock(const Form &form, StringRef name, Use use,
                  function_ref<Expr *(Use)> checkBody);
  Expr *makeExit(const Form &form, Label &label, Expr *value);
  /// A loop around `steps`, to which `addSteps` may add exits by its label.
  Expr *makeLoop(const Form &form,
                 function_ref<void(Label &, Exprs &)> addSteps);
  Expr *makeExitIf(const Form &form, Label &label, Expr *test, bool outcome);
  /// Balances its operands, and gives their type; a comparison gives a bool.
  Expr *makePrimitive(const Form &form, Primitive primitive, Exprs operands);
  Expr *makeProduct(const Form &form, Expr *left, Expr *right);
  /// Of one or two `operands`. Floats give a float that is whole.
  Expr *makeQuotient(const Form &form, Primitive rounding, Exprs operands);
  Expr *makeRemainder(const Form &form, Primitive rounding, Expr *quotient,
                      Exprs operands);

  Definitions &definitions;
  Routine &routine;
  Lessons &lessons;
  SmallVector<Variable *> visible;
  SmallVector<LocalFunction *> functions;
  SmallVector<OpenBlock> blocks;
  /// Those that started open, and those of them that must fit their type.
  SmallVector<OpenInteger *> openIntegers;
  Exprs literals;
  /// The literals that stand for bits, and so may be negative in any type.
  DenseSet<const Expr *> masks;
  /// Open integers whose loops were built for 32 bits.
  SmallVector<Variable *> counters;
  /// Each shift by a constant, and its count.
  SmallVector<std::pair<Expr *, Exact>> shifts;
  unsigned expansion = 0;
  /// How many forms were checked in calls of local functions.
  uint64_t expandedForms = 0;
  bool isUnchecked = false;
};

} // namespace mlir::kernel::clsl

#endif // KERNEL_LIB_FRONTEND_CLSL_CHECKER_H
