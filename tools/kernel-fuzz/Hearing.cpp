//===- Hearing.cpp - One compilation of a sample, and its runs ------------===//

#include "Hearing.h"

#include "kernel-runtime/Launcher.h"
#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "kernel/Driver/Bundle.h"
#include "kernel/Driver/Pipelines.h"
#include "kernel/Interpreter/Interpreter.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/xxhash.h"

#include <cmath>

using namespace kernelfuzz;
using namespace mlir;
using namespace mlir::kernel;
namespace runtime = ::kernel::runtime;

static const Trial reference = {"-O0 --interpret",
                                {.optimize = false, .interpret = true}};

/// `positions` picks among the sample's arguments, for a kernel that takes them
/// in another order.
static Status
launch(const Sample &sample, KernelDevice device, StringRef bundle,
       std::vector<Buffer> &buffers,
       std::optional<ArrayRef<unsigned>> positions = std::nullopt) {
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
  for (const Buffer &buffer : buffers)
    KERNEL_TRY(kernelBufferCreate(device, 4 * buffer.words.size(),
                                  buffer.words.data(),
                                  &arguments.emplace_back().buffer));
  kernelDeviceKeepOutput(device);
  SmallVector<KernelArgument> given = arguments;
  if (positions)
    given = llvm::map_to_vector(
        *positions, [&](unsigned position) { return arguments[position]; });
  KERNEL_TRY(kernelLaunch(function, sample.groups[0], sample.groups[1],
                          sample.groups[2], given.data(), given.size()));
  for (auto [buffer, argument] :
       llvm::zip_equal(buffers, llvm::drop_begin(arguments)))
    KERNEL_TRY(kernelBufferRead(argument.buffer, 0, 4 * buffer.words.size(),
                                buffer.words.data()));
  const char *text = nullptr;
  size_t size = 0;
  KERNEL_TRY(kernelDeviceTakeOutput(device, &text, &size));
  buffers.push_back(
      {"the printed text's hash",
       "",
       {static_cast<uint32_t>(llvm::xxh3_64bits(StringRef(text, size)))}});
  return {};
}

/// Nothing says which NaN an operation gives, nor, on a device without the
/// float controls, which zero.
static bool isSameFloat(uint32_t first, uint32_t second, bool isOnDevice) {
  auto left = std::bit_cast<float>(first), right = std::bit_cast<float>(second);
  return (std::isnan(left) && std::isnan(right)) ||
         (isOnDevice && left == right);
}

/// Empty if the two agree.
static std::string describeChange(const Buffer &expected, const Buffer &found,
                                  bool isOnDevice) {
  for (auto [index, right, word] : llvm::enumerate(expected.words, found.words))
    if (right != word &&
        !(expected.hasFloats && isSameFloat(right, word, isOnDevice)))
      return llvm::formatv("{0}[{1}] is {2:x8}, and not {3:x8}", expected.name,
                           index, word, right);
  return "";
}

Hearing::Hearing(const Judge &judge, const Sample &sample, bool fixesBarriers)
    : judge(judge), sample(sample), inputs(sample.getBuffers()),
      compilation(
          llvm::MemoryBuffer::getMemBufferCopy(sample.getSource(),
                                               sample.getFileName()),
          {.import = {.threads =
                          {{static_cast<int32_t>(sample.workgroupSize[0]),
                            static_cast<int32_t>(sample.workgroupSize[1]), 1}}},
           .fixBarriers = fixesBarriers,
           .warningsAreErrors = true},
          stream) {}

LogicalResult Hearing::compile() {
  return success(
      succeeded(compilation.import(*findLanguage(sample.getFileName()))) &&
      succeeded(compilation.check(/*warnsOfRaces=*/false)));
}

Fault Hearing::blame(std::string claim, const Status &status) const {
  Fault fault = {std::move(claim), cause, diagnostics + status.message()};
  if (fault.cause.empty()) {
    // Lines and counts change as the kernel shrinks.
    StringRef evidence = fault.evidence;
    if (evidence.contains("error: "))
      evidence = evidence.split("error: ").second;
    llvm::copy_if(evidence.split('\n').first, std::back_inserter(fault.cause),
                  [](char character) { return !llvm::isDigit(character); });
  }
  return fault;
}

/// The interpreter always takes a merged variant, so its bundle can do without
/// the portable one.
static FailureOr<std::string> createBundle(FuncOp kernel,
                                           const CompileOptions &options) {
  if (!options.merge || !options.interpret)
    return compileBundle(kernel, options);
  OwningOpRef<ModuleOp> merged =
      compileToStage(kernel, DeviceStage::Kernel, options);
  if (!merged)
    return failure();
  return compileBundle(*merged->getOps<FuncOp>().begin(), reference.options);
}

