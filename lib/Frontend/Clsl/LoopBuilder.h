//===- LoopBuilder.h - The clauses of LOOP ----------------------*- C++ -*-===//

#ifndef KERNEL_LIB_FRONTEND_CLSL_LOOPBUILDER_H
#define KERNEL_LIB_FRONTEND_CLSL_LOOPBUILDER_H

#include "Checker.h"

namespace mlir::kernel::clsl {

/// Builds one `loop`. Its clauses run in order on each trip, and a `for` steps
/// its variable at its own place. Leading ones step at the end of the trip
/// instead, where that cannot be told apart; the others skip their step on the
/// first trip by a flag.
class LoopBuilder {
public:
  LoopBuilder(Checker &checker, const Call &call)
      : checker(checker), form(call.form), rest(call.arguments) {}

  Expr *build();

private:
  using Exprs = Checker::Exprs;

  /// A clause of the body.
  struct Action {
    enum class Kind {
      Do,
      Return,
      When,
      Unless,
      Sum,
      Count,
      Maximize,
      Minimize
    };
    Kind kind;
    const Form *word;
    ArrayRef<Form> forms = {};
    /// What follows INTO; or null.
    const Form *into = nullptr;
    /// Of WHEN and UNLESS: before ELSE, and after it.
    std::vector<Action> arms[2] = {};
  };

  /// Where clauses gather a value.
  struct Accumulator {
    /// Null until a value gives it a type.
    Expr *variable = nullptr;
    /// Of an extreme: whether it holds one yet.
    Expr *hasValue = nullptr;
    const Action *first = nullptr;
  };

  struct Clause {
    enum class Kind { Count, Assign, While, Until, Do };
    Kind kind;
    /// The forms that are checked once all variables are known.
    ArrayRef<Form> forms = {};
    /// Reads the clause's variable.
    Expr *variable = nullptr;
    /// `start` is also the first value of an `Assign`, and `step` its next.
    Expr *start = nullptr;
    Expr *limit = nullptr;
    Expr *step = nullptr;
    bool hasLimit = false;
    bool isDownward = false;
    bool isInclusive = false;
    /// The checked `forms`.
    Expr *body = nullptr;
    /// Of a `Do`, in place of `forms`.
    std::optional<Action> action = {};
  };

  /// How a counter runs.
  struct Counting {
    Expr *test = nullptr;
    /// What follows a test that passes.
    Exprs entry;
    Exprs step;
  };

  bool accept(std::initializer_list<StringRef> words);
  const Form *takeForm(const Form &word);
  bool parseClause();
  bool parseFor(const Form &word);
  bool parseCount(const Form &name, Clause &clause);
  bool parseRepeat(const Form &word);
  /// Only the user's own names are visible.
  Expr *addVariable(const Form &name, Expr *value, bool isVisible = false);

  // In LoopActions.cpp.
  std::optional<Action> parseAction();
  bool parseArm(const Form &word, std::vector<Action> &arm);
  Expr *checkAction(const Action &action);
  Expr *checkArm(ArrayRef<Action> arm);
  Expr *accumulate(const Action &action);
  Expr *keepExtreme(const Action &action, Accumulator &accumulator,
                    Expr *value);

  Expr *apply(Primitive primitive, Exprs operands) {
    return checker.makePrimitive(form, primitive, std::move(operands));
  }
  Expr *assign(Expr *place, Expr *value) {
    return checker.makeAssign(form, place, value);
  }
  Expr *number(int64_t value) { return checker.makeInteger(form, value); }
  Type getUnsigned(const Clause &clause) {
    return IntegerType::get(checker.definitions.context,
                            clause.variable->type.getWidth(),
                            IntegerType::Unsigned);
  }
  Expr *toUnsigned(const Clause &clause, Expr *value) {
    return checker.convert(value, getUnsigned(clause));
  }

  Expr *isWithin(const Clause &clause, Expr *value);
  Expr *getRoom(const Clause &clause, Expr *value);
  bool cannotWrap(const Clause &clause);
  bool mayTakeEveryValue(const Clause &clause);
  Counting countTrips(const Clause &clause);
  Counting count(const Clause &clause);
  bool isIndependent(const Expr &expr, const Clause &clause);
  void addTrip(Label &end, Exprs &trip);

  Checker &checker;
  const Form &form;
  ArrayRef<Form> rest;
  SmallVector<Clause> clauses;
  /// What runs before the first trip.
  Exprs prologue;
  /// What follows FINALLY.
  SmallVector<ArrayRef<Form>> endings;
  /// By name. That of the loop's own value is empty.
  llvm::StringMap<Accumulator> accumulators;
  /// How many conditions lie around the clause in hand.
  unsigned depth = 0;
};

} // namespace mlir::kernel::clsl

#endif // KERNEL_LIB_FRONTEND_CLSL_LOOPBUILDER_H
