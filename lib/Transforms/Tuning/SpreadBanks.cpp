//===- SpreadBanks.cpp - Lay shared arrays out against conflicts ----------===//
//
// A subgroup's access takes as many turns as the most words that it wants from
// one bank. Any one-to-one renumbering of an array keeps its meaning, so each
// candidate is simply priced on the indices that the kernel uses. Padding and
// swizzling are one to one, provided that:
//
//  1. Every access is in range, since another might be renumbered into it.
//  2. The array grows to whole rows.
//
// A layout keeps the runs of wide accesses whole, and prices each as one.
//
//===----------------------------------------------------------------------===//

#include "FoldingBuilder.h"
#include "Runs.h"
#include "kernel/Analysis/Solver/Enumerator.h"
#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Explain/Remarks.h"
#include "kernel/Transforms/Passes.h"
#include "kernel/Transforms/Tuning/Profile.h"
#include "llvm/ADT/Statistic.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_SPREADBANKSPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

#define DEBUG_TYPE "kernel-spread-banks"
ALWAYS_ENABLED_STATISTIC(spread, "Arrays laid out anew");

constexpr double leastSaving = 0.15;
/// The first subgroups, and the first patterns of access, stand for the rest.
constexpr size_t sampledSubgroups = 4, maxPatterns = 128;

namespace {
struct Layout {
  /// Each row of this many words is followed by `padding` more; or else its
  /// words are xored with the row's number times `swizzle`, modulo `period`.
  uint64_t row = 1, padding = 0, swizzle = 0, period = 1;

  uint64_t place(uint64_t offset) const {
    return (offset + offset / row * padding) ^
           (offset / row % period * swizzle);
  }
  uint64_t getLength(uint64_t length) const {
    return llvm::divideCeil(length, row) * (row + padding);
  }
};

/// The words that each of some subgroups wants in one access.
struct Pattern {
  TermRef offset;
  SmallVector<SmallVector<uint32_t, 32>, sampledSubgroups> words;
  double passes = 0;
};

class Spreader {
public:
  Spreader(SharedOp shared, ArrayRef<Run> runs, IndexTerms &terms, Trace &trace,
           Enumerator &enumerator, const Profile &profile);
  /// Gives whether it changed the array, which may grow by `room` bytes.
  bool run(uint64_t room, FoldingBuilder &builder);

private:
  void addPattern(const Step &access);
  bool isLinear(TermRef offset, const Layout &layout);
  double price(const Layout &layout);
  SmallVector<Layout> getCandidates();

  SharedOp shared;
  Trace &trace;
  Enumerator &enumerator;
  const Profile &profile;
  llvm::MapVector<std::pair<TermRef, TermRef>, Pattern> patterns;
  /// Of the wide accesses, or 1; and each narrow one's word of those.
  unsigned runWords = 1;
  DenseMap<Operation *, unsigned> places;
  /// The wide loads whose lanes want their words in pairs, and take half the
  /// turns.
  DenseSet<Operation *> paired;
};
} // namespace

/// Takes every unknown at its least, and a guard on one for true.
void Spreader::addPattern(const Step &access) {
  Terms &terms = trace.terms;
  TermRef offset = trace.getOffset(access);
  if (places.lookup(access.op) != 0)
    return;
  Terms::Memo memo;
  TermRef sample = terms.substitute(
      offset,
      [&](TermRef symbol) {
        return symbol->variance == Variance::Invocation && !access.repeats
                   ? symbol
                   : terms.getConstant(symbol->getMin(), symbol->getWidth());
      },
      memo);
  if (!sample->isOfLocalId() || patterns.size() == maxPatterns)
    return;
  TermRef guard = terms.getBool(true);
  for (TermRef test : getConjuncts(access.reach))
    guard = test->isOfLocalId() ? terms.both(guard, test) : guard;

  auto [entry, isNew] = patterns.try_emplace({offset, guard}, Pattern{offset});
  Pattern &pattern = entry->second;
  bool isInLoop = access.op->getParentOfType<LoopLikeOpInterface>() != nullptr;
  pattern.passes += isInLoop ? guessedTrips : 1;
  if (!isNew)
    return;
  ArrayRef<uint64_t> words = enumerator.evaluate(sample),
                     runs = enumerator.evaluate(guard);
  // A wide access serves fewer lanes in a turn.
  size_t width = places.contains(access.op) ? runWords : 1;
  if (paired.contains(access.op))
    width /= 2;
  size_t lanes = std::max<size_t>(profile.subgroupSize / width, 1);
  pattern.words.resize(sampledSubgroups * width);
  for (size_t lane :
       llvm::seq(std::min(words.size(), pattern.words.size() * lanes))) {
    auto &wanted = pattern.words[lane / lanes];
    if (runs[lane] && !llvm::is_contained(wanted, words[lane]))
      wanted.push_back(words[lane]);
  }
}

Spreader::Spreader(SharedOp shared, ArrayRef<Run> runs, IndexTerms &terms,
                   Trace &trace, Enumerator &enumerator, const Profile &profile)
    : shared(shared), trace(trace), enumerator(enumerator), profile(profile) {
  for (const Run &run : runs) {
    runWords = run.words;
    for (auto [access, word] : run.members) {
      places[access] = word;
      if (AccessOpInterface member = access;
          !member.writes() && terms.comesInPairs(run.start))
        paired.insert(member);
    }
  }
  for (const Step &step : trace.steps)
    if (step.kind == Step::Kind::Access && step.getRoot() == shared &&
        !step.isOpaque)
      addPattern(step);
}

