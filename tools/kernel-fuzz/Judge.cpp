//===- Judge.cpp - Hold the compiler against the interpreter --------------===//

#include "Judge.h"

#include "kernel-runtime/Launcher.h"
#include "kernel-runtime/Numbers.h"
#include "kernel/Driver/Bundle.h"
#include "kernel/Driver/Compilation.h"
#include "kernel/Interpreter/Interpreter.h"
#include "llvm/ADT/ScopeExit.h"

#include <map>
#include <numeric>

using namespace kernelfuzz;
using namespace mlir;
using namespace mlir::kernel;
namespace runtime = ::kernel::runtime;
using runtime::Status;
using Words = std::vector<uint32_t>;

/// The contents of `in`, `out`, `scratch` and `sums`, as the sample's first
/// comment gives them.
static std::array<Words, 4> makeBuffers(const Sample &sample) {
  Words input, counting(sample.getInvocationCount());
  for (uint64_t index : llvm::seq(Sample::inputLength))
    input.push_back(runtime::getRandomBits(sample.seed, index));
  std::iota(counting.begin(), counting.end(), 0);
  return {input, Words(counting.size()), counting, Words(Sample::sumCount)};
}

static Status launch(const Sample &sample, KernelDevice device,
                     StringRef bundle, std::array<Words, 4> &buffers) {
  KernelProgram program = nullptr;
  SmallVector<KernelArgument> arguments = {
      {.value = {&sample.uniform, sizeof(uint32_t)}}};
  llvm::scope_exit release([&] {
    for (const KernelArgument &argument : arguments)
      kernelBufferDestroy(argument.buffer);
    kernelProgramDestroy(program);
  });
  KernelFunction function = nullptr;
  KERNEL_TRY(
      kernelProgramLoad(device, {bundle.data(), bundle.size()}, &program));
  KERNEL_TRY(kernelProgramFind(program, nullptr, &function));
  for (const Words &words : buffers)
    KERNEL_TRY(kernelBufferCreate(device, 4 * words.size(), words.data(),
                                  &arguments.emplace_back().buffer));
  KERNEL_TRY(kernelLaunch(function, sample.groups[0], sample.groups[1], 1,
                          arguments.data(), arguments.size()));
  for (auto [words, argument] :
       llvm::zip_equal(buffers, llvm::drop_begin(arguments)))
    KERNEL_TRY(
        kernelBufferRead(argument.buffer, 0, 4 * words.size(), words.data()));
  return {};
}

static StringRef getFileName(const Sample &sample) {
  return sample.language == kernelfuzz::Language::Miri ? "sample.mi"
                                                       : "sample.lisp";
}

namespace {

/// One compilation of a sample, and the runs of it. A warning refuses it, as
/// that is how `--fix-barriers` says that a race may be left.
class Hearing {
public:
  Hearing(const Judge &judge, const Sample &sample, bool fixesBarriers)
      : judge(judge), sample(sample),
        compilation(
            llvm::MemoryBuffer::getMemBufferCopy(sample.getSource(),
                                                 getFileName(sample)),
            {.import =
                 {.threads = {{static_cast<int32_t>(sample.workgroupSize[0]),
                               static_cast<int32_t>(sample.workgroupSize[1]),
                               1}}},
             .fixBarriers = fixesBarriers,
             .warningsAreErrors = true},
            stream) {}

  LogicalResult compile() {
    return success(
        succeeded(compilation.import(*findLanguage(getFileName(sample)))) &&
        succeeded(compilation.check(/*warnsOfRaces=*/false)));
  }
  FuncOp getKernel() { return compilation.getKernels().front(); }

  Status run(const Trial &trial, std::array<Words, 4> &buffers);
  Status runWitness(const Witness &witness);
  Fault blame(std::string claim, const Status &status = {}) const {
    return {std::move(claim), diagnostics + status.message()};
  }

private:
  /// Calls `use` with the trial's device and bundle.
  Status withCode(const Trial &trial,
                  function_ref<Status(KernelDevice, StringRef)> use);

  const Judge &judge;
  const Sample &sample;
  /// Most passes leave most kernels as they were, which need not run again.
  std::map<std::pair<std::string, uint64_t>, std::array<Words, 4>> results;
  std::string diagnostics;
  llvm::raw_string_ostream stream{diagnostics};
  Compilation compilation;
};

} // namespace

static const Trial reference = {"-O0 --interpret",
                                {.optimize = false, .interpret = true}};

