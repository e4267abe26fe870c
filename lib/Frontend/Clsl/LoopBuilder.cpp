//===- LoopBuilder.cpp - How a LOOP goes round ----------------------------===//

#include "LoopBuilder.h"

#include "Indexer.h"
#include "llvm/ADT/ScopeExit.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::clsl;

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

Expr *LoopBuilder::addVariable(const Form &name, Expr *value, bool isVisible) {
  Variable *variable = nullptr;
  prologue.push_back(checker.declare(name, value, variable));
  if (isVisible)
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
  if (Checker::chooseFloat({clause.start, clause.step}))
    clause.start = checker.toFloat(
        clause.start,
        Checker::chooseFloat({clause.start, clause.step, clause.limit}));
  clause.variable = addVariable(name, clause.start, /*isVisible=*/true);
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
  clause.variable = addVariable(
      *name,
      clause.start ? checker.make(Expr::Kind::Zero, clause.start->type, *name)
                   : nullptr,
      /*isVisible=*/true);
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
  if (accept({"FINALLY"})) {
    endings.push_back(rest.take_while(std::mem_fn(&Form::isList)));
    rest = rest.drop_front(endings.back().size());
    return true;
  }
  std::optional<Action> action = parseAction();
  clauses.push_back({.kind = Clause::Kind::Do, .action = action});
  return action.has_value();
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
  Expr *low = toUnsigned(clause, value),
       *high = toUnsigned(clause, clause.limit);
  if (clause.isDownward)
    std::swap(low, high);
  Expr *distance = apply(Primitive::Subtract, {high, low});
  return clause.isInclusive ? distance
                            : apply(Primitive::Subtract, {distance, number(1)});
}

/// Of the signed type of the counter's width.
static Exact getGreatest(const Expr &counter) {
  return llvm::maxIntN(counter.type.getWidth());
}

/// Whether a step from within the limit stays in range, for either signedness.
bool LoopBuilder::cannotWrap(const Clause &clause) {
  if (!clause.hasLimit || clause.variable->type.hasFloats() ||
      clause.limit->type.hasFloats())
    return true;
  if (clause.isDownward || clause.isInclusive)
    return false;
  std::optional<Exact> step = checker.foldInteger(*clause.step);
  std::optional<Exact> limit = checker.foldInteger(*clause.limit);
  Exact most = getGreatest(*clause.variable);
  return step == 1 ||
         (step && limit && *step <= most && *limit <= most - *step);
}

/// Whether it might make more trips than its unsigned type can count.
bool LoopBuilder::mayTakeEveryValue(const Clause &clause) {
  if (!clause.isInclusive || checker.foldInteger(*clause.step).value_or(1) > 1)
    return false;
  std::optional<Exact> low = checker.foldInteger(*clause.start);
  std::optional<Exact> high = checker.foldInteger(*clause.limit);
  if (clause.isDownward)
    std::swap(low, high);
  ExprType type = clause.variable->type;
  bool isSigned = type.get() && !type.hasUnsigned();
  Exact most = getGreatest(*clause.variable);
  return !(low && *low != -most - 1 && (*low != 0 || isSigned)) &&
         !(high && *high < most);
}

LoopBuilder::Counting LoopBuilder::countTrips(const Clause &clause) {
  Expr *steps = apply(Primitive::Truncate, {getRoom(clause, clause.start),
                                            toUnsigned(clause, clause.step)});
  Expr *zero = checker.makeInteger(form, 0, getUnsigned(clause));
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
  if (clause.hasLimit && counter->type.getOpen() &&
      counter->get<Variable *>()->form != &form)
    checker.counters.push_back(counter->get<Variable *>());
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
  Expr *hasRoom =
      apply(Primitive::GreaterEqual,
            {getRoom(clause, counter), toUnsigned(clause, clause.step)});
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
  // An error may leave clauses unread, which see the loop's variables.
  llvm::scope_exit indexClauses([&] {
    if (Indexer *indexer = checker.definitions.indexer)
      indexer->indexLoop(checker, form);
  });
  while (!rest.empty())
    if (!parseClause())
      return nullptr;
  bool isSound = true;
  for (Clause &clause : clauses) {
    if (clause.action)
      clause.body = checkAction(*clause.action);
    else if (clause.kind == Clause::Kind::While ||
             clause.kind == Clause::Kind::Until)
      clause.body = checker.checkTest(clause.forms.front());
    else if (!clause.forms.empty())
      clause.body = checker.checkValue(clause.forms.front());
    isSound &= (clause.body || (clause.forms.empty() && !clause.action)) &&
               (clause.kind != Clause::Kind::Count || clause.step);
  }
  if (!isSound || llvm::is_contained(prologue, nullptr))
    return nullptr;
  Expr *loop = checker.makeLoop(
      form, [&](Label &end, Exprs &trip) { addTrip(end, trip); });
  prologue.push_back(loop);
  for (ArrayRef<Form> forms : endings)
    prologue.push_back(checker.checkSequence(form, forms, Use::Effect));
  auto result = accumulators.find("");
  prologue.push_back(result == accumulators.end() ? checker.makeSequence(form)
                                                  : result->second.variable);
  return checker.makeSequence(form, prologue);
}

Expr *Checker::checkLoop(const Call &call) {
  return makeBlock(call.form, "NIL", call.use,
                   [&](Use) { return LoopBuilder(*this, call).build(); });
}
