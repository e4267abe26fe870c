//===- Checker.cpp - Names, calls and conversions -------------------------===//

#include "Checker.h"

#include "Indexer.h"
#include "Preconditions.h"
#include "kernel/Frontend/Limits.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

#include <cmath>
#include <numbers>

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::clsl;

void clsl::checkRoutine(Definitions &definitions, Routine &routine) {
  Lessons lessons;
  constexpr unsigned maxRounds = 64;
  for (unsigned round = 0; round < maxRounds; ++round) {
    Checker checker(definitions, routine, lessons);
    routine.body = checker.checkWhole();
    if (definitions.indexer)
      definitions.indexer->finish(checker);
    if (!std::exchange(lessons.areNew, false))
      return llvm::append_range(definitions.list, checker.list);
  }
  routine.body =
      definitions.fail(*routine.name, "more than ", maxRounds,
                       " variables here become floats one through another. "
                       "Start them from 0.0, and not from 0.");
}

Checker::Checker(Definitions &definitions, Routine &routine, Lessons &lessons)
    : definitions(definitions), routine(routine), lessons(lessons),
      visible(routine.parameters) {
  owner = routine.name->name;
  routine.disagreement.clear();
}

ArrayRef<Form> Checker::checkPreamble(ArrayRef<Form> body) {
  auto isText = [](const Form &form) {
    return form.kind == Form::Kind::String;
  };
  body = checkDeclarations(checkDeclarations(body).drop_while(isText));
  routine.preconditions.clear();
  while (routine.stage && !body.empty() &&
         statesPreconditions(definitions, body.front())) {
    checkPreconditions(definitions, routine, body.front(), *this);
    if (definitions.indexer)
      definitions.indexer->indexSkipped(*this, body.front());
    body = checkDeclarations(body.drop_front());
  }
  return body;
}

Expr *Checker::checkWhole() {
  Expr *body;
  if (routine.isConstant) {
    body = checkValue(routine.bodyForms.front());
  } else {
    ArrayRef<Form> forms = checkPreamble(routine.bodyForms);
    body = makeBlock(*routine.form, routine.name->name,
                     routine.stage ? Use::Effect : Use::Tail, [&](Use use) {
                       return checkSequence(*routine.form, forms, use);
                     });
  }
  // After a fault, some literal may have missed the use that types it.
  if (body && !hasErrors() && !lessons.areNew) {
    settleIntegers();
    warnOfShifts();
  }
  return hasErrors() ? nullptr : body;
}

//===----------------------------------------------------------------------===//
// Nodes
//===----------------------------------------------------------------------===//

Expr *Checker::make(Kind kind, ExprType type, const Form &form,
                    ArrayRef<Expr *> operands, Detail detail) {
  unsigned depth = 0;
  for (Expr *operand : operands) {
    if (!operand)
      return nullptr;
    depth = std::max(depth, operand->depth + 1);
  }
  if (depth > Definitions::maxDepth)
    return fail(form,
                "this form is too long or nests too deeply. Split it up.");
  Expr &expr = definitions.arena.exprs.emplace_back(
      Expr{kind, type, &form, SmallVector<Expr *, 2>(operands), detail,
           isUnchecked});
  expr.depth = depth;
  return &expr;
}

Expr *Checker::makeInteger(const Form &form, Exact value, ExprType type) {
  if (!type.isNothing())
    return make(Kind::Integer, type, form, {}, value);
  openIntegers.push_back(&definitions.arena.integers.emplace_back());
  Expr *literal = make(Kind::Integer, openIntegers.back(), form, {}, value);
  literal->isLiteral = true;
  literals.push_back(literal);
  return literal;
}

Expr *Checker::makeBool(const Form &form, bool value) {
  return makeInteger(form, value, getType("BOOL"));
}

Expr *Checker::makeFloatLiteral(const Form &form, Real value) {
  Expr *literal = make(Kind::Float, getType("FLOAT"), form, {}, value);
  literal->isLiteral = true;
  return literal;
}