Status Hearing::withCode(const Trial &trial,
                         function_ref<Status(KernelDevice, StringRef)> use) {
  // Samples stray out of range on purpose.
  ScopedDiagnosticHandler quiet(
      compilation.getContext(), [](Diagnostic &diagnostic) {
        return success(diagnostic.getSeverity() != DiagnosticSeverity::Error);
      });
  FailureOr<std::string> bundle = compileBundle(getKernel(), trial.options);
  if (failed(bundle))
    return runtime::runError("it does not compile");
  if (!trial.options.interpret)
    return use(judge.vulkan, *bundle);
  InterpreterFindings findings;
  KernelDevice interpreter =
      createInterpreter(compilation.getContext(),
                        {.subgroupSize = judge.subgroupSize,
                         .seed = trial.order,
                         .stepLimit = 100'000'000},
                        findings);
  Status status = use(interpreter, *bundle);
  kernelDeviceDestroy(interpreter);
  if (!status.failed() && findings.brokenPromises != 0)
    return runtime::runError(
        "an access that is marked in_bounds is out of range");
  return status;
}

Status Hearing::run(const Trial &trial, std::array<Words, 4> &buffers) {
  return withCode(trial, [&](KernelDevice device, StringRef bundle) {
    auto [entry, isNew] =
        results.try_emplace({bundle.str(), trial.order}, makeBuffers(sample));
    Status status =
        isNew ? launch(sample, device, bundle, entry->second) : Status();
    buffers = entry->second;
    return status;
  });
}

Status Hearing::runWitness(const Witness &witness) {
  std::string flags = getFlags(getKernel(), witness.inputs);
  SmallVector<StringRef> words;
  llvm::SplitString(flags, words);
  runtime::LaunchOptions options;
  for (size_t index = 0; index + 1 < words.size(); index += 2)
    KERNEL_TRY(options.set(words[index].drop_front(2), words[index + 1]));
  return withCode(reference, [&](KernelDevice device, StringRef bundle) {
    return runtime::runLaunch(bundle, options, device);
  });
}

/// With several rows, the ids of the largest launches wrap, and really race. So
/// such a sample is judged for its own launch.
static Verdict getVerdict(FuncOp kernel, const Sample &sample) {
  Builder builder(kernel);
  if (sample.groups[1] > 1)
    kernel.setLaunchesAttr(builder.getArrayAttr(LaunchAttr::get(
        kernel.getContext(), {sample.groups[0], sample.groups[1], 1},
        builder.getDictionaryAttr({}))));
  Verdict verdict = judgeRaces(kernel);
  kernel.removeLaunchesAttr();
  return verdict;
}

static std::optional<Fault> checkVerdict(Hearing &hearing, const Sample &sample,
                                         Judgement &judgement) {
  Verdict verdict = getVerdict(hearing.getKernel(), sample);
  judgement.verdict = verdict.kind;
  if (verdict.kind == Verdict::Kind::RaceFree && judgement.races)
    return hearing.blame("the verdict is race-free, but the kernel races");
  if (!verdict.witness)
    return std::nullopt;
  Status status = hearing.runWitness(*verdict.witness);
  if (status.code() == KERNEL_STATUS_RACE)
    return std::nullopt;
  return hearing.blame("the verdict is race, but its witness does not race",
                       status);
}

static std::optional<Fault> checkTrials(Hearing &hearing,
                                        ArrayRef<Trial> trials,
                                        const std::array<Words, 4> &expected) {
  for (const Trial &trial : trials) {
    std::array<Words, 4> buffers;
    if (Status status = hearing.run(trial, buffers); status.failed())
      return hearing.blame(trial.flags + (status.code() == KERNEL_STATUS_RACE
                                              ? " makes a race"
                                              : " fails"),
                           status);
    if (buffers != expected)
      return hearing.blame(trial.flags + " changes the output");
  }
  return std::nullopt;
}

static std::optional<Fault> checkFix(const Judge &judge, const Sample &sample,
                                     Judgement &judgement) {
  Hearing hearing(judge, sample, /*fixesBarriers=*/true);
  judgement.isFixed = succeeded(hearing.compile());
  if (!judgement.isFixed)
    return std::nullopt;
  std::array<Words, 4> buffers;
  if (Status status = hearing.run(reference, buffers); status.failed())
    return hearing.blame("--fix-barriers accepts the kernel, and leaves a race",
                         status);
  std::optional<Fault> fault = checkTrials(hearing, judge.trials, buffers);
  if (fault)
    fault->claim = "--fix-barriers " + fault->claim;
  return fault;
}

Judgement Judge::judge(const Sample &sample) const {
  Hearing hearing(*this, sample, /*fixesBarriers=*/false);
  if (failed(hearing.compile()))
    return {hearing.blame("the kernel is refused")};
  std::array<Words, 4> expected;
  Status status = hearing.run(reference, expected);
  Judgement judgement = {.races = status.code() == KERNEL_STATUS_RACE};
  if (status.failed() && !judgement.races)
    return {hearing.blame(reference.flags + " fails", status)};

  judgement.fault = checkVerdict(hearing, sample, judgement);
  if (!judgement.fault)
    judgement.fault = judgement.races ? checkFix(*this, sample, judgement)
                                      : checkTrials(hearing, trials, expected);
  return judgement;
}
