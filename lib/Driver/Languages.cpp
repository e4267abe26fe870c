//===- Languages.cpp - Which front end reads a file -----------------------===//

#include "kernel/Driver/Languages.h"
#include "kernel/Conversion/Passes.h"
#include "kernel/Driver/Files.h"
#include "kernel/Driver/Pipelines.h"
#include "kernel/Frontend/Clsl.h"
#include "kernel/Frontend/Limits.h"
#include "kernel/Frontend/Miri.h"
#include "kernel/Frontend/SPIRV.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace mlir::kernel;

/// Where brackets first nest so deep that MLIR's recursive parser could run out
/// of stack. Those in strings and comments count too, which errs to refusal.
static size_t findDeepNesting(StringRef text, size_t limit) {
  size_t depth = 0;
  for (auto [offset, character] : llvm::enumerate(text)) {
    bool isArrow = character == '>' && offset != 0 && text[offset - 1] == '-';
    if (StringRef("([{<").contains(character) && ++depth > limit)
      return offset;
    if (StringRef(")]}>").contains(character) && !isArrow && depth != 0)
      --depth;
  }
  return StringRef::npos;
}

/// The first number that MLIR's parser would take too long over; else empty.
static StringRef findLongNumber(StringRef text) {
  auto isWordPart = [](char c) {
    return llvm::isAlnum(c) || c == '.' || c == '_';
  };
  while (!text.empty()) {
    StringRef word = text.take_while(isWordPart);
    if (word.size() > maxNumberLength && llvm::isDigit(word.front()))
      return word;
    if (text.starts_with("//")) {
      text = text.substr(text.find('\n'));
    } else if (text.consume_front("\"")) {
      while (!text.empty() && !text.consume_front("\""))
        text = text.substr(text.front() == '\\' ? 2 : 1);
    } else {
      text = text.substr(std::max<size_t>(word.size(), 1));
    }
  }
  return {};
}

/// Other tools leave attributes and host code of their own dialects, which are
/// of no use here.
static OwningOpRef<ModuleOp> parseIR(llvm::SourceMgr &source,
                                     MLIRContext *context) {
  context->allowUnregisteredDialects();
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(
      source, ParserConfig(context, /*verifyAfterParse=*/false));
  if (!module)
    return {};
  module->walk([](gpu::GPUModuleOp device) { device.removeTargetsAttr(); });
  return succeeded(verify(*module)) ? std::move(module) : nullptr;
}

static LogicalResult refuseUnknownOps(ModuleOp module) {
  WalkResult result = module.walk([](Operation *op) -> WalkResult {
    if (op->isRegistered())
      return WalkResult::advance();
    return emitError(op->getLoc())
           << "'" << op->getName() << "' is of no dialect that we know";
  });
  return failure(result.wasInterrupted());
}

static OwningOpRef<ModuleOp> importIR(llvm::SourceMgr &source,
                                      MLIRContext *context,
                                      const ImportOptions &options) {
  constexpr size_t maxNesting = 2000, maxLines = 1'200'000;
  StringRef text = source.getMemoryBuffer(1)->getBuffer();
  if (size_t deep = findDeepNesting(text, maxNesting);
      deep != StringRef::npos) {
    emitError(locate(source, context, text.substr(deep, 1)))
        << "brackets nest more than " << maxNesting << " deep here";
    return {};
  }
  if (text.count('\n') > maxLines) {
    emitError(locate(source, context, text.take_front(0)))
        << "this file has more than " << maxLines
        << " lines; write loops, or split it up";
    return {};
  }
  if (StringRef number = findLongNumber(text); !number.empty()) {
    emitError(locate(source, context, number))
        << "this number has more than " << maxNumberLength
        << " characters; write fewer digits";
    return {};
  }
  if (!options.definitions.empty()) {
    emitError(locate(source, context, text.take_front(0)))
        << "IR has no top-level constant '" << options.definitions[0].first
        << "' for -D to override";
    return {};
  }
  OwningOpRef<ModuleOp> module = parseIR(source, context);
  // Every verb needs its kernels, and only here is --threads at hand.
  auto readGPUDialect = [&](OpPassManager &manager) {
    manager.addPass(createConvertGPUToKernelPass(
        {options.threads ? llvm::to_vector(*options.threads)
                         : SmallVector<int32_t>()}));
    return success();
  };
  if (module && context->getLoadedDialect<gpu::GPUDialect>() &&
      failed(runPipeline(*module, readGPUDialect)))
    return {};
  return module && succeeded(refuseUnknownOps(*module)) ? std::move(module)
                                                        : nullptr;
}

ArrayRef<Language> kernel::getLanguages() {
  static const Language languages[] = {
      {"miri", {".mi"}, importMiri},
      {"clsl", {".lisp", ".clsl"}, importClsl},
      {"mlir", {".mlir"}, importIR},
      {"spirv", {".spv"}, importSPIRV, /*isBinary=*/true},
      {"glsl", {".comp", ".glsl"}, importGLSL},
      {"hlsl", {".hlsl"}, importHLSL},
  };
  return languages;
}

const Language *kernel::findLanguage(StringRef path) {
  std::string extension = llvm::sys::path::extension(path).lower();
  for (const Language &language : getLanguages())
    if (llvm::is_contained(language.extensions, extension))
      return &language;
  return nullptr;
}

std::string kernel::listExtensions() {
  SmallVector<StringRef> all;
  for (const Language &language : getLanguages())
    llvm::append_range(all, language.extensions);
  return llvm::join(ArrayRef(all).drop_back(), ", ") + " or " +
         all.back().str();
}

static bool isUTF16(StringRef text) {
  return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
         text.take_front(2).contains('\0');
}

OwningOpRef<ModuleOp> kernel::importSource(const Language &language,
                                           llvm::SourceMgr &source,
                                           MLIRContext *context,
                                           const ImportOptions &options) {
  if (language.isBinary)
    return language.import(source, context, options);
  if (isUTF16(source.getMemoryBuffer(1)->getBuffer())) {
    emitError(UnknownLoc::get(context),
              "this file looks like UTF-16; save it as UTF-8");
    return {};
  }
  normalizeSource(source);
  return language.import(source, context, options);
}
