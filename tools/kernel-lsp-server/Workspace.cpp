//===- Workspace.cpp - The open documents ---------------------------------===//

#include "Workspace.h"
#include "Fixes.h"
#include "Isolation.h"
#include "Names.h"
#include "Reports.h"
#include "kernel/Frontend/SPIRV.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::editor;

/// None if `object` lacks `key`, or has something else there.
template <typename Field>
static std::optional<Field> getField(const json::Object *object,
                                     StringRef key) {
  const json::Value *value = object ? object->get(key) : nullptr;
  json::Path::Root root;
  Field field = {};
  return value && fromJSON(*value, field, root) ? std::optional(field)
                                                : std::nullopt;
}

static std::optional<std::string> getURI(const json::Object &parameters) {
  return getField<std::string>(parameters.getObject("textDocument"), "uri");
}

Workspace::Entry *Workspace::find(const json::Object &parameters) {
  auto found = entries.find(getURI(parameters).value_or(""));
  return found == entries.end() ? nullptr : &found->second;
}

//===----------------------------------------------------------------------===//
// Texts
//===----------------------------------------------------------------------===//

static std::string getPath(StringRef uri) {
  auto file = llvm::expectedToOptional(lsp::URIForFile::fromURI(uri));
  return file ? makeUTF8(file->file()) : ("/" + uri).str();
}

/// A text that was never saved has no extension, but the editor names it.
static const Language *chooseLanguage(StringRef path, StringRef name) {
  const Language *language = findLanguage(path);
  for (const Language &each : getLanguages())
    if (!language && each.name == name && !llvm::sys::path::has_extension(path))
      language = &each;
  return language && !language->isBinary ? language : nullptr;
}

void Workspace::open(const json::Object &parameters) {
  const json::Object *item = parameters.getObject("textDocument");
  auto uri = getURI(parameters), text = getField<std::string>(item, "text");
  if (!uri || !text)
    return;
  std::string path = getPath(*uri);
  if (const Language *language =
          chooseLanguage(path, item->getString("languageId").value_or("")))
    entries[*uri] = {{*uri, path, language, Text(std::move(*text)),
                      item->getInteger("version")}};
}

void Workspace::change(const json::Object &parameters) {
  Entry *entry = find(parameters);
  const json::Array *changes = parameters.getArray("contentChanges");
  if (!entry || !changes)
    return;
  Text text = entry->document.text;
  for (const json::Value &value : *changes) {
    const json::Object *change = value.getAsObject();
    auto replacement = getField<std::string>(change, "text");
    auto range = getField<lsp::Range>(change, "range");
    if (!replacement || (!range && change->getObject("range")))
      return;
    text = range ? text.replace(*range, *replacement) : Text(*replacement);
  }
  entry->document.text = std::move(text);
  entry->document.version =
      parameters.getObject("textDocument")->getInteger("version");
  entry->forget();
}

/// Any file may be one that a shader includes.
void Workspace::save(const json::Object &parameters) {
  for (Entry &entry : llvm::make_second_range(entries)) {
    const Document &document = entry.document;
    ImportFunction import = document.language->import;
    if ((import == importGLSL || import == importHLSL) &&
        document.text.getSource().contains("include") &&
        document.uri != getURI(parameters))
      entry.forget();
  }
}

void Workspace::close(const json::Object &parameters) {
  Entry *entry = find(parameters);
  if (!entry)
    return;
  Document document = std::move(entry->document);
  entries.erase(document.uri);
  irServer.close(document);
  document.version.reset();
  publish(document, json::Array());
}

//===----------------------------------------------------------------------===//
// Diagnostics
//===----------------------------------------------------------------------===//

void Workspace::applySettings() {
  for (Entry &entry : llvm::make_second_range(entries))
    if (!entry.document.isIR())
      entry.forget();
}

void Workspace::publish(const Document &document, json::Value diagnostics) {
  json::Object report{{"uri", document.uri},
                      {"diagnostics", std::move(diagnostics)}};
  if (document.version)
    report["version"] = *document.version;
  channel.notify("textDocument/publishDiagnostics", std::move(report));
}

void Workspace::check(Entry &entry) {
  constexpr std::chrono::seconds slow(1);
  const Document &document = entry.document;
  auto start = std::chrono::steady_clock::now();
  llvm::Expected<json::Value> report =
      document.isIR() ? irServer.check(document) : runIsolated([&] {
        return checkDocument(document, settings.getOptions());
      });
  entry.isSlow = std::chrono::steady_clock::now() - start > slow;
  entry.lenses = json::Array();
  if (!report)
    return publish(
        document, json::Array{makeFailure(llvm::toString(report.takeError()))});
  if (document.isIR())
    return publish(document, std::move(*report));
  json::Object &parts = *report->getAsObject();
  entry.lenses = std::move(parts["lenses"]);
  if (parts["hasRace"] == false)
    entry.fixes = json::Array();
  publish(document, std::move(parts["diagnostics"]));
}

