//===- WidenLoads.cpp - Move neighbouring words at once -------------------===//
//
// Runs.cpp says when that is right. A wide access is `in_bounds` only if all
// the narrow ones were. A shared array keeps the order of its words as it
// becomes one of vectors, and every access to it is in range.
//
//===----------------------------------------------------------------------===//

#include "FoldingBuilder.h"
#include "Runs.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/IR/WideOps.h"
#include "kernel/Dialect/Kernel/Utils/Ids.h"
#include "kernel/Explain/Remarks.h"
#include "kernel/Transforms/Passes.h"
#include "llvm/ADT/Statistic.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_WIDENLOADSPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

#define DEBUG_TYPE "kernel-widen-loads"
ALWAYS_ENABLED_STATISTIC(widened, "Wide accesses made");

/// The vector that holds the word at `offset`. In range, no part of it wraps,
/// so its constant is divided apart.
static TermRef getVector(IndexTerms &terms, TermRef offset, unsigned words) {
  Sum sum = terms.getSum(offset);
  if (static_cast<int32_t>(sum.constant) < 0 ||
      terms.apply(Sub, offset, sum.constant)->getMax() > INT32_MAX)
    return terms.apply(DivU, offset, words);
  uint64_t whole = sum.constant / words;
  return terms.apply(
      Add, terms.apply(DivU, terms.apply(Sub, offset, whole * words), words),
      whole);
}

/// Makes `shared` one array of vectors.
static void regroup(SharedOp shared, unsigned words, FoldingBuilder &builder) {
  IndexTerms &terms = builder.terms;
  for (Operation *user : llvm::to_vector(shared->getUsers())) {
    auto access = cast<AccessOpInterface>(user);
    FoldingBuilder::Scope scope(builder, user);
    builder.setLoc(user->getLoc());
    TermRef offset = terms.getOffset(access);
    access.getIndicesMutable().assign(
        {builder.materialize(getVector(terms, offset, words)),
         builder.materialize(terms.apply(RemU, offset, words))});
  }
  Type former = shared.getType().getElement();
  shared.getResult().setType(RefType::get(
      ArrayType::get(llvm::divideCeil(getScalarCount(former), words),
                     VectorType::get(words, getWordType(former))),
      Space::Shared));
}

static void widen(const Run &run, FoldingBuilder &builder) {
  auto members = llvm::to_vector(llvm::make_first_range(run.members));
  bool writes = members[0].writes();
  AccessOpInterface anchor = writes ? members.back() : members.front();
  bool inBounds = llvm::all_of(
      members, [](AccessOpInterface member) { return member.getInBounds(); });
  Value root = anchor.getRoot(), index = anchor.getIndices()[0];
  OpBuilder at(anchor);
  if (writes) {
    SmallVector<Value> numbers(run.numbers);
    for (auto [store, position] : run.members)
      numbers[position] = cast<StoreOp>(*store).getValue();
    WideStoreOp::create(at, anchor.getLoc(), root, index,
                        packWords(at, anchor.getLoc(), numbers), inBounds);
  } else {
    Type type = anchor->getResult(0).getType();
    auto wide = WideLoadOp::create(
        at, anchor.getLoc(),
        SmallVector<Type>(run.words,
                          run.words == run.numbers ? type : at.getI32Type()),
        root, index, inBounds);
    for (auto [load, position] : run.members)
      load->getResult(0).replaceAllUsesWith(
          unpackNumber(at, anchor.getLoc(), wide.getResults(), position, type));
  }
  remarkApplied(anchor.getLoc(), "widen-loads",
                Twine(run.numbers) + " elements of '" + getMemoryName(root) +
                    "' are " + (writes ? "written" : "read") + " at once");
  for (AccessOpInterface member : members)
    builder.discard(member);
  ++widened;
}

namespace {
struct WidenLoadsPass : kernel::impl::WidenLoadsPassBase<WidenLoadsPass> {
  void runOnOperation() override {
    FuncOp kernel = getOperation();
    if (staysAsWritten(kernel) || kernel->hasAttr(volatileAttrName))
      return markAllAnalysesPreserved();
    expandGlobalIds(kernel);
    FoldingBuilder builder(kernel);
    auto runs = findRuns(kernel, builder.terms);
    for (auto &[root, found] : runs)
      if (auto shared = root.getDefiningOp<SharedOp>();
          shared && !found.empty() && holdsPlainWords(shared))
        regroup(shared, found.front().words, builder);
    for (ArrayRef<Run> found : llvm::make_second_range(runs))
      for (const Run &run : found)
        widen(run, builder);
  }
};
} // namespace
