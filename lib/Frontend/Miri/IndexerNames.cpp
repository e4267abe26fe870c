//===- IndexerNames.cpp - Describe and list Miri's names ------------------===//

#include "Indexer.h"
#include "Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::miri;

//===----------------------------------------------------------------------===//
// Descriptions
//===----------------------------------------------------------------------===//

NameKind Indexer::getKind(const Variable &variable) {
  return variable.role == Variable::Constant ? NameKind::Constant
                                             : NameKind::Variable;
}

static StringRef getKeyword(const Variable &variable) {
  switch (variable.role) {
  case Variable::Let:
    return variable.isResident ? "gpu let " : "let ";
  case Variable::Var:
    return variable.isResident ? "gpu var " : "var ";
  case Variable::Constant:
    return "const ";
  case Variable::Shared:
    return "shared ";
  default:
    return "";
  }
}

std::string Indexer::describe(const Variable &variable) {
  if (variable.type->is(DataType::Invalid))
    return "";
  std::string text =
      phrase("{}{} {}{}", getKeyword(variable), variable.name,
             variable.role == Variable::Out ? "out " : "", variable.type);
  const Node *value = variable.value;
  if (value && value->is(Node::Constant) &&
      value->type->is(DataType::Integer) &&
      value->integer == static_cast<int64_t>(value->integer))
    text += phrase(" = {}", static_cast<int64_t>(value->integer));
  return text;
}

std::string Indexer::describe(const FunctionSyntax &function) {
  auto parameters = llvm::map_to_vector(
      function.parameters, [](const ParameterSyntax &parameter) {
        return span(parameter.name, parameter.defaultValue
                                        ? parameter.defaultValue->text
                                        : parameter.type->text);
      });
  return phrase("{}fn {}({}){}{}", function.isGpu ? "gpu " : "", function.name,
                llvm::join(parameters, ", "), function.result ? " " : "",
                function.result ? function.result->text : "");
}

std::string Indexer::describe(const FieldSyntax &field) {
  return phrase("{} {}", field.name, field.type->text);
}

std::string Indexer::describe(const RecordSyntax &record) {
  std::string text =
      phrase("{} {}", record.isClass ? "class" : "struct", record.name);
  if (!record.typeParameters.empty())
    text += phrase("<{}>", llvm::join(record.typeParameters, ", "));
  for (const FieldSyntax &field : record.fields)
    text += "\n    " + describe(field);
  return text;
}

//===----------------------------------------------------------------------===//
// Members
//===----------------------------------------------------------------------===//

Indexer::Members Indexer::getKernelMembers() const {
  Members members;
  for (StringRef name :
       {"thread_idx", "block_idx", "block_dim", "grid_dim", "global_idx"})
    members.push_back(
        {name, NameKind::Field, phrase("{} {}", name, checker.types.dim3)});
  members.push_back({"warp", NameKind::Field, "warp"});
  members.push_back({"barrier", NameKind::Function, "fn barrier()"});
  return members;
}

Indexer::Members Indexer::getWarpMembers() const {
  return {{"size", NameKind::Field, "size int"},
          {"lane_id", NameKind::Field, "lane_id int"},
          {"shuffle_down", NameKind::Function,
           "fn shuffle_down(value T, distance int) T"}};
}

Indexer::Members Indexer::getFrameMembers() const {
  Members members;
  for (auto [name, type] : checker.getFrameInputs())
    members.push_back({name, NameKind::Field, phrase("{} {}", name, type)});
  return members;
}

