//===- Native.cpp - Run, or link, a program in LLVM's IR ------------------===//

#include "kernel/Conversion/HostToLLVM/Passes.h"
#include "kernel/Driver/Host.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"

#include <mutex>

using namespace llvm;
using kernel::runtime::runError;
using kernel::runtime::Status;
using mlir::kernel::NativeProgram;

static Status toStatus(Error error) {
  return error ? runError("cannot compile for this machine: ",
                          toString(std::move(error)))
               : Status();
}

/// Any processor of this machine's family, with no multiply fused with an add:
/// a program gives the same results wherever it runs.
static orc::JITTargetMachineBuilder describeMachine(bool optimizes) {
  static std::once_flag once;
  std::call_once(once, [] {
    InitializeNativeTarget();
    InitializeNativeTargetAsmPrinter();
  });
  orc::JITTargetMachineBuilder machine{Triple(sys::getProcessTriple())};
  machine.setRelocationModel(Reloc::PIC_);
  machine.setCodeModel(CodeModel::Small);
  machine.setCodeGenOptLevel(optimizes ? CodeGenOptLevel::Default
                                       : CodeGenOptLevel::None);
  machine.getOptions().AllowFPOpFusion = FPOpFusion::Strict;
  return machine;
}

static Status createMachine(bool optimizes,
                            std::unique_ptr<TargetMachine> &machine) {
  return toStatus(
      describeMachine(optimizes).createTargetMachine().moveInto(machine));
}

void NativeProgram::prepare(TargetMachine &machine) {
  module->setTargetTriple(machine.getTargetTriple());
  module->setDataLayout(machine.createDataLayout());
  if (!optimizes)
    return;
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  PassBuilder builder(&machine);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  builder.buildPerModuleDefaultPipeline(OptimizationLevel::O2)
      .run(*module, modules);
}

Status NativeProgram::print(std::string &text) {
  std::unique_ptr<TargetMachine> machine;
  KERNEL_TRY(createMachine(optimizes, machine));
  prepare(*machine);
  raw_string_ostream(text) << *module;
  return {};
}

Status NativeProgram::run(const char *selector, KernelDevice device,
                          int &exitStatus) && {
  std::unique_ptr<TargetMachine> machine;
  KERNEL_TRY(createMachine(optimizes, machine));
  prepare(*machine);
  std::unique_ptr<orc::LLJIT> jit;
  KERNEL_TRY(
      toStatus(orc::LLJITBuilder()
                   .setJITTargetMachineBuilder(describeMachine(optimizes))
                   .setPlatformSetUp(orc::setUpInactivePlatform)
                   .create()
                   .moveInto(jit)));
  orc::SymbolMap runtime;
  for (auto [name, address] : ::kernel::runtime::getHostSymbols())
    runtime[jit->mangleAndIntern(name)] = {orc::ExecutorAddr::fromPtr(address),
                                           JITSymbolFlags::Exported};
  KERNEL_TRY(toStatus(
      jit->getMainJITDylib().define(orc::absoluteSymbols(std::move(runtime)))));
  KERNEL_TRY(
      toStatus(jit->addIRModule({std::move(module), std::move(context)})));
  orc::ExecutorAddr entry;
  KERNEL_TRY(toStatus(jit->lookup(mlir::host::entrySymbol).moveInto(entry)));
  exitStatus = ::kernel::runtime::runHostProgram(entry.toPtr<KernelHostEntry>(),
                                                 selector, device);
  return {};
}

//===----------------------------------------------------------------------===//
// Executables
//===----------------------------------------------------------------------===//

Status NativeProgram::writeObject(StringRef path) {
  std::unique_ptr<TargetMachine> machine;
  KERNEL_TRY(createMachine(optimizes, machine));
  prepare(*machine);
  SmallString<0> object;
  raw_svector_ostream stream(object);
  legacy::PassManager passes;
  if (machine->addPassesToEmitFile(passes, stream, nullptr,
                                   CodeGenFileType::ObjectFile))
    return runError("LLVM cannot write object files for this machine");
  passes.run(*module);
  return toStatus(writeToOutput(path, [&](raw_ostream &file) {
    file << object;
    return Error::success();
  }));
}

/// The runtime's archive is in `lib`, beside the folder of this program.
static Status findRuntime(SmallString<128> &path) {
  path = sys::fs::getMainExecutable("", reinterpret_cast<void *>(findRuntime));
  sys::path::remove_filename(path);
  sys::path::append(path, "..", "lib", "libKernelRuntime.a");
  if (sys::fs::exists(path))
    return {};
  return runError("cannot link an executable: '", path.str(), "' is missing");
}

static Status findLinker(std::string &linker) {
  SmallVector<std::string> names = {"c++", "g++", "clang++", "clang++-22"};
  if (auto chosen = sys::Process::GetEnv("CXX"); chosen && !chosen->empty())
    names = {*chosen};
  for (const std::string &name : names)
    if (ErrorOr<std::string> found = sys::findProgramByName(name)) {
      linker = *found;
      return {};
    }
  return runError("cannot link an executable: there is no '", names.front(),
                  "'; install a C++ compiler, or name one in CXX");
}

static Status createTemporary(StringRef suffix, SmallString<128> &path) {
  std::error_code error = sys::fs::createTemporaryFile("kernelc", suffix, path);
  return error ? runError("cannot make a temporary file: ", error.message())
               : Status();
}

Status NativeProgram::link(std::string &bytes) {
  SmallString<128> runtime, object, executable;
  std::string linker;
  KERNEL_TRY(findRuntime(runtime));
  KERNEL_TRY(findLinker(linker));
  KERNEL_TRY(createTemporary("o", object));
  FileRemover objectRemover(object);
  KERNEL_TRY(createTemporary("out", executable));
  FileRemover executableRemover(executable);
  KERNEL_TRY(writeObject(object));
  std::string problem;
  if (sys::ExecuteAndWait(linker,
                          {linker, object, runtime, "-Wl,--gc-sections",
                           "-pthread", "-ldl", "-lm", "-o", executable},
                          std::nullopt, {}, 0, 0, &problem) != 0)
    return runError("'", linker, "' could not link the executable",
                    problem.empty() ? "" : ": ", problem);
  auto file = MemoryBuffer::getFile(executable);
  KERNEL_TRY(toStatus(errorCodeToError(file.getError())));
  bytes = (*file)->getBuffer();
  return {};
}
