//===- Options.h - How to compile -------------------------------*- C++ -*-===//

#ifndef KERNEL_DRIVER_OPTIONS_H
#define KERNEL_DRIVER_OPTIONS_H

#include "kernel/Driver/Choices.h"
#include "kernel/Frontend/Import.h"

namespace mlir::kernel {

struct CompileOptions {
  ImportOptions import;
  bool optimize = true;
  bool fastMath = false;
  bool fixBarriers = false;
  bool keepDebugInfo = false;
  bool warningsAreErrors = false;
  /// Bundles hold the text of kernel IR, for the interpreter, and not SPIR-V.
  bool interpret = false;
  /// `portable`, the name of a profile, or a `.mlir` file that describes one.
  /// If it is empty, the module's `kernel.target` counts. With none, a bundle
  /// for Vulkan is tuned for each built-in profile, and all else is portable.
  std::string target;
  /// With no target, gives the vendors of the devices that may run the code;
  /// null if any may.
  std::function<std::vector<uint32_t>()> findVendors = nullptr;
  /// How many workgroups to merge in x and y, whatever the cost model thinks.
  std::optional<std::array<int32_t, 2>> merge;
  /// Pipeline text that replaces the optimisations.
  std::optional<std::string> passes;
  /// The checks excuse two accesses that meet only if an index overflows. No
  /// optimisation rests on it.
  bool assumeNoWrap = false;
  /// For each kernel that is tuned.
  TuningChoices choices = {};
  /// Whether a lone tuned variant may assume that rows are whole runs. In a
  /// bundle, one does and another does not.
  bool assumesAlignment = false;
  /// What `kernelc tune` wrote, which a bundle takes in. If it is empty, a
  /// `Compilation` looks beside its source.
  std::string tuningFile = {};
  /// If not null, each module of a bundle for the interpreter has this text as
  /// the metadata of its location, so that messages can quote it.
  const llvm::MemoryBuffer *quotedSource = nullptr;
};

inline bool namesTargetFile(StringRef target) {
  return target.ends_with(".mlir");
}

} // namespace mlir::kernel

#endif // KERNEL_DRIVER_OPTIONS_H
