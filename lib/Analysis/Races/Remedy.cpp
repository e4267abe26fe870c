//===- Remedy.cpp - A precondition that would settle a doubt --------------===//
//
// Guesses a claim that is far stronger than it need be, and weakens it for as
// long as the proof goes through. So what is printed has been tried.
//
//===----------------------------------------------------------------------===//

#include "Remedy.h"
#include "kernel/Dialect/Kernel/IR/Preconditions.h"
#include "kernel/Dialect/Kernel/IR/Touches.h"
#include "llvm/ADT/SmallBitVector.h"

#include <numeric>

using namespace mlir;
using namespace mlir::kernel;

/// For all the proofs that are tried, in steps of the solver.
constexpr int64_t stepsForRemedy = 10'000'000;
constexpr int64_t stepsForTraced = 2'000;

/// The size that `term` is, or for a workgroup's id is bounded by; or null.
static ClaimAttr findLeaf(Trace &trace, TermRef term) {
  ClaimBuilder claims(trace.kernel.getContext());
  if (term->isConstant())
    return nullptr;
  for (unsigned axis : {0, 1, 2})
    if (!trace.workgroupCounts[axis]->isConstant() &&
        (term == trace.workgroupCounts[axis] ||
         term == trace.workgroupIds[axis]))
      return claims.getWorkgroupCount(axis);
  for (auto [parameter, length] : trace.lengths)
    if (term == length)
      return claims.getLength(cast<BlockArgument>(parameter.first),
                              parameter.second);
  std::optional<Source> source = trace.findSource(term);
  if (!source)
    return nullptr;
  auto type = cast<RefType>(source->root.getType());
  TermRef offset = trace.getOffset(source->root, source->indices);
  if (type.getSpace() != Space::Uniform || !offset->isConstant() ||
      offset->value >= getScalarCount(type.getElement()) ||
      term->getWidth() == 1 ||
      !getScalarType(type.getElement(), offset->value).isInteger())
    return nullptr;
  return claims.getScalar(cast<BlockArgument>(source->root), offset->value);
}

void Sizes::add(const Encounter &encounter) {
  Trace &trace = encounter.conflicts->getTrace();
  SmallVector<TermRef> roots;
  for (const Step *step : {encounter.first, encounter.second}) {
    llvm::append_range(roots, step->indices);
    roots.push_back(step->guard);
  }
  bool usesAtomic = false;
  for (size_t next = 0; next < roots.size(); ++next)
    walk(roots[next], [&](TermRef term) {
      if (ClaimAttr leaf = findLeaf(trace, term))
        leaves.insert(leaf);
      // A ticket is good only if few are drawn, from a counter that is there.
      if (term->kind != Term::Kind::Symbol || !trace.findSource(term) ||
          std::exchange(usesAtomic, true))
        return;
      llvm::append_range(roots, trace.workgroupCounts);
      for (const Step &step : trace.steps)
        if (step.kind == Step::Kind::Access && isa<AtomicOp>(step.op))
          roots.append({step.reach, step.inRange});
    });
}

SmallVector<ClaimAttr, 0> Sizes::getBounds(FuncOp kernel, int64_t limit) const {
  ClaimBuilder claims(kernel.getContext());
  SmallVector<ClaimAttr, 0> bounds;
  for (ClaimAttr leaf : leaves) {
    if (isSigned(kernel, leaf))
      bounds.push_back(
          claims.get(ClaimKind::AtMost, {claims.getConstant(-limit), leaf}));
    bounds.push_back(
        claims.get(ClaimKind::AtMost, {leaf, claims.getConstant(limit)}));
  }
  return bounds;
}

namespace {
class RemedySearch {
public:
  RemedySearch(FuncOp kernel, TraceOptions options, ArrayRef<Doubt> doubts);
  ClaimAttr run();

private:
  /// Bounds on the sizes, and perhaps a least value for one of them.
  struct Guess {
    int64_t limit;
    ClaimAttr leaf;
    int64_t least = 0;
    /// What `least` is multiplied by, if anything.
    ClaimAttr count;
    /// The positions of the bounds that are left out.
    llvm::SmallBitVector dropped;
  };

  SmallVector<ClaimAttr, 0> getClaims(const Guess &guess) const;
  bool proves(const Guess &guess);
  SmallVector<Guess> makeGuesses() const;
  void weaken(Guess &guess);

  FuncOp kernel;
  TraceOptions options;
  ArrayRef<Doubt> doubts;
  Sizes sizes;
  Budget budget{stepsForRemedy};
};
} // namespace