Indexer::Members Indexer::getMembers(const Node &value) {
  TypeRef type = value.type;
  Members members;
  auto addMethod = [&](StringRef name, const std::string &signature) {
    members.push_back(
        {name, NameKind::Function, phrase("fn {}{}", name, signature)});
  };
  if (type->record) {
    for (const FieldSyntax &field : type->record->fields)
      members.push_back({field.name, NameKind::Field, describe(field), nullptr,
                         /*isBuiltIn=*/false});
    for (const FunctionSyntax *method : type->record->methods)
      members.push_back({method->name, NameKind::Function, describe(*method),
                         method, /*isBuiltIn=*/false});
  } else if (type->hasComponents()) {
    for (StringRef name : Checker::getFieldNames(type))
      members.push_back(
          {name, NameKind::Field, phrase("{} {}", name, type->getElement())});
  } else if (type->is(DataType::Kernel)) {
    addMethod("launch", "(grid Dim3, block Dim3)");
  } else if (type->isSequence() || type == checker.types.string) {
    addMethod("length", "() int");
  }
  if (!type->isSequence())
    return members;
  TypeRef element = type->getElement();
  addMethod("element_at", phrase("(index int) {}", element));
  addMethod("set", phrase("(index int, value {})", element));
  if (checker.isOnDevice())
    return members;
  addMethod("slice", phrase("(range) List<{}>", element));
  addMethod("contains", phrase("(value {}) bool", element));
  addMethod("index_of", phrase("(value {}) int", element));
  addMethod("reduce", "(start, fold)");
  return members;
}

Indexer::Members Indexer::getMembers(const Expression &base) {
  if (checker.namesKernelContext(base))
    return getKernelMembers();
  if (checker.namesWarp(base))
    return getWarpMembers();
  if (checker.namesFrame(base))
    return getFrameMembers();
  return getMembers(*checker.checkBase(base));
}

//===----------------------------------------------------------------------===//
// Scopes
//===----------------------------------------------------------------------===//

static void addBuiltIns(std::vector<SourceIndex::Completion> &names,
                        ArrayRef<StringRef> words, NameKind kind) {
  for (StringRef word : words)
    names.push_back({word.str(), kind, "", /*isBuiltIn=*/true});
}

void Indexer::addVariables(Completions &names, bool wantsOnlyConstants) const {
  auto add = [&](const Variable *variable) {
    if (variable &&
        (!wantsOnlyConstants || variable->role == Variable::Constant))
      names.push_back(
          {variable->name.str(), getKind(*variable), describe(*variable)});
  };
  for (const auto &block : checker.context.blocks)
    for (StringRef name : block.keys())
      add(checker.findLocal(name));
  for (StringRef name : checker.constants.keys())
    add(checker.findVariable(name));
}

void Indexer::addTypes(Completions &names) const {
  if (TypeRef owner = checker.context.owner; owner && owner->record)
    for (StringRef parameter : owner->record->typeParameters)
      names.push_back({parameter.str(), NameKind::Type});
  for (const RecordSyntax *record : checker.file.records)
    names.push_back({record->name.str(), NameKind::Type, describe(*record)});
  addBuiltIns(names, checker.types.getNames(), NameKind::Type);
  addBuiltIns(names, getGenericTypeNames(), NameKind::Type);
}

void Indexer::addLibrary(Completions &names) const {
  for (StringRef name : checker.importedMath)
    addBuiltIns(names, name,
                checker.findMathConstant(name) ? NameKind::Constant
                                               : NameKind::Function);
  addBuiltIns(names, Checker::getLibraryNames(), NameKind::Function);
  addBuiltIns(names, {"assume", "mix"}, NameKind::Function);
  if (checker.isInGpuFunction())
    addBuiltIns(names, {"kernel"}, NameKind::Variable);
  if (checker.context.isInPass)
    addBuiltIns(names, {"frame"}, NameKind::Variable);
}

void Indexer::offerTypes() {
  Completions names;
  addTypes(names);
  addVariables(names, /*wantsOnlyConstants=*/true);
  addBuiltIns(names, {"out", "gpu", "host"}, NameKind::Keyword);
  index.setCompletions(std::move(names));
  hasOffered = true;
}

void Indexer::offerScope() {
  Completions names;
  addVariables(names, /*wantsOnlyConstants=*/false);
  for (const FunctionSyntax *function : checker.file.functions)
    names.push_back(
        {function->name.str(), NameKind::Function, describe(*function)});
  addTypes(names);
  addLibrary(names);
  addBuiltIns(names, llvm::to_vector_of<StringRef>(getKeywords()),
              NameKind::Keyword);
  index.setCompletions(std::move(names));
  hasOffered = true;
}
