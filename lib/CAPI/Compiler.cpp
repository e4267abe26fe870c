//===- Compiler.cpp - The C API that compiles -----------------------------===//

#include "Handle.h"
#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "kernel/Driver/Bundle.h"
#include "kernel/Target/SPIRV/Layout.h"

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

static FailureOr<std::string> emit(KernelCompilationImpl &handle,
                                   KernelOutput output, const char *name) {
  SmallVector<FuncOp> kernels = handle.kernels;
  if (name)
    kernels = {handle.compilation.findKernel(name)};
  if (kernels.empty())
    return handle.refuse() << "there is no kernel to emit";
  if (!kernels.front())
    return handle.refuse() << "there is no kernel '" << StringRef(name) << "'";
  if (output == KERNEL_OUTPUT_BUNDLE)
    return compileBundle(kernels, handle.request.compile);
  FailureOr<SPIRVModule> module = compileSPIRV(kernels, handle.request.compile);
  if (failed(module))
    return failure();
  return output == KERNEL_OUTPUT_SPIRV ? module->binary : module->layout;
}

static KernelCompilation create(const Request &request, KernelBytes source) {
  StringRef text(static_cast<const char *>(source.data),
                 source.data ? source.size : 0);
  KernelCompilation created = nullptr;
  runOnLargeStack([&] { created = new KernelCompilationImpl(request, text); });
  return created;
}

static Status readRequest(Request &request, const char *const *words) {
  std::vector<Flag> flags = request.getCompileFlags();
  llvm::append_range(flags, selectFlags(request, {"--kernel", "--threads"}));
  KERNEL_TRY(takeFlags(flags, words));
  KERNEL_TRY(request.finish());
  if (const Language *language = findLanguage(request.file))
    KERNEL_TRY(request.checkDefinitions(language->name));
  return request.readRecording();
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
  return create({.file = fileName ? fileName : "",
                 .compile = convert(options ? *options : defaults)},
                source);
}

KernelStatus
kernelCompilationCreateWithFlags(const char *fileName, KernelBytes source,
                                 const char *const *flags,
                                 KernelCompilation *out_compilation) {
  KERNEL_REQUIRE(fileName);
  KERNEL_REQUIRE(out_compilation);
  Request request = {.file = fileName};
  Status status = readRequest(request, flags);
  if (!status.failed())
    *out_compilation = create(request, source);
  return status.release();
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
  return compilation->keep(compilation->report);
}

const char *kernelCompilationGetKernelName(KernelCompilation compilation,
                                           size_t index) {
  return index < compilation->kernels.size()
             ? compilation->keep(compilation->kernels[index].getName())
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
      .name = compilation->keep(kernel.getParameterName(index)),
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

KernelStatus kernelCompilationGetSignature(KernelCompilation compilation,
                                           const char *kernel,
                                           const char **out_json) {
  KERNEL_REQUIRE(compilation);
  KERNEL_REQUIRE(out_json);
  return compilation->withKernels(kernel, [&](ArrayRef<FuncOp> kernels) {
    std::vector<KernelLayout> layouts;
    for (FuncOp each : kernels)
      layouts.push_back({each, {VariantLayout("portable", each)}});
    *out_json = compilation->keep(writeLayout(layouts));
    return Status();
  });
}

bool kernelCompilationEmit(KernelCompilation compilation, KernelOutput output,
                           const char *name, KernelBytes *out_bytes) {
  FailureOr<std::string> bytes;
  if (compilation->isAccepted)
    runOnLargeStack([&] { bytes = emit(*compilation, output, name); });
  if (failed(bytes))
    return false;
  *out_bytes = {compilation->keep(*bytes), bytes->size()};
  return true;
}

KernelStatus kernelCompilationEmitForDevice(KernelCompilation compilation,
                                            KernelDevice device,
                                            const char *kernel,
                                            KernelBytes *out_bundle) {
  KERNEL_REQUIRE(compilation);
  KERNEL_REQUIRE(device);
  KERNEL_REQUIRE(out_bundle);
  const KernelDeviceProperties &properties = *kernelDeviceGetProperties(device);
  CompileOptions options = compilation->request.compile;
  options.interpret = properties.kind == KERNEL_DEVICE_INTERPRETER;
  options.findVendors = [&] { return std::vector{properties.vendorId}; };
  return compilation->withKernels(kernel, [&](ArrayRef<FuncOp> kernels) {
    if (!findLanguage(compilation->request.file)->isBinary)
      options.quotedSource =
          compilation->compilation.getSource().getMemoryBuffer(1);
    FailureOr<std::string> bundle = compileBundle(kernels, options);
    if (failed(bundle))
      return refusal();
    *out_bundle = {compilation->keep(*bundle), bundle->size()};
    return Status();
  });
}
