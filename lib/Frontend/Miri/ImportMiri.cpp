//===- ImportMiri.cpp - From Miri's text to a module ----------------------===//

#include "Checker.h"
#include "Emitter.h"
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
    if (llvm::none_of(file.constants,
                      [&, name = name](const Statement *constant) {
                        return constant->names.front() == name;
                      }))
      reporter.error(name, phrase("there is no top-level constant '{}' for -D "
                                  "to override",
                                  name));
    else
      overrides[name] = Parser::parseValue(text, file, reporter);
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
