//===- CheckControl.cpp - Bindings, branches and blocks -------------------===//

#include "Checker.h"
#include "Indexer.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::clsl;

//===----------------------------------------------------------------------===//
// Sequences and bindings
//===----------------------------------------------------------------------===//

Expr *Checker::makeSequence(const Form &form, ArrayRef<Expr *> steps) {
  if (llvm::is_contained(steps, nullptr))
    return nullptr;
  ExprType type = steps.empty() ? ExprType::nothing() : steps.back()->type;
  if (llvm::any_of(steps, [](Expr *step) { return step->type.isNever(); }))
    type = ExprType::never();
  else if (!type.isData())
    type = ExprType::nothing();
  Expr *sequence = make(Kind::Sequence, type, form, steps);
  if (sequence && steps.size() == 1)
    sequence->isLiteral = steps.front()->isLiteral;
  return sequence;
}

Expr *Checker::checkSequence(const Form &whole, ArrayRef<Form> forms, Use use) {
  // The `else` of an IF is one form.
  if (definitions.indexer && whole.getHead() != "IF")
    definitions.indexer->indexStatements(forms);
  Exprs steps;
  for (const Form &form : forms)
    steps.push_back(check(form, &form == &forms.back() ? use : Use::Effect));
  return makeSequence(forms.size() == 1 ? forms.front() : whole, steps);
}

Expr *Checker::checkProgn(const Call &call) {
  return checkSequence(call.form, call.arguments, call.use);
}

Expr *Checker::checkProg1(const Call &call) {
  const Form &first = call.arguments.front();
  Exprs steps;
  Expr *value = check(first, call.use);
  if (value && !value->type.isData())
    steps.push_back(std::exchange(value, makeSequence(first)));
  else
    value = remember(value, steps);
  steps.push_back(
      checkSequence(call.form, call.arguments.drop_front(), Use::Effect));
  steps.push_back(value);
  return makeSequence(call.form, steps);
}

ArrayRef<Form> Checker::checkDeclarations(ArrayRef<Form> body) {
  for (; !body.empty() && body.front().getHead() == "DECLARE";
       body = body.drop_front()) {
    for (const Form &declaration : body.front().getArguments()) {
      if (declaration.getHead() != "OPTIMIZE")
        continue;
      for (const Form &quality : declaration.getArguments()) {
        if (quality.isSymbol("SAFETY"))
          isUnchecked = false;
        if (quality.getHead() != "SAFETY")
          continue;
        const Form &level = quality.items.back();
        if (quality.items.size() != 2 || level.kind != Form::Kind::Integer ||
            !fits(level.integer, 2, /*isUnsigned=*/true))
          fail(quality, "a level of safety is 0, 1, 2 or 3.");
        isUnchecked = level.integer == 0;
      }
    }
  }
  return body;
}

Expr *Checker::declare(const Form &name, Expr *value, Variable *&variable) {
  variable = &definitions.arena.variables.emplace_back(
      Variable{.form = &name, .expansion = expansion});
  if (definitions.indexer)
    definitions.indexer->addVariable(*this, *variable);
  if (!value)
    return nullptr;
  bool isFlexible = value->type.getOpen() || value->isLiteral;
  Type learnt = lessons.types.lookup({&name, expansion});
  if (isa_and_present<FloatType>(learnt))
    value = value->type.hasIntegers() || value->isLiteral
                ? toFloat(value, learnt)
                : value;
  else if (learnt)
    unify(value->type, learnt);
  if (!value)
    return nullptr;
  variable->type = value->type;
  variable->isFlexible = isFlexible && (!learnt || learnt.isF32());
  return make(Kind::Bind, ExprType::nothing(), name, {value}, variable);
}

/// Makes the variables visible. Each binding has at most `most` items.
Expr *Checker::checkBindings(const Call &call, size_t most,
                             SmallVectorImpl<Variable *> &variables) {
  bool isSequential = call.name.ends_with("*");
  Exprs steps;
  for (const Form &binding : call.arguments.front().items) {
    const Form &name = binding.items.empty() ? binding : binding.items.front();
    Expr *value = nullptr;
    if (binding.items.size() > most)
      fail(binding, "a binding of ", call.name, " is written (name value",
           most > 2 ? " [step]" : "", ").");
    else if (checkVariableName(name, *this))
      value = binding.items.size() < 2 ? makeBool(binding, false)
                                       : checkValue(binding.items[1]);
    auto isNamesake = [&](Variable *other) {
      return other->form->name == name.name;
    };
    if (value && !isSequential && llvm::any_of(variables, isNamesake))
      value = fail(name, name, " is bound twice in one ", call.name, ". Use ",
                   call.name, "*, or another name.");
    steps.push_back(declare(name, value, variables.emplace_back()));
    if (isSequential)
      visible.push_back(variables.back());
  }
  if (!isSequential)
    visible.append(variables.begin(), variables.end());
  return makeSequence(call.form, steps);
}

