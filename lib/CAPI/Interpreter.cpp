//===- Interpreter.cpp - The C API of the interpreter ---------------------===//

#include "kernel-c/Interpreter.h"
#include "Handle.h"
#include "kernel/Driver/Registration.h"
#include "kernel/Interpreter/Device.h"

using namespace mlir;
using namespace mlir::kernel;
namespace runtime = ::kernel::runtime;

/// The source that a module from `CompileOptions::quotedSource` holds.
static void addQuotedSource(ModuleOp module, llvm::SourceMgr &source) {
  auto quoted = dyn_cast<FusedLocWith<StringAttr>>(module.getLoc());
  auto file = quoted ? quoted.findInstanceOf<FileLineColLoc>() : nullptr;
  if (file)
    source.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(
                                  quoted.getMetadata(), file.getFilename(),
                                  /*RequiresNullTerminator=*/false),
                              SMLoc());
}

namespace {
/// A base, so that it is made before the interpreter that refers to it.
struct Surroundings {
  MLIRContext ownContext{MLIRContext::Threading::DISABLED};
  InterpreterFindings ownFindings;
};

/// Needs no compilation to live, and reports through its statuses.
class LoneInterpreter final : Surroundings, public Interpreter {
public:
  explicit LoneInterpreter(const InterpreterOptions &options)
      : Interpreter(&ownContext, options, ownFindings) {
    DialectRegistry registry;
    registerDialects(registry);
    ownContext.appendDialectRegistry(registry);
    ownContext.printOpOnDiagnostic(false);
  }

  Status createPipeline(const runtime::KernelLayout &layout,
                        const runtime::Variant &variant,
                        const std::string &code,
                        std::unique_ptr<Pipeline> &pipeline) override;
  Status dispatch(Pipeline &pipeline,
                  const runtime::Dispatch &dispatch) override;
  std::string takeWarnings() override { return std::exchange(warnings, {}); }

private:
  /// What `work` says goes into its failure, or else among the warnings.
  Status listenTo(llvm::SourceMgr &source, function_ref<Status()> work);

  std::string warnings;
};
} // namespace

runtime::Status LoneInterpreter::listenTo(llvm::SourceMgr &source,
                                          function_ref<Status()> work) {
  Status status;
  std::string said = listen(&ownContext, source, [&] { status = work(); });
  if (status.failed() && !said.empty())
    return {status.code(),
            status.message() + "\n" + StringRef(said).rtrim().str()};
  warnings += said;
  return status;
}

runtime::Status LoneInterpreter::createPipeline(
    const runtime::KernelLayout &layout, const runtime::Variant &variant,
    const std::string &code, std::unique_ptr<Pipeline> &pipeline) {
  if (StringRef(code).contains('\0'))
    return runtime::usageError(
        "its bundle holds SPIR-V; make one for the interpreter with "
        "kernelCompilationEmitForDevice");
  llvm::SourceMgr none;
  Status status;
  runOnLargeStack([&] {
    status = listenTo(none, [&] {
      return Interpreter::createPipeline(layout, variant, code, pipeline);
    });
  });
  return status;
}

runtime::Status LoneInterpreter::dispatch(Pipeline &pipeline,
                                          const runtime::Dispatch &dispatch) {
  llvm::SourceMgr source;
  addQuotedSource(getModule(pipeline), source);
  ownFindings.races.clear();
  return listenTo(source,
                  [&] { return Interpreter::dispatch(pipeline, dispatch); });
}

void kernelInterpreterOptionsInitialize(KernelInterpreterOptions *out_options) {
  InterpreterOptions defaults;
  *out_options = {defaults.subgroupSize, defaults.seed, defaults.stepLimit,
                  defaults.countsBankConflicts};
}

KernelStatus kernelInterpreterCreate(const KernelInterpreterOptions *options,
                                     KernelDevice *out_device) {
  KERNEL_REQUIRE(out_device);
  InterpreterOptions chosen;
  if (options)
    chosen = {options->subgroupSize, options->seed, options->stepLimit,
              options->countsBankConflicts};
  if (chosen.subgroupSize == 0 ||
      chosen.subgroupSize > InterpreterOptions::maxSubgroupSize)
    return runtime::usageError("a subgroup has from 1 to ",
                               InterpreterOptions::maxSubgroupSize,
                               " invocations, not ", chosen.subgroupSize)
        .release();
  *out_device = runtime::wrapDevice(std::make_unique<LoneInterpreter>(chosen));
  return nullptr;
}
