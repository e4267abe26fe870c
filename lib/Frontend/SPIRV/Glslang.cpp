//===- Glslang.cpp - GLSL and HLSL, by way of glslang ---------------------===//

#include "Import.h"
#include "kernel/Frontend/SPIRV.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace mlir::kernel;
namespace fs = llvm::sys::fs;

namespace {
/// One run of glslang, in a folder of its own. It is given a copy of the
/// source, which may have come from an editor, and has its line ends mended.
class Glslang {
public:
  Glslang(llvm::SourceMgr &source, MLIRContext *context,
          const ImportOptions &options, bool isHLSL)
      : source(source), file(*source.getMemoryBuffer(source.getMainFileID())),
        context(context), options(options), isHLSL(isHLSL),
        definitions(options.definitions) {}

  OwningOpRef<ModuleOp> import();

private:
  std::string getPath(StringRef name) const {
    return (folder + "/" + name).str();
  }
  std::string getCopy() const {
    return getPath(isHLSL ? "copy/source.hlsl" : "copy/source.comp");
  }
  Location locateFile() const {
    return locate(source, context, file.getBuffer().take_front(0));
  }
  /// What one run of glslang came to.
  struct Outcome {
    int status;
    /// What it printed, and why it could not run or end.
    std::string messages, problem;
  };

  std::vector<std::string> getWords(StringRef program) const;
  Outcome execute(StringRef program) const;
  unsigned findFirstError(const Outcome &outcome) const;
  bool dropClashingMacro(StringRef program, Outcome &outcome);
  LogicalResult run();
  /// Gives whether there was an error among them.
  bool report(StringRef messages);

  llvm::SourceMgr &source;
  const llvm::MemoryBuffer &file;
  MLIRContext *context;
  const ImportOptions &options;
  bool isHLSL;
  std::vector<std::pair<std::string, std::string>> definitions;
  SmallString<128> folder;
};
} // namespace

static bool canNameMacro(StringRef name) {
  static const llvm::Regex identifier("^[A-Za-z_][A-Za-z0-9_]*(\\(.*\\))?$");
  return identifier.match(name);
}

std::vector<std::string> Glslang::getWords(StringRef program) const {
  std::vector<std::string> words = {program.str(),
                                    "-V",
                                    "-g",
                                    "--quiet",
                                    "-S",
                                    "comp",
                                    "--auto-map-bindings",
                                    "--target-env",
                                    isHLSL ? "vulkan1.1" : "vulkan1.3",
                                    "-o",
                                    getPath("module.spv")};
  if (isHLSL)
    llvm::append_values(words, "-D", "-e",
                        options.entryPoint.empty() ? "main"
                                                   : options.entryPoint);
  // Each class of register counts from 0. A shift would move Vulkan's own
  // bindings too.
  if (isHLSL && !file.getBuffer().contains("vk::binding"))
    llvm::append_values(words, "--hlsl-iomap", "--shift-texture-binding", "16",
                        "--shift-uav-binding", "144", "--shift-sampler-binding",
                        "208");
  for (const auto &[name, value] : definitions)
    if (!options.skipsUnknownNames || canNameMacro(name))
      words.push_back("-D" + name + (value.empty() ? "" : "=") + value);
  StringRef home = llvm::sys::path::parent_path(file.getBufferIdentifier());
  words.push_back("-I" + (home.empty() ? "." : home.str()));
  for (const std::string &include : options.includeFolders)
    words.push_back("-I" + include);
  words.push_back(getCopy());
  return words;
}

bool Glslang::report(StringRef messages) {
  static const llvm::Regex placed("^(ERROR|WARNING): (.*):([0-9]+): (.*)$");
  bool hasError = false;
  for (StringRef message : llvm::split(messages, '\n')) {
    SmallVector<StringRef> parts;
    unsigned line = 0;
    if (!placed.match(message.rtrim(), &parts) ||
        parts[3].getAsInteger(10, line) ||
        parts[4].contains("compilation terminated"))
      continue;
    Location location = FileLineColLoc::get(
        context, parts[2] == getCopy() ? file.getBufferIdentifier() : parts[2],
        line, 1);
    StringRef text = parts[4];
    text.consume_front("'' : ");
    hasError |= parts[1] == "ERROR";
    (parts[1] == "ERROR" ? emitError(location) : emitWarning(location))
        << text.trim();
  }
  return hasError;
}

