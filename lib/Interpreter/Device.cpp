//===- Device.cpp - The interpreter as a device of the runtime ------------===//

#include "kernel/Interpreter/Device.h"
#include "Launch.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "mlir/Parser/Parser.h"

#include <cstring>

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::interpreter;
namespace runtime = ::kernel::runtime;

namespace {

struct LoadedKernel final : runtime::Pipeline {
  LoadedKernel(OwningOpRef<ModuleOp> module, Program compiled,
               InterpreterFindings &findings)
      : module(std::move(module)), program(std::move(compiled)),
        reporter(program, findings) {}

  OwningOpRef<ModuleOp> module;
  Program program;
  Reporter reporter;
};

} // namespace

static char *getBytes(runtime::Buffer &buffer) {
  return static_cast<HostBuffer &>(buffer).bytes.data();
}

static Status allocate(uint64_t size, Pages<char> &pages) {
  Pages<char> fresh(size);
  if (!fresh)
    return runtime::runError("the host has no room for ", size, " bytes");
  pages = std::move(fresh);
  return {};
}

Interpreter::Interpreter(MLIRContext *context,
                         const InterpreterOptions &options,
                         InterpreterFindings &findings)
    : context(context), options(options), findings(findings) {
  this->options.subgroupSize =
      std::clamp(options.subgroupSize, 1U, InterpreterOptions::maxSubgroupSize);
  llvm::copy(StringRef("the interpreter"), properties.name);
  properties.kind = KERNEL_DEVICE_INTERPRETER;
  properties.features = KERNEL_FEATURE_ALL;
  properties.subgroupSize = this->options.subgroupSize;
  llvm::fill(properties.maxWorkgroupCount, UINT32_MAX);
  llvm::fill(properties.maxWorkgroupSize, UINT32_MAX);
  properties.maxInvocations = properties.maxSharedBytes =
      properties.maxUniformBytes = UINT32_MAX;
  properties.maxBuffers = properties.maxImages = UINT32_MAX;
  properties.maxImageSide = 1 << 15;
  properties.maxBufferBytes = UINT32_MAX;
  properties.memoryBytes = uint64_t{1} << 36;
}

Status Interpreter::createBuffer(uint64_t size,
                                 std::unique_ptr<Buffer> &buffer) {
  auto created = std::make_unique<HostBuffer>();
  KERNEL_TRY(allocate(size, created->bytes));
  buffer = std::move(created);
  return {};
}

Status Interpreter::zero(Buffer &buffer) {
  return allocate(buffer.size, static_cast<HostBuffer &>(buffer).bytes);
}

Status Interpreter::write(Buffer &buffer, uint64_t offset, uint64_t size,
                          const void *data) {
  std::memcpy(getBytes(buffer) + offset, data, size);
  return {};
}

Status Interpreter::read(Buffer &buffer, uint64_t offset, uint64_t size,
                         void *data) {
  std::memcpy(data, getBytes(buffer) + offset, size);
  return {};
}

Status Interpreter::copy(Buffer &source, uint64_t sourceOffset, Buffer &target,
                         uint64_t targetOffset, uint64_t size) {
  return write(target, targetOffset, size, getBytes(source) + sourceOffset);
}

Status Interpreter::createImage(KernelImageFormat format, uint32_t width,
                                uint32_t height,
                                std::unique_ptr<Image> &image) {
  auto created = std::make_unique<HostImage>();
  KERNEL_TRY(
      allocate(uint64_t{width} * height * runtime::getInfo(format).texelBytes,
               created->texels));
  image = std::move(created);
  return {};
}

Status Interpreter::write(Image &image, const void *texels) {
  std::memcpy(static_cast<HostImage &>(image).texels.data(), texels,
              image.getByteSize());
  return {};
}

Status Interpreter::read(Image &image, void *texels) {
  std::memcpy(texels, static_cast<HostImage &>(image).texels.data(),
              image.getByteSize());
  return {};
}

Status Interpreter::createPipeline(
    const runtime::KernelLayout &layout, const runtime::Variant &variant,
    const std::string &code, std::unique_ptr<runtime::Pipeline> &pipeline) {
  OwningOpRef<ModuleOp> module = parseSourceString<ModuleOp>(code, context);
  if (!module || !llvm::hasSingleElement(module->getOps<FuncOp>()))
    return runtime::usageError("its module is not the text of one kernel");
  FuncOp kernel = *module->getOps<FuncOp>().begin();
  if (kernel.getNumArguments() !=
      layout.parameters.size() + llvm::count_if(kernel.getArguments(), isView))
    return runtime::usageError(
        "its layout has other parameters than its module");
  FailureOr<Program> program = Program::compile(kernel);
  if (failed(program))
    return runtime::runError("the interpreter cannot run it");
  // Tuned code reads ahead of its tests, and drops what it did not want.
  if (variant.name != "portable")
    for (auto &memory : program->memories)
      memory.startsUndefined = false;
  pipeline = std::make_unique<LoadedKernel>(std::move(module),
                                            std::move(*program), findings);
  return {};
}

Status Interpreter::dispatch(runtime::Pipeline &pipeline,
                             const runtime::Dispatch &dispatch) {
  auto &loaded = static_cast<LoadedKernel &>(pipeline);
  return Launch(loaded.program, options, loaded.reporter, findings)
      .run(dispatch);
}

ModuleOp Interpreter::getModule(runtime::Pipeline &pipeline) {
  return *static_cast<LoadedKernel &>(pipeline).module;
}

Status Interpreter::startTimer() {
  timerStart = std::chrono::steady_clock::now();
  return {};
}

Status Interpreter::stopTimer(double &milliseconds) {
  milliseconds = std::chrono::duration<double, std::milli>(
                     std::chrono::steady_clock::now() - timerStart)
                     .count();
  return {};
}

KernelDevice mlir::kernel::createInterpreter(MLIRContext *context,
                                             const InterpreterOptions &options,
                                             InterpreterFindings &findings) {
  return runtime::wrapDevice(
      std::make_unique<Interpreter>(context, options, findings));
}
