//===- Indexer.cpp - Follow clsl's checker for an editor ------------------===//

#include "Indexer.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::clsl;

//===----------------------------------------------------------------------===//
// Definitions
//===----------------------------------------------------------------------===//

void Indexer::indexFile(ArrayRef<Form> forms) {
  llvm::SaveAndRestore indexing(definitions.indexer, this);
  definitions.checkAll();
  indexDefinitions();
  findCursorWord(forms);
  if (cursorWord)
    offer();
}

void Indexer::indexDefinitions() {
  auto add = [&](const Form &name, NameKind kind, std::string description) {
    index.addDeclaration(name.text, kind, std::move(description),
                         /*isTopLevel=*/kind != NameKind::Field);
  };
  for (Constant &constant : definitions.constantStorage) {
    Routine &routine = constant.routine;
    definitions.require(routine, *routine.name, definitions);
    if (const Form &written = routine.form->items[2];
        &written != &constant.getValue())
      indexConstants(written);
    add(*routine.name, NameKind::Constant, describe(constant));
  }
  for (const Record &record : definitions.recordStorage) {
    add(record.form->items[1], NameKind::Type, getWholeText(*record.form));
    for (const Form &slot : ArrayRef(record.form->items).drop_front(2))
      if (!slot.getHead().empty())
        add(slot.items.front(), NameKind::Field, slot.text.str());
  }
  for (const Routine &routine :
       llvm::concat<Routine>(definitions.functions, definitions.shaders))
    add(*routine.name, NameKind::Function, describe(routine));
}

void Indexer::findCursorWord(ArrayRef<Form> forms) {
  for (const Form &form : forms) {
    if (!index.hasCursor(form.text))
      continue;
    if (!form.isSymbol() && form.kind != Form::Kind::Keyword)
      return findCursorWord(form.items);
    cursorWord = &form;
    // The package of a symbol stays as it is typed.
    index.setCursorWord(
        form.text.substr(form.isSymbol() ? form.text.rfind(':') + 1 : 0));
  }
}

//===----------------------------------------------------------------------===//
// Names
//===----------------------------------------------------------------------===//

void Indexer::addUse(const Form &use, const Form &declaration) {
  // Each part of a value from -D claims the text of the value that it replaces.
  bool isFromFlag = llvm::any_of(definitions.overrides, [&](const Form &value) {
    return value.text.data() == use.text.data() &&
           !use.text.equals_insensitive(use.name);
  });
  if (!isFromFlag)
    index.addUse(use.text, declaration.text);
}

void Indexer::addVariable(Checker &checker, const Variable &variable) {
  rounds[&checker].declared.push_back(&variable);
}

void Indexer::finish(Checker &checker) {
  Round round = std::move(rounds[&checker]);
  rounds.erase(&checker);
  if (checker.lessons.areNew)
    return;
  llvm::append_range(round.declared, checker.routine.parameters);
  for (const Variable *variable : round.declared)
    if (variable->form->isSymbol())
      index.addDeclaration(variable->form->text, NameKind::Variable,
                           describe(*variable));
  // The checker makes up a variable for each name that it does not know.
  llvm::erase_if(round.variables, [&](const Variable *variable) {
    return !llvm::is_contained(round.declared, variable);
  });
  if (round.hasCursor)
    atCursor = std::move(round);
}

void Indexer::indexConstants(const Form &form, Definitions::Shadows shadows) {
  if (form.isSymbol() && !(shadows && shadows(form.name)))
    if (const Constant *constant = definitions.constants.lookup(form.name))
      addUse(form, *constant->routine.name);
  if (!form.items.empty())
    for (const Form &argument : form.getArguments())
      indexConstants(argument, shadows);
}

void Indexer::indexSymbol(Checker &checker, const Form &symbol) {
  if (const Variable *variable = checker.findVariable(symbol.name))
    addUse(symbol, *variable->form);
  else
    indexConstants(symbol);
}

void Indexer::indexSlotKeywords(const Record &record, const Form &call) {
  for (const Form &argument : call.getArguments())
    for (const Form &slot : record.form->items)
      if (argument.isKeyword(slot.getHead()) && !slot.items.empty())
        addUse(argument, slot.items.front());
}

