//===- Compiler.cpp - The compiler's C API --------------------------------===//

#include "kernel-c/Compiler.h"
#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "kernel/Driver/Bundle.h"
#include "kernel/Driver/Compilation.h"
#include "kernel/Driver/DiagnosticRecorder.h"
#include "kernel/Transforms/Tuning/Profile.h"

using namespace mlir;
using namespace mlir::kernel;

static CompileOptions convert(const KernelCompileOptions &given) {
  CompileOptions options;
  options.optimize = given.optimize;
  options.fastMath = given.fastMath;
  options.fixBarriers = given.fixBarriers;
  options.keepDebugInfo = given.keepDebugInfo;
  options.warningsAreErrors = given.warningsAreErrors;
  options.target = given.target ? given.target : "";
  if (llvm::any_of(given.threads, [](uint32_t side) { return side != 0; }))
    llvm::transform(
        given.threads, options.import.threads.emplace().begin(),
        [](uint32_t side) { return std::clamp<uint32_t>(side, 1, INT32_MAX); });
  for (StringRef definition :
       ArrayRef(given.definitions, given.definitionCount)) {
    auto [name, value] = definition.split('=');
    options.import.definitions.emplace_back(name, value);
  }
  return options;
}

struct KernelCompilationImpl {
  KernelCompilationImpl(StringRef fileName, StringRef source,
                        const KernelCompileOptions &options)
      : compilation(llvm::MemoryBuffer::getMemBufferCopy(source, fileName),
                    convert(options), stream),
        recorder(compilation.getContext()) {}

  InFlightDiagnostic refuse() {
    return emitError(UnknownLoc::get(compilation.getContext()));
  }
  const std::string &keep(std::string text) {
    return kept.emplace_back(std::move(text));
  }
  LogicalResult check(StringRef fileName);
  FailureOr<std::string> emit(KernelOutput output, const char *name);

  std::string report;
  llvm::raw_string_ostream stream{report};
  Compilation compilation;
  DiagnosticRecorder recorder;
  bool isAccepted = false;
  std::deque<std::string> kept;
};

LogicalResult KernelCompilationImpl::check(StringRef fileName) {
  const Language *language = findLanguage(fileName);
  if (!language)
    return refuse() << "the name '" << fileName << "' must end in "
                    << listExtensions() << ", to tell its language";
  StringRef target = compilation.getOptions().target;
  if (!target.empty() && target != "portable" && !namesTargetFile(target) &&
      !findProfile(target))
    return refuse() << "there is no target '" << target << "'";
  return success(succeeded(compilation.import(*language)) &&
                 succeeded(compilation.check()));
}

FailureOr<std::string> KernelCompilationImpl::emit(KernelOutput output,
                                                   const char *name) {
  SmallVector<FuncOp> kernels = compilation.getKernels();
  if (name)
    kernels = {compilation.findKernel(name)};
  if (kernels.empty())
    return refuse() << "there is no kernel to emit";
  if (!kernels.front())
    return refuse() << "there is no kernel '" << StringRef(name) << "'";
  if (output == KERNEL_OUTPUT_BUNDLE)
    return compileBundle(kernels, compilation.getOptions());
  FailureOr<SPIRVModule> module =
      compileSPIRV(kernels, compilation.getOptions());
  if (failed(module))
    return failure();
  return output == KERNEL_OUTPUT_SPIRV ? module->binary : module->layout;
}

const char *kernelCompilerGetVersion() { return KERNEL_VERSION; }

void kernelCompileOptionsInitialize(KernelCompileOptions *out_options) {
  *out_options = {.optimize = true};
}

