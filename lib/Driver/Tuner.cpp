//===- Tuner.cpp - Search for the fastest form on a device ----------------===//

#include "kernel/Driver/Tuner.h"
#include "Outputs.h"
#include "Variants.h"
#include "kernel/Analysis/Symbolic/Trace.h"
#include "kernel/Driver/Bundle.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::kernel;
namespace runtime = ::kernel::runtime;
using runtime::Rehearsal;
using runtime::Status;
using Clock = std::chrono::steady_clock;

/// A candidate must beat the best by more than a device's noise.
constexpr double leastGain = 0.02;
/// A driver may take minutes over a larger module, and cannot be stopped.
constexpr size_t maxModuleBytes = size_t{256} << 10;

/// The first shape of matrices that `device` multiplies with these `types`.
static std::array<int32_t, 3> findMatrixShape(const runtime::Device &device,
                                              StringRef types) {
  for (std::array shape : {std::array{16, 16, 32},
                           {16, 16, 16},
                           {8, 16, 32},
                           {8, 16, 16},
                           {8, 8, 16},
                           {8, 8, 8}})
    if (device.hasMatrixProduct(llvm::formatv("{0}x{1}x{2} {3}", shape[0],
                                              shape[1], shape[2], types)
                                    .str()))
      return shape;
  return {};
}

/// Vulkan tells no prices, so those of the built-in profile stand in. They only
/// decide where the search starts.
static Profile describe(const runtime::Device &device) {
  constexpr unsigned busyOfCpu = 1024, busyOfIntegrated = 8192;
  const KernelDeviceProperties &limits = device.getProperties();
  for (const Profile &builtIn : getProfiles())
    if (builtIn.vendorId == limits.vendorId)
      return builtIn;
  Profile profile = getProfiles().front();
  profile.name = "device";
  profile.vendorId = limits.vendorId;
  profile.subgroupSize =
      std::clamp(llvm::bit_floor(limits.subgroupSize), 2U, 128U);
  profile.maxSharedBytes = limits.maxSharedBytes;
  if (limits.kind != KERNEL_DEVICE_DISCRETE_GPU)
    profile.busyInvocations =
        limits.kind == KERNEL_DEVICE_CPU ? busyOfCpu : busyOfIntegrated;
  profile.halfProduct = findMatrixShape(device, "f16 f16 f32");
  profile.byteProduct = findMatrixShape(device, "i8 i8 i32");
  return profile;
}

/// Changes to the best choices so far, the weightiest first. Those that do not
/// bear on a kernel give code that has been timed already.
static SmallVector<StringRef> listChanges(FuncOp kernel) {
  unsigned axes = std::max<unsigned>(getHighestAxis(kernel),
                                     kernel.getWorkgroupSize()[1] > 1);
  SmallVector<StringRef> changes;
  if (axes >= 1)
    changes = {"block=128,128,16", "block=128,64,16", "block=64,64,16",
               "block=64,32,16",   "block=32,32,16",  "block=128,128,8",
               "block=128,128,32", "block=64,64,32",  "block=0",
               "unstage=0",        "coarsen=4,2",     "coarsen=4,4",
               "coarsen=4,8",      "coarsen=2,2",     "coarsen=1,2",
               "coarsen=1,8"};
  if (axes == 2)
    changes.append({"coarsen=4,1,4", "coarsen=4,2,2", "coarsen=1,2,4"});
  changes.append({"coarsen=1", "coarsen=2", "coarsen=4", "coarsen=8",
                  "coarsen=16", "merge=1", "merge=2", "merge=4", "merge=8",
                  "merge=16", "merge=64", "merge=256"});
  if (getHighestAxis(kernel) >= 1)
    changes.append({"merge=1,2", "merge=2,2", "merge=4,4", "merge=8,8"});
  changes.append({"keep=0", "keep=4", "keep=16", "ahead=0"});
  return changes;
}

namespace {
class Tuner {
public:
  Tuner(FuncOp kernel, const CompileOptions &options, const TunerOptions &tuner,
        raw_ostream &progress)
      : kernel(kernel), options(options), tuner(tuner), progress(progress),
        deadline(Clock::now() + tuner.timeLimit) {}
  Status run(std::optional<TunerResult> &result);

private:
  Status start(StringRef portable);
  /// Gives its time if it was run and was right, and makes it the best if it
  /// is.
  std::optional<double> tryOut(const TuningChoices &choices);
  void search();
  void passOver(StringRef name, StringRef reason) {
    progress << llvm::formatv("{0,15}  {1}: {2}\n", "passed over", name,
                              reason);
  }
  bool isTooLarge(StringRef bundle) const;

  FuncOp kernel;
  CompileOptions options;
  const TunerOptions &tuner;
  raw_ostream &progress;
  Clock::time_point deadline;
  runtime::Bundle layout;
  std::unique_ptr<Rehearsal> rehearsal;
  Rehearsal::Result reference;
  llvm::StringSet<> triedChoices, triedCode;
  TunerResult found;
};
} // namespace

