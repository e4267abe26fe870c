//===- Clsl.cpp - Read, check and emit a clsl file ------------------------===//

#include "kernel/Frontend/Clsl.h"

#include "Definitions.h"
#include "Emitter.h"
#include "Indexer.h"
#include "Reader.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::clsl;

/// Fails if any of the problems is an error.
static LogicalResult report(std::vector<Problem> &problems,
                            llvm::SourceMgr &source, MLIRContext *context) {
  constexpr size_t maxShown = 50;
  auto getRank = [](const Problem &problem) {
    return std::tuple(problem.isWarning, problem.form->text.data(),
                      StringRef(problem.message));
  };
  llvm::sort(problems, [&](const Problem &left, const Problem &right) {
    return getRank(left) < getRank(right);
  });
  // A local function is checked at each of its calls.
  problems.erase(llvm::unique(problems,
                              [&](const Problem &left, const Problem &right) {
                                return getRank(left) == getRank(right);
                              }),
                 problems.end());
  for (const Problem &problem : ArrayRef(problems).take_front(maxShown)) {
    Location location = withOrigin(locate(source, context, problem.form->text),
                                   phrase(*problem.form), problem.owner);
    InFlightDiagnostic diagnostic =
        problem.isWarning ? emitWarning(location) : emitError(location);
    diagnostic << problem.message;
    if (problem.noteForm)
      diagnostic.attachNote(locate(source, context, problem.noteForm->text))
          << problem.note;
  }
  return success(problems.empty() || problems.front().isWarning);
}

OwningOpRef<ModuleOp> kernel::importClsl(llvm::SourceMgr &source,
                                         MLIRContext *context,
                                         const ImportOptions &options) {
  context->loadDialect<KernelDialect, func::FuncDialect, math::MathDialect>();
  StringRef text = source.getMemoryBuffer(source.getMainFileID())->getBuffer();
  std::vector<Form> forms;
  if (std::optional<ReadError> error = readForms(text, forms)) {
    emitError(locate(source, context, error->place)) << error->message;
    return {};
  }

  Definitions definitions(context);
  definitions.collect(forms);
  for (const auto &[name, value] : options.definitions) {
    if (options.skipsUnknownNames && !definitions.findOverridden(name))
      continue;
    if (std::optional<std::string> error = definitions.override(name, value)) {
      emitError(locate(source, context, text.take_front(0))) << *error;
      return {};
    }
  }
  definitions.checkAll();
  if (failed(report(definitions.list, source, context)))
    return {};
  return emitShaders(definitions.shaders, source, context);
}

void kernel::indexClsl(SourceIndex &index, const ImportOptions &options) {
  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.loadDialect<KernelDialect>();
  std::vector<Form> forms = readDraft(index.getText());
  Definitions definitions(&context);
  definitions.collect(forms);
  for (const auto &[name, value] : options.definitions)
    definitions.override(name, value);
  Indexer(definitions, index).indexFile(forms);
}

bool kernel::hasClslHostForms(StringRef text) {
  std::vector<Form> forms;
  return !readForms(text, forms) && llvm::any_of(forms, isHostForm);
}