/// Whether the offset is plainly a row times its length plus a column, so that
/// padding it takes no division.
bool Spreader::isLinear(TermRef offset, const Layout &layout) {
  Sum sum = trace.terms.getSum(offset);
  uint64_t lastColumn = sum.constant % layout.row;
  for (auto [term, factor] : sum.parts)
    lastColumn = llvm::SaturatingMultiplyAdd(factor % layout.row,
                                             term->getMax(), lastColumn);
  return layout.swizzle == 0 && lastColumn < layout.row;
}

double Spreader::price(const Layout &layout) {
  constexpr double opsOfIndex = 3;
  double total = 0;
  for (const Pattern &pattern : llvm::make_second_range(patterns)) {
    bool isFree = layout.row == 1 || isLinear(pattern.offset, layout);
    for (ArrayRef<uint32_t> words : pattern.words) {
      SmallVector<unsigned, 32> turns(profile.banks);
      for (uint32_t word : words)
        ++turns[layout.place(word) % profile.banks];
      total +=
          *llvm::max_element(turns) * profile.sharedAccess * pattern.passes;
    }
    total +=
        isFree
            ? 0
            : opsOfIndex * profile.arithmetic *
                  llvm::count_if(
                      ArrayRef(pattern.words).take_front(sampledSubgroups),
                      [](ArrayRef<uint32_t> words) { return !words.empty(); });
  }
  return total;
}

SmallVector<Layout> Spreader::getCandidates() {
  constexpr size_t maxRows = 6;
  llvm::SetVector<uint64_t> rows;
  rows.insert(profile.banks);
  for (const Pattern &pattern : llvm::make_second_range(patterns))
    for (auto [term, factor] : trace.terms.getSum(pattern.offset).parts)
      if (factor > 2 && factor <= UINT16_MAX && factor % runWords == 0 &&
          rows.size() < maxRows)
        rows.insert(factor);
  for (unsigned times : {2, 4, 8})
    rows.insert(times * profile.banks);
  SmallVector<Layout> candidates;
  for (uint64_t padding = runWords; padding < profile.banks;
       padding += runWords)
    for (uint64_t row : rows)
      // Padding that grows an array much would cost a merge.
      if (padding <= std::max<uint64_t>(row / 4, runWords))
        candidates.push_back({row, padding});
  if (runWords < profile.banks) {
    candidates.push_back(
        {profile.banks, 0, runWords, profile.banks / runWords});
    candidates.push_back({profile.banks, 0, profile.banks - runWords, 2});
  }
  return candidates;
}

static void renumber(AccessOpInterface access, const Layout &layout,
                     FoldingBuilder &builder) {
  IndexTerms &terms = builder.terms;
  FoldingBuilder::Scope scope(builder, access);
  builder.setLoc(access.getLoc());
  TermRef offset = terms.getOffset(access),
          row = terms.apply(DivU, offset, layout.row);
  access.getIndicesMutable().assign(builder.materialize(
      terms.apply(Xor, terms.join(row, layout.padding, offset),
                  terms.apply(Mul, terms.apply(RemU, row, layout.period),
                              layout.swizzle))));
}

bool Spreader::run(uint64_t room, FoldingBuilder &builder) {
  Type word = getWordType(shared.getType().getElement());
  uint64_t length = getScalarCount(shared.getType().getElement());
  double before = price({}), least = before * (1 - leastSaving);
  std::optional<Layout> best;
  if (!word || length < 2 ||
      !llvm::all_of(shared->getUsers(), llvm::IsaPred<AccessOpInterface>))
    return false;
  for (const Layout &layout : getCandidates())
    if (4 * (layout.getLength(length) - length) <= room)
      if (double cost = price(layout); cost < least) {
        best = layout;
        least = cost;
      }
  if (!best)
    return false;
  auto accesses =
      llvm::map_to_vector(shared->getUsers(), llvm::CastTo<AccessOpInterface>);
  if (!llvm::all_of(accesses, [](AccessOpInterface access) {
        return access.getInBounds();
      })) {
    remarkMissed(shared.getLoc(), "spread-banks",
                 "'" + shared.getName() +
                     "' has bank conflicts, but an index may be out of range");
    return false;
  }
  for (AccessOpInterface access : accesses)
    renumber(access, *best, builder);
  shared.getResult().setType(RefType::get(
      ArrayType::get(best->getLength(length), word), Space::Shared));
  remarkApplied(
      shared.getLoc(), "spread-banks",
      "'" + shared.getName() + "' is " +
          (best->swizzle ? "swizzled"
                         : "padded by " + std::to_string(best->padding)) +
          " in rows of " + Twine(best->row) + ", against bank conflicts");
  return true;
}

namespace {
struct SpreadBanksPass : kernel::impl::SpreadBanksPassBase<SpreadBanksPass> {
  using Base::Base;
  void runOnOperation() override {
    FuncOp kernel = getOperation();
    FailureOr<Profile> profile = chooseProfile(kernel, profileName);
    if (failed(profile))
      return signalPassFailure();
    if (kernel.getOps<SharedOp>().empty() || !isTunable(kernel))
      return markAllAnalysesPreserved();
    TraceOptions options;
    options.allAccesses = true;
    Trace trace(kernel, options);
    Budget budget(10'000'000);
    Enumerator enumerator(trace, budget);
    FoldingBuilder builder(kernel);
    auto runs = findRuns(kernel, builder.terms);
    for (SharedOp shared : kernel.getOps<SharedOp>()) {
      // Conflicts cost more than a large kernel's few further bytes.
      uint64_t used = getSharedBytes(kernel);
      uint64_t room = std::max<int64_t>(
          profile->getSharedRoom(kernel.getInvocationCount()) - used,
          used / 16);
      spread += Spreader(shared, runs.lookup(shared), builder.terms, trace,
                         enumerator, *profile)
                    .run(room, builder);
    }
  }
};
} // namespace
