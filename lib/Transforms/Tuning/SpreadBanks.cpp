//===- SpreadBanks.cpp - Lay shared arrays out against conflicts ----------===//
//
// A subgroup's access takes as many turns as the most words that it wants from
// one bank. Any one-to-one renumbering of an array keeps its meaning, so each
// candidate is simply priced on the indices that the kernel uses. Padding and
// swizzling are one to one, provided that:
//
//  1. Every access is in range, since another might be renumbered into it.
//  2. The array grows to whole rows.
//  3. An offset is padded term by term only if its columns cannot carry into
//     the row, and its sum cannot wrap.
//
//===----------------------------------------------------------------------===//

#include "LocalTerms.h"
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
  Spreader(SharedOp shared, Trace &trace, Enumerator &enumerator,
           const Profile &profile);
  /// Gives whether it changed the array, which may grow by `room` bytes.
  bool run(uint64_t room);

private:
  void addPattern(const Step &access);
  TermRef padLinearly(TermRef offset, const Layout &layout);
  double price(const Layout &layout);
  SmallVector<Layout> getCandidates();
  Value createIndex(AccessOpInterface access, const Layout &layout);

  SharedOp shared;
  Trace &trace;
  Enumerator &enumerator;
  const Profile &profile;
  llvm::MapVector<std::pair<TermRef, TermRef>, Pattern> patterns;
  /// Null for an op with several.
  DenseMap<Operation *, TermRef> offsets;
};
} // namespace

/// Takes every unknown at its least, and a guard on one for true.
void Spreader::addPattern(const Step &access) {
  Terms &terms = trace.terms;
  TermRef offset = trace.getOffset(access);
  if (auto [entry, isNew] = offsets.try_emplace(access.op, offset);
      entry->second != offset)
    entry->second = nullptr;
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
  pattern.words.resize(sampledSubgroups);
  for (size_t lane : llvm::seq(
           std::min(words.size(), sampledSubgroups * profile.subgroupSize))) {
    auto &wanted = pattern.words[lane / profile.subgroupSize];
    if (runs[lane] && !llvm::is_contained(wanted, words[lane]))
      wanted.push_back(words[lane]);
  }
}

Spreader::Spreader(SharedOp shared, Trace &trace, Enumerator &enumerator,
                   const Profile &profile)
    : shared(shared), trace(trace), enumerator(enumerator), profile(profile) {
  for (const Step &step : trace.steps)
    if (step.kind == Step::Kind::Access && step.getRoot() == shared &&
        !step.isOpaque)
      addPattern(step);
}

/// The padded offset with no division, where the offset is plainly a row times
/// its length plus a column; else null.
TermRef Spreader::padLinearly(TermRef offset, const Layout &layout) {
  Sum sum = trace.terms.getSum(offset);
  uint64_t lastColumn = sum.constant % layout.row;
  uint64_t last = sum.constant;
  sum.constant = layout.place(sum.constant);
  for (auto &[term, factor] : sum.parts) {
    last = llvm::SaturatingMultiplyAdd(factor, term->getMax(), last);
    lastColumn += factor % layout.row * term->getMax();
    factor = layout.place(factor);
  }
  return layout.swizzle == 0 && last <= INT32_MAX && lastColumn < layout.row
             ? trace.terms.getTerm(sum, 32)
             : nullptr;
}

double Spreader::price(const Layout &layout) {
  constexpr double opsOfIndex = 3;
  double total = 0;
  for (const Pattern &pattern : llvm::make_second_range(patterns)) {
    bool isFree = layout.row == 1 || padLinearly(pattern.offset, layout);
    for (ArrayRef<uint32_t> words : pattern.words) {
      SmallVector<unsigned, 32> turns(profile.banks);
      for (uint32_t word : words)
        ++turns[layout.place(word) % profile.banks];
      total +=
          *llvm::max_element(turns) * profile.sharedAccess * pattern.passes;
      total += isFree || words.empty() ? 0 : opsOfIndex * profile.arithmetic;
    }
  }
  return total;
}

SmallVector<Layout> Spreader::getCandidates() {
  constexpr size_t maxRows = 6;
  llvm::SetVector<uint64_t> rows;
  rows.insert(profile.banks);
  for (const Pattern &pattern : llvm::make_second_range(patterns))
    for (auto [term, factor] : trace.terms.getSum(pattern.offset).parts)
      if (factor > 2 && factor <= UINT16_MAX && rows.size() < maxRows)
        rows.insert(factor);
  SmallVector<Layout> candidates;
  for (uint64_t padding : llvm::seq<uint64_t>(1, profile.banks))
    for (uint64_t row : rows)
      candidates.push_back({row, padding});
  candidates.push_back({profile.banks, 0, 1, profile.banks});
  candidates.push_back({profile.banks, 0, profile.banks - 1, 2});
  return candidates;
}

Value Spreader::createIndex(AccessOpInterface access, const Layout &layout) {
  ImplicitLocOpBuilder builder(access.getLoc(), access);
  if (TermRef offset = offsets.lookup(access); offset && offset->isOfLocalId())
    if (TermRef padded = padLinearly(offset, layout))
      return materialize(builder, trace, padded);
  auto constant = [&](int64_t value) {
    return createI32(builder, access.getLoc(), value);
  };
  Value offset = constant(0);
  for (auto [index, type] : llvm::zip_equal(
           access.getIndices(),
           getIndexedTypes(shared.getType().getElement(), access.getIndices())))
    offset = builder.createOrFold<arith::AddIOp>(
        builder.createOrFold<arith::MulIOp>(offset,
                                            constant(getPartCount(type))),
        index);
  Value row = DivUIOp::create(builder, offset, constant(layout.row));
  if (layout.swizzle == 0)
    return arith::AddIOp::create(
        builder, offset,
        arith::MulIOp::create(builder, row, constant(layout.padding)));
  Value phase = RemUIOp::create(builder, row, constant(layout.period));
  return arith::XOrIOp::create(
      builder, offset,
      arith::MulIOp::create(builder, phase, constant(layout.swizzle)));
}

/// The word that `type` is an array of, or of arrays of; else null.
static Type getWordType(Type type) {
  while (auto array = dyn_cast<ArrayType>(type))
    type = array.getElement();
  return type.isIntOrFloat() && type.getIntOrFloatBitWidth() == 32 ? type
                                                                   : Type();
}

bool Spreader::run(uint64_t room) {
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
    access.getIndicesMutable().assign(createIndex(access, *best));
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
    for (SharedOp shared : kernel.getOps<SharedOp>()) {
      // Conflicts cost more than a large kernel's few further bytes.
      uint64_t used = getSharedBytes(kernel);
      uint64_t room = std::max<int64_t>(
          profile->getSharedRoom(kernel.getInvocationCount()) - used,
          used / 16);
      spread += Spreader(shared, trace, enumerator, *profile).run(room);
    }
  }
};
} // namespace
