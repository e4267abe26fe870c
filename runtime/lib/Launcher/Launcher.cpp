//===- Launcher.cpp - Run one kernel from a command line ------------------===//

#include "kernel-runtime/Launcher.h"

#include "Launcher/Argument.h"
#include "Support/Text.h"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>

using namespace kernel;
using namespace kernel::runtime;

static Status findParameter(const KernelLayout &kernel, std::string_view name,
                            size_t &index) {
  std::optional<size_t> found = findByName(kernel.parameters, name);
  if (!found)
    return usageError("kernel '", kernel.name, "' has no parameter '", name,
                      "'; it has ", listNames(kernel.parameters));
  index = *found;
  return {};
}

/// Gives an argument for each parameter, whether or not it is given.
static Status parseArguments(const KernelLayout &kernel,
                             const LaunchOptions &options,
                             std::vector<Argument> &arguments) {
  for (const Parameter &parameter : kernel.parameters)
    arguments.emplace_back(parameter);
  for (const auto &[name, text] : options.arguments) {
    size_t index = 0;
    KERNEL_TRY(findParameter(kernel, name, index).within("--arg"));
    Argument &argument = arguments[index];
    if (argument.isGiven())
      return usageError("--arg ", name, " is given twice");
    KERNEL_TRY(argument.parse(text).within("--arg ", name));
    if (argument.getParameter().kind == Parameter::Kind::Uniform)
      KERNEL_TRY(argument.generate());
  }
  return {};
}

Status runtime::describeArguments(const KernelLayout &kernel,
                                  const LaunchOptions &options,
                                  std::vector<ArgumentFacts> &facts) {
  std::vector<Argument> arguments;
  KERNEL_TRY(parseArguments(kernel, options, arguments));
  facts.clear();
  for (const Argument &argument : arguments)
    facts.push_back(argument.getFacts());
  return {};
}

namespace {

class Launcher {
public:
  Launcher(const KernelLayout &kernel, const LaunchOptions &options)
      : kernel(kernel), options(options) {}
  ~Launcher();

  /// Finds every fault that needs no device.
  Status prepare();
  Status run(std::string_view bundle, KernelDevice givenDevice);

private:
  Status checkGeometry() const;
  Status checkComplete() const;
  Status upload(Argument &argument, KernelArgument &value);
  Status download(size_t index);
  Status launch(bool showsOutput);
  Status time(double &milliseconds);
  Status report();
  Status benchmark();

  const KernelLayout &kernel;
  const LaunchOptions &options;
  std::vector<Argument> arguments;
  /// The parameters that `options` print, and those that they save.
  std::vector<size_t> printed;
  std::vector<size_t> saved;

  KernelDevice device = nullptr;
  KernelDevice ownDevice = nullptr;
  KernelProgram program = nullptr;
  KernelFunction function = nullptr;
  std::vector<KernelArgument> values;
};

} // namespace

Launcher::~Launcher() {
  for (const KernelArgument &value : values) {
    kernelBufferDestroy(value.buffer);
    kernelImageDestroy(value.image);
  }
  kernelProgramDestroy(program);
  kernelDeviceDestroy(ownDevice);
}

Status Launcher::checkGeometry() const {
  if (kernel.stage != "compute")
    return usageError("'", kernel.name, "' is a ", kernel.stage,
                      " shader, and only a compute shader can be run");
  if (!options.groups)
    return usageError("say how many workgroups of '", kernel.name,
                      "' to run, with --groups X[,Y[,Z]]");
  const Extent &size = kernel.workgroupSize;
  if (options.threads && *options.threads != size)
    return usageError("--threads: kernel '", kernel.name,
                      "' has the workgroup size ", size[0], ",", size[1], ",",
                      size[2]);
  return {};
}

Status Launcher::checkComplete() const {
  std::string missing;
  for (const Argument &argument : arguments)
    if (!argument.isGiven())
      missing += concat(missing.empty() ? "" : "; and ", "'",
                        argument.getParameter().name, "', which takes ",
                        argument.describeExpected());
  if (missing.empty())
    return {};
  return usageError("kernel '", kernel.name, "' is missing the argument ",
                    missing);
}