Expr *Checker::makeFolded(const Form &form, const Constant &constant) {
  Folded value = constant.folded.value_or(Folded());
  switch (value.kind) {
  case Folded::Kind::Float:
    if (const Form &written = constant.getValue();
        written.kind == Form::Kind::Float)
      return makeFloatLiteral(form, written.real);
    return make(Kind::Float, getType("FLOAT"), form, {},
                Real{value.real, value.real});
  case Folded::Kind::Bool:
    return makeBool(form, value.integer);
  case Folded::Kind::Int:
    return makeInteger(form, value.integer, getType("INT"));
  case Folded::Kind::Uint:
    return makeInteger(form, value.integer, getType("UINT"));
  case Folded::Kind::Open:
    break;
  }
  Expr *literal = makeInteger(form, value.integer);
  // A mask such as (LOGNOT 7) serves any type, as it would if written here.
  if (constant.getValue().getHead().starts_with("LOG"))
    masks.insert(literal);
  return literal;
}

Expr *Checker::makeRead(const Form &form, Variable *variable) {
  if (variable->type.isNothing())
    return nullptr;
  if (Expr *place = variable->alias)
    return place;
  return make(Kind::Variable, variable->type, form, {}, variable);
}

//===----------------------------------------------------------------------===//
// Forms
//===----------------------------------------------------------------------===//

Expr *Checker::check(const Form &form, Use use) {
  llvm::SaveAndRestore nesting(definitions.depth, definitions.depth + 1);
  if (definitions.depth > Definitions::maxDepth)
    return fail(
        form,
        "calls nest too deeply here. Define each function before its callers.");
  expandedForms += expansion != 0;
  if (!definitions.indexer)
    return checkByKind(form, use);
  definitions.indexer->enter(*this, form);
  Expr *expr = checkByKind(form, use);
  definitions.indexer->leave(*this, form);
  return expr;
}

Expr *Checker::checkByKind(const Form &form, Use use) {
  if (form.isNil() || form.isSymbol("T"))
    return makeBool(form, !form.isNil());
  switch (form.kind) {
  case Form::Kind::List:
    return checkCall(form, use);
  case Form::Kind::Symbol:
    return checkSymbol(form);
  case Form::Kind::Integer:
    return makeInteger(form, form.integer);
  case Form::Kind::Float:
    return makeFloatLiteral(form, form.real);
  case Form::Kind::Double:
    return make(Kind::Float, getType("DOUBLE"), form, {}, form.real);
  default:
    if (form.text.size() > maxNumberLength && form.kind == Form::Kind::Foreign)
      return fail(
          form, "this literal has more than ", maxNumberLength,
          " characters, and a shader's numbers have at most 64 bits. Write "
          "fewer digits.");
    return fail(
        form, form,
        " is not a value of shader code, whose literals are T, NIL, "
        "integers of up to 64 bits, and floats in the range of their type.");
  }
}

Variable *Checker::findVariable(StringRef name) {
  for (Variable *variable : llvm::reverse(visible))
    if (variable->form->name == name)
      return variable;
  return nullptr;
}

static std::optional<float> findFloatLimit(StringRef name) {
  using Limits = std::numeric_limits<float>;
  // Common Lisp's epsilon is the least that changes 1 when it is added.
  return llvm::StringSwitch<std::optional<float>>(name)
      .Case("MOST-POSITIVE-SINGLE-FLOAT", Limits::max())
      .Case("MOST-NEGATIVE-SINGLE-FLOAT", Limits::lowest())
      .Case("SINGLE-FLOAT-EPSILON", std::nextafter(Limits::epsilon() / 2, 1.0F))
      .Default(std::nullopt);
}

Expr *Checker::checkSymbol(const Form &form) {
  if (Variable *variable = findVariable(form.name))
    return makeRead(form, variable);
  if (Constant *constant = definitions.constants.lookup(form.name)) {
    if (definitions.fold(*constant))
      return makeFolded(form, *constant);
    Expr *value = definitions.require(constant->routine, form, *this);
    return value ? make(Kind::Call, value->type, form, {}, &constant->routine)
                 : nullptr;
  }
  if (form.name == "PI")
    return makeFloatLiteral(form,
                            {std::numbers::pi_v<float>, std::numbers::pi});
  if (std::optional<float> limit = findFloatLimit(form.name))
    return make(Kind::Float, getType("FLOAT"), form, {}, Real{*limit, *limit});

  auto names = llvm::to_vector_of<StringRef>(definitions.constants.keys());
  llvm::sort(names);
  for (Variable *variable : visible)
    names.push_back(variable->form->name);
  const Builtin *builtin = findBuiltin(form.name);
  std::string advice =
      definitions.hostNames.contains(form.name)
          ? " Shader code does not see the host's; use DEFINE-SHADER-CONSTANT "
            "or a uniform."
      : builtin && builtin->usage.empty()
          ? phrase(" Did you mean (", form, ")?")
      : routine.stage
          ? suggest(form.name, names,
                    " Bind it with LET, or make it a parameter.")
          : suggest(form.name, names,
                    " A function sees only its parameters and the constants.");
  // One mention of a misspelt name is enough.
  visible.push_back(
      &definitions.arena.variables.emplace_back(Variable{.form = &form}));
  return fail(form, form, " is an unknown variable.", advice);
}

