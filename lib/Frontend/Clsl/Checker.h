//===- Checker.h - From a body's forms to its typed tree --------*- C++ -*-===//
//
// Every function that gives an `Expr *` gives null for what was refused, and
// takes null in silence, so one fault makes one message.
//
// Types flow upward. An integer literal starts open and is settled by whatever
// it meets, or as `:int` at the end. Whether a variable is a float cannot wait
// that long, since it changes which conversions there are: when a float is
// assigned to one that started from literals, the body is checked again.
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

class Checker : public Problems {
public:
  using Exprs = SmallVector<Expr *>;

  /// `floats` has the names of the variables that were found to be floats.
  Checker(Definitions &definitions, Routine &routine,
          DenseSet<const Form *> &floats);

  Expr *checkWhole();

  // The built-in operators. Builtins.cpp says which has which name.
  Expr *checkProgn(const Call &call);
  Expr *checkLet(const Call &call);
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
  Expr *checkShuffle(const Call &call);
  Expr *checkBallot(const Call &call);
  Expr *checkElect(const Call &call);
  Expr *checkImage(const Call &call);
  Expr *refuseMisplaced(const Call &call);

private:
  friend class LoopBuilder;
  using Kind = Expr::Kind;

  /// Forgets, as it ends, the variables and declarations that were added.
  class LexicalScope {
  public:
    explicit LexicalScope(Checker &checker)
        : checker(checker), variableCount(checker.visible.size()),
          wasUnchecked(checker.isUnchecked) {}
    ~LexicalScope() {
      checker.visible.truncate(variableCount);
      checker.isUnchecked = wasUnchecked;
    }

  private:
    Checker &checker;
    size_t variableCount;
    bool wasUnchecked;
  };

  // Forms.
  Expr *check(const Form &form, Use use);
  Expr *checkSymbol(const Form &form);
  Expr *checkCall(const Form &form, Use use);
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

  /// Any value, an image or a buffer of any length included.
  Expr *checkOperand(const Form &form);
  /// A value that can be copied.
  Expr *checkValue(const Form &form);
  Expr *requireValue(Expr *expr);
  Expr *checkAs(const Form &form, Type type);
  Expr *checkTest(const Form &form);
  /// A scalar of either integer type.
  Expr *checkInteger(const Form &form);
  /// Scalars or vectors of numbers; also matrices, if `allowMatrices`.
  std::optional<Exprs> checkNumbers(const Call &call,
                                    bool allowMatrices = false);
  Expr *requireNumber(Expr *expr, StringRef user, bool allowMatrices = false);
  Expr *requireIntegers(Expr *expr, StringRef user);
  Expr *requireScalar(Expr *expr, StringRef user);

  // Types.
  Type getType(StringRef keyword) {
    return getNamedType(definitions.context, keyword);
  }
  Type parseType(const Form &form);
  std::optional<int64_t> foldInteger(const Expr &expr);
  Expr *coerce(Expr *expr, ExprType type);
  Expr *convert(Expr *expr, Type element);
  Expr *toFloat(Expr *expr);
  /// Gives the operands one type of scalar, and gives the type of the result.
  std::optional<ExprType> balance(const Form &form,
                                  MutableArrayRef<Expr *> operands);
  /// The type of a form that gives one of `arms`, which it converts.
  std::optional<ExprType> join(const Form &form, MutableArrayRef<Expr *> arms,
                               Use use);
  void settleIntegers();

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
  Expr *makeInteger(const Form &form, int64_t value, ExprType type = {});
  Expr *makeBool(const Form &form, bool value);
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

  struct OpenBlock {
    Label *label;
    Use use;
  };

  Definitions &definitions;
  Routine &routine;
  DenseSet<const Form *> &floats;
  SmallVector<Variable *> visible;
  SmallVector<OpenBlock> blocks;
  /// Those that started open, and those of them that must fit their type.
  SmallVector<OpenInteger *> openIntegers;
  Exprs literals;
  bool isUnchecked = false;
};

} // namespace mlir::kernel::clsl

#endif // KERNEL_LIB_FRONTEND_CLSL_CHECKER_H
