//===- Compilation.cpp - One source file on its way -----------------------===//

#include "kernel/Driver/Compilation.h"
#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "kernel/Driver/Pipelines.h"
#include "kernel/Driver/Registration.h"
#include "mlir/IR/Verifier.h"
#include "llvm/Support/thread.h"

using namespace mlir;
using namespace mlir::kernel;

/// What Vulkan asks of every device.
constexpr uint64_t portableSharedBytes = 16384;

Compilation::Compilation(std::unique_ptr<llvm::MemoryBuffer> text,
                         CompileOptions options, raw_ostream &diagnostics)
    : options(std::move(options)), context(MLIRContext::Threading::DISABLED),
      printer(&context, source, diagnostics, this->options.warningsAreErrors) {
  if (this->options.tuningFile.empty())
    this->options.tuningFile = (text->getBufferIdentifier() + ".tune").str();
  source.AddNewSourceBuffer(std::move(text), SMLoc());
  DialectRegistry registry;
  registerDialects(registry);
  context.appendDialectRegistry(registry);
  context.printOpOnDiagnostic(false);
}

LogicalResult Compilation::import(const Language &language) {
  module = importSource(language, source, &context, options.import);
  return success(module && succeeded(verify(*module)) &&
                 succeeded(applyTarget()) && !printer.hasErrors());
}

/// A target in the options takes the place of the module's own.
LogicalResult Compilation::applyTarget() {
  if (!options.target.empty())
    (*module)->removeAttr(targetAttrName);
  if (!namesTargetFile(options.target))
    return success();
  Location file = FileLineColLoc::get(&context, options.target, 1, 1);
  auto text = llvm::MemoryBuffer::getFile(options.target);
  if (!text)
    return emitError(UnknownLoc::get(&context), "cannot read the target '")
           << options.target << "': " << text.getError().message();
  llvm::SourceMgr description;
  description.AddNewSourceBuffer(std::move(*text), SMLoc());
  OwningOpRef<ModuleOp> holder =
      importSource(*findLanguage(options.target), description, &context, {});
  if (!holder)
    return failure();
  TargetAttr target = getTarget(*holder);
  if (!target)
    return emitError(file, "this module has no 'kernel.target'");
  (*module)->setAttr(targetAttrName, target);
  return success();
}

static void warnOfSharedMemory(FuncOp kernel, StringRef target,
                               uint64_t limit) {
  if (uint64_t bytes = getSharedBytes(kernel); bytes > limit)
    emitWarning(kernel.getLoc(), "'")
        << kernel.getName() << "' has " << bytes
        << " bytes of shared memory, and the target '" << target << "' allows "
        << limit;
}

/// With no target named, only the launch knows the limit.
void Compilation::checkTargetLimits() {
  std::optional<Profile> profile = getDescribedProfile(*module);
  if (const Profile *builtIn =
          options.target.empty() ? nullptr : findProfile(options.target))
    profile = *builtIn;
  for (FuncOp kernel : getKernels()) {
    if (profile)
      warnOfSharedMemory(kernel, profile->name, profile->maxSharedBytes);
    else if (options.target == "portable")
      warnOfSharedMemory(kernel, options.target, portableSharedBytes);
  }
}

LogicalResult Compilation::check(bool warnsOfRaces) {
  LogicalResult result = runPipeline(*module, [&](OpPassManager &manager) {
    buildCheckPipeline(
        manager, {options.fixBarriers, warnsOfRaces, options.assumeNoWrap});
    return success();
  });
  if (succeeded(result))
    checkTargetLimits();
  return success(succeeded(result) && !printer.hasErrors());
}

SmallVector<FuncOp> Compilation::getKernels() {
  return llvm::to_vector(module->getOps<FuncOp>());
}

FuncOp Compilation::findKernel(StringRef name) {
  if (auto exact = module->lookupSymbol<FuncOp>(name))
    return exact;
  for (FuncOp kernel : getKernels())
    if (kernel.getName().equals_insensitive(name))
      return kernel;
  return {};
}

void kernel::runOnLargeStack(function_ref<void()> work) {
  constexpr unsigned stackBytes = 256 << 20;
  llvm::thread(std::optional(stackBytes), work).join();
}