RemedySearch::RemedySearch(FuncOp kernel, TraceOptions options,
                           ArrayRef<Doubt> doubts)
    : kernel(kernel), options(std::move(options)), doubts(doubts) {
  this->options.onlyMemory = getMemory(doubts[0].conflict.roots[0]);
  for (const Doubt &doubt : doubts)
    sizes.add(doubt.conflict.encounter);
}

SmallVector<ClaimAttr, 0> RemedySearch::getClaims(const Guess &guess) const {
  ClaimBuilder builder(kernel->getContext());
  SmallVector<ClaimAttr, 0> claims;
  if (guess.leaf) {
    ClaimAttr least = builder.getConstant(guess.least);
    if (guess.count)
      least = builder.get(ClaimKind::Mul, {least, guess.count});
    claims.push_back(builder.get(ClaimKind::AtMost, {least, guess.leaf}));
  }
  for (auto [position, bound] :
       llvm::enumerate(sizes.getBounds(kernel, guess.limit)))
    if (position >= guess.dropped.size() || !guess.dropped[position])
      claims.push_back(bound);
  return claims;
}

bool RemedySearch::proves(const Guess &guess) {
  options.claims = getClaims(guess);
  if (budget.isSpent() || options.claims.empty())
    return false;
  HazardAnalysis analysis(kernel, options);
  auto conflicts = analysis.findConflicts(/*limit=*/1);
  budget.spend(analysis.getEffort() +
               stepsForTraced * analysis.getTrace().steps.size());
  return conflicts && conflicts->empty() &&
         llvm::all_of(doubts[0].conflict.ops,
                      [&](Operation *op) { return analysis.mayReach(op); });
}

/// Bounds alone are no advice for a pair that may race in small launches too:
/// they could only keep a loop from its second trip, or the like.
SmallVector<RemedySearch::Guess> RemedySearch::makeGuesses() const {
  SmallVector<Guess> guesses;
  if (llvm::all_of(doubts, [](const Doubt &doubt) {
        return doubt.reason == DoubtReason::MayWrap ||
               doubt.reason == DoubtReason::FromData;
      }))
    for (int64_t limit : smallLimits)
      guesses.push_back({limit});
  constexpr int64_t limit = smallLimits[0];
  for (ClaimAttr leaf : sizes.leaves)
    if (leaf.getKind() != ClaimKind::WorkgroupCount)
      guesses.push_back({limit, leaf, limit});
  for (ClaimAttr leaf : sizes.leaves)
    for (ClaimAttr count : sizes.leaves)
      if (leaf.getKind() == ClaimKind::Scalar &&
          count.getKind() == ClaimKind::WorkgroupCount)
        guesses.push_back(
            {limit, leaf, FuncOp(kernel).getInvocationCount(), count});
  return guesses;
}

void RemedySearch::weaken(Guess &guess) {
  auto tryToChange = [&](function_ref<void(Guess &)> change) {
    Guess weaker = guess;
    change(weaker);
    bool isEnough = proves(weaker);
    if (isEnough)
      guess = weaker;
    return isEnough;
  };
  for (int64_t tooLow = -1; guess.leaf && guess.least - tooLow > 1;) {
    int64_t middle = std::midpoint(tooLow + 1, guess.least);
    if (!tryToChange([&](Guess &weaker) { weaker.least = middle; }))
      tooLow = middle;
  }
  guess.dropped.resize(sizes.getBounds(kernel, guess.limit).size());
  for (size_t position : llvm::seq(guess.dropped.size()))
    tryToChange([&](Guess &weaker) { weaker.dropped.set(position); });
  for (int64_t limit : {1 << 30, 1 << 24, 1 << 20, 1 << 15, 1 << 12})
    if (guess.dropped.all() || limit <= guess.limit ||
        tryToChange([&](Guess &weaker) { weaker.limit = limit; }))
      break;
}

ClaimAttr RemedySearch::run() {
  for (Guess &guess : makeGuesses())
    if (proves(guess)) {
      weaken(guess);
      // A guess that was not weakened to the end is true, but poor advice.
      if (budget.isSpent() && guess.leaf)
        return nullptr;
      return ClaimBuilder(kernel.getContext())
          .join(ClaimKind::And, getClaims(guess));
    }
  return nullptr;
}

ClaimAttr kernel::findRemedy(FuncOp kernel, const TraceOptions &options,
                             ArrayRef<Doubt> doubts) {
  return RemedySearch(kernel, options, doubts).run();
}