void Workspace::publishDiagnostics(bool mayWait) {
  for (Entry &entry : llvm::make_second_range(entries))
    if (!entry.lenses && !(mayWait && entry.isSlow && channel.hasInput()))
      check(entry);
}

//===----------------------------------------------------------------------===//
// Requests
//===----------------------------------------------------------------------===//

namespace {
enum class Request {
  Definition,
  References,
  Hover,
  Completion,
  Symbols,
  Lenses,
  Actions
};
} // namespace

static std::optional<Request> findRequest(StringRef method) {
  return llvm::StringSwitch<std::optional<Request>>(method)
      .Case("textDocument/definition", Request::Definition)
      .Case("textDocument/references", Request::References)
      .Case("textDocument/hover", Request::Hover)
      .Case("textDocument/completion", Request::Completion)
      .Case("textDocument/documentSymbol", Request::Symbols)
      .Case("textDocument/codeLens", Request::Lenses)
      .Case("textDocument/codeAction", Request::Actions)
      .Default(std::nullopt);
}

bool Workspace::serves(StringRef method) {
  return findRequest(method).has_value();
}

static bool isSound(lsp::Position position) {
  return position.line >= 0 && position.character >= 0;
}

/// What `parameters` lack for `request`; empty if nothing.
static StringRef findLack(Request request, const json::Object *parameters) {
  if (!parameters || !getURI(*parameters))
    return "a 'textDocument' with a 'uri'";
  if (request == Request::Symbols || request == Request::Lenses)
    return "";
  if (request == Request::Actions) {
    auto range = getField<lsp::Range>(parameters, "range");
    return range && isSound(range->start) && isSound(range->end)
               ? ""
               : "a 'range' of two positions";
  }
  auto position = getField<lsp::Position>(parameters, "position");
  return position && isSound(*position)
             ? ""
             : "a 'position' with a 'line' and a 'character', both from 0";
}

static json::Value answerFromIndex(Request request, const Document &document,
                                   const ImportOptions &options,
                                   const json::Object &parameters) {
  size_t offset =
      document.text.getOffset(getField<lsp::Position>(&parameters, "position")
                                  .value_or(lsp::Position()));
  const json::Object *context = parameters.getObject("context");
  switch (request) {
  case Request::Definition:
    return findDefinition(document, options, offset);
  case Request::References:
    return findReferences(
        document, options, offset,
        getField<bool>(context, "includeDeclaration").value_or(true));
  case Request::Hover:
    return hover(document, options, offset);
  case Request::Completion:
    return complete(
        document, options, offset,
        getField<std::string>(context, "triggerCharacter").value_or(""));
  default:
    return listSymbols(document, options);
  }
}

static bool shareLine(lsp::Range left, lsp::Range right) {
  return left.start.line <= right.end.line && right.start.line <= left.end.line;
}

llvm::Expected<json::Value>
Workspace::findActions(Entry &entry, const json::Object &parameters) {
  json::Array actions;
  auto kinds = getField<std::vector<std::string>>(
      parameters.getObject("context"), "only");
  if (kinds && !kinds->empty() && !llvm::is_contained(*kinds, "quickfix"))
    return actions;
  // Editors ask whenever the cursor moves.
  if (!entry.fixes) {
    llvm::Expected<json::Value> fixes = runIsolated(
        [&] { return findFixes(entry.document, settings.getOptions()); });
    entry.fixes = fixes ? std::move(*fixes) : json::Array();
    if (!fixes)
      return fixes.takeError();
  }
  lsp::Range range =
      getField<lsp::Range>(&parameters, "range").value_or(lsp::Range());
  for (const json::Value &value : *entry.fixes->getAsArray()) {
    const json::Object *fix = value.getAsObject();
    auto accesses = getField<std::vector<lsp::Range>>(fix, "accesses");
    const json::Value &action = *fix->get("action");
    if (accesses && !llvm::is_contained(actions, action) &&
        llvm::any_of(*accesses, [&](lsp::Range access) {
          return shareLine(access, range);
        }))
      actions.push_back(action);
  }
  return actions;
}

llvm::Expected<json::Value> Workspace::answer(StringRef method,
                                              const json::Value &value) {
  Request request = findRequest(method).value_or(Request::Symbols);
  const json::Object *parameters = value.getAsObject();
  if (StringRef lack = findLack(request, parameters); !lack.empty())
    return makeError(lsp::ErrorCode::InvalidParams, method + " needs " + lack);
  Entry *entry = find(*parameters);
  if (!entry)
    return nullptr;
  const Document &document = entry->document;
  if (!entry->lenses && (request == Request::Lenses || document.isIR()))
    check(*entry);
  if (request == Request::Lenses)
    return entry->lenses.value_or(nullptr);
  if (document.isIR())
    return irServer.ask(document, method, value);
  if (request == Request::Actions)
    return findActions(*entry, *parameters);
  return runIsolated([&] {
    return answerFromIndex(request, document, settings.getOptions(),
                           *parameters);
  });
}
