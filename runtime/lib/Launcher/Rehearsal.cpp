//===- Rehearsal.cpp - Run forms of one kernel to compare them ------------===//

#include "Core/Handles.h"
#include "Launcher/Launcher.h"

#include <utility>

using namespace kernel::runtime;

namespace {
class RehearsalImpl : public Rehearsal, public Launcher {
public:
  using Launcher::Launcher;

  Status start() {
    keepsBytes = true;
    KERNEL_TRY(prepare());
    return open(nullptr);
  }
  const Device &getDevice() const override { return *device->device; }
  Status run(std::string_view bundle, Rehearsal::Result &result) override;

private:
  Status restore(size_t index);
};
} // namespace

/// Gives a parameter what it held at first.
Status RehearsalImpl::restore(size_t index) {
  KernelArgument &value = values[index];
  kernelBufferDestroy(std::exchange(value.buffer, nullptr));
  kernelImageDestroy(std::exchange(value.image, nullptr));
  return upload(arguments[index], value);
}

Status RehearsalImpl::run(std::string_view bundle, Rehearsal::Result &result) {
  constexpr size_t timedLaunches = 7;
  KERNEL_TRY(load(bundle));
  std::vector<Launcher::Result> written;
  for (const Parameter &parameter : kernel.parameters)
    if (parameter.isWritable) {
      KERNEL_TRY(addResult(parameter.name, written));
      KERNEL_TRY(restore(written.back().index));
    }
  KERNEL_TRY(launch(/*showsOutput=*/false));
  KERNEL_TRY(kernelDeviceWait(device));
  result.outputs.clear();
  for (Launcher::Result &output : written) {
    KERNEL_TRY(download(output));
    Bytes bytes = std::move(output.view.getBytes());
    result.outputs.emplace_back(reinterpret_cast<const char *>(bytes.data()),
                                bytes.size());
  }
  std::vector<double> times(timedLaunches);
  KERNEL_TRY(measure(std::chrono::milliseconds(100), times));
  result.milliseconds = times[timedLaunches / 2];
  return {};
}

Status Rehearsal::create(const KernelLayout &kernel,
                         const LaunchOptions &options,
                         std::unique_ptr<Rehearsal> &rehearsal) {
  auto made = std::make_unique<RehearsalImpl>(kernel, options);
  KERNEL_TRY(made->start());
  rehearsal = std::move(made);
  return {};
}
