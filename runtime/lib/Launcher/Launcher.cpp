//===- Launcher.cpp - Run one kernel from a command line ------------------===//

#include "kernel-runtime/Launcher.h"

#include "Launcher/Launcher.h"
#include "Support/Text.h"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <numeric>
#include <utility>

using namespace kernel;
using namespace kernel::runtime;
using Clock = std::chrono::steady_clock;

/// Gives in `view` the parameter as it is seen under `name`.
static Status findParameter(const KernelLayout &kernel, std::string_view name,
                            size_t &index, Parameter &view) {
  std::vector<Parameter> views = kernel.parameters;
  std::vector<size_t> owners(views.size());
  std::iota(owners.begin(), owners.end(), 0);
  for (size_t owner = 0; owner < kernel.parameters.size(); ++owner)
    for (const Alias &alias : kernel.parameters[owner].aliases) {
      Parameter &other = views.emplace_back(kernel.parameters[owner]);
      other.name = alias.name;
      other.type = alias.type.value_or(other.type);
      owners.push_back(owner);
    }
  std::optional<size_t> found = findByName(views, name);
  if (!found)
    return usageError("kernel '", kernel.name, "' has no parameter '", name,
                      "'; it has ", listNames(kernel.parameters));
  index = owners[*found];
  view = std::move(views[*found]);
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
    Parameter view;
    KERNEL_TRY(findParameter(kernel, name, index, view).within("--arg"));
    Argument &argument = arguments[index];
    if (argument.isGiven())
      return usageError("--arg ", name, " is given twice");
    argument = Argument(view);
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
  for (size_t index = 0; index < arguments.size(); ++index) {
    facts.push_back(arguments[index].getFacts());
    // It may have been given as another view, with another stride.
    if (Argument own(kernel.parameters[index]);
        facts.back().isGiven && own.getParameter().type.isRuntimeSized()) {
      KERNEL_TRY(own.takeSizeOf(arguments[index]));
      facts.back().length = own.getFacts().length;
    }
  }
  return {};
}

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

Status Launcher::addResult(std::string_view name,
                           std::vector<Result> &results) {
  size_t index = 0;
  Parameter view;
  KERNEL_TRY(findParameter(kernel, name, index, view));
  results.push_back({index, Argument(view)});
  return results.back().view.takeSizeOf(arguments[index]);
}

Status Launcher::prepare() {
  KERNEL_TRY(checkGeometry());
  KERNEL_TRY(parseArguments(kernel, options, arguments));
  for (Argument &argument : arguments)
    if (!argument.isGiven() && argument.getParameter().isUnused)
      KERNEL_TRY(argument.makeUp());
  KERNEL_TRY(checkComplete());
  for (const std::string &name : options.prints)
    KERNEL_TRY(addResult(name, printed).within("--print"));
  for (const auto &[name, path] : options.saves) {
    KERNEL_TRY(addResult(name, saved).within("--save"));
    if (path.empty())
      return usageError("--save ", name, ": expected a file's name after '='");
    KERNEL_TRY(saved.back().view.checkSavable(path).within("--save ", name));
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
  if (!keepsBytes)
    bytes = {};
  return {};
}

Status Launcher::download(Result &result) {
  const KernelArgument &value = values[result.index];
  Bytes &bytes = result.view.getBytes();
  KERNEL_TRY(bytes.allocate(result.view.getByteSize()));
  if (value.image)
    return kernelImageRead(value.image, bytes.size(), bytes.data());
  if (value.buffer)
    return kernelBufferRead(value.buffer, 0, bytes.size(), bytes.data());
  std::memcpy(bytes.data(), value.value.data, bytes.size());
  return {};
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
  for (Result &result : printed) {
    KERNEL_TRY(download(result));
    result.view.print(stdout);
    result.view.getBytes() = {};
  }
  std::fflush(stdout);
  for (size_t save = 0; save < saved.size(); ++save) {
    KERNEL_TRY(download(saved[save]));
    KERNEL_TRY(saved[save].view.save(options.saves[save].text));
    saved[save].view.getBytes() = {};
  }
  return {};
}

Status Launcher::time(double &milliseconds) {
  KERNEL_TRY(kernelTimerStart(device));
  KERNEL_TRY(launch(/*showsOutput=*/false));
  return kernelTimerStop(device, &milliseconds);
}

Status Launcher::measure(std::chrono::milliseconds warmUp,
                         std::vector<double> &times) {
  // An idle GPU takes a while to reach its full clock.
  bool isGpu = kernelDeviceGetProperties(device)->kind < KERNEL_DEVICE_CPU;
  for (auto warm = Clock::now() + warmUp; isGpu && Clock::now() < warm;)
    KERNEL_TRY(time(times.front()));
  for (double &milliseconds : times)
    KERNEL_TRY(time(milliseconds));
  std::ranges::sort(times);
  return {};
}

Status Launcher::benchmark(double firstMilliseconds) {
  std::vector<double> times(options.benchmark);
  KERNEL_TRY(measure(std::chrono::milliseconds(500), times));
  double median = (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
  std::printf("%s: median %.6f ms (least %.6f, most %.6f, of %zu on %s); "
              "the first launch took %.1f ms\n",
              kernel.name.c_str(), median, times.front(), times.back(),
              times.size(), kernelDeviceGetProperties(device)->name,
              firstMilliseconds);
  return {};
}

Status Launcher::open(KernelDevice givenDevice) {
  if (!givenDevice)
    KERNEL_TRY(kernelDeviceCreate(options.device.c_str(), &ownDevice));
  device = givenDevice ? givenDevice : ownDevice;
  for (Argument &argument : arguments)
    KERNEL_TRY(upload(argument, values.emplace_back())
                   .within("--arg ", argument.getParameter().name));
  kernelDeviceKeepOutput(device);
  return {};
}

Status Launcher::load(std::string_view bundle) {
  kernelProgramDestroy(std::exchange(program, nullptr));
  KERNEL_TRY(
      kernelProgramLoad(device, {bundle.data(), bundle.size()}, &program));
  return kernelProgramFind(program, kernel.name.c_str(), &function);
}

Status Launcher::run(std::string_view bundle, KernelDevice givenDevice) {
  KERNEL_TRY(open(givenDevice));
  // The uploads are no part of the first launch's time.
  if (options.benchmark)
    KERNEL_TRY(kernelDeviceWait(device));
  Clock::time_point start = Clock::now();
  KERNEL_TRY(load(bundle));
  KERNEL_TRY(launch(options.showsOutput));
  KERNEL_TRY(
      Status(kernelDeviceWait(device)).within("running '", kernel.name, "'"));
  std::chrono::duration<double, std::milli> first = Clock::now() - start;
  // What is printed and saved is the result of one launch, timed or not.
  KERNEL_TRY(report());
  if (options.benchmark)
    KERNEL_TRY(benchmark(first.count()));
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
