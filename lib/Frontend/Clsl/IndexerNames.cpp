//===- IndexerNames.cpp - Describe and list clsl's names ------------------===//
//
// Messages shout names as Common Lisp does. These are in lower case, as people
// type them.
//
//===----------------------------------------------------------------------===//

#include "Indexer.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::clsl;

//===----------------------------------------------------------------------===//
// Descriptions
//===----------------------------------------------------------------------===//

template <typename... Parts>
static std::string spell(const Parts &...parts) {
  return StringRef(phrase(parts...)).lower();
}

std::string Indexer::describe(const Variable &variable) {
  if (variable.type.isNothing())
    return "";
  // Only an error leaves an integer open; else it would become an :int.
  std::string type = variable.type.getOpen() ? ":int" : spell(variable.type);
  StringRef section, options;
  if (variable.kind == Variable::Kind::Shared)
    section = "&shared ";
  else if (variable.kind >= Variable::Kind::Uniform)
    section = "&uniform ";
  if (variable.kind >= Variable::Kind::Buffer)
    options = variable.isWritable ? " :storage :read-write" : " :storage :read";
  return phrase(section, "(", variable.form->text, " ", type, options, ")");
}

static std::string describeStart(const Form &form, size_t count) {
  auto items = ArrayRef(form.items).take_front(count);
  return "(" + llvm::join(llvm::map_to_vector(items, getWholeText), " ") + ")";
}

std::string Indexer::describe(const Routine &routine) {
  std::string text = describeStart(*routine.form, routine.stage ? 4 : 3);
  if (!routine.stage && routine.body && routine.body->type.isData())
    text += spell(" => ", routine.body->type);
  return text;
}

std::string Indexer::describe(const Constant &constant) {
  const Routine &routine = constant.routine;
  std::string text = routine.name->text.str();
  if (routine.body)
    text = phrase("(", text, " ", spell(routine.body->type), ")");
  if (constant.folded && constant.folded->isInteger())
    return phrase(text, " = ", constant.folded->integer);
  return text + " = " + spell(constant.getValue());
}

std::string Indexer::describe(const Builtin &builtin, StringRef name) {
  return spell("(", name, builtin.usage.empty() ? "" : " ", builtin.usage, ")");
}

std::string Indexer::describeLocalFunction(const Form &function) {
  return describeStart(function, 2);
}

std::string Indexer::describe(const Operator &meaning) {
  if (meaning.function)
    return describe(*meaning.function);
  return getWholeText(meaning.slot ? *meaning.definition
                                   : *meaning.record->form);
}

//===----------------------------------------------------------------------===//
// Scopes
//===----------------------------------------------------------------------===//

static void addWords(std::vector<SourceIndex::Completion> &names,
                     ArrayRef<StringRef> words, NameKind kind,
                     StringRef prefix = "") {
  for (StringRef word : words)
    names.push_back({spell(prefix, word), kind, "", /*isBuiltIn=*/true});
}

static void addBuiltinWords(std::vector<SourceIndex::Completion> &names) {
  addWords(names,
           {"t", "nil", "pi", "most-positive-single-float",
            "most-negative-single-float", "single-float-epsilon"},
           NameKind::Constant);
  addWords(names, getDefiners(), NameKind::Keyword);
  addWords(names, {"&uniform", "&shared"}, NameKind::Keyword);
}

static void addLoopWords(std::vector<SourceIndex::Completion> &names) {
  addWords(names,
           {"for", "from", "below", "to", "downto", "above", "by", "then",
            "while", "until", "repeat", "else", "sum", "count", "into",
            "maximize", "minimize", "finally"},
           NameKind::Keyword);
}

static void addKeywords(std::vector<SourceIndex::Completion> &names) {
  addWords(names, getTypeKeywords(), NameKind::Type, ":");
  addWords(names, {":array", ":image-2d"}, NameKind::Type);
  addWords(names,
           {":compute", ":vertex", ":fragment", ":workgroup-size", ":storage",
            ":read", ":read-write", ":group", ":frame", ":material", ":object",
            ":element-type", ":initial-element", ":rgba32f", ":r32f", ":rgba8",
            ":r32ui", ":r32i"},
           NameKind::Keyword);
}

void Indexer::addDefinitions(Completions &names) const {
  for (const Constant &constant : definitions.constantStorage)
    names.push_back({constant.routine.name->text.str(), NameKind::Constant,
                     describe(constant)});
  for (const auto &[name, meaning] : definitions.operators)
    names.push_back(
        {meaning.function ? meaning.definition->text.str() : name.lower(),
         meaning.slot ? NameKind::Field : NameKind::Function,
         describe(meaning)});
  for (const Record &record : definitions.recordStorage)
    names.push_back({record.form->items[1].text.str(), NameKind::Type,
                     getWholeText(*record.form)});
}

void Indexer::addSlotKeywords(Completions &names, const Form &call) const {
  Operator meaning = definitions.operators.lookup(call.getHead());
  if (!meaning.record || meaning.slot)
    return;
  for (const Form &slot : meaning.record->form->items)
    if (!slot.getHead().empty())
      names.push_back(
          {spell(":", slot.getHead()), NameKind::Field, getWholeText(slot)});
}

void Indexer::offer() {
  Completions names;
  if (cursorWord->kind == Form::Kind::Keyword) {
    if (atCursor.call)
      addSlotKeywords(names, *atCursor.call);
    addKeywords(names);
    return index.setCompletions(std::move(names));
  }
  for (const Variable *variable : llvm::reverse(atCursor.variables))
    names.push_back(
        {variable->form->text.str(), NameKind::Variable, describe(*variable)});
  for (const Form *function : llvm::reverse(atCursor.functions))
    names.push_back({function->items.front().text.str(), NameKind::Function,
                     describeLocalFunction(*function)});
  addDefinitions(names);
  for (const Builtin &builtin : getBuiltins())
    if (builtin.name != "QUOTE" && builtin.name != "FUNCTION")
      names.push_back(
          {builtin.name.lower(),
           builtin.isSyntax ? NameKind::Keyword : NameKind::Function,
           describe(builtin, builtin.name), /*isBuiltIn=*/true});
  addBuiltinWords(names);
  if (atCursor.call && atCursor.call->getHead() == "LOOP")
    addLoopWords(names);
  index.setCompletions(std::move(names));
}
