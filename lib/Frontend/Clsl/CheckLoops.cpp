//===- CheckLoops.cpp - DOTIMES, DO and LOOP ------------------------------===//
//
// Where it can, a loop tests first and steps last, and counts up by a step
// that cannot wrap: later passes make `scf.for` of that shape.
//
//===----------------------------------------------------------------------===//

#include "Checker.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::clsl;

Expr *Checker::makeLoop(const Form &form,
                        function_ref<void(Label &, Exprs &)> addSteps) {
  Label &end = definitions.arena.labels.emplace_back();
  Exprs steps;
  addSteps(end, steps);
  Expr *loop = make(Kind::Loop, ExprType::never(), form, steps);
  return end.exits.empty()
             ? loop
             : make(Kind::Block, ExprType::nothing(), form, {loop}, &end);
}

Expr *Checker::makeExitIf(const Form &form, Label &label, Expr *test,
                          bool outcome) {
  if (!outcome)
    test = make(Kind::Primitive, getType("BOOL"), form, {test}, Primitive::Not);
  return makeIf(form, test, makeExit(form, label, makeSequence(form)),
                makeSequence(form), Use::Effect);
}

Expr *Checker::checkDotimes(const Call &call) {
  const Form &form = call.form;
  ArrayRef<Form> head = call.arguments.front().items;
  if (head.size() < 2 || head.size() > 3)
    return fail(
        form, "this loop is written (DOTIMES (name count [result]) form...).");
  if (!checkVariableName(head[0], *this))
    return nullptr;
  return makeBlock(form, "NIL", call.use, [&](Use use) {
    LexicalScope scope(*this);
    Exprs steps;
    Expr *count = remember(checkInteger(head[1]), steps);
    Variable *counter = nullptr;
    steps.push_back(declare(
        head[0], count ? makeInteger(form, 0, count->type) : nullptr, counter));
    visible.push_back(counter);
    ArrayRef<Form> body = checkDeclarations(call.arguments.drop_front());
    Expr *current = makeRead(head[0], counter);
    steps.push_back(makeLoop(form, [&](Label &end, Exprs &trip) {
      trip.push_back(makeExitIf(
          form, end, makePrimitive(form, Primitive::Less, {current, count}),
          false));
      trip.push_back(checkSequence(form, body, Use::Effect));
      trip.push_back(
          makeAssign(form, current,
                     makePrimitive(form, Primitive::Add,
                                   {current, makeInteger(form, 1)})));
    }));
    steps.push_back(checkSequence(form, head.drop_front(2), use));
    return makeSequence(form, steps);
  });
}

Expr *Checker::checkDo(const Call &call) {
  const Form &form = call.form;
  ArrayRef<Form> bindings = call.arguments[0].items,
                 ending = call.arguments[1].items;
  if (!call.arguments[0].isListOrNil() || ending.empty())
    return fail(form, "this loop is written (", call.name,
                " ((name value [step])...) (test result...) form...).");
  return makeBlock(form, "NIL", call.use, [&](Use use) {
    LexicalScope scope(*this);
    SmallVector<Variable *> variables;
    Expr *start = checkBindings(call, 3, variables);
    ArrayRef<Form> body = checkDeclarations(call.arguments.drop_front(2));
    Expr *loop = makeLoop(form, [&](Label &end, Exprs &trip) {
      if (!ending.front().isNil())
        trip.push_back(makeExitIf(form, end, checkTest(ending.front()), true));
      trip.push_back(checkSequence(form, body, Use::Effect));
      Exprs assignments;
      for (auto [binding, variable] : llvm::zip_equal(bindings, variables)) {
        if (binding.items.size() != 3)
          continue;
        Expr *next = remember(checkValue(binding.items[2]), trip);
        (call.name == "DO" ? assignments : trip)
            .push_back(makeAssign(binding, makeRead(binding.items[0], variable),
                                  next));
      }
      trip.append(assignments);
    });
    return makeSequence(
        form, {start, loop, checkSequence(form, ending.drop_front(), use)});
  });
}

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

  struct Clause {
    enum class Kind { Count, Assign, While, Until, Do };
    Kind kind;
    /// The forms that are checked once all variables are known.
    ArrayRef<Form> forms;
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
  Expr *addVariable(const Form &name, Expr *value);

  Expr *apply(Primitive primitive, Exprs operands) {
    return checker.makePrimitive(form, primitive, std::move(operands));
  }
  Expr *assign(Expr *place, Expr *value) {
    return checker.makeAssign(form, place, value);
  }
  Expr *number(int64_t value) { return checker.makeInteger(form, value); }
  Expr *toUnsigned(Expr *value) {
    return checker.convert(value, checker.getType("UINT"));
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
};

} // namespace mlir::kernel::clsl

