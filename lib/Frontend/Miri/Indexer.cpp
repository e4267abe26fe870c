//===- Indexer.cpp - Walk Miri's syntax for an editor ---------------------===//

#include "Indexer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::miri;

//===----------------------------------------------------------------------===//
// Declarations
//===----------------------------------------------------------------------===//

void Indexer::indexProgram() {
  llvm::SaveAndRestore indexing(checker.indexer, this);
  const File &file = checker.file;
  checker.checkProgram();
  if (!hasOffered)
    offerScope();

  for (const Statement *constant : file.constants) {
    const Variable &variable = *checker.findVariable(constant->names.front());
    index.addDeclaration(constant->names.front(), NameKind::Constant,
                         describe(variable), /*isTopLevel=*/true);
    indexStatement(*constant);
  }
  for (const RecordSyntax *record : file.records)
    indexRecord(*record);
  for (const FunctionSyntax *function : file.functions)
    index.addDeclaration(function->name, NameKind::Function,
                         describe(*function), /*isTopLevel=*/true);

  // Beside a `main`, the statements of the top level are refused unread.
  Function script{.result = checker.types.none};
  llvm::SaveAndRestore inScript(checker.context, {.function = &script});
  indexSkipped(file.statements, {});
}

void Indexer::indexRecord(const RecordSyntax &record) {
  index.addDeclaration(record.name, NameKind::Type, describe(record),
                       /*isTopLevel=*/true);
  for (StringRef parameter : record.typeParameters)
    index.addDeclaration(parameter, NameKind::Type, parameter.str());
  SmallVector<TypeRef> unknown(record.typeParameters.size(),
                               checker.types.invalid);
  llvm::SaveAndRestore inRecord(checker.context.owner,
                                checker.instantiate(record, unknown));
  for (const FieldSyntax &field : record.fields) {
    index.addDeclaration(field.name, NameKind::Field, describe(field));
    indexType(*field.type);
  }
  for (const FunctionSyntax *method : record.methods)
    index.addDeclaration(method->name, NameKind::Function, describe(*method));
}

void Indexer::indexVariable(const Variable &variable) {
  index.addDeclaration(variable.name, getKind(variable), describe(variable));
}

void Indexer::indexSignature(const FunctionSyntax &function) {
  for (const ParameterSyntax &parameter : function.parameters) {
    indexType(*parameter.type);
    if (parameter.defaultValue)
      indexExpression(*parameter.defaultValue);
  }
  if (function.result)
    indexType(*function.result);
}

void Indexer::indexType(const TypeSyntax &type) {
  if (index.hasCursor(type.name))
    offerTypes();
  for (const TypeSyntax *argument : type.arguments)
    indexType(*argument);
  if (TypeRef owner = checker.context.owner; owner && owner->record)
    for (StringRef parameter : owner->record->typeParameters)
      if (parameter == type.name)
        return index.addUse(type.name, parameter);
  if (const RecordSyntax *record = checker.records.lookup(type.name))
    index.addUse(type.name, record->name);
  else if (type.value)
    indexExpression(*type.value);
}

//===----------------------------------------------------------------------===//
// Statements
//===----------------------------------------------------------------------===//

/// A syntax error may have ended `text` before the cursor.
bool Indexer::isCursorOnLineOf(StringRef text) const {
  StringRef rest = span(text.take_back(0), index.getText());
  return index.hasCursor(
      span(text, rest.take_until([](char c) { return c == '\n'; })));
}

void Indexer::indexStatement(const Statement &statement) {
  visited.insert(&statement);
  if (isCursorOnLineOf(statement.text))
    offerScope();
  if (statement.type)
    indexType(*statement.type);
  for (const Expression *operand : statement.operands)
    indexExpression(*operand);
}

void Indexer::indexSkippedBlocks(const Statement &statement) {
  indexSkipped(statement.body, statement.names);
}

void Indexer::indexSkipped(const Statements &statements,
                           ArrayRef<StringRef> counters) {
  Statements skipped(llvm::make_filter_range(
      statements, [&](auto *each) { return !visited.contains(each); }));
  if (skipped.empty())
    return;
  checker.context.blocks.emplace_back();
  for (StringRef name : counters)
    checker.declare(
        checker.makeVariable(name, checker.types.integer, Variable::LoopName));
  checker.checkBlock(skipped);
  checker.context.blocks.pop_back();
}

//===----------------------------------------------------------------------===//
// Expressions
//===----------------------------------------------------------------------===//

void Indexer::indexExpression(const Expression &expression) {
  if (expression.type)
    indexType(*expression.type);
  if (expression.kind == Expression::Call)
    return indexCall(expression);
  if (expression.kind == Expression::Member)
    return (void)indexMember(expression);
  if (expression.kind == Expression::Name && !expression.type)
    return indexName(expression.name);
  if (expression.lambda &&
      llvm::none_of(expression.lambda->body,
                    [&](auto *each) { return visited.contains(each); }))
    checker.checkLambda(expression);
  for (const Expression *operand : expression.operands)
    indexExpression(*operand);
}

void Indexer::indexName(StringRef name) {
  // One in an f-string is no token of the file.
  if (index.hasCursor(name))
    index.setCursorWord(name);
  if (const Variable *variable = checker.findVariable(name)) {
    index.addUse(name, variable->name);
    // Nothing in the text declares `self`.
    if (name == "self")
      index.addBuiltIn(name, describe(*variable));
  } else if (const FunctionSyntax *function = checker.functions.lookup(name)) {
    index.addUse(name, function->name);
  } else if (const RecordSyntax *record = checker.records.lookup(name)) {
    index.addUse(name, record->name);
  } else if (checker.findMathConstant(name)) {
    index.addBuiltIn(name, phrase("const {} {}", name, checker.types.real));
  }
}

const FunctionSyntax *Indexer::indexMember(const Expression &member) {
  const Expression &base = *member.operands.front();
  indexExpression(base);
  Members members = getMembers(base);
  if (index.hasCursor(member.name)) {
    index.setCursorWord(member.name);
    Completions names;
    for (const Member &each : members)
      names.push_back({each.name.str(), each.kind, each.description});
    index.setCompletions(std::move(names));
    hasOffered = true;
  }
  auto found = llvm::find_if(
      members, [&](const Member &each) { return each.name == member.name; });
  if (found == members.end())
    return nullptr;
  if (found->isBuiltIn)
    index.addBuiltIn(member.name, found->description);
  else
    index.addUse(member.name, found->name);
  return found->method;
}

SmallVector<StringRef> Indexer::getLabels(const Expression &callee) {
  const FunctionSyntax *function = nullptr;
  if (callee.kind == Expression::Member)
    function = indexMember(callee);
  else
    indexExpression(callee);
  if (callee.kind == Expression::Name && !checker.findLocal(callee.name)) {
    function = checker.functions.lookup(callee.name);
    if (const RecordSyntax *record = checker.records.lookup(callee.name)) {
      for (const FunctionSyntax *method : record->methods)
        if (record->isClass && method->name == "init")
          function = method;
      if (!function)
        return llvm::map_to_vector(record->fields,
                                   std::mem_fn(&FieldSyntax::name));
    }
  }
  if (!function)
    return {};
  return llvm::map_to_vector(function->parameters,
                             std::mem_fn(&ParameterSyntax::name));
}

void Indexer::indexCall(const Expression &call) {
  SmallVector<StringRef> labels = getLabels(*call.operands.front());
  for (const Expression *argument : call.getArguments()) {
    if (auto *label = llvm::find(labels, argument->label);
        label != labels.end())
      index.addUse(argument->label, *label);
    indexExpression(*argument);
  }
}
