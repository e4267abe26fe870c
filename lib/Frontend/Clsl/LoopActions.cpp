//===- LoopActions.cpp - What the body of a LOOP does ---------------------===//

#include "LoopBuilder.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::clsl;

//===----------------------------------------------------------------------===//
// Parsing
//===----------------------------------------------------------------------===//

static std::nullopt_t refuseWord(const Form &word, Problems &problems) {
  static constexpr StringRef words[] = {
      "FOR", "REPEAT", "WHILE",    "UNTIL",    "WHEN",   "UNLESS",
      "SUM", "COUNT",  "MAXIMIZE", "MINIMIZE", "RETURN", "FINALLY"};
  problems.fail(word, word, " starts no clause of clsl's LOOP, which has ",
                llvm::join(ArrayRef(words), ", "), " and DO.",
                word.isList() ? " Put DO before it."
                              : suggest(word.name, words));
  return std::nullopt;
}

bool LoopBuilder::parseArm(const Form &word, std::vector<Action> &arm) {
  constexpr unsigned maxDepth = 100;
  llvm::SaveAndRestore nesting(depth, depth + 1);
  do {
    if (rest.empty() || depth > maxDepth) {
      checker.fail(word, rest.empty()
                             ? phrase("a clause must follow the test of ", word,
                                      " in a LOOP.")
                             : "conditions nest too deeply here.");
      return false;
    }
    std::optional<Action> action = parseAction();
    if (!action)
      return false;
    arm.push_back(std::move(*action));
  } while (accept({"AND"}));
  return true;
}

std::optional<LoopBuilder::Action> LoopBuilder::parseAction() {
  using enum Action::Kind;
  const Form &word = rest.front();
  // A loop of compound forms alone has no keywords.
  auto isCompound = std::mem_fn(&Form::isList);
  if (accept({"DO", "DOING"}) ||
      llvm::all_of(form.getArguments(), isCompound)) {
    Action action = {Do, &word, rest.take_while(isCompound)};
    rest = rest.drop_front(action.forms.size());
    return action;
  }
  auto kind = llvm::StringSwitch<std::optional<Action::Kind>>(word.name)
                  .Case("RETURN", Return)
                  .Cases({"WHEN", "IF"}, When)
                  .Case("UNLESS", Unless)
                  .Cases({"SUM", "SUMMING"}, Sum)
                  .Cases({"COUNT", "COUNTING"}, Count)
                  .Cases({"MAXIMIZE", "MAXIMIZING"}, Maximize)
                  .Cases({"MINIMIZE", "MINIMIZING"}, Minimize)
                  .Default(std::nullopt);
  if (!kind)
    return refuseWord(word, checker);
  const Form *value = takeForm(rest.consume_front());
  if (!value)
    return std::nullopt;
  Action action = {*kind, &word, *value};
  if (kind == When || kind == Unless) {
    if (!parseArm(word, action.arms[0]) ||
        (accept({"ELSE"}) && !parseArm(word, action.arms[1])))
      return std::nullopt;
    accept({"END"});
  } else if (kind != Return && accept({"INTO"})) {
    action.into = takeForm(word);
    if (!action.into || !checkVariableName(*action.into, checker))
      return std::nullopt;
    // Every clause sees it, so it starts as any variable of literals does.
    if (Expr *&variable = accumulators[action.into->name].variable; !variable)
      variable = addVariable(*action.into, number(0), /*isVisible=*/true);
  }
  return action;
}

//===----------------------------------------------------------------------===//
// Checking
//===----------------------------------------------------------------------===//

/// The first value is taken as it is, since no number is below all others.
Expr *LoopBuilder::keepExtreme(const Action &action, Accumulator &accumulator,
                               Expr *value) {
  if (!accumulator.hasValue)
    accumulator.hasValue = addVariable(form, checker.makeBool(form, false));
  Exprs steps;
  value = checker.remember(value, steps);
  Expr *extreme = apply(action.kind == Action::Kind::Maximize ? Primitive::Max
                                                              : Primitive::Min,
                        {accumulator.variable, value});
  steps.push_back(checker.makeIf(
      *action.word, accumulator.hasValue, assign(accumulator.variable, extreme),
      assign(accumulator.variable, value), Use::Effect));
  steps.push_back(assign(accumulator.hasValue, checker.makeBool(form, true)));
  return checker.makeSequence(form, steps);
}

Expr *LoopBuilder::accumulate(const Action &action) {
  auto isExtreme = [](const Action &each) {
    return each.kind >= Action::Kind::Maximize;
  };
  const Form &operand = action.forms.front();
  Expr *value = action.kind == Action::Kind::Count
                    ? checker.makeIf(operand, checker.checkTest(operand),
                                     number(1), number(0), Use::Value)
                    : checker.requireNumber(checker.checkValue(operand),
                                            action.word->name);
  Accumulator &accumulator = accumulators[action.into ? action.into->name : ""];
  if (!value)
    return nullptr;
  if (!accumulator.first)
    accumulator.first = &action;
  if (isExtreme(action) != isExtreme(*accumulator.first))
    return checker.fail(*action.word, *action.word, " and ",
                        *accumulator.first->word,
                        " cannot gather one value. Give one of them an INTO.");
  if (!accumulator.variable) {
    accumulator.variable = addVariable(
        *action.word, checker.make(Expr::Kind::Zero, value->type, form));
    // A later clause may add a float.
    if (accumulator.variable && accumulator.variable->type.hasIntegers())
      accumulator.variable->get<Variable *>()->isFlexible = true;
  }
  if (isExtreme(action))
    return keepExtreme(action, accumulator, value);
  // As with INCF, the sum is read after what is added to it.
  Exprs steps;
  value = checker.remember(value, steps);
  steps.push_back(assign(accumulator.variable,
                         apply(Primitive::Add, {accumulator.variable, value})));
  return checker.makeSequence(form, steps);
}

Expr *LoopBuilder::checkArm(ArrayRef<Action> arm) {
  Exprs steps;
  for (const Action &action : arm)
    steps.push_back(checkAction(action));
  return checker.makeSequence(form, steps);
}

Expr *LoopBuilder::checkAction(const Action &action) {
  switch (action.kind) {
  case Action::Kind::Do:
    return checker.checkSequence(form, action.forms, Use::Effect);
  case Action::Kind::Return: {
    auto [label, use] = checker.blocks.back();
    return checker.makeExit(*action.word, *label,
                            checker.check(action.forms.front(), use));
  }
  case Action::Kind::When:
  case Action::Kind::Unless: {
    const Form &condition = action.forms.front();
    Expr *test = checker.checkTest(condition);
    Expr *arms[] = {checkArm(action.arms[0]), checkArm(action.arms[1])};
    bool isNegated = action.kind == Action::Kind::Unless;
    return checker.makeIf(condition, test, arms[isNegated], arms[!isNegated],
                          Use::Effect);
  }
  default:
    return accumulate(action);
  }
}
