//===- Explanation.h - What became of each barrier, and why -----*- C++ -*-===//

#ifndef KERNEL_EXPLAIN_EXPLANATION_H
#define KERNEL_EXPLAIN_EXPLANATION_H

#include "kernel/Explain/Verdicts.h"

namespace mlir::kernel {

struct Reason {
  /// For a barrier what was done to it, and for tuning the pass.
  std::string topic;
  std::string text;
  /// The lines of the two accesses that decide it; 0 if there are none.
  unsigned firstLine = 0, secondLine = 0;
  bool operator==(const Reason &) const = default;
};

struct BarrierStory {
  Location location;
  bool isFence = false;
  /// kept, weakened, moved, removed or inserted.
  std::string fate;
  /// A barrier in a loop that was unrolled may have several.
  SmallVector<Reason, 2> reasons;
};

struct TuningNote {
  Location location;
  bool isApplied;
  Reason reason;
};

struct Explanation {
  std::string kernel;
  Location location;
  std::vector<BarrierStory> barriers;
  std::vector<TuningNote> tuning;
  /// On the kernel as written. JSON and the page show it, if the caller adds
  /// it.
  std::optional<VerdictStory> verdict;
};

/// Gathers the remarks of the passes that run in a context while it lives. Make
/// it before the checks run, to learn of the barriers that they insert.
class RemarkLog {
public:
  explicit RemarkLog(MLIRContext *context);
  ~RemarkLog();

  /// From now on, it gathers only while it explains.
  void pause() { isGathering = false; }

  /// Tells what became of `kernel`, which must be checked, in the copy that
  /// `compile` makes of it. `isOptimized` says whether the user asked for that.
  FailureOr<Explanation> explain(FuncOp kernel, bool isOptimized,
                                 function_ref<OwningOpRef<ModuleOp>()> compile);

private:
  class Streamer;

  MLIRContext *context;
  bool isGathering = true;
  SmallVector<std::pair<Location, Reason>, 0> barrierRemarks;
  std::vector<TuningNote> tuning;
};

/// "kept: it orders ...", a line for each reason.
std::string describe(const BarrierStory &story);

void printText(ArrayRef<Explanation> explanations, raw_ostream &out);
llvm::json::Object toJSON(ArrayRef<Explanation> explanations);
void printJSON(ArrayRef<Explanation> explanations, raw_ostream &out);
/// One page that needs no other file.
void printHTML(ArrayRef<Explanation> explanations,
               const llvm::MemoryBuffer &source, raw_ostream &out);
/// What one of those three prints. `format` is `text`, `json` or `html`.
std::string render(ArrayRef<Explanation> explanations, StringRef format,
                   const llvm::MemoryBuffer &source);

} // namespace mlir::kernel

#endif // KERNEL_EXPLAIN_EXPLANATION_H