Expr *Checker::checkLet(const Call &call) {
  if (!call.arguments.front().isListOrNil())
    return fail(call.form, call.name,
                " starts with a list of bindings: ((name value)...).");
  LexicalScope scope(*this);
  SmallVector<Variable *> variables;
  Expr *bindings = checkBindings(call, 2, variables);
  ArrayRef<Form> body = checkDeclarations(call.arguments.drop_front());
  return makeSequence(call.form,
                      {bindings, checkSequence(call.form, body, call.use)});
}

Expr *Checker::checkThe(const Call &call) {
  Type type = parseType(call.arguments[0]);
  Expr *value = checkOperand(call.arguments[1]);
  value = type ? coerce(value, type) : nullptr;
  // It is no longer a literal that takes any type.
  if (value && value->isLiteral && !isa<IntegerType>(type))
    return make(Kind::Sequence, type, call.form, {value});
  return value;
}

Expr *Checker::checkValuesBinding(const Call &call) {
  const Form &names = call.arguments[0], &source = call.arguments[1];
  if (!names.isListOrNil())
    return fail(call.form, call.name, " starts with a list of names.");
  const Builtin *builtin = findBuiltin(source.getHead());
  bool rounds = builtin && builtin->check == &Checker::checkRounding &&
                !findFunction(builtin->name) &&
                !definitions.operators.contains(builtin->name);
  if (!rounds || source.items.size() < 2 || source.items.size() > 3 ||
      names.items.size() > 2)
    return fail(
        call.form, "this is written (", call.name,
        " (quotient remainder) (FLOOR number [divisor]) form...), or "
        "with CEILING, TRUNCATE or ROUND. No other form gives two values.");
  std::optional<Exprs> operands =
      checkNumbers({source, builtin->name, source.getArguments(), Use::Value,
                    builtin->detail});
  if (!operands || !balance(source, *operands))
    return nullptr;
  Exprs steps;
  for (Expr *&operand : *operands)
    operand = remember(operand, steps);
  auto rounding = std::get<Primitive>(builtin->detail);
  Expr *quotient = remember(makeQuotient(source, rounding, *operands), steps);
  if (!quotient)
    return nullptr;
  Expr *values[] = {
      quotient->type.hasFloats() ? convert(quotient, getType("INT")) : quotient,
      makeRemainder(source, rounding, quotient, *operands)};

  LexicalScope scope(*this);
  for (auto [name, value] : llvm::zip(names.items, values))
    steps.push_back(declare(name,
                            checkVariableName(name, *this) ? value : nullptr,
                            visible.emplace_back()));
  steps.push_back(checkSequence(
      call.form, checkDeclarations(call.arguments.drop_front(2)), call.use));
  return makeSequence(call.form, steps);
}

//===----------------------------------------------------------------------===//
// Branches
//===----------------------------------------------------------------------===//

std::optional<ExprType> Checker::join(const Form &form,
                                      MutableArrayRef<Expr *> arms, Use use) {
  if (llvm::is_contained(arms, nullptr))
    return std::nullopt;
  auto live = llvm::make_filter_range(
      arms, [](Expr *arm) { return !arm->type.isNever(); });
  if (live.empty())
    return ExprType::never();
  if (use == Use::Effect ||
      !llvm::all_of(live, [](Expr *arm) { return arm->type.isData(); }))
    return ExprType::nothing();

  Type real = chooseFloat(llvm::to_vector(live));
  Expr *model = *llvm::find_if(live, [&](Expr *arm) {
    return !real || arm->type.getElement().get() == real;
  });
  ExprType type = model->type;
  for (Expr *&arm : live) {
    if (real && (arm->type.hasIntegers() || arm->type.hasFloats()) &&
        arm->type.withElement(real).get() == type.get())
      arm = toFloat(arm, real);
    if (!arm)
      return std::nullopt;
    if (unify(arm->type, type))
      continue;
    std::string message = phrase(
        form, " must give one type, but ", *model->form, " is ", type, " and ",
        *arm->form, " is ", arm->type, ".", suggestConversion(type, arm->type));
    if (use == Use::Tail) {
      routine.disagreement = message;
      return ExprType::nothing();
    }
    fail(form, message);
    return std::nullopt;
  }
  return type;
}