bool LoopBuilder::accept(std::initializer_list<StringRef> words) {
  if (rest.empty() || rest.front().isList() ||
      !llvm::is_contained(words, StringRef(rest.front().name)))
    return false;
  rest = rest.drop_front();
  return true;
}

const Form *LoopBuilder::takeForm(const Form &word) {
  if (rest.empty())
    return checker.fail(word, "a form must follow ", word, " in a LOOP.");
  return &rest.consume_front();
}

Expr *LoopBuilder::addVariable(const Form &name, Expr *value) {
  Variable *variable = nullptr;
  prologue.push_back(checker.declare(name, value, variable));
  if (name.isSymbol())
    checker.visible.push_back(variable);
  return checker.makeRead(name, variable);
}

bool LoopBuilder::parseCount(const Form &name, Clause &clause) {
  std::optional<Expr *> start, limit, step;
  bool isUpward = false;
  while (!rest.empty()) {
    const Form &word = rest.front();
    std::optional<Expr *> *part =
        accept({"FROM", "UPFROM", "DOWNFROM"})               ? &start
        : accept({"BELOW", "TO", "UPTO", "DOWNTO", "ABOVE"}) ? &limit
        : accept({"BY"})                                     ? &step
                                                             : nullptr;
    if (!part)
      break;
    const Form *value = takeForm(word);
    if (!value)
      return false;
    StringRef text = word.name;
    isUpward |= text.starts_with("UP") || text == "BELOW";
    clause.isDownward |= text.starts_with("DOWN") || text == "ABOVE";
    clause.isInclusive |= text.ends_with("TO");
    if (*part || (isUpward && clause.isDownward)) {
      checker.fail(word, word, " contradicts an earlier part of its FOR.");
      return false;
    }
    *part = checker.remember(
        checker.requireScalar(
            checker.requireNumber(checker.checkValue(*value), "LOOP"), "LOOP"),
        prologue);
  }
  if (!start && (clause.isDownward || (!limit && !step))) {
    checker.fail(name, "this clause is written FOR ", name,
                 " FROM a [BELOW, TO, DOWNTO or ABOVE b] "
                 "[BY s], or FOR ",
                 name, " = a [THEN b].");
    return false;
  }
  clause.start = start ? *start : number(0);
  clause.step = step ? *step : number(1);
  clause.hasLimit = limit.has_value();
  clause.limit = limit.value_or(nullptr);
  if (clause.step && checker.foldInteger(*clause.step).value_or(1) <= 0)
    clause.step =
        checker.fail(*clause.step->form, "the step of a LOOP must be positive. "
                                         "To count down, use DOWNTO or ABOVE.");
  if (clause.step && clause.step->type.hasFloats())
    clause.start = checker.toFloat(clause.start);
  clause.variable = addVariable(name, clause.start);
  // The body must see the counter with the type that its bounds give it.
  if (!apply(Primitive::Add, {clause.variable, clause.step}) ||
      (clause.hasLimit && !isWithin(clause, clause.variable)))
    clause.step = nullptr;
  return true;
}

bool LoopBuilder::parseFor(const Form &word) {
  const Form *name = takeForm(word);
  if (!name || !checkVariableName(*name, checker))
    return false;
  if (!accept({"="}))
    return parseCount(*name, clauses.emplace_back(Clause{Clause::Kind::Count}));
  const Form *first = takeForm(*name);
  if (!first)
    return false;
  Clause &clause = clauses.emplace_back(Clause{Clause::Kind::Assign});
  clause.start = checker.checkValue(*first);
  clause.variable =
      addVariable(*name, clause.start ? checker.make(Expr::Kind::Zero,
                                                     clause.start->type, *name)
                                      : nullptr);
  if (!accept({"THEN"}))
    return true;
  const Form *next = takeForm(*name);
  if (next)
    clause.forms = *next;
  return next != nullptr;
}

bool LoopBuilder::parseRepeat(const Form &word) {
  const Form *times = takeForm(word);
  if (!times)
    return false;
  Clause clause = {Clause::Kind::Count};
  clause.hasLimit = true;
  clause.limit = checker.remember(checker.checkInteger(*times), prologue);
  clause.start = number(0);
  clause.step = clause.limit ? number(1) : nullptr;
  clause.variable = addVariable(form, clause.start);
  // Wherever it stands, it counts runs of the whole body.
  clauses.insert(llvm::find_if(clauses,
                               [](const Clause &other) {
                                 return other.kind == Clause::Kind::Do;
                               }),
                 clause);
  return true;
}

