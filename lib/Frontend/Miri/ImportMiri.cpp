//===- ImportMiri.cpp - From Miri's text to a module ----------------------===//

#include "Checker.h"
#include "Emitter.h"
#include "Indexer.h"
#include "Parser.h"
#include "kernel/Frontend/Miri.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::miri;

static llvm::StringMap<const Expression *>
parseDefinitions(const ImportOptions &options, File &file, Reporter &reporter) {
  llvm::StringMap<const Expression *> overrides;
  for (const auto &[name, text] : options.definitions) {
    if (llvm::any_of(file.constants,
                     [&, name = name](const Statement *constant) {
                       return constant->names.front() == name;
                     }))
      overrides[name] = Parser::parseValue(text, file, reporter);
    else if (!options.skipsUnknownNames)
      reporter.error(name, phrase("there is no top-level constant '{}' for -D "
                                  "to override",
                                  name));
  }
  return overrides;
}

OwningOpRef<ModuleOp> kernel::importMiri(llvm::SourceMgr &source,
                                         MLIRContext *context,
                                         const ImportOptions &options) {
  Reporter reporter(source, context);
  File file;
  if (failed(Parser::parseFile(reporter.getText(), file, reporter)))
    return {};
  auto overrides = parseDefinitions(options, file, reporter);
  if (reporter.hasErrors())
    return {};
  context->loadDialect<KernelDialect, host::HostDialect, func::FuncDialect,
                       math::MathDialect>();
  Program program;
  Checker(file, program, reporter, std::move(overrides)).checkProgram();
  if (reporter.hasErrors())
    return {};

  OwningOpRef<ModuleOp> module =
      ModuleOp::create(reporter.locate(reporter.getText().take_front(0)));
  if (failed(ModuleEmitter(program, reporter, *module).emit(options.threads)))
    return {};
  return module;
}

void kernel::indexMiri(SourceIndex &index, const ImportOptions &options) {
  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.loadDialect<KernelDialect>();
  ScopedDiagnosticHandler silence(&context, [](Diagnostic &) {});
  llvm::SourceMgr source;
  source.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBuffer(index.getText(), "",
                                       /*RequiresNullTerminator=*/false),
      SMLoc());
  Reporter reporter(source, &context);

  std::vector<Token> tokens = lexDraft(index.getText(), reporter);
  for (const Token &token : tokens)
    if (token.isWord() && index.hasCursor(token.text))
      index.setCursorWord(token.text);
  File file;
  Parser::parseDraft(std::move(tokens), file, reporter);
  for (StringRef line : file.blockLines)
    index.addStatement(line);
  Program program;
  Checker checker(file, program, reporter,
                  parseDefinitions(options, file, reporter));
  Indexer(checker, index).indexProgram();
}