Status Launcher::prepare() {
  KERNEL_TRY(checkGeometry());
  KERNEL_TRY(parseArguments(kernel, options, arguments));
  KERNEL_TRY(checkComplete());
  for (const std::string &name : options.prints)
    KERNEL_TRY(
        findParameter(kernel, name, printed.emplace_back()).within("--print"));
  for (const auto &[name, path] : options.saves) {
    KERNEL_TRY(
        findParameter(kernel, name, saved.emplace_back()).within("--save"));
    if (path.empty())
      return usageError("--save ", name, ": expected a file's name after '='");
    KERNEL_TRY(
        arguments[saved.back()].checkSavable(path).within("--save ", name));
  }
  return {};
}

Status Launcher::upload(Argument &argument, KernelArgument &value) {
  const Parameter &parameter = argument.getParameter();
  Bytes &bytes = argument.getBytes();
  if (parameter.kind == Parameter::Kind::Uniform) {
    value.value = {bytes.data(), bytes.size()};
    return {};
  }
  const KernelDeviceProperties &limits = *kernelDeviceGetProperties(device);
  bool isImage = parameter.kind == Parameter::Kind::Image;
  uint64_t size = argument.getByteSize();
  if (uint64_t limit = isImage ? limits.memoryBytes : limits.maxBufferBytes;
      size > limit)
    return runError("it needs ", size, " bytes, and the device allows ", limit);
  if (!argument.isZero())
    KERNEL_TRY(argument.generate());
  KERNEL_TRY(
      isImage
          ? kernelImageCreate(device, parameter.format, argument.getWidth(),
                              argument.getHeight(), bytes.data(), &value.image)
          : kernelBufferCreate(device, size, bytes.data(), &value.buffer));
  bytes = {};
  return {};
}

Status Launcher::download(size_t index) {
  Bytes &bytes = arguments[index].getBytes();
  if (bytes.data())
    return {};
  KERNEL_TRY(bytes.allocate(arguments[index].getByteSize()));
  if (values[index].image)
    return kernelImageRead(values[index].image, bytes.size(), bytes.data());
  return kernelBufferRead(values[index].buffer, 0, bytes.size(), bytes.data());
}

Status Launcher::launch(bool showsOutput) {
  auto [x, y, z] = *options.groups;
  Status outcome =
      kernelLaunch(function, x, y, z, values.data(), values.size());
  const char *text = nullptr;
  size_t size = 0;
  KERNEL_TRY(kernelDeviceTakeOutput(device, &text, &size));
  if (showsOutput && size != 0) {
    std::fwrite(text, 1, size, stdout);
    // What follows starts a line.
    std::fputs(text[size - 1] == '\n' ? "" : "\n", stdout);
    std::fflush(stdout);
  }
  return outcome;
}

Status Launcher::report() {
  for (size_t index : printed) {
    KERNEL_TRY(download(index));
    arguments[index].print(stdout);
  }
  std::fflush(stdout);
  for (size_t save = 0; save < saved.size(); ++save) {
    KERNEL_TRY(download(saved[save]));
    KERNEL_TRY(arguments[saved[save]].save(options.saves[save].text));
  }
  return {};
}

Status Launcher::time(double &milliseconds) {
  KERNEL_TRY(kernelTimerStart(device));
  KERNEL_TRY(launch(/*showsOutput=*/false));
  return kernelTimerStop(device, &milliseconds);
}