Expr *Checker::checkCall(const Form &form, Use use) {
  StringRef name = form.getHead();
  if (name.empty())
    return fail(
        form,
        "a form starts with the name of an operator, and this starts with ",
        form.items.front(), ". Look for a spare pair of parentheses.");
  if (LocalFunction *callee = findFunction(name))
    return checkLocalCall(*callee, form, use);
  if (auto entry = definitions.operators.find(name);
      entry != definitions.operators.end())
    return entry->second.function
               ? checkFunctionCall(*entry->second.function, form)
               : checkRecordOperator(entry->second, form);
  const Builtin *builtin = findBuiltin(name);
  if (!builtin)
    return refuseUnknown(form);
  if (definitions.macros.contains(name))
    warn(form, "this is taken for the built-in: ", explainMacro(name));
  return checkBuiltin(*builtin, form, use);
}

Expr *Checker::refuseUnknown(const Form &form) {
  StringRef name = form.getHead();
  if (definitions.macros.contains(name))
    return fail(form, explainMacro(name));
  if (definitions.hostNames.contains(name))
    return fail(form, name,
                " is defined in host code, which shaders cannot call. Use "
                "DEFINE-SHADER-FUNCTION.");
  if (isStandardOperator(name))
    return fail(
        form, name, " is Common Lisp's, but is not supported in a shader.",
        findVariable(name)
            ? phrase(" To index the variable, write (AREF ", name, " ...).")
            : " Write it with clsl's own forms, or define it with "
              "DEFINE-SHADER-FUNCTION.");
  auto names = llvm::to_vector_of<StringRef>(definitions.operators.keys());
  llvm::sort(names);
  for (LocalFunction *function : functions)
    names.push_back(function->form->getHead());
  for (const Builtin &builtin : getBuiltins())
    names.push_back(builtin.name);
  return fail(
      form, name, " is an unknown function.",
      findVariable(name)
          ? phrase(" To index the variable, write (AREF ", name, " ...).")
          : suggest(name, names, " Define it with DEFINE-SHADER-FUNCTION."));
}

Expr *Checker::checkBuiltin(const Builtin &builtin, const Form &form, Use use) {
  size_t most = builtin.usage.empty() ? 0 : builtin.usage.count(' ') + 1;
  size_t least = most - builtin.usage.count('[') - builtin.usage.count("...");
  size_t count = form.getArguments().size();
  if (count < least || (count > most && !builtin.usage.ends_with("...")))
    return fail(form, form.getHead(), " has too ",
                count < least ? "few" : "many", " arguments. Write (",
                form.getHead(), most ? " " : "", builtin.usage, ").");
  if (builtin.stage && !requireStage(*builtin.stage, form, form))
    return nullptr;
  return (this->*builtin.check)(
      {form, form.getHead(), form.getArguments(), use, builtin.detail});
}

bool Checker::requireStage(Stage stage, const Form &use, const Form &cause) {
  const Form *&first = routine.stageForms[llvm::to_underlying(stage)];
  first = first ? first : &cause;
  if (!routine.isConstant && routine.stage.value_or(stage) == stage)
    return true;
  if (routine.stage)
    fail(use, cause, " is only for a ", stringifyStage(stage),
         " shader, and this is a :", stringifyStage(*routine.stage).upper(),
         " shader. Remove it, or change the stage.");
  else
    fail(use, cause,
         " has a meaning only while a shader runs, so no constant can use it.");
  if (&use != &cause)
    note(cause, "the call reaches it here");
  return false;
}

