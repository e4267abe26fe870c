//===- FuzzSource.cpp - A libFuzzer target for a front end ----------------===//
//
// Any text is either refused with a diagnostic, or compiles to valid SPIR-V and
// to a host program that verifies. FUZZED_FILE picks the language.
//
//===----------------------------------------------------------------------===//

#include "Expectations.h"
#include "kernel/Dialect/Host/HostOps.h"
#include "kernel/Driver/Bundle.h"
#include "kernel/Driver/Compilation.h"
#include "kernel/Driver/Host.h"
#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace mlir::kernel;

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  std::string said;
  llvm::raw_string_ostream stream(said);
  CompileOptions options;
  options.optimize = size % 2 == 0;
  options.target = "portable";
  Compilation compilation(
      llvm::MemoryBuffer::getMemBufferCopy({data, size}, FUZZED_FILE), options,
      stream);
  if (failed(compilation.import(*findLanguage(FUZZED_FILE))) ||
      failed(compilation.check())) {
    expect(StringRef(said).contains("error: "), "a diagnostic", said);
    expect(!llvm::Regex("^" FUZZED_FILE "[:0-9]*: error: '[a-z_.]+' op ",
                        llvm::Regex::Newline)
                .match(said),
           "the user's words, and not a verifier's", said);
    return 0;
  }
  if (SmallVector<FuncOp> kernels = compilation.getKernels();
      !kernels.empty()) {
    FailureOr<SPIRVModule> module = compileSPIRV(kernels, options);
    expect(succeeded(module) && isValid(module->binary, said), "valid SPIR-V",
           said);
  }
  if (host::findRunnableProgram(compilation.getModule()))
    expect(
        succeeded(NativeProgram::compile(compilation.getModule(), options)) ||
            StringRef(said).contains("not supported"),
        "a host program", said);
  return 0;
}