Status Launcher::benchmark() {
  // An idle GPU takes a while to reach its full clock.
  using Clock = std::chrono::steady_clock;
  bool isGpu = kernelDeviceGetProperties(device)->kind < KERNEL_DEVICE_CPU;
  auto warm = Clock::now() + std::chrono::milliseconds(isGpu ? 500 : 0);
  std::vector<double> times(options.benchmark);
  while (Clock::now() < warm)
    KERNEL_TRY(time(times.front()));
  for (double &milliseconds : times)
    KERNEL_TRY(time(milliseconds));
  std::ranges::sort(times);
  double median = (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
  std::printf("%s: median %.6f ms (least %.6f, most %.6f, of %zu on %s)\n",
              kernel.name.c_str(), median, times.front(), times.back(),
              times.size(), kernelDeviceGetProperties(device)->name);
  return {};
}

Status Launcher::run(std::string_view bundle, KernelDevice givenDevice) {
  if (!givenDevice)
    KERNEL_TRY(kernelDeviceCreate(options.device.c_str(), &ownDevice));
  device = givenDevice ? givenDevice : ownDevice;
  KERNEL_TRY(
      kernelProgramLoad(device, {bundle.data(), bundle.size()}, &program));
  KERNEL_TRY(kernelProgramFind(program, kernel.name.c_str(), &function));
  for (Argument &argument : arguments)
    KERNEL_TRY(upload(argument, values.emplace_back())
                   .within("--arg ", argument.getParameter().name));
  kernelDeviceKeepOutput(device);
  KERNEL_TRY(launch(options.showsOutput));
  KERNEL_TRY(
      Status(kernelDeviceWait(device)).within("running '", kernel.name, "'"));
  // What is printed and saved is the result of one launch, timed or not.
  KERNEL_TRY(report());
  if (options.benchmark)
    KERNEL_TRY(benchmark());
  if (std::fflush(stdout) != 0 || std::ferror(stdout))
    return runError("cannot write the output: ", std::strerror(errno));
  return {};
}

Status runtime::runLaunch(std::string_view bundle, const LaunchOptions &options,
                          KernelDevice device) {
  Bundle unpacked;
  KERNEL_TRY(unpackBundle(bundle, unpacked));
  size_t index = 0;
  KERNEL_TRY(unpacked.layout.find(options.kernel, index).within("--kernel"));
  Launcher launcher(unpacked.layout.kernels[index], options);
  KERNEL_TRY(launcher.prepare());
  return launcher.run(bundle, device);
}

static Status printHelp(std::string_view program, std::string_view bundle) {
  Bundle unpacked;
  KERNEL_TRY(unpackBundle(bundle, unpacked));
  std::string text = concat(
      "usage: ", program, " --groups X[,Y[,Z]] [FLAG]...\n\n", getLaunchHelp());
  for (const KernelLayout &kernel : unpacked.layout.kernels) {
    text += concat("\nkernel ", kernel.name, "\n");
    for (const Parameter &parameter : kernel.parameters)
      text += concat("  ", parameter.name, ": ",
                     Argument(parameter).describeExpected(), "\n");
  }
  std::fputs(text.c_str(), stdout);
  return {};
}

static Status runMain(std::string_view bundle, int argc,
                      const char *const *argv) {
  LaunchOptions options;
  for (int index = 1; index < argc; ++index) {
    std::string_view word = argv[index];
    if (word == "--help" || word == "-h")
      return printHelp(argv[0], bundle);
    size_t equals = word.find('=');
    std::string_view flag = word.substr(0, equals);
    if (!flag.starts_with("--") || !LaunchOptions::isFlag(flag.substr(2)))
      return usageError("unknown flag '", flag, "'; --help lists the flags");
    bool isJoined = equals != std::string_view::npos;
    if (!isJoined && ++index == argc)
      return usageError(flag, " needs a value");
    KERNEL_TRY(options.set(flag.substr(2),
                           isJoined ? word.substr(equals + 1) : argv[index]));
  }
  return runLaunch(bundle, options);
}

int kernelLauncherMain(KernelBytes bundle, int argc, const char *const *argv) {
  // A closed pipe or a full quota is then an error like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::string_view bytes(static_cast<const char *>(bundle.data), bundle.size);
  return kernelStatusReport(runMain(bytes, argc, argv).release());
}