KernelCompilation kernelCompilationCreate(const char *fileName,
                                          KernelBytes source,
                                          const KernelCompileOptions *options) {
  KernelCompileOptions defaults;
  kernelCompileOptionsInitialize(&defaults);
  StringRef name = fileName ? fileName : "";
  StringRef text(static_cast<const char *>(source.data),
                 source.data ? source.size : 0);
  auto *result =
      new KernelCompilationImpl(name, text, options ? *options : defaults);
  runOnLargeStack([&] { result->isAccepted = succeeded(result->check(name)); });
  return result;
}

void kernelCompilationDestroy(KernelCompilation compilation) {
  runOnLargeStack([&] { delete compilation; });
}

bool kernelCompilationIsAccepted(KernelCompilation compilation) {
  return compilation->isAccepted;
}

bool kernelCompilationGetDiagnostic(KernelCompilation compilation, size_t index,
                                    KernelDiagnostic *out_diagnostic) {
  if (index >= compilation->recorder.get().size())
    return false;
  const auto &[severity, position, message] =
      compilation->recorder.get()[index];
  KernelDiagnostic result = {.severity = KERNEL_SEVERITY_NOTE,
                             .message = message.c_str()};
  if (severity == DiagnosticSeverity::Error)
    result.severity = KERNEL_SEVERITY_ERROR;
  else if (severity == DiagnosticSeverity::Warning)
    result.severity = compilation->compilation.getOptions().warningsAreErrors
                          ? KERNEL_SEVERITY_ERROR
                          : KERNEL_SEVERITY_WARNING;
  if (position) {
    result.line = position.getStartLine();
    result.column = position.getStartColumn();
    result.endLine = position.getEndLine();
    result.endColumn = position.getEndColumn();
  }
  *out_diagnostic = result;
  return true;
}

const char *kernelCompilationGetReport(KernelCompilation compilation) {
  return compilation->keep(compilation->report).c_str();
}

const char *kernelCompilationGetKernelName(KernelCompilation compilation,
                                           size_t index) {
  if (!compilation->isAccepted)
    return nullptr;
  SmallVector<FuncOp> kernels = compilation->compilation.getKernels();
  return index < kernels.size()
             ? compilation->keep(kernels[index].getName().str()).c_str()
             : nullptr;
}

bool kernelCompilationGetParameter(KernelCompilation compilation,
                                   const char *name, size_t index,
                                   KernelParameter *out_parameter) {
  FuncOp kernel = compilation->isAccepted && name
                      ? compilation->compilation.findKernel(name)
                      : nullptr;
  if (!kernel || index >= kernel.getNumArguments())
    return false;
  Value parameter = kernel.getArgument(index);
  auto type = cast<RefType>(parameter.getType());
  Space space = type.getSpace();
  Binding binding = Bindings(kernel).parameters[index];
  *out_parameter = {
      .name = compilation->keep(kernel.getParameterName(index).str()).c_str(),
      .kind = binding.isPushConstant    ? KERNEL_PARAMETER_PUSH_CONSTANT
              : space == Space::Uniform ? KERNEL_PARAMETER_UNIFORM
              : space == Space::Storage ? KERNEL_PARAMETER_BUFFER
                                        : KERNEL_PARAMETER_IMAGE,
      .set = binding.set,
      .binding = binding.binding,
      .isWritten = llvm::any_of(parameter.getUsers(),
                                [](Operation *user) {
                                  auto access =
                                      dyn_cast<AccessOpInterface>(user);
                                  return access && access.writes();
                                }),
      .offset = binding.offset,
      .size = space == Space::Image
                  ? 0
                  : TypeLayout(type.getElement(), space).size};
  return true;
}

bool kernelCompilationEmit(KernelCompilation compilation, KernelOutput output,
                           const char *name, KernelBytes *out_bytes) {
  FailureOr<std::string> bytes;
  if (compilation->isAccepted)
    runOnLargeStack([&] { bytes = compilation->emit(output, name); });
  if (failed(bytes))
    return false;
  const std::string &kept = compilation->keep(std::move(*bytes));
  *out_bytes = {kept.data(), kept.size()};
  return true;
}