void Indexer::indexOperator(Checker &checker, const Form &call) {
  const Form &head = call.items.front();
  if (const Checker::LocalFunction *local = checker.findFunction(head.name))
    return addUse(head, local->form->items.front());
  Operator meaning = definitions.operators.lookup(head.name);
  if (meaning.definition) {
    addUse(head, meaning.slot ? meaning.definition->items.front()
                              : *meaning.definition);
    if (meaning.record && !meaning.slot)
      indexSlotKeywords(*meaning.record, call);
  } else if (const Builtin *builtin = findBuiltin(head.name)) {
    index.addBuiltIn(head.text, describe(*builtin, head.name));
    const Form &routine = *checker.routine.name;
    if (head.name == "RETURN-FROM" && call.items.size() > 1 &&
        call.items[1].isSymbol(routine.name))
      addUse(call.items[1], routine);
  }
}

//===----------------------------------------------------------------------===//
// Forms
//===----------------------------------------------------------------------===//

/// The innermost form around the cursor comes last.
void Indexer::keepScope(Checker &checker, const Form &form) {
  Round &round = rounds[&checker];
  round.hasCursor = true;
  round.variables = checker.visible;
  round.functions = llvm::map_to_vector(
      checker.functions, [](auto *function) { return function->form; });
  if (form.isList())
    round.call = &form;
}

void Indexer::enter(Checker &checker, const Form &form) {
  rounds[&checker].visited.insert(&form);
  if (index.hasCursor(form.text))
    keepScope(checker, form);
  if (form.isSymbol())
    indexSymbol(checker, form);
  else if (!form.getHead().empty())
    indexOperator(checker, form);
}

/// How many arguments of the operator `name` come before those that are plain
/// forms, and not bindings or clauses.
static size_t countSpecialArguments(StringRef name) {
  return llvm::StringSwitch<size_t>(name)
      .Cases({"LET", "LET*", "DOTIMES", "FLET", "LABELS"}, 1)
      .Cases({"BLOCK", "RETURN-FROM", "THE"}, 1)
      .Cases({"DO", "DO*", "MULTIPLE-VALUE-BIND"}, 2)
      .Cases({"COND", "CASE", "LOOP", "DECLARE", "QUOTE", "FUNCTION"}, SIZE_MAX)
      .Default(0);
}

void Indexer::leave(Checker &checker, const Form &form) {
  ArrayRef<Form> items = form.items;
  if (StringRef head = form.getHead(); !head.empty())
    items = form.getArguments().drop_front(
        std::min(countSpecialArguments(head), items.size() - 1));
  indexSkipped(checker, items);
}

/// Lets nothing that `check` finds count against the routine.
void Indexer::tryOut(Checker &checker, function_ref<void()> check) {
  Checker::LexicalScope scope(checker);
  llvm::SaveAndRestore<std::vector<Problem>> problems(checker.list, {});
  llvm::SaveAndRestore<Checker::Exprs> literals(checker.literals, {});
  llvm::SaveAndRestore<SmallVector<Checker::OpenBlock>> blocks(checker.blocks);
  // An exit from here would have a say in the type of its block.
  std::vector<Label> labels(checker.blocks.size());
  for (auto [block, label] : llvm::zip_equal(checker.blocks, labels))
    block.label = &label;
  check();
}

void Indexer::indexSkipped(Checker &checker, ArrayRef<Form> forms) {
  for (const Form &form : forms)
    if ((form.isList() || form.isSymbol()) &&
        rounds[&checker].visited.insert(&form).second)
      tryOut(checker, [&] { checker.check(form, Use::Effect); });
}

void Indexer::indexLoop(Checker &checker, const Form &loop) {
  for (const Form &item : loop.getArguments()) {
    if (item.isList())
      indexSkipped(checker, item);
    else if (index.hasCursor(item.text) &&
             !rounds[&checker].visited.contains(&item))
      keepScope(checker, loop);
  }
}

void Indexer::indexLocalFunction(Checker &checker,
                                 Checker::LocalFunction &function) {
  const Form &form = *function.form;
  index.addDeclaration(form.items.front().text, NameKind::Function,
                       describeLocalFunction(form));
  if (rounds[&checker].visited.contains(&form.items.back()))
    return;
  tryOut(checker, [&] {
    SmallVector<Variable *> parameters;
    for (const Form &name : form.items[1].items)
      checker.declare(name, nullptr, parameters.emplace_back());
    checker.expand(function, parameters, Use::Effect);
  });
}

void Indexer::indexStatements(ArrayRef<Form> forms) {
  for (const Form &form : forms)
    index.addStatement(form.text);
}