Status Tuner::start(StringRef portable) {
  KERNEL_TRY(runtime::unpackBundle(portable, layout));
  KERNEL_TRY(
      Rehearsal::create(layout.layout.kernels[0], tuner.launch, rehearsal));
  const KernelDeviceProperties &device = rehearsal->getDevice().getProperties();
  progress << "tuning '" << kernel.getName() << "' on " << device.name
           << ", for up to " << tuner.timeLimit.count() << " s\n";
  KERNEL_TRY(rehearsal->run(portable, reference));
  progress << llvm::formatv("{0,12:f4} ms  portable\n", reference.milliseconds);
  const Profile *named = findProfile(options.target);
  TargetAttr target = getTarget(kernel);
  if (!target)
    target = getTargetAttr(kernel.getContext(),
                           named ? *named : describe(rehearsal->getDevice()));
  found = {{kernel.getName().str(), getFingerprint(kernel, options.fastMath),
            device.name, device.vendorId, target,
            static_cast<uint64_t>(
                std::min(llvm::product_of(*tuner.launch.groups, 1.0), 0x1p62))},
           reference.milliseconds,
           reference.milliseconds};
  return {};
}

/// A kernel that is large as it was written may still double.
bool Tuner::isTooLarge(StringRef bundle) const {
  runtime::Bundle unpacked;
  size_t limit = std::max(maxModuleBytes, 2 * layout.modules.front().size());
  return runtime::unpackBundle(bundle, unpacked).failed() ||
         llvm::any_of(unpacked.modules,
                      [&](StringRef code) { return code.size() > limit; });
}

std::optional<double> Tuner::tryOut(const TuningChoices &choices) {
  std::string name = choices.print();
  if (!triedChoices.insert(name).second)
    return std::nullopt;
  Tuning candidate = found.best;
  candidate.choices = choices;
  FailureOr<std::string> bundle = compileCandidate(kernel, candidate, options);
  if (failed(bundle) || !triedCode.insert(*bundle).second)
    return std::nullopt;
  name = name.empty() ? "as the cost models choose" : name;
  if (isTooLarge(*bundle)) {
    passOver(name, "it has too much code");
    return std::nullopt;
  }
  Rehearsal::Result result;
  bool hasRun = !rehearsal->run(*bundle, result).failed();
  if (!hasRun || !haveSameOutputs(kernel, options.fastMath, result.outputs,
                                  reference.outputs)) {
    passOver(name, hasRun ? "its output differs" : "the device cannot run it");
    return std::nullopt;
  }
  bool isBest = result.milliseconds < found.milliseconds * (1 - leastGain);
  progress << llvm::formatv("{0,12:f4} ms  {1}{2}\n", result.milliseconds, name,
                            isBest ? "  (the best so far)" : "");
  if (isBest) {
    found.best = candidate;
    found.milliseconds = result.milliseconds;
  }
  return result.milliseconds;
}

/// One change at a time, until a whole round of them finds nothing better.
void Tuner::search() {
  SmallVector<StringRef> changes = listChanges(kernel);
  for (double before = 0; before != found.milliseconds;) {
    before = found.milliseconds;
    for (StringRef change : changes) {
      if (Clock::now() >= deadline) {
        progress << "the time is up\n";
        return;
      }
      TuningChoices choices = found.best.choices.value_or(options.choices);
      choices.parse(change);
      tryOut(choices);
    }
  }
}

Status Tuner::run(std::optional<TunerResult> &result) {
  CompileOptions plain = options;
  plain.target = "portable";
  plain.choices = {};
  OwningOpRef<ModuleOp> alone = isolate(kernel);
  (*alone)->removeAttr(targetAttrName);
  FailureOr<std::string> portable = compileBundle(getKernel(*alone), plain);
  if (failed(portable))
    return {};
  KERNEL_TRY(start(*portable));
  std::optional<double> modelled = tryOut(options.choices);
  if (modelled && findProfile(found.best.target.getName()))
    found.formerMilliseconds = *modelled;
  search();
  result = found;
  return {};
}

Status mlir::kernel::searchTunings(FuncOp kernel, const CompileOptions &options,
                                   const TunerOptions &tuner,
                                   raw_ostream &progress,
                                   std::optional<TunerResult> &result) {
  return Tuner(kernel, options, tuner, progress).run(result);
}

Status mlir::kernel::checkTuningFile(StringRef path) {
  llvm::SmallString<128> probe;
  if (std::error_code error =
          llvm::sys::fs::createUniqueFile(path + ".%%%%%%", probe))
    return runtime::usageError("cannot write '", path.str(),
                               "': ", error.message(),
                               "; name another file with --tuning");
  llvm::sys::fs::remove(probe);
  return {};
}
