//===- Checker.cpp - Names, calls and conversions -------------------------===//

#include "Checker.h"

#include "Preconditions.h"
#include "kernel/Frontend/Limits.h"
#include "llvm/Support/SaveAndRestore.h"

#include <numbers>

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::clsl;

void clsl::checkRoutine(Definitions &definitions, Routine &routine) {
  DenseSet<const Form *> floats;
  constexpr unsigned maxRounds = 64;
  for (unsigned round = 0; round < maxRounds; ++round) {
    size_t floatCount = floats.size();
    Checker checker(definitions, routine, floats);
    routine.body = checker.checkWhole();
    if (floats.size() == floatCount)
      return llvm::append_range(definitions.list, checker.list);
  }
  routine.body =
      definitions.fail(*routine.name, "more than ", maxRounds,
                       " variables here become floats one through another. "
                       "Start them from 0.0, and not from 0.");
}

Checker::Checker(Definitions &definitions, Routine &routine,
                 DenseSet<const Form *> &floats)
    : definitions(definitions), routine(routine), floats(floats),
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
  if (body && list.empty())
    settleIntegers();
  return list.empty() ? body : nullptr;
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

Expr *Checker::makeInteger(const Form &form, int64_t value, ExprType type) {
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

Expr *Checker::makeFolded(const Form &form, const Constant &constant) {
  Folded value = constant.folded.value_or(Folded());
  switch (value.kind) {
  case Folded::Kind::Float:
    return make(Kind::Float, getType("FLOAT"), form, {}, value.real);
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
  // A mask such as (LOGNOT 7) serves either type, as it would if written here.
  if (constant.getValue().getHead().starts_with("LOG") &&
      llvm::isInt<32>(value.integer))
    literals.pop_back();
  return literal;
}

Expr *Checker::makeRead(const Form &form, Variable *variable) {
  if (variable->type.isNothing())
    return nullptr;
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
    return make(Kind::Float, getType("FLOAT"), form, {}, form.real);
  default:
    if (form.text.size() > maxNumberLength && form.kind == Form::Kind::Foreign)
      return fail(form, "this literal has more than ", maxNumberLength,
                  " characters, and a shader's numbers have 32 bits. Write "
                  "fewer digits.");
    return fail(form, form,
                " is not a value of shader code, whose literals are T, NIL, "
                "and integers and floats of 32 bits.");
  }
}

Variable *Checker::findVariable(StringRef name) {
  for (Variable *variable : llvm::reverse(visible))
    if (variable->form->name == name)
      return variable;
  return nullptr;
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
    return make(Kind::Float, getType("FLOAT"), form, {},
                std::numbers::pi_v<float>);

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
  if (auto entry = definitions.operators.find(name);
      entry != definitions.operators.end())
    return entry->second.function
               ? checkFunctionCall(*entry->second.function, form)
               : checkRecordOperator(entry->second, form);
  if (const Builtin *builtin = findBuiltin(name))
    return checkBuiltin(*builtin, form, use);

  if (definitions.hostNames.contains(name))
    return fail(
        form, name,
        " is defined in host code, which shaders cannot call; its macros "
        "expand "
        "only when the file runs under SBCL. Use DEFINE-SHADER-FUNCTION.");
  auto names = llvm::to_vector_of<StringRef>(definitions.operators.keys());
  llvm::sort(names);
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
    return fail(form, builtin.name, " has too ", count < least ? "few" : "many",
                " arguments. Write (", builtin.name, most ? " " : "",
                builtin.usage, ").");
  if (builtin.stage && !requireStage(*builtin.stage, form, form))
    return nullptr;
  return (this->*builtin.check)(
      {form, builtin.name, form.getArguments(), use, builtin.detail});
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
  return fail(call.form, "shader code has no symbols, lists or functions as "
                         "values. Remove the quote.");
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

/// Whether `expr` stands for a value that is never reached.
static bool isUnreached(const Expr &expr) {
  return expr.kind == Expr::Kind::Sequence && expr.operands.size() == 2 &&
         expr.operands.front()->type.isNever();
}

Expr *Checker::checkTest(const Form &form) {
  Expr *test = checkValue(form);
  if (!test || test->type.isBool() || isUnreached(*test))
    return coerce(test, getType("BOOL"));
  return fail(form, "a test must be :BOOL, and ", form, " is ", test->type,
              ". Compare it, as in (/= ", form, " 0).");
}

Expr *Checker::checkInteger(const Form &form) {
  Expr *integer = checkValue(form);
  if (!integer)
    return nullptr;
  if (!integer->type.isScalar() || !integer->type.hasIntegers())
    return fail(form, "an :INT or a :UINT is needed here, and ", form, " is ",
                integer->type, ".",
                integer->type.hasFloats()
                    ? " Convert it with INT, UINT or FLOOR."
                    : "");
  if (OpenInteger *open = integer->type.getOpen())
    open->mayBeUnsigned = true;
  return integer;
}

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

Type Checker::parseType(const Form &form) {
  return definitions.parseType(form.unquote(), *this, [&](StringRef name) {
    return findVariable(name) != nullptr;
  });
}

std::optional<int64_t> Checker::foldInteger(const Expr &expr) {
  if (expr.kind == Kind::Integer)
    return expr.get<int64_t>();
  // Division and shifts of what has wrapped would not agree with exact folding.
  if (expr.kind != Kind::Primitive || expr.operands.size() != 2 ||
      !expr.type.hasIntegers())
    return std::nullopt;
  auto left = foldInteger(*expr.operands[0]),
       right = foldInteger(*expr.operands[1]);
  if (!left || !right || !llvm::isInt<32>(*left) || !llvm::isInt<32>(*right))
    return std::nullopt;
  int64_t result = -1;
  if (expr.get<Primitive>() == Primitive::Add)
    result = *left + *right;
  else if (expr.get<Primitive>() == Primitive::Subtract)
    result = *left - *right;
  else if (expr.get<Primitive>() == Primitive::Multiply)
    result = *left * *right;
  return llvm::isUInt<31>(result) ? std::optional(result) : std::nullopt;
}

Expr *Checker::convert(Expr *expr, Type element) {
  if (!expr || expr->type.getElement().get() == element)
    return expr;
  return make(Kind::Primitive, expr->type.withElement(element), *expr->form,
              {expr}, Primitive::Convert);
}

Expr *Checker::toFloat(Expr *expr) {
  Type real = getType("FLOAT");
  if (!expr || !expr->isLiteral)
    return convert(expr, real);
  // Literals become floats themselves, and so need not fit an integer.
  if (expr->kind == Kind::Integer) {
    auto literal = llvm::find(llvm::reverse(literals), expr);
    if (literal != literals.rend())
      literals.erase(std::prev(literal.base()));
    return make(Kind::Float, real, *expr->form, {},
                static_cast<float>(expr->get<int64_t>()));
  }
  SmallVector<Expr *, 2> operands = expr->operands;
  for (Expr *&operand : operands)
    if (operand->isLiteral)
      operand = toFloat(operand);
  return make(expr->kind, real, *expr->form, operands, expr->detail);
}

Expr *Checker::coerce(Expr *expr, ExprType type) {
  if (!expr)
    return nullptr;
  const Form &form = *expr->form;
  if (isUnreached(*expr))
    return make(Kind::Sequence, type, form,
                {expr->operands.front(), make(Kind::Zero, type, form)});
  ExprType given = expr->type;
  if (unify(given, type))
    return expr;
  if (given.hasIntegers() &&
      given.withElement(getType("FLOAT")).get() == type.get())
    return toFloat(expr);

  std::string advice;
  std::string converter = type.getOpen() ? "INT" : phrase(type).substr(1);
  bool hasSameShape = given.withElement(getType("INT")).get() ==
                      type.withElement(getType("INT")).get();
  if (type.hasIntegers() && (given.hasIntegers() || given.hasFloats()) &&
      hasSameShape)
    advice = phrase(given.hasFloats()
                        ? " A float becomes an integer only when asked:"
                        : " (INT x) and (UINT x) keep the bits:",
                    " write (", converter, " ", form, ").");
  return fail(form, form, " is ", given, ", and ", type, " is needed here.",
              advice);
}

void Checker::settleIntegers() {
  for (Expr *literal : literals)
    if (OpenInteger *open = literal->type.getOpen())
      if (open->mayBeUnsigned && literal->get<int64_t>() > INT32_MAX)
        open->solution = getType("UINT");
  for (OpenInteger *open : openIntegers)
    if (!open->findRoot()->solution)
      open->findRoot()->solution = getType("INT");

  for (Expr *literal : literals) {
    int64_t value = literal->get<int64_t>();
    bool isUnsigned = literal->type.hasUnsigned();
    if (isUnsigned ? llvm::isUInt<32>(value) : llvm::isInt<32>(value))
      continue;
    fail(*literal->form, value, " does not fit ", literal->type,
         ", which holds ",
         isUnsigned ? "0 to 4294967295." : "-2147483648 to 2147483647.",
         llvm::isInt<32>(value)
             ? phrase(" For its bits, write (UINT ", value, ").")
         : llvm::isUInt<32>(value)
             ? phrase(" Make it a :UINT, as (UINT ", value, ") does.")
             : " Write it as a float.");
  }
}
