//===- Host.cpp - Compile host programs through LLVM ----------------------===//

#include "kernel/Driver/Host.h"
#include "kernel/Conversion/HostToLLVM/Passes.h"
#include "kernel/Driver/Bundle.h"
#include "kernel/Driver/Pipelines.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/IRBuilder.h"

using namespace mlir;
using namespace mlir::kernel;

void mlir::kernel::buildHostToLLVMPipeline(OpPassManager &module,
                                           const CompileOptions &options) {
  module.addPass(host::createConvertHostToLLVMPass(
      [options](FuncOp kernel) { return compileBundle(kernel, options); }));
}

NativeProgram::NativeProgram(bool optimizes)
    : context(std::make_unique<llvm::LLVMContext>()), optimizes(optimizes) {}

FailureOr<NativeProgram> NativeProgram::compile(ModuleOp module,
                                                const CompileOptions &options) {
  if (failed(runPipeline(module, [&](OpPassManager &manager) {
        buildHostToLLVMPipeline(manager, options);
        return success();
      })))
    return failure();
  registerBuiltinDialectTranslation(*module.getContext());
  registerLLVMDialectTranslation(*module.getContext());
  NativeProgram program(options.optimize);
  program.module = translateModuleToLLVMIR(module, *program.context, "program");
  if (!program.module)
    return failure();
  return program;
}

NativeProgram NativeProgram::createLauncher(StringRef bundle) {
  NativeProgram program(/*optimizes=*/false);
  program.module = std::make_unique<llvm::Module>("launcher", *program.context);
  llvm::IRBuilder<> builder(*program.context);
  llvm::Type *integer = builder.getInt32Ty(), *pointer = builder.getPtrTy();
  auto *main = llvm::Function::Create(
      llvm::FunctionType::get(integer, {integer, pointer}, /*isVarArg=*/false),
      llvm::Function::ExternalLinkage, "main", *program.module);
  builder.SetInsertPoint(llvm::BasicBlock::Create(*program.context, "", main));
  // A 64-bit C passes a `KernelBytes` as its two members.
  llvm::FunctionCallee launcher = program.module->getOrInsertFunction(
      "kernelLauncherMain", integer, pointer, builder.getInt64Ty(), integer,
      pointer);
  builder.CreateRet(builder.CreateCall(
      launcher,
      {builder.CreateGlobalString(bundle, "bundle"),
       builder.getInt64(bundle.size()), main->getArg(0), main->getArg(1)}));
  return program;
}
