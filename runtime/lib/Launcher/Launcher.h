//===- Launcher.h - One kernel, with its arguments --------------*- C++ -*-===//

#ifndef KERNEL_RUNTIME_LIB_LAUNCHER_LAUNCHER_H
#define KERNEL_RUNTIME_LIB_LAUNCHER_LAUNCHER_H

#include "Launcher/Argument.h"

#include <chrono>

namespace kernel::runtime {

class Launcher {
public:
  Launcher(const KernelLayout &kernel, const LaunchOptions &options)
      : kernel(kernel), options(options) {}
  ~Launcher();

  /// Finds every fault that needs no device.
  Status prepare();
  Status run(std::string_view bundle, KernelDevice givenDevice);

protected:
  /// Opens the device if none is given, and uploads the arguments.
  Status open(KernelDevice givenDevice);
  Status load(std::string_view bundle);
  Status checkGeometry() const;
  Status checkComplete() const;
  Status upload(Argument &argument, KernelArgument &value);
  /// One that is printed or saved.
  struct Result {
    size_t index;
    Argument view;
  };

  Status addResult(std::string_view name, std::vector<Result> &results);
  Status download(Result &result);
  Status launch(bool showsOutput);
  Status time(double &milliseconds);
  /// Fills `times`, the least first.
  Status measure(std::chrono::milliseconds warmUp, std::vector<double> &times);
  Status report();
  Status benchmark(double firstMilliseconds);

  const KernelLayout &kernel;
  const LaunchOptions &options;
  std::vector<Argument> arguments;
  /// The parameters that `options` print, and those that they save.
  std::vector<Result> printed;
  std::vector<Result> saved;

  KernelDevice device = nullptr;
  KernelDevice ownDevice = nullptr;
  KernelProgram program = nullptr;
  KernelFunction function = nullptr;
  std::vector<KernelArgument> values;
  /// Whether the arguments are kept, to be uploaded again.
  bool keepsBytes = false;
};

} // namespace kernel::runtime

#endif // KERNEL_RUNTIME_LIB_LAUNCHER_LAUNCHER_H