Status Hearing::withCode(FuncOp kernel, const Trial &trial,
                         function_ref<Status(KernelDevice, StringRef)> use,
                         std::optional<unsigned> subgroupSize) {
  // Samples stray out of range on purpose.
  ScopedDiagnosticHandler quiet(
      kernel.getContext(), [](Diagnostic &diagnostic) {
        return success(diagnostic.getSeverity() != DiagnosticSeverity::Error);
      });
  FailureOr<std::string> bundle = createBundle(kernel, trial.options);
  if (failed(bundle))
    return runtime::runError("it does not compile");
  if (!trial.options.interpret)
    return use(judge.vulkan, *bundle);
  InterpreterFindings findings;
  KernelDevice interpreter = createInterpreter(
      kernel.getContext(),
      {.subgroupSize = subgroupSize.value_or(judge.subgroupSize),
       .seed = trial.order,
       .stepLimit = 30'000'000},
      findings);
  Status status = use(interpreter, *bundle);
  kernelDeviceDestroy(interpreter);
  cause = findings.races.empty() ? "" : findings.races.front().memory;
  if (!status.failed() && findings.brokenPromises != 0)
    return runtime::runError(
        "an access that is marked in_bounds is out of range");
  return status;
}

/// For each parameter of `read`, that of `original` with its binding. Fails if
/// one has none, as the buffer for printed text has not.
static FailureOr<SmallVector<unsigned>> matchParameters(FuncOp read,
                                                        FuncOp original) {
  Bindings own(original);
  SmallVector<unsigned> positions;
  for (const Binding &binding : Bindings(read).parameters) {
    const Binding *match =
        llvm::find_if(own.parameters, [&](const Binding &other) {
          return binding.isPushConstant
                     ? other.isPushConstant
                     : !other.isPushConstant && binding.set == other.set &&
                           binding.binding == other.binding;
        });
    if (match == own.parameters.end())
      return failure();
    positions.push_back(match - own.parameters.begin());
  }
  return positions;
}

Status Hearing::runReadBack(const Trial &trial, std::vector<Buffer> &buffers) {
  FailureOr<SPIRVModule> emitted = compileSPIRV(getKernel(), *trial.roundTrip);
  if (failed(emitted))
    return runtime::runError("it does not compile");
  Compilation reading(
      llvm::MemoryBuffer::getMemBuffer(emitted->binary, "emitted.spv"), {},
      stream);
  if (failed(reading.import(*findLanguage("emitted.spv"))) ||
      failed(reading.check(/*warnsOfRaces=*/false)))
    return runtime::runError("it is not read back");
  FuncOp read = reading.getKernels().front();
  FailureOr<SmallVector<unsigned>> positions =
      matchParameters(read, getKernel());
  buffers = succeeded(positions) ? inputs : expected;
  if (failed(positions))
    return {};
  return withCode(read, trial, [&](KernelDevice device, StringRef bundle) {
    return launch(sample, device, bundle, buffers, *positions);
  });
}

Status Hearing::run(const Trial &trial, std::vector<Buffer> &buffers) {
  if (trial.roundTrip)
    return runReadBack(trial, buffers);
  return withCode(
      getKernel(), trial, [&](KernelDevice device, StringRef bundle) {
        bool isNew = passed.emplace(bundle.str(), trial.order).second;
        buffers = isNew ? inputs : expected;
        return isNew ? launch(sample, device, bundle, buffers) : Status();
      });
}

Status Hearing::runReference() { return run(reference, expected); }

/// Most passes leave most kernels as they were, which need not run again.
bool Hearing::changesNothing(StringRef pipeline) {
  if (!spare) {
    spare = ModuleOp::create(getKernel().getLoc());
    spare->push_back(getKernel().clone());
  }
  // The trial itself reports whatever goes wrong.
  ScopedDiagnosticHandler quiet(compilation.getContext(), [](Diagnostic &) {});
  PassManager manager(compilation.getContext(), ModuleOp::getOperationName(),
                      PassManager::Nesting::Implicit);
  manager.enableVerifier(false);
  OperationFingerPrint before(*spare);
  if (succeeded(addPassesFromText(pipeline, manager)) &&
      succeeded(manager.run(*spare)) && before == OperationFingerPrint(*spare))
    return true;
  spare = {};
  return false;
}

std::optional<Fault> Hearing::check(const Trial &trial) {
  if (trial.options.passes && trial.options.interpret &&
      changesNothing(*trial.options.passes))
    return std::nullopt;
  std::vector<Buffer> buffers;
  if (Status status = run(trial, buffers); status.failed())
    return blame(trial.flags + (status.code() == KERNEL_STATUS_RACE
                                    ? " makes a race"
                                    : " fails"),
                 status);
  for (auto [right, found] : llvm::zip_equal(expected, buffers))
    if (std::string change =
            describeChange(right, found, !trial.options.interpret);
        !change.empty())
      return Fault{trial.flags + " changes the output", right.name, change};
  return std::nullopt;
}

Status kernelfuzz::launchWitness(FuncOp kernel, const Witness &witness,
                                 KernelDevice device, StringRef bundle) {
  std::string flags = getFlags(kernel, witness.inputs);
  SmallVector<StringRef> words;
  llvm::SplitString(flags, words);
  runtime::LaunchOptions options;
  options.showsOutput = false;
  for (size_t index = 0; index + 1 < words.size(); index += 2)
    if (words[index] != "--subgroup-size")
      KERNEL_TRY(options.set(words[index].drop_front(2), words[index + 1]));
  return runtime::runLaunch(bundle, options, device);
}

Status Hearing::runWitness(const Witness &witness) {
  return withCode(
      getKernel(), reference,
      [&](KernelDevice device, StringRef bundle) {
        return launchWitness(getKernel(), witness, device, bundle);
      },
      witness.inputs.subgroupSize);
}
