//===- Locator.h - Where an instruction came from ---------------*- C++ -*-===//

#ifndef KERNEL_LIB_FRONTEND_SPIRV_LOCATOR_H
#define KERNEL_LIB_FRONTEND_SPIRV_LOCATOR_H

#include "Binary.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/SourceMgr.h"

namespace mlir::kernel::reader {

/// Gives an instruction its source line if the module says which that is, and
/// else its line of the disassembly. It adds each text to `texts` when that is
/// first needed.
class Locator {
public:
  Locator(const Binary &binary, StringRef fileName, llvm::SourceMgr &texts,
          MLIRContext *context)
      : binary(binary), fileName(fileName), texts(texts), context(context),
        lines(binary.instructions.size()) {}

  /// What the module calls `name` is the first of `texts`.
  void setMainName(StringRef name) { mainName = name; }
  /// `text` may be empty.
  void addFile(Id id, StringRef name, StringRef text);
  void continueFile(StringRef text);
  void setLine(const Instruction &instruction, Id file, uint32_t line) {
    lines[instruction.position] = {file, line};
  }
  bool hasLine(const Instruction &instruction) const {
    return lines[instruction.position].second != 0;
  }

  Location locate(const Instruction &instruction);

  /// Reports only the first error, since all that follows it is made up.
  void fail(Location location, const Twine &message);
  bool hasFailed() const { return failed; }

private:
  struct File {
    std::string name, text;
    /// Among `texts`; 0 until it is needed.
    unsigned buffer = 0;
  };

  Location locate(File &file, uint32_t line);

  const Binary &binary;
  StringRef fileName, mainName;
  llvm::SourceMgr &texts;
  MLIRContext *context;
  std::vector<std::pair<Id, uint32_t>> lines;
  DenseMap<Id, File> files;
  Id lastFile = 0;
  File disassembly;
  bool failed = false;
};

/// `text`, with nothing in it that a terminal or a JSON writer would mind.
std::string makeName(StringRef text);

} // namespace mlir::kernel::reader

#endif // KERNEL_LIB_FRONTEND_SPIRV_LOCATOR_H
