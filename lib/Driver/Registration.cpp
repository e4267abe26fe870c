//===- Registration.cpp - Make the project known to MLIR ------------------===//

#include "kernel/Driver/Registration.h"
#include "kernel/Conversion/HostToLLVM/Passes.h"
#include "kernel/Conversion/Passes.h"
#include "kernel/Dialect/Host/HostOps.h"
#include "kernel/Driver/Host.h"
#include "kernel/Driver/Pipelines.h"
#include "kernel/Transforms/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/ADT/Statistic.h"

#include <mutex>

using namespace mlir;
using namespace mlir::kernel;

void mlir::kernel::registerDialects(DialectRegistry &registry) {
  registry.insert<KernelDialect, host::HostDialect>();
  registry.insert<affine::AffineDialect, memref::MemRefDialect,
                  arith::ArithDialect, cf::ControlFlowDialect,
                  func::FuncDialect, gpu::GPUDialect, index::IndexDialect,
                  LLVM::LLVMDialect, math::MathDialect, scf::SCFDialect,
                  spirv::SPIRVDialect, ub::UBDialect, vector::VectorDialect>();
}

/// MLIR ends the process if a pipeline adds a pass on modules to a manager of
/// other ops, and a user's text can ask for that.
static void registerModulePipeline(StringRef name, StringRef description,
                                   void (*build)(OpPassManager &)) {
  auto add = [=](OpPassManager &manager, StringRef options,
                 function_ref<LogicalResult(const Twine &)> fail) {
    if (!options.empty())
      return fail("'" + name + "' takes no options");
    if (manager.getOpName().value_or(ModuleOp::getOperationName()) !=
        ModuleOp::getOperationName())
      return fail("'" + name + "' runs on a module, and not on '" +
                  manager.getOpAnchorName() + "'");
    build(manager);
    return success();
  };
  registerPassPipeline(
      name, description, add,
      [](function_ref<void(const mlir::detail::PassOptions &)> show) {
        show({});
      });
}

static void registerPipelines() {
  registerModulePipeline("kernel-legalize",
                         "Inline, split composites and build SSA",
                         buildLegalizePipeline);
  registerModulePipeline("kernel-check", "Legalise, and refuse what is wrong",
                         [](OpPassManager &module) {
                           buildCheckPipeline(module);
                           module.addNestedPass<FuncOp>(
                               createAllowOverlapPass());
                         });
  registerModulePipeline("kernel-optimize", "Check, and do all of -O2",
                         [](OpPassManager &module) {
                           buildCheckPipeline(module);
                           buildOptimizePipeline(module);
                         });
  registerModulePipeline("kernel-tune",
                         "Check, and do all of -O2 --target nvidia",
                         [](OpPassManager &module) {
                           TuneOptions options{findProfile("nvidia")};
                           buildCheckPipeline(module);
                           buildTilePipeline(module, options);
                           buildTunePipeline(module, options);
                           buildMergePipeline(module, options);
                         });
  registerModulePipeline("kernel-to-gpu", "Lower kernels to the gpu stage",
                         [](OpPassManager &module) {
                           buildLegalizePipeline(module);
                           buildKernelToGPUPipeline(module);
                         });
  registerModulePipeline("kernel-to-spirv",
                         "Lower kernels, or the gpu stage, to spirv",
                         [](OpPassManager &module) {
                           buildLegalizePipeline(module);
                           buildKernelToGPUPipeline(module);
                           buildGPUToSPIRVPipeline(module);
                         });
  registerModulePipeline(
      "host-to-llvm",
      "Check the kernels, and lower the host program that embeds them",
      [](OpPassManager &module) {
        buildCheckPipeline(module);
        buildHostToLLVMPipeline(module, {});
      });
}

void mlir::kernel::registerPasses() {
  static std::once_flag once;
  std::call_once(once, [] {
    registerKernelPasses();
    registerKernelConversionPasses();
    host::registerHostToLLVMPasses();
    registerPipelines();
    registerTransformsPasses();
  });
}

StatisticsFlag::StatisticsFlag(std::vector<const char *> &words)
    : isGiven(std::erase(words, StringRef("--mlir-pass-statistics")) != 0) {
  if (isGiven)
    llvm::EnableStatistics(/*DoPrintOnExit=*/false);
}

StatisticsFlag::~StatisticsFlag() {
  if (isGiven)
    llvm::PrintStatistics(llvm::errs());
}