Glslang::Outcome Glslang::execute(StringRef program) const {
  constexpr unsigned maxSeconds = 120;
  std::vector<std::string> words = getWords(program);
  std::string log = getPath("log"), problem;
  // Redirecting does not empty a file.
  (void)fs::remove(log);
  int status = llvm::sys::ExecuteAndWait(
      program, llvm::to_vector_of<StringRef>(words), std::nullopt,
      {StringRef(), StringRef(log), StringRef(log)}, maxSeconds, 0, &problem);
  auto messages = llvm::MemoryBuffer::getFile(log);
  return {status, messages ? (*messages)->getBuffer().str() : "", problem};
}

/// Its line in the main file; 0 if it is elsewhere, or there is none.
unsigned Glslang::findFirstError(const Outcome &outcome) const {
  StringRef rest = StringRef(outcome.messages).split("ERROR: ").second;
  unsigned line = 0;
  if (rest.consume_front(getCopy() + ":"))
    rest.consumeInteger(10, line);
  return line;
}

/// A definition that is meant for other files may have a name that this one
/// declares itself. Gives whether the first error was of that kind.
bool Glslang::dropClashingMacro(StringRef program, Outcome &outcome) {
  unsigned line = findFirstError(outcome);
  const char *start = source.getBufferInfo(source.getMainFileID())
                          .getPointerForLineNumber(line);
  if (line == 0 || !start)
    return false;
  StringRef text = StringRef(start).split('\n').first.ltrim();
  for (size_t index : llvm::seq(definitions.size())) {
    if (!text.contains(definitions[index].first) || text.starts_with("#error"))
      continue;
    auto all = definitions;
    definitions.erase(definitions.begin() + index);
    Outcome without = execute(program);
    if (without.status == 0 || findFirstError(without) > line) {
      outcome = without;
      return true;
    }
    definitions = all;
  }
  return false;
}

LogicalResult Glslang::run() {
  llvm::ErrorOr<std::string> program =
      llvm::sys::findProgramByName(options.glslang);
  if (!program || !fs::can_execute(*program))
    return emitError(locateFile())
           << "this needs '" << options.glslang
           << "'; install it (on Debian: apt install glslang-tools), or name "
              "it with --glslang";
  if (llvm::Error error =
          llvm::writeToOutput(getCopy(), [&](raw_ostream &copy) {
            copy << file.getBuffer();
            return llvm::Error::success();
          }))
    return emitError(locateFile(), llvm::toString(std::move(error)));
  Outcome outcome = execute(*program);
  while (options.skipsUnknownNames && dropClashingMacro(*program, outcome))
    continue;
  const auto &[status, messages, problem] = outcome;
  StringRef said = messages;
  if (report(said))
    return failure();
  // glslang only warns of an entry point that is missing, and makes it empty.
  if (said.contains("Entry point not found"))
    return emitError(locateFile())
           << "there is no function '"
           << (options.entryPoint.empty() ? "main" : options.entryPoint)
           << "'; name the entry point with --kernel";
  if (status == 0)
    return success();
  said.consume_front(getCopy());
  return emitError(locateFile(), "glslang failed: ")
         << (problem.empty() ? said.trim() : StringRef(problem));
}

OwningOpRef<ModuleOp> Glslang::import() {
  std::error_code error = fs::createUniqueDirectory("kernelc", folder);
  if (error) {
    emitError(locateFile(), "cannot make a temporary folder: ")
        << error.message();
    return {};
  }
  llvm::scope_exit clean([&] { (void)fs::remove_directories(folder); });
  // So an include's `..` finds nothing beside the copy. Writing says if it
  // failed.
  (void)fs::create_directory(getPath("copy"));
  if (failed(run()))
    return {};
  auto bytes = llvm::MemoryBuffer::getFile(getPath("module.spv"));
  return reader::importBinary(bytes ? (*bytes)->getBuffer() : "",
                              file.getBufferIdentifier(), getCopy(), source,
                              context, options);
}

OwningOpRef<ModuleOp> kernel::importGLSL(llvm::SourceMgr &source,
                                         MLIRContext *context,
                                         const ImportOptions &options) {
  return Glslang(source, context, options, /*isHLSL=*/false).import();
}

OwningOpRef<ModuleOp> kernel::importHLSL(llvm::SourceMgr &source,
                                         MLIRContext *context,
                                         const ImportOptions &options) {
  return Glslang(source, context, options, /*isHLSL=*/true).import();
}
