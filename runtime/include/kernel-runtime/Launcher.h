//===- Launcher.h - Run one kernel from a command line ----------*- C++ -*-===//
//
// Shared by `kernelc run --kernel` and by executables built from kernels.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_RUNTIME_LAUNCHER_H
#define KERNEL_RUNTIME_LAUNCHER_H

#include "kernel-runtime/Device.h"

namespace kernel::runtime {

/// The two halves of `NAME=VALUE`.
struct NamedText {
  std::string name;
  std::string text;
};

struct LaunchOptions {
  std::string kernel;
  std::string device;
  std::optional<Extent> groups;
  /// If given, it must be the size that the kernel was compiled for.
  std::optional<Extent> threads;
  std::vector<NamedText> arguments;
  std::vector<std::string> prints;
  std::vector<NamedText> saves;
  /// How many dispatches to time; 0 for none.
  uint32_t benchmark = 0;
  /// Whether what the kernel prints goes to stdout.
  bool showsOutput = true;

  /// Each takes a value.
  static constexpr std::string_view flags[] = {
      "--kernel", "--device", "--groups", "--threads",
      "--arg",    "--print",  "--save",   "--benchmark"};

  /// These two take a flag's name without its dashes.
  static bool isFlag(std::string_view flag);
  Status set(std::string_view flag, std::string_view value);
};

/// The lines of `--help` for these flags, with an example of each `--arg` form.
std::string_view getLaunchHelp();

/// Runs one kernel of `bundle`, then prints and saves what `options` ask for.
/// With a null `device` it opens the one that `options` name, once the
/// arguments have proved sound. `kernelStatusReport` makes an exit status of
/// the result.
Status runLaunch(std::string_view bundle, const LaunchOptions &options,
                 KernelDevice device = nullptr);

/// Runs forms of one kernel on the same arguments, to compare them.
class Rehearsal {
public:
  struct Result {
    /// What each parameter that the kernel may write holds after one launch.
    std::vector<std::string> outputs;
    /// The median of a few more.
    double milliseconds = 0;
  };

  virtual ~Rehearsal() = default;
  /// Finds every fault of the arguments. `kernel` and `options` must outlive
  /// it.
  static Status create(const KernelLayout &kernel, const LaunchOptions &options,
                       std::unique_ptr<Rehearsal> &rehearsal);

  virtual const Device &getDevice() const = 0;
  virtual Status run(std::string_view bundle, Result &result) = 0;
};

/// What the command line says of one parameter, short of a buffer's contents.
struct ArgumentFacts {
  bool isGiven = false;
  /// A uniform's scalars in memory order, each as its bits.
  std::vector<uint64_t> scalars;
  /// The elements of a buffer whose type leaves its length open.
  uint64_t length = 0;
  uint32_t width = 0;
  uint32_t height = 0;
};

/// Gives an entry for each parameter of `kernel`. Arguments may be missing.
Status describeArguments(const KernelLayout &kernel,
                         const LaunchOptions &options,
                         std::vector<ArgumentFacts> &facts);

} // namespace kernel::runtime

#endif // KERNEL_RUNTIME_LAUNCHER_H