bool LoopBuilder::parseClause() {
  const Form &word = rest.front();
  if (accept({"FOR", "AS"}))
    return parseFor(word);
  if (accept({"REPEAT"}))
    return parseRepeat(word);
  if (accept({"WHILE", "UNTIL"})) {
    const Form *test = takeForm(word);
    if (test)
      clauses.push_back(
          {word.name == "WHILE" ? Clause::Kind::While : Clause::Kind::Until,
           *test});
    return test != nullptr;
  }
  // A loop of compound forms alone has no keywords.
  auto isCompound = [](const Form &item) { return item.isList(); };
  if (accept({"DO", "DOING"}) ||
      llvm::all_of(form.getArguments(), isCompound)) {
    clauses.push_back({Clause::Kind::Do, rest.take_while(isCompound)});
    rest = rest.drop_while(isCompound);
    return true;
  }
  checker.fail(word, word,
               " starts no clause of clsl's LOOP, which has FOR, REPEAT, "
               "WHILE, UNTIL and DO.",
               word.isList()
                   ? " Put DO before it."
                   : suggest(word.name, {"FOR", "REPEAT", "WHILE", "UNTIL"}));
  return false;
}

Expr *LoopBuilder::isWithin(const Clause &clause, Expr *value) {
  Primitive upward =
      clause.isInclusive ? Primitive::LessEqual : Primitive::Less;
  Primitive downward =
      clause.isInclusive ? Primitive::GreaterEqual : Primitive::Greater;
  return apply(clause.isDownward ? downward : upward, {value, clause.limit});
}

/// How far a `value` that is within the limit may move and stay so.
Expr *LoopBuilder::getRoom(const Clause &clause, Expr *value) {
  Expr *low = toUnsigned(value), *high = toUnsigned(clause.limit);
  if (clause.isDownward)
    std::swap(low, high);
  Expr *distance = apply(Primitive::Subtract, {high, low});
  return clause.isInclusive ? distance
                            : apply(Primitive::Subtract, {distance, number(1)});
}

/// Whether a step from within the limit stays in range, for either signedness.
bool LoopBuilder::cannotWrap(const Clause &clause) {
  if (!clause.hasLimit || clause.variable->type.hasFloats() ||
      clause.limit->type.hasFloats())
    return true;
  if (clause.isDownward || clause.isInclusive)
    return false;
  std::optional<int64_t> step = checker.foldInteger(*clause.step);
  std::optional<int64_t> limit = checker.foldInteger(*clause.limit);
  return step == 1 ||
         (step && limit && *step <= INT32_MAX && *limit <= INT32_MAX - *step);
}

/// Whether it might make 2^32 trips, which no trip count can hold.
bool LoopBuilder::mayTakeEveryValue(const Clause &clause) {
  if (!clause.isInclusive || checker.foldInteger(*clause.step).value_or(1) > 1)
    return false;
  std::optional<int64_t> low = checker.foldInteger(*clause.start);
  std::optional<int64_t> high = checker.foldInteger(*clause.limit);
  if (clause.isDownward)
    std::swap(low, high);
  bool isSigned = clause.variable->type.get() == checker.getType("INT");
  return !(low && *low != INT32_MIN && (*low != 0 || isSigned)) &&
         !(high && *high < INT32_MAX);
}

LoopBuilder::Counting LoopBuilder::countTrips(const Clause &clause) {
  Expr *steps = apply(Primitive::Truncate,
                      {getRoom(clause, clause.start), toUnsigned(clause.step)});
  Expr *zero = checker.makeInteger(form, 0, checker.getType("UINT"));
  Expr *trips = checker.remember(
      checker.make(Expr::Kind::Primitive, zero->type, form,
                   {isWithin(clause, clause.start),
                    apply(Primitive::Add, {steps, number(1)}), zero},
                   Primitive::Select),
      prologue);
  Expr *trip = addVariable(form, zero);
  // Both integer types have the same bits, so the trip serves as either.
  Expr *retyped = checker.make(Expr::Kind::Primitive, clause.variable->type,
                               form, {trip}, Primitive::Convert);
  Expr *value =
      apply(clause.isDownward ? Primitive::Subtract : Primitive::Add,
            {clause.start, apply(Primitive::Multiply, {retyped, clause.step})});
  return {apply(Primitive::Less, {trip, trips}),
          {assign(clause.variable, value)},
          {assign(trip, apply(Primitive::Add, {trip, number(1)}))}};
}

LoopBuilder::Counting LoopBuilder::count(const Clause &clause) {
  Expr *counter = clause.variable;
  bool isPlain = cannotWrap(clause);
  if (!isPlain && !counter->get<Variable *>()->isAssigned() &&
      !mayTakeEveryValue(clause))
    return countTrips(clause);
  Expr *advance = assign(
      counter, apply(clause.isDownward ? Primitive::Subtract : Primitive::Add,
                     {counter, clause.step}));
  if (isPlain)
    return {
        clause.hasLimit ? isWithin(clause, counter) : nullptr, {}, {advance}};
  Expr *goesOn = addVariable(form, isWithin(clause, counter));
  Expr *hasRoom = apply(Primitive::GreaterEqual,
                        {getRoom(clause, counter), toUnsigned(clause.step)});
  Expr *both =
      checker.make(Expr::Kind::Primitive, checker.getType("BOOL"), form,
                   {isWithin(clause, counter), hasRoom}, Primitive::And);
  return {goesOn, {}, {assign(goesOn, both), advance}};
}

