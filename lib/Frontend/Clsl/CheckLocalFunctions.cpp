//===- CheckLocalFunctions.cpp - FLET and LABELS --------------------------===//
//
// A local function has no types of its own, and may assign the variables around
// it. So each call becomes a copy of its body, checked where the call stands,
// but among the names that were visible where the function was defined. One
// that is never called is not checked.
//
//===----------------------------------------------------------------------===//

#include "Checker.h"
#include "Indexer.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::clsl;

/// Functions that each call the one before twice would never be done.
constexpr uint64_t maxExpandedForms = 200'000;

bool Checker::checkDefinition(const Call &call, const Form &definition) {
  size_t problemCount = list.size();
  StringRef name = definition.getHead();
  if (name.empty() || definition.items.size() < 2 ||
      !definition.items[1].isListOrNil()) {
    fail(definition, "a function of ", call.name,
         " is written (name (parameter...) form...).");
    return false;
  }
  if (const Builtin *builtin = findBuiltin(name); builtin && builtin->isSyntax)
    fail(definition, name, " is part of clsl's syntax. Choose another name.");
  for (const Form &earlier : call.arguments.front().items)
    if (&earlier < &definition && earlier.getHead() == name)
      fail(definition, name, " is defined twice in one ", call.name, ".");
  llvm::StringSet<> names;
  for (const Form &parameter : definition.items[1].items) {
    if (!parameter.items.empty() || StringRef(parameter.name).starts_with("&"))
      fail(parameter, parameter, " is not supported in a shader's ", call.name,
           ", whose parameters are plain names, and take their arguments' "
           "types.");
    else if (checkVariableName(parameter, *this) &&
             !names.insert(parameter.name).second)
      fail(parameter, parameter, " names two parameters. Rename one.");
  }
  return list.size() == problemCount;
}

Expr *Checker::checkLocalFunctions(const Call &call) {
  const Form &head = call.arguments.front();
  if (!head.isListOrNil())
    return fail(call.form, call.name,
                " starts with a list of functions: ((name (parameter...) "
                "form...)...).");
  size_t seenCount =
      functions.size() + (call.name == "LABELS" ? head.items.size() : 0);
  std::vector<LocalFunction> defined;
  for (const Form &definition : head.items) {
    if (!checkDefinition(call, definition))
      return nullptr;
    defined.push_back(
        {&definition, visible.size(), seenCount, blocks.size(), isUnchecked});
  }
  LexicalScope scope(*this);
  llvm::append_range(functions, llvm::make_pointer_range(defined));
  Expr *body = checkSequence(
      call.form, checkDeclarations(call.arguments.drop_front()), call.use);
  if (definitions.indexer)
    for (LocalFunction &function : llvm::reverse(defined))
      definitions.indexer->indexLocalFunction(*this, function);
  return body;
}

Checker::LocalFunction *Checker::findFunction(StringRef name) {
  for (LocalFunction *function : llvm::reverse(functions))
    if (function->form->getHead() == name)
      return function;
  return nullptr;
}

Variable *Checker::bindArgument(const Form &parameter, Expr *argument,
                                Exprs &steps) {
  Variable *variable = nullptr;
  if (!argument || !argument->getRoot() ||
      !isa_and_present<ArrayType, ImageType>(argument->type.get())) {
    steps.push_back(declare(parameter, requireValue(argument), variable));
    return variable;
  }
  variable = &definitions.arena.variables.emplace_back(
      Variable{.kind = Variable::Kind::Reference,
               .form = &parameter,
               .type = argument->type,
               .alias = rememberPlace(argument, steps)});
  if (definitions.indexer)
    definitions.indexer->addVariable(*this, *variable);
  return variable;
}

/// Checks the body of `callee` among the names that were around it.
Expr *Checker::expand(LocalFunction &callee, ArrayRef<Variable *> parameters,
                      Use use) {
  auto firstOf = [](const auto &list, size_t count) {
    return std::decay_t<decltype(list)>(list.begin(), list.begin() + count);
  };
  llvm::SaveAndRestore savedVariables(visible,
                                      firstOf(visible, callee.variableCount));
  llvm::SaveAndRestore savedFunctions(functions,
                                      firstOf(functions, callee.functionCount));
  llvm::SaveAndRestore savedBlocks(blocks, firstOf(blocks, callee.blockCount));
  llvm::SaveAndRestore savedSafety(isUnchecked, callee.isUnchecked);
  llvm::SaveAndRestore running(callee.isRunning, true);
  llvm::append_range(visible, parameters);
  const Form &form = *callee.form;
  ArrayRef<Form> body = checkDeclarations(ArrayRef(form.items).drop_front(2));
  if (body.size() > 1 && body.front().kind == Form::Kind::String)
    body = checkDeclarations(body.drop_front());
  return makeBlock(form, form.getHead(), use,
                   [&](Use inner) { return checkSequence(form, body, inner); });
}

Expr *Checker::checkLocalCall(LocalFunction &callee, const Form &form,
                              Use use) {
  StringRef name = form.getHead();
  const Form &names = callee.form->items[1];
  if (callee.isRunning)
    return fail(form, name,
                " is called while it runs, and shader code has no recursion. "
                "Write it as a loop.");
  if (size_t count = names.items.size(); form.getArguments().size() != count) {
    fail(form, name, " takes ", count, count == 1 ? " argument" : " arguments",
         ", and is given ", form.getArguments().size(), ".");
    return note(names, "its parameters are here");
  }
  if (expandedForms > maxExpandedForms)
    return fail(*routine.name,
                "the calls of local functions here come to more than ",
                maxExpandedForms,
                " forms. Write loops, or use DEFINE-SHADER-FUNCTION.");
  Exprs arguments, steps;
  for (const Form &argument : form.getArguments())
    arguments.push_back(checkOperand(argument));

  unsigned number = lessons.expansions.size() + 1;
  llvm::SaveAndRestore inCall(
      expansion,
      lessons.expansions.try_emplace({&form, expansion}, number).first->second);
  SmallVector<Variable *> parameters;
  for (auto [parameter, argument] : llvm::zip_equal(names.items, arguments))
    parameters.push_back(bindArgument(parameter, argument, steps));
  size_t problemCount = list.size();
  steps.push_back(expand(callee, parameters, use));
  if (list.size() > problemCount && !list.back().noteForm)
    note(form, "in this call of ", name);
  return makeSequence(form, steps);
}
