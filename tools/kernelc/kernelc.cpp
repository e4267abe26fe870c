//===- kernelc.cpp - The compiler's command -------------------------------===//

#include "Verbs.h"
#include "kernel/Driver/Registration.h"
#include "mlir/IR/AsmState.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Support/Timing.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"

#include <csignal>

using namespace kernelc;

Status kernelc::selectKernels(const CommandLine &line, Compilation &compilation,
                              llvm::SmallVector<FuncOp> &kernels) {
  kernels = compilation.getKernels();
  if (line.launch.kernel.empty())
    return {};
  if (FuncOp named = compilation.findKernel(line.launch.kernel)) {
    kernels = {named};
    return {};
  }
  auto names = llvm::map_to_vector(
      kernels, [](FuncOp kernel) { return kernel.getName(); });
  return usageError("'", line.file, "' has no kernel '", line.launch.kernel,
                    "'; it has ",
                    names.empty() ? "none" : llvm::join(names, ", "));
}

static Status applyMLIRFlags(std::vector<const char *> flags) {
  if (flags.empty())
    return {};
  // Some of the flags name passes.
  mlir::kernel::registerPasses();
  mlir::registerAsmPrinterCLOptions();
  mlir::registerPassManagerCLOptions();
  mlir::registerDefaultTimingManagerCLOptions();
  flags.insert(flags.begin(), "kernelc");
  std::string problem;
  llvm::raw_string_ostream stream(problem);
  if (!llvm::cl::ParseCommandLineOptions(flags.size(), flags.data(), "",
                                         &stream))
    return usageError(StringRef(problem).trim().str());
  return {};
}

static Status checkOutputs(const CommandLine &line) {
  std::vector<std::string> outputs = {line.output};
  if (line.verb == "tune")
    outputs.push_back(line.compile.tuningFile);
  for (const kernel::runtime::NamedText &save : line.launch.saves)
    outputs.push_back(save.text);
  for (const std::string &output : outputs)
    if (llvm::any_of(line.files, [&](const std::string &file) {
          return llvm::sys::fs::equivalent(output, file);
        }))
      return usageError("'", output, "' is the source; write to another file");
  return {};
}

static int compile(CommandLine line, Survey *survey) {
  const mlir::kernel::Language *language =
      mlir::kernel::findLanguage(line.file);
  std::unique_ptr<llvm::MemoryBuffer> text;
  if (Status status = readSource(line.file, text); status.failed())
    return report(std::move(status));
  if (!language)
    return report(usageError("the name '", line.file, "' must end in ",
                             mlir::kernel::listExtensions(),
                             ", to tell its language"));
  if (Status status = line.readRecording(); status.failed())
    return report(std::move(status));
  if (Status status = line.checkDefinitions(language->name, isSurvey(line));
      status.failed())
    return report(std::move(status));
  if (isLispProgram(line, language->name, text->getBuffer()))
    return runLisp(line);
  if (line.expandsMacros && language->name != "clsl")
    return report(usageError("--expand-macros is for clsl files"));
  if (int status = line.expandsMacros ? expandMacros(line, text) : 0)
    return status;
  Compilation compilation(std::move(text), line.compile, llvm::errs());
  line.compile = compilation.getOptions();
  if (mlir::failed(compilation.import(*language)))
    return refused;
  if (Status status = line.compile.fixBarriers
                          ? applyLaunchFacts(line, compilation)
                          : Status();
      status.failed())
    return report(std::move(status));
  if (line.verb == "tune")
    return tune(line, compilation);
  if (line.verb == "run" || line.verb == "build")
    return (line.verb == "run" ? run : build)(line, compilation);
  return (line.verb == "check" ? check : explain)(line, compilation, survey);
}

/// Spares a run the tuning for devices that the machine does not have.
static std::vector<uint32_t> listVendors() {
  std::array<KernelDeviceProperties, 16> devices;
  size_t count = 0;
  // The run itself says what is wrong, if it needs a device.
  if (Status(kernelListDevices(devices.size(), devices.data(), &count))
          .failed())
    return {};
  std::vector<uint32_t> vendors;
  for (const auto &device : llvm::ArrayRef(devices).take_front(count))
    vendors.push_back(device.vendorId);
  return vendors;
}

static Status prepare(CommandLine &line, llvm::ArrayRef<const char *> words) {
  KERNEL_TRY(line.parse(words));
  if (line.verb == "run" || line.verb == "tune")
    line.compile.findVendors = [] {
      static const std::vector<uint32_t> vendors = listVendors();
      return vendors;
    };
  KERNEL_TRY(applyMLIRFlags(line.mlirFlags));
  return checkOutputs(line);
}

static int perform(const CommandLine &line) {
  if (line.verb == "devices")
    return kernelStatusReport(kernelPrintDevices());
  if (line.verb == "record")
    return record(line);
  if (runsUntouched(line))
    return report(runModule(line));
  int status = 0;
  if (line.verb == "help")
    printHelp();
  else if (line.verb == "version")
    llvm::outs() << "kernelc " KERNEL_VERSION "\n";
  else
    mlir::kernel::runOnLargeStack([&] {
      status = isSurvey(line) ? survey(line, compile) : compile(line, nullptr);
    });
  return status;
}

int main(int argc, const char **argv) {
  // A closed pipe and a file size limit are then errors, which get reported.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::vector<const char *> words(argv + 1, argv + argc);
  mlir::kernel::StatisticsFlag statistics(words);
  CommandLine line;
  if (Status status = prepare(line, words); status.failed())
    return report(std::move(status));
  int status = perform(line);
  int flushStatus = report(flushStandardOutput());
  return status != 0 ? status : flushStatus;
}