/// Whether nothing could tell if `expr` ran once too often, and before the
/// counters that precede `clause` had stepped.
bool LoopBuilder::isIndependent(const Expr &expr, const Clause &clause) {
  if (expr.kind == Expr::Kind::Variable) {
    auto *variable = expr.get<Variable *>();
    return (variable->kind <= Variable::Kind::Temporary ||
            !variable->isWritable) &&
           std::none_of(std::as_const(clauses).begin(), &clause,
                        [&](const Clause &earlier) {
                          return earlier.kind == Clause::Kind::Count &&
                                 earlier.variable->get<Variable *>() ==
                                     variable;
                        });
  }
  return llvm::is_contained({Expr::Kind::Integer, Expr::Kind::Float,
                             Expr::Kind::Primitive, Expr::Kind::Id,
                             Expr::Kind::Splice},
                            expr.kind) &&
         llvm::all_of(expr.operands, [&](Expr *operand) {
           return isIndependent(*operand, clause);
         });
}

void LoopBuilder::addTrip(Label &end, Exprs &trip) {
  Exprs lateAssignments, lateSteps;
  Expr *isFirst = nullptr;
  bool isLeading = true;
  auto addChoice = [&](Expr *first, ArrayRef<Expr *> later) {
    if (!isFirst)
      isFirst = addVariable(form, checker.makeBool(form, true));
    trip.push_back(checker.makeIf(
        form, isFirst, first, checker.makeSequence(form, later), Use::Effect));
  };

  for (const Clause &clause : clauses) {
    if (clause.kind == Clause::Kind::Count) {
      Counting counting = count(clause);
      if (isLeading)
        lateSteps.append(counting.step);
      else
        addChoice(checker.makeSequence(form), counting.step);
      if (clause.hasLimit)
        trip.push_back(checker.makeExitIf(form, end, counting.test, false));
      trip.append(counting.entry);
      continue;
    }
    isLeading = isLeading && clause.kind == Clause::Kind::Assign &&
                clause.body &&
                (lateSteps.empty() || (isIndependent(*clause.start, clause) &&
                                       isIndependent(*clause.body, clause)));
    if (isLeading) {
      prologue.push_back(assign(clause.variable, clause.start));
      lateAssignments.push_back(assign(clause.variable, clause.body));
    } else if (clause.kind == Clause::Kind::Assign && clause.body) {
      Expr *first = assign(clause.variable, clause.start);
      addChoice(first, assign(clause.variable, clause.body));
    } else if (clause.kind == Clause::Kind::Assign) {
      trip.push_back(assign(clause.variable, clause.start));
    } else if (clause.kind == Clause::Kind::Do) {
      trip.push_back(clause.body);
    } else {
      trip.push_back(checker.makeExitIf(form, end, clause.body,
                                        clause.kind == Clause::Kind::Until));
    }
  }
  if (isFirst)
    trip.push_back(assign(isFirst, checker.makeBool(form, false)));
  trip.append(lateAssignments);
  trip.append(lateSteps);
}

Expr *LoopBuilder::build() {
  Checker::LexicalScope scope(checker);
  while (!rest.empty())
    if (!parseClause())
      return nullptr;
  bool isSound = true;
  for (Clause &clause : clauses) {
    if (clause.kind == Clause::Kind::Do)
      clause.body = checker.checkSequence(form, clause.forms, Use::Effect);
    else if (clause.kind == Clause::Kind::While ||
             clause.kind == Clause::Kind::Until)
      clause.body = checker.checkTest(clause.forms.front());
    else if (!clause.forms.empty())
      clause.body = checker.checkValue(clause.forms.front());
    isSound &= (clause.body || clause.forms.empty()) &&
               (clause.kind != Clause::Kind::Count || clause.step);
  }
  if (!isSound || llvm::is_contained(prologue, nullptr))
    return nullptr;
  Expr *loop = checker.makeLoop(
      form, [&](Label &end, Exprs &trip) { addTrip(end, trip); });
  prologue.push_back(loop);
  return checker.makeSequence(form, prologue);
}

Expr *Checker::checkLoop(const Call &call) {
  return makeBlock(call.form, "NIL", call.use,
                   [&](Use) { return LoopBuilder(*this, call).build(); });
}
