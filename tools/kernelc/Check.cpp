//===- Check.cpp - kernelc check ------------------------------------------===//

#include "Verbs.h"

using namespace kernelc;

int kernelc::check(const CommandLine &line, Compilation &compilation) {
  if (mlir::failed(compilation.check()))
    return refused;
  llvm::SmallVector<FuncOp> kernels;
  return report(selectKernels(line, compilation, kernels));
}
