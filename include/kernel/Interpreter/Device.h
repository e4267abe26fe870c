//===- Device.h - The interpreter as a device of the runtime ----*- C++ -*-===//

#ifndef KERNEL_INTERPRETER_DEVICE_H
#define KERNEL_INTERPRETER_DEVICE_H

#include "kernel/Interpreter/Interpreter.h"
#include "mlir/IR/BuiltinOps.h"

#include <chrono>

namespace mlir::kernel {

/// What stands behind `createInterpreter`. It does all its work at once, so
/// there is never anything to wait for.
class Interpreter : public ::kernel::runtime::Device {
public:
  using Buffer = ::kernel::runtime::Buffer;
  using Image = ::kernel::runtime::Image;
  using Pipeline = ::kernel::runtime::Pipeline;
  using Status = ::kernel::runtime::Status;

  Interpreter(MLIRContext *context, const InterpreterOptions &options,
              InterpreterFindings &findings);

  const KernelDeviceProperties &getProperties() const override {
    return properties;
  }
  std::vector<::kernel::runtime::Counter> getCounters() const override {
    return findings.getCounters();
  }

  Status createBuffer(uint64_t size, std::unique_ptr<Buffer> &buffer) override;
  Status zero(Buffer &buffer) override;
  Status write(Buffer &buffer, uint64_t offset, uint64_t size,
               const void *data) override;
  Status read(Buffer &buffer, uint64_t offset, uint64_t size,
              void *data) override;
  Status copy(Buffer &source, uint64_t sourceOffset, Buffer &target,
              uint64_t targetOffset, uint64_t size) override;

  Status createImage(KernelImageFormat format, uint32_t width, uint32_t height,
                     std::unique_ptr<Image> &image) override;
  Status write(Image &image, const void *texels) override;
  Status read(Image &image, void *texels) override;

  Status createPipeline(const ::kernel::runtime::KernelLayout &layout,
                        const ::kernel::runtime::Variant &variant,
                        const std::string &code,
                        std::unique_ptr<Pipeline> &pipeline) override;
  Status dispatch(Pipeline &pipeline,
                  const ::kernel::runtime::Dispatch &dispatch) override;

  Status wait() override { return {}; }
  Status startTimer() override;
  Status stopTimer(double &milliseconds) override;

protected:
  static ModuleOp getModule(Pipeline &pipeline);

private:
  MLIRContext *context;
  InterpreterOptions options;
  InterpreterFindings &findings;
  KernelDeviceProperties properties = {};
  std::chrono::steady_clock::time_point timerStart;
};

} // namespace mlir::kernel

#endif // KERNEL_INTERPRETER_DEVICE_H
