//===- Verdicts.h - A verdict in the user's words ---------------*- C++ -*-===//

#ifndef KERNEL_EXPLAIN_VERDICTS_H
#define KERNEL_EXPLAIN_VERDICTS_H

#include "kernel/Analysis/Races/Races.h"
#include "llvm/Support/JSON.h"

namespace mlir::kernel {

/// What the command line says already, and so is not advised.
struct GivenFlags {
  bool groups = false, arguments = false, assumeNoWrap = false;
  /// Those that a run needs to compile the same kernel, each after a space.
  std::string ofSource;
};

struct VerdictNote {
  Location location;
  std::string text;
};

struct RaceStory {
  /// Of the two accesses. `text` speaks from the second.
  std::array<Location, 2> locations;
  std::string text;
  /// With these, `kernelc run` shows it.
  std::string flags;
};

struct MemoryStory {
  std::string name;
  /// shared, buffer or image.
  StringRef space;
  Verdict::Kind kind;
  std::optional<DoubtReason> reason;
  /// An `assume` under which it is proven; or empty.
  std::string remedy;
  std::optional<RaceStory> race;
  /// Why it is unknown, and what would settle it.
  std::vector<VerdictNote> notes;
};

/// It does not refer to the kernel, which may change.
struct VerdictStory {
  std::string kernel;
  Location location;
  Verdict::Kind kind;
  std::vector<MemoryStory> memories;
  /// What concerns no one memory.
  std::vector<VerdictNote> notes;
};

/// Looks for remedies, which costs more than the verdict did.
VerdictStory tellVerdict(FuncOp kernel, const Verdict &verdict,
                         const GivenFlags &given = {});

/// A warning for each race, and a note for each doubt.
void emitDiagnostics(const VerdictStory &story);

/// The `verdict`, `memories` and `notes` of a kernel; see docs/races.md.
void addToJSON(const VerdictStory &story, llvm::json::Object &kernel);
llvm::json::Object toJSON(ArrayRef<VerdictStory> stories, StringRef file);
void printJSON(ArrayRef<VerdictStory> stories, StringRef file,
               raw_ostream &out);

} // namespace mlir::kernel

#endif // KERNEL_EXPLAIN_VERDICTS_H