Expr *Checker::makeIf(const Form &form, Expr *test, Expr *yes, Expr *no,
                      Use use) {
  Expr *arms[] = {yes, no};
  std::optional<ExprType> type = join(form, arms, use);
  Expr *branch =
      type ? make(Kind::If, *type, form, {test, arms[0], arms[1]}) : nullptr;
  if (branch)
    branch->isLiteral =
        type->isData() && arms[0]->isLiteral && arms[1]->isLiteral;
  return branch;
}

Expr *Checker::checkIf(const Call &call) {
  Expr *test = checkTest(call.arguments[0]);
  Use use = call.arguments.size() == 3 ? call.use : Use::Effect;
  Expr *yes = check(call.arguments[1], use);
  return makeIf(call.form, test, yes,
                checkSequence(call.form, call.arguments.drop_front(2), use),
                use);
}

Expr *Checker::checkWhen(const Call &call) {
  Expr *test = checkTest(call.arguments[0]);
  Expr *yes =
      checkSequence(call.form, call.arguments.drop_front(), Use::Effect);
  Expr *no = makeSequence(call.form);
  if (call.name == "UNLESS")
    std::swap(yes, no);
  return makeIf(call.form, test, yes, no, Use::Effect);
}

namespace {
struct Arm {
  const Form *form;
  /// Null for the arm that takes all else.
  std::optional<Expr *> test;
  Expr *body;
};
} // namespace

/// Folds arms from the last into nested branches, each made by `makeIf`.
template <typename MakeIf>
static Expr *chain(ArrayRef<Arm> arms, Expr *otherwise, MakeIf makeIf) {
  for (const Arm &arm : llvm::reverse(arms))
    otherwise = arm.test    ? makeIf(arm, otherwise)
                : otherwise ? arm.body
                            : nullptr;
  return otherwise;
}

Expr *Checker::checkCond(const Call &call) {
  bool isTotal = llvm::any_of(call.arguments, [](const Form &clause) {
    return clause.getHead() == "T";
  });
  Use use = isTotal ? call.use : Use::Effect;
  SmallVector<Arm> arms;
  for (const Form &clause : call.arguments) {
    if (clause.items.empty())
      return fail(clause, "a clause of COND is written (test form...).");
    Arm &arm = arms.emplace_back(Arm{&clause});
    if (clause.getHead() != "T")
      arm.test = checkTest(clause.items.front());
    arm.body = clause.items.size() == 1
                   ? makeBool(clause, true)
                   : checkSequence(clause, clause.getArguments(), use);
  }
  return chain(arms, makeSequence(call.form),
               [&](const Arm &arm, Expr *otherwise) {
                 return makeIf(&arm == arms.begin() ? call.form : *arm.form,
                               *arm.test, arm.body, otherwise, use);
               });
}

Expr *Checker::checkCaseKeys(Expr *key, const Form &clause) {
  const Form &head = clause.items.front();
  Expr *test = makeBool(clause, false);
  for (const Form &literal :
       head.isListOrNil() ? ArrayRef(head.items) : ArrayRef(head)) {
    if (literal.kind != Form::Kind::Integer)
      return fail(
          literal,
          "the keys of CASE are integer literals, and are not evaluated. "
          "To compare with ",
          literal, ", use COND.");
    Expr *match = makePrimitive(clause, Primitive::Equal,
                                {key, makeInteger(literal, literal.integer)});
    test = test && test->kind == Kind::Integer
               ? match
               : make(Kind::Primitive, getType("BOOL"), clause, {test, match},
                      Primitive::Or);
  }
  return test;
}