Expr *Checker::checkFunctionCall(Routine &callee, const Form &form) {
  Expr *body = definitions.require(callee, form, *this);
  if (!callee.hasSoundSignature)
    return nullptr;
  ArrayRef<Form> arguments = form.getArguments();
  if (size_t count = callee.parameters.size(); arguments.size() != count) {
    fail(form, *callee.name, " takes ", count,
         count == 1 ? " argument" : " arguments", ", and is given ",
         arguments.size(), ".");
    return note(callee.form->items[2], "its parameters are here");
  }
  Exprs operands;
  for (auto [parameter, argument] :
       llvm::zip_equal(callee.parameters, arguments))
    operands.push_back(parameter->kind == Variable::Kind::Reference
                           ? checkReferenceArgument(*parameter, argument)
                           : checkAs(argument, parameter->type.get()));
  if (!body)
    return nullptr;
  for (auto [stage, cause] : llvm::enumerate(callee.stageForms))
    if (cause && !requireStage(static_cast<Stage>(stage), form, *cause))
      return nullptr;
  return make(Kind::Call,
              body->type.isData() ? body->type : ExprType::nothing(), form,
              operands, &callee);
}

Expr *Checker::refuseMisplaced(const Call &call) {
  if (call.name == "DECLARE")
    return fail(
        call.form,
        "a declaration must come first in the body of a shader, a function, "
        "a LET, a DOTIMES or a DO.");
  if (call.name == "ASSUME")
    return fail(call.form,
                "ASSUME states what every launch satisfies, so it stands only "
                "among the first forms of a shader. Move it there, or test "
                "with WHEN.");
  if (call.name == "BYTE")
    return fail(
        call.form,
        "BYTE stands only in LDB and DPB, or as the whole of a constant.");
  return fail(call.form, call.name,
              " is not supported in a shader, which has no symbols, lists or "
              "functions as values. Remove the quote.");
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

static std::string explainNoValue(const Expr &expr) {
  if (expr.kind == Expr::Kind::Call &&
      !expr.get<Routine *>()->disagreement.empty())
    return phrase(" In ", *expr.get<Routine *>()->name, ", ",
                  expr.get<Routine *>()->disagreement);
  static constexpr StringRef branches[] = {"IF", "WHEN", "UNLESS", "COND",
                                           "CASE"};
  if (llvm::is_contained(branches, expr.form->getHead()))
    return " A branch gives one only if it has every arm, and each arm gives "
           "one.";
  return " Let it stand as a form of its own.";
}

Expr *Checker::checkOperand(const Form &form) {
  Expr *expr = check(form, Use::Value);
  if (expr && expr->type.isNothing())
    return fail(form, form, " gives no value, and one is needed here.",
                explainNoValue(*expr));
  if (expr && expr->type.isNever())
    return make(Kind::Sequence, getType("INT"), form,
                {expr, makeInteger(form, 0, getType("INT"))});
  return expr;
}

Expr *Checker::requireValue(Expr *expr) {
  if (!expr || expr->type.isData())
    return expr;
  return fail(
      *expr->form, *expr->form, " is ", expr->type,
      ", which cannot be copied. Use it in place, or pass it to a function.");
}

Expr *Checker::checkValue(const Form &form) {
  return requireValue(checkOperand(form));
}

Expr *Checker::checkAs(const Form &form, Type type) {
  return coerce(checkValue(form), type);
}

Expr *Checker::checkTest(const Form &form) {
  Expr *test = checkValue(form);
  if (!test || test->type.isBool() || test->isUnreached())
    return coerce(test, getType("BOOL"));
  return fail(form, "a test must be :BOOL, and ", form, " is ", test->type,
              ". Compare it, as in (/= ", form, " 0).");
}

Expr *Checker::checkInteger(const Form &form) {
  Expr *integer = checkValue(form);
  if (!integer)
    return nullptr;
  if (!integer->type.isScalar() || !integer->type.hasIntegers())
    return fail(
        form, "an integer, such as an :INT or a :UINT, is needed here, and ",
        form, " is ", integer->type, ".",
        integer->type.hasFloats() ? " Convert it with INT, UINT or FLOOR."
                                  : "");
  if (OpenInteger *open = integer->type.getOpen())
    open->mayBeUnsigned = true;
  return integer;
}
