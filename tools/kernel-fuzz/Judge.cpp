//===- Judge.cpp - Hold the compiler against the interpreter --------------===//

#include "Hearing.h"
#include "kernel-runtime/Numbers.h"

using namespace kernelfuzz;
using namespace mlir;
using namespace mlir::kernel;

/// With several rows, the ids of the largest launches wrap, and really race. So
/// such a sample is judged for its own launch, unless its file has one.
static Verdict getVerdict(FuncOp kernel, const Sample &sample) {
  if (sample.isLaunched || !sample.isRead[1])
    return judgeRaces(kernel);
  Builder builder(kernel);
  kernel.setLaunchesAttr(builder.getArrayAttr(LaunchAttr::get(
      kernel.getContext(), {sample.groups[0], sample.groups[1], 1},
      builder.getDictionaryAttr({}))));
  Verdict verdict = judgeRaces(kernel);
  kernel.removeLaunchesAttr();
  return verdict;
}

/// Whether the verdict is meant to speak of the witness's launch.
static bool isMeant(const Witness &witness, const Sample &sample) {
  return llvm::all_of(llvm::seq(3U), [&](unsigned axis) {
    uint32_t count = witness.inputs.workgroupCount[axis];
    if (sample.isLaunched)
      return sample.isKnownAtRunTime[axis] || count == sample.groups[axis];
    return sample.isRead[axis] || count == 1;
  });
}

static std::optional<Fault> checkVerdict(Hearing &hearing, const Sample &sample,
                                         Judgement &judgement) {
  Verdict verdict = getVerdict(hearing.getKernel(), sample);
  judgement.verdict = verdict.kind;
  if (verdict.kind == Verdict::Kind::RaceFree && judgement.races)
    return hearing.blame("the verdict is race-free, but the kernel races");
  if (!verdict.witness)
    return std::nullopt;
  if (!isMeant(*verdict.witness, sample))
    return Fault{"the verdict is race, but of a launch that is not meant", "",
                 getFlags(hearing.getKernel(), verdict.witness->inputs)};
  Status status = hearing.runWitness(*verdict.witness);
  if (status.code() == KERNEL_STATUS_RACE)
    return std::nullopt;
  return hearing.blame("the verdict is race, but its witness does not race",
                       status);
}

static std::optional<Fault> checkTrials(Hearing &hearing, const Sample &sample,
                                        ArrayRef<Trial> trials) {
  uint64_t turn = ::kernel::runtime::getRandomBits(sample.seed, 0) >> 32;
  for (const Trial &trial : trials) {
    bool isDue =
        turn++ % trial.period == 0 ||
        (trial.reshapes && sample.language == kernelfuzz::Language::Textbook);
    if (!isDue || (!trial.options.interpret && !sample.suitsDevices))
      continue;
    if (std::optional<Fault> fault = hearing.check(trial)) {
      fault->trial = &trial;
      return fault;
    }
  }
  return std::nullopt;
}

static std::optional<Fault> checkFix(const Judge &judge, const Sample &sample,
                                     Judgement &judgement) {
  Hearing hearing(judge, sample, /*fixesBarriers=*/true);
  judgement.isFixed = succeeded(hearing.compile());
  if (!judgement.isFixed)
    return std::nullopt;
  if (Status status = hearing.runReference(); status.failed())
    return hearing.blame(
        status.code() == KERNEL_STATUS_RACE
            ? "--fix-barriers accepts the kernel, and leaves a race"
            : "--fix-barriers -O0 --interpret fails",
        status);
  std::optional<Fault> fault = checkTrials(hearing, sample, judge.trials);
  if (fault)
    fault->claim = "--fix-barriers " + fault->claim;
  return fault;
}

Judgement Judge::judge(const Sample &sample) const {
  Hearing hearing(*this, sample, /*fixesBarriers=*/false);
  if (failed(hearing.compile()))
    return {hearing.blame("the kernel is refused")};
  Status status = hearing.runReference();
  Judgement judgement = {.races = status.code() == KERNEL_STATUS_RACE};
  if (status.failed() && !judgement.races)
    return {hearing.blame("-O0 --interpret fails", status)};

  judgement.fault = checkVerdict(hearing, sample, judgement);
  if (!judgement.fault)
    judgement.fault = judgement.races ? checkFix(*this, sample, judgement)
                                      : checkTrials(hearing, sample, trials);
  return judgement;
}
