//===- Explanation.cpp - What became of each barrier, and why -------------===//
//
// The passes say why they changed a barrier. Why one stays is asked of the
// hazard analysis at the end, of the code that will run.
//
//===----------------------------------------------------------------------===//

#include "kernel/Explain/Explanation.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/IR/OpenSize.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "kernel/Dialect/Kernel/IR/WideOps.h"
#include "kernel/Explain/Remarks.h"
#include "mlir/IR/Remarks.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::kernel;

class RemarkLog::Streamer : public remark::detail::MLIRRemarkStreamerBase {
public:
  explicit Streamer(RemarkLog &log) : log(log) {}

  void streamOptimizationRemark(const remark::detail::Remark &remark) override {
    if (!log.isGathering)
      return;
    Reason reason{remark.getRemarkName().str()};
    for (const auto &argument : remark.getArgs()) {
      if (argument.key == "first" || argument.key == "second")
        StringRef(argument.val)
            .getAsInteger(10, argument.key == "first" ? reason.firstLine
                                                      : reason.secondLine);
      else
        reason.text += argument.val;
    }
    if (remark.getCategoryName() == barrierCategory)
      return log.barrierRemarks.push_back({remark.getLocation(), reason});
    if (llvm::none_of(log.tuning, [&](const TuningNote &note) {
          return note.location == remark.getLocation() && note.reason == reason;
        }))
      log.tuning.push_back(
          {remark.getLocation(),
           remark.getRemarkType() == llvm::remarks::Type::Passed, reason});
  }

private:
  RemarkLog &log;
};

RemarkLog::RemarkLog(MLIRContext *context) : context(context) {
  remark::RemarkCategories categories;
  categories.passed = categories.missed =
      (barrierCategory + "|" + tuningCategory).str();
  (void)remark::enableOptimizationRemarks(
      *context, std::make_unique<Streamer>(*this),
      std::make_unique<remark::RemarkEmittingPolicyAll>(), categories);
}

RemarkLog::~RemarkLog() { context->setRemarkEngine(nullptr); }

static Reason explainKept(Operation *op,
                          const std::optional<SmallVector<Hazard>> &hazards,
                          bool isOptimized) {
  auto kernel = op->getParentOfType<FuncOp>();
  if (hasOpenSize(kernel))
    return {"kept", "whether it is needed depends on the workgroup size; give "
                    "that with " +
                        getSizeFlag(kernel).str()};
  if (staysAsWritten(kernel))
    return {"kept", "not all of the kernel's barriers are known to be uniform"};
  auto barrier = dyn_cast<BarrierOp>(op);
  const Hazard *best = nullptr;
  for (const Hazard &hazard : hazards ? ArrayRef(*hazards) : ArrayRef<Hazard>())
    if (hazard.points.size() == 1 && hazard.points[0] == op &&
        (!best || hazard.spaces != Spaces::None))
      best = &hazard;
  if (best)
    return {"kept", "it orders " + describe(*best),
            getLine(best->first->getLoc()), getLine(best->second->getLoc())};
  return {"kept", !isOptimized          ? "optimisation is off"
                  : !barrier            ? "it may be part of a hand-over"
                  : barrier.getPinned() ? "it is pinned"
                  : barrier.getScope() == Scope::Subgroup
                      ? "it waits for the subgroup alone"
                  : !hazards
                      ? "the kernel is too large to analyse"
                      : "no pass removed it, though no hazard needs it alone"};
}

static std::string getFate(const BarrierStory &story) {
  for (const char *fate : {"inserted", "moved", "weakened", "kept"})
    if (llvm::any_of(story.reasons, [&](const Reason &reason) {
          return reason.topic == fate;
        }))
      return fate;
  return "removed";
}

/// Leads with the fate, and does not say twice what a barrier orders.
static void tidy(BarrierStory &story) {
  Reason *lead = llvm::find_if(story.reasons, [&](const Reason &reason) {
    return reason.topic == story.fate;
  });
  std::rotate(story.reasons.begin(), lead, lead + 1);
  Reason first = story.reasons.front();
  llvm::erase_if(story.reasons, [&](const Reason &reason) {
    return reason.topic == "kept" && first.topic != "kept" &&
           reason.firstLine == first.firstLine &&
           reason.secondLine == first.secondLine;
  });
}

FailureOr<Explanation>
RemarkLog::explain(FuncOp kernel, bool isOptimized,
                   function_ref<OwningOpRef<ModuleOp>()> compile) {
  llvm::SaveAndRestore gathering(isGathering, true);
  tuning.clear();
  size_t earlierRemarks = barrierRemarks.size();
  OwningOpRef<ModuleOp> module = compile();
  if (!module)
    return failure();
  FuncOp optimized = *module->getOps<FuncOp>().begin();

  llvm::MapVector<Location, BarrierStory> stories;
  auto getStory = [&](Operation *op) -> BarrierStory & {
    return stories
        .try_emplace(op->getLoc(), BarrierStory{op->getLoc(), isa<FenceOp>(op)})
        .first->second;
  };
  auto add = [](BarrierStory &story, const Reason &reason) {
    if (!llvm::is_contained(story.reasons, reason))
      story.reasons.push_back(reason);
  };
  kernel.walk([&](Operation *op) {
    if (isa<BarrierOp, FenceOp>(op))
      getStory(op);
  });
  narrowAccesses(optimized);
  auto hazards = HazardAnalysis(optimized).findHazards();
  optimized.walk([&](Operation *op) {
    if (!isa<BarrierOp, FenceOp>(op))
      return;
    Reason reason = explainKept(op, hazards, isOptimized);
    if (!stories.contains(op->getLoc()))
      reason.topic = "inserted";
    add(getStory(op), reason);
  });
  for (auto &[location, reason] : barrierRemarks)
    if (auto *story = stories.find(location); story != stories.end())
      add(story->second, reason);
  barrierRemarks.truncate(earlierRemarks);

  Explanation explanation{
      kernel.getName().str(), kernel.getLoc(), {}, std::move(tuning)};
  for (BarrierStory &story : llvm::make_second_range(stories)) {
    if (story.reasons.empty())
      story.reasons.push_back({"removed", "it is in code that never runs"});
    story.fate = getFate(story);
    tidy(story);
    explanation.barriers.push_back(std::move(story));
  }
  return explanation;
}

std::string kernel::render(ArrayRef<Explanation> explanations, StringRef format,
                           const llvm::MemoryBuffer &source) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  if (format == "html")
    printHTML(explanations, source, stream);
  else if (format == "json")
    printJSON(explanations, stream);
  else
    printText(explanations, stream);
  return text;
}