Expr *Checker::checkCase(const Call &call) {
  auto isDefault = [](const Form &clause) {
    return clause.getHead() == "T" || clause.getHead() == "OTHERWISE";
  };
  ArrayRef<Form> clauses = call.arguments.drop_front();
  Use use = llvm::any_of(clauses, isDefault) ? call.use : Use::Effect;
  Exprs steps;
  Expr *key = remember(checkInteger(call.arguments.front()), steps);
  SmallVector<Arm> arms;
  for (const Form &clause : clauses) {
    if (clause.items.empty())
      return fail(clause, "a clause of CASE is written (keys form...).");
    if (isDefault(clause) && &clause != &clauses.back())
      return fail(clause, "the ", clause.getHead(),
                  " clause must be the last of a CASE.");
    Arm &arm = arms.emplace_back(Arm{&clause});
    if (!isDefault(clause))
      arm.test = checkCaseKeys(key, clause);
    arm.body = checkSequence(clause, clause.getArguments(), use);
  }
  steps.push_back(chain(
      arms, makeSequence(call.form), [&](const Arm &arm, Expr *otherwise) {
        return makeIf(call.form, *arm.test, arm.body, otherwise, use);
      }));
  return steps.size() == 1 && key ? steps.front()
                                  : makeSequence(call.form, steps);
}

Expr *Checker::checkAndOr(const Call &call) {
  bool isAnd = call.name == "AND";
  if (call.arguments.empty())
    return makeBool(call.form, isAnd);
  Exprs tests;
  for (const Form &argument : call.arguments.drop_back())
    tests.push_back(checkTest(argument));
  // The last operand is no test if nobody looks at the result.
  Expr *rest = call.use == Use::Value ? checkTest(call.arguments.back())
                                      : check(call.arguments.back(), call.use);
  for (Expr *test : llvm::reverse(tests)) {
    Expr *early = makeBool(call.form, !isAnd);
    rest = makeIf(call.form, test, isAnd ? rest : early, isAnd ? early : rest,
                  call.use);
  }
  return rest;
}

Expr *Checker::checkNot(const Call &call) {
  return make(Kind::Primitive, getType("BOOL"), call.form,
              {checkTest(call.arguments[0])}, Primitive::Not);
}

//===----------------------------------------------------------------------===//
// Blocks
//===----------------------------------------------------------------------===//

Expr *Checker::makeBlock(const Form &form, StringRef name, Use use,
                         function_ref<Expr *(Use)> checkBody) {
  Label &label = definitions.arena.labels.emplace_back(Label{name});
  blocks.push_back({&label, use});
  Exprs arms = {checkBody(use)};
  blocks.pop_back();
  if (label.exits.empty())
    return arms.front();
  for (Expr *exit : label.exits)
    arms.push_back(exit->operands.front());
  std::optional<ExprType> type = join(form, arms, use);
  if (!type)
    return nullptr;
  // Only now is it known what each exit's value must be converted to.
  for (auto [exit, value] :
       llvm::zip_equal(label.exits, llvm::drop_begin(arms)))
    exit->operands.front() = value;
  return make(Kind::Block, *type, form, {arms.front()}, &label);
}

Expr *Checker::makeExit(const Form &form, Label &label, Expr *value) {
  Expr *exit = make(Kind::Exit, ExprType::never(), form, {value}, &label);
  if (exit)
    label.exits.push_back(exit);
  return exit;
}

Expr *Checker::checkBlock(const Call &call) {
  const Form &name = call.arguments.front();
  if (!name.isSymbol() && !name.isNil() && name.kind != Form::Kind::Keyword)
    return fail(name, "a block's name is a symbol, and ", name, " is not.");
  return makeBlock(call.form, name.isNil() ? StringRef("NIL") : name.name,
                   call.use, [&](Use use) {
                     return checkSequence(call.form,
                                          call.arguments.drop_front(), use);
                   });
}

Expr *Checker::checkReturn(const Call &call) {
  bool isNamed = call.name == "RETURN-FROM";
  StringRef name = isNamed && !call.arguments[0].isNil()
                       ? call.arguments[0].name
                       : StringRef("NIL");
  SmallVector<StringRef> names;
  for (OpenBlock block : llvm::reverse(blocks)) {
    if (block.label->name == name)
      return makeExit(call.form, *block.label,
                      checkSequence(call.form,
                                    call.arguments.drop_front(isNamed),
                                    block.use));
    names.push_back(block.label->name);
  }
  std::string advice =
      phrase(" To leave ", owner, ", write (RETURN-FROM ", owner, ").");
  if (!isNamed)
    return fail(
        call.form,
        "RETURN leaves a loop or a block named NIL, and there is none here.",
        advice);
  return fail(call.form, "no block named ", call.arguments[0],
              " lies around this form.", suggest(name, names, advice));
}
