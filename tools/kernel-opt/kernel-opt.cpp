//===- kernel-opt.cpp - Run passes on kernel IR ---------------------------===//

#include "kernel/Driver/Compilation.h"
#include "kernel/Driver/Files.h"
#include "kernel/Driver/Registration.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/SCF/Transforms/Passes.h"
#include "mlir/Dialect/SPIRV/Transforms/Passes.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/ToolOutputFile.h"

using namespace mlir;

namespace {
/// Our passes run on each `kernel.func`, so they would pass over a kernel of
/// the gpu dialect without a word.
struct UnreadKernels : PassInstrumentation {
  explicit UnreadKernels(bool &wereMet) : wereMet(wereMet) {}

  void runBeforePass(Pass *pass, Operation *module) override {
    if (!isa<ModuleOp>(module))
      return;
    std::string text;
    llvm::raw_string_ostream stream(text);
    pass->printAsTextualPipeline(stream);
    if (!StringRef(text).starts_with("kernel-") &&
        !StringRef(text).contains("kernel.func("))
      return;
    module->walk([&](Operation *op) {
      if (!isa<gpu::GPUFuncOp, gpu::LaunchOp>(op) ||
          !reported.insert(op->getLoc()).second)
        return;
      wereMet = true;
      emitError(op->getLoc()) << "our passes cannot read '" << op->getName()
                              << "'; run --convert-gpu-to-kernel first";
    });
  }

  bool &wereMet;
  DenseSet<Location> reported;
};
} // namespace

static LogicalResult runPasses(int count, char **flags,
                               DialectRegistry &registry) {
  auto [inputName, outputName] = registerAndParseCLIOptions(
      count, flags, "Runs passes on kernel IR\n", registry);
  MlirOptMainConfig given = MlirOptMainConfig::createFromCLOptions(),
                    config = given;
  if (given.shouldShowDialects() || given.shouldListPasses())
    return MlirOptMain(count, flags, inputName, outputName, registry);
  llvm::InitLLVM stackTraces(count, flags);
  std::string problem;
  std::unique_ptr<llvm::MemoryBuffer> input =
      openInputFile(inputName, &problem);
  std::unique_ptr<llvm::ToolOutputFile> output =
      input ? openOutputFile(outputName, &problem) : nullptr;
  if (!output) {
    llvm::errs() << problem << '\n';
    return failure();
  }
  output->keep();
  bool metUnread = false;
  config.setPassPipelineSetupFn([&](PassManager &manager) {
    manager.addInstrumentation(std::make_unique<UnreadKernels>(metUnread));
    return given.setupPassPipeline(manager);
  });
  return failure(
      failed(MlirOptMain(output->os(), std::move(input), registry, config)) ||
      (metUnread && !given.shouldVerifyDiagnostics()));
}

int main(int argc, char **argv) {
  DialectRegistry registry;
  kernel::registerDialects(registry);

  kernel::registerPasses();
  arith::registerArithPasses();
  registerGPUPasses();
  registerSCFPasses();
  spirv::registerSPIRVPasses();
  llvm::cl::SetVersionPrinter(
      [](raw_ostream &stream) { stream << "kernel-opt " KERNEL_VERSION "\n"; });
  std::vector<const char *> words(argv, argv + argc);
  kernel::StatisticsFlag statistics(words);
  int status = 0;
  kernel::runOnLargeStack([&] {
    status = kernel::runWithDraftOutput(words, [&](int count, char **flags) {
      return runPasses(count, flags, registry);
    });
  });
  return status;
}
