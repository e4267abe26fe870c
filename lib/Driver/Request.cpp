//===- Request.cpp - What flags ask of one source -------------------------===//

#include "kernel/Driver/Request.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace mlir::kernel;
using ::kernel::runtime::usageError;

/// The most that a source, or a file beside it, may hold.
constexpr uint64_t maxSourceBytes = 64 << 20;

Status Request::finish() {
  compile.import.entryPoint = launch.kernel;
  if (launch.threads) {
    auto &threads = compile.import.threads.emplace();
    for (auto [size, wanted] : llvm::zip_equal(threads, *launch.threads))
      size = std::min<uint32_t>(wanted, INT32_MAX);
  }
  if (compile.merge && compile.target == "portable")
    return usageError(
        "portable code is dispatched as written, so it takes no --merge");
  if (compile.choices != TuningChoices() &&
      (compile.merge || compile.target == "portable"))
    return usageError(
        "--choose goes with neither --merge nor --target portable");
  return {};
}

Status Request::checkTunable() const {
  if (compile.optimize && !compile.passes && !compile.merge &&
      compile.target != "portable")
    return {};
  return usageError("'tune' makes the choices that -O0, --passes, --merge "
                    "and --target portable would");
}

Status Request::checkDefinitions(StringRef language, bool isForSeveral) const {
  if (llvm::is_contained({"spirv", "glsl", "hlsl"}, language))
    return {};
  // Only a preprocessor can define a name as nothing.
  for (const auto &[name, value] : compile.import.definitions)
    if (value.empty())
      return usageError("-D takes NAME=VALUE, not '", name, "'");
  if (!compile.import.specializations.empty() && !isForSeveral)
    return usageError(
        "--spec is for SPIR-V, GLSL and HLSL; -D overrides a constant");
  return {};
}

Status Request::readRecording() {
  llvm::SmallString<256> path(file);
  llvm::sys::path::replace_extension(path, "pipeline.json");
  if (!StringRef(file).ends_with_insensitive(".spv") ||
      !llvm::sys::fs::exists(path))
    return {};
  std::unique_ptr<llvm::MemoryBuffer> text;
  KERNEL_TRY(readSource(path, text));
  llvm::Expected<Recording> parsed = Recording::parse(text->getBuffer());
  if (!parsed)
    return usageError("cannot read '", path.c_str(),
                      "': ", llvm::toString(parsed.takeError()));
  compile.import.recordedSpecializations = parsed->specializations;
  if (launch.kernel.empty())
    launch.kernel = parsed->entryPoint;
  if (!subgroupSize && parsed->subgroupSize)
    subgroupSize = interpreter.subgroupSize = *parsed->subgroupSize;
  recording = std::move(*parsed);
  return {};
}

Status mlir::kernel::readSource(StringRef path,
                                std::unique_ptr<llvm::MemoryBuffer> &text) {
  llvm::sys::fs::file_status status;
  if (!llvm::sys::fs::status(path, status) &&
      (status.getSize() > maxSourceBytes ||
       status.type() == llvm::sys::fs::file_type::character_file))
    return usageError("cannot read '", path.str(),
                      "': a source is a file of "
                      "at most ",
                      maxSourceBytes >> 20, " MiB");
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return usageError("cannot read '", path.str(),
                      "': ", file.getError().message());
  text = std::move(*file);
  return {};
}
