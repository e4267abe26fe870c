//===- kernel-opt.cpp - Run passes on kernel IR ---------------------------===//

#include "kernel/Driver/Compilation.h"
#include "kernel/Driver/Files.h"
#include "kernel/Driver/Registration.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/Transforms/Passes.h"
#include "mlir/Dialect/SPIRV/Transforms/Passes.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/CommandLine.h"

using namespace mlir;

int main(int argc, char **argv) {
  DialectRegistry registry;
  kernel::registerDialects(registry);
  registry.insert<memref::MemRefDialect>();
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
      return MlirOptMain(count, flags, "Runs passes on kernel IR\n", registry);
    });
  });
  return status;
}
