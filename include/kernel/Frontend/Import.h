//===- Import.h - What every front end takes and shares ---------*- C++ -*-===//
//
// A front end is one `ImportFunction`. It reads the main buffer of a source
// manager, loads the dialects that it emits, and reports through MLIR's
// diagnostics; the driver prints those with their source lines.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_FRONTEND_IMPORT_H
#define KERNEL_FRONTEND_IMPORT_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/SourceMgr.h"

#include <array>
#include <map>

namespace mlir::kernel {

struct ImportOptions {
  /// Names of top-level constants, with the text of their new values.
  std::vector<std::pair<std::string, std::string>> definitions;
  /// The workgroup size of kernels whose source does not fix it.
  std::optional<std::array<int32_t, 3>> threads;

  // For SPIR-V, and for what glslang makes it from.

  /// Ids or names of specialisation constants, with the text of their values.
  std::vector<std::pair<std::string, std::string>> specializations = {};
  /// By id, the bits that a recording gives them. The flags come first.
  std::map<uint32_t, uint64_t> recordedSpecializations = {};
  /// The one to compile in HLSL; else `main`.
  std::string entryPoint = {};
  std::vector<std::string> includeFolders = {};
  std::string glslang = "glslangValidator";

  /// The definitions and specialisations serve many files, so one that names
  /// nothing in this file is passed over.
  bool skipsUnknownNames = false;
};

/// Gives null if the program is refused.
using ImportFunction = OwningOpRef<ModuleOp> (*)(llvm::SourceMgr &source,
                                                 MLIRContext *context,
                                                 const ImportOptions &options);

/// The location of `text`, which is a part of the main buffer. Columns count
/// bytes; they become characters when a diagnostic is printed.
Location locate(llvm::SourceMgr &source, MLIRContext *context, StringRef text);

/// The candidate that `name` is most likely a slip for, if any is near.
std::optional<StringRef> findNearMiss(StringRef name,
                                      ArrayRef<StringRef> candidates);

/// If `text` starts with a character that is easily taken for another, as a
/// curly quote or a no-break space is, says which it is and what to type.
std::optional<std::string> describeLookalike(StringRef text);

} // namespace mlir::kernel

#endif // KERNEL_FRONTEND_IMPORT_H
