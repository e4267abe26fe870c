//===- Handle.cpp - What a KernelCompilation points to --------------------===//

#include "Handle.h"
#include "kernel/Transforms/Tuning/Profile.h"

using namespace mlir;
using namespace mlir::kernel;
using ::kernel::runtime::usageError;

Status mlir::kernel::takeFlags(ArrayRef<Flag> flags, const char *const *words) {
  size_t count = 0;
  while (words && words[count])
    ++count;
  const Flag *taken = nullptr;
  for (ArrayRef<const char *> rest(words, count); !rest.empty();)
    KERNEL_TRY(takeFlag(flags, rest, taken));
  return {};
}

std::vector<Flag> mlir::kernel::selectFlags(Request &request,
                                            ArrayRef<StringRef> names) {
  std::vector<Flag> flags = request.getCompileFlags();
  llvm::append_range(flags, request.getStudyFlags());
  llvm::append_range(flags, request.getLaunchFlags());
  llvm::erase_if(flags, [&](const Flag &flag) {
    return !llvm::is_contained(names, flag.name);
  });
  return flags;
}

std::string mlir::kernel::listen(MLIRContext *context, llvm::SourceMgr &source,
                                 function_ref<void()> work) {
  std::string said;
  llvm::raw_string_ostream stream(said);
  DiagnosticPrinter printer(context, source, stream,
                            /*warningsAreErrors=*/false);
  work();
  return said;
}

KernelCompilationImpl::KernelCompilationImpl(Request given, StringRef source)
    : request(std::move(given)),
      compilation(llvm::MemoryBuffer::getMemBufferCopy(source, request.file),
                  request.compile, stream) {
  request.compile = compilation.getOptions();
  isAccepted = succeeded(check());
  explainer.finishChecks();
}

LogicalResult KernelCompilationImpl::check() {
  const Language *language = findLanguage(request.file);
  if (!language)
    return refuse() << "the name '" << request.file << "' must end in "
                    << listExtensions() << ", to tell its language";
  StringRef target = request.compile.target;
  if (!target.empty() && target != "portable" && !namesTargetFile(target) &&
      !findProfile(target))
    return refuse() << "there is no target '" << target << "'";
  if (failed(compilation.import(*language)) || failed(compilation.check()))
    return failure();
  if (request.launch.kernel.empty())
    kernels = compilation.getKernels();
  else if (FuncOp named = compilation.findKernel(request.launch.kernel))
    kernels = {named};
  else
    return refuse() << "there is no kernel '" << request.launch.kernel << "'";
  return success();
}

const char *KernelCompilationImpl::keep(StringRef text) {
  auto *copy =
      static_cast<char *>(kept.Allocate(text.size() + 1, alignof(uint32_t)));
  *llvm::copy(text, copy) = '\0';
  return copy;
}

Status KernelCompilationImpl::select(const char *name,
                                     SmallVector<FuncOp> &selected) {
  if (!isAccepted)
    return {KERNEL_STATUS_REFUSED, StringRef(report).rtrim().str()};
  selected = kernels;
  if (name)
    selected = {compilation.findKernel(name)};
  if (selected.empty())
    return usageError("'", request.file, "' has no kernel");
  if (!selected.front())
    return usageError("'", request.file, "' has no kernel '", name, "'");
  return {};
}

KernelStatus KernelCompilationImpl::withKernels(
    const char *name, function_ref<Status(ArrayRef<FuncOp>)> work) {
  SmallVector<FuncOp> selected;
  Status status = select(name, selected);
  if (status.failed())
    return status.release();
  std::string said;
  runOnLargeStack([&] {
    said = listen(compilation.getContext(), compilation.getSource(),
                  [&] { status = work(selected); });
  });
  if (status.code() == KERNEL_STATUS_REFUSED)
    return Status(KERNEL_STATUS_REFUSED, StringRef(said).rtrim().str())
        .release();
  if (!StringRef(report).contains(said))
    report += said;
  return status.release();
}

KernelStatus
KernelCompilationImpl::withKernel(const char *name,
                                  function_ref<Status(FuncOp)> work) {
  return withKernels(name, [&](ArrayRef<FuncOp> selected) {
    return selected.size() == 1 ? work(selected.front())
                                : usageError("'", request.file,
                                             "' has several kernels; name one");
  });
}
