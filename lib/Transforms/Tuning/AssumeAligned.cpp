//===- AssumeAligned.cpp - Assume that rows are whole runs ----------------===//
//
// A wide access needs an index that is a multiple of its length, which mostly
// depends on uniforms. This pass only adds preconditions, on what the runtime
// can read from a launch, and the runtime checks those. So a wrong guess costs
// only launches that the variant could have served.
//
//===----------------------------------------------------------------------===//

#include "Reshaping.h"
#include "kernel/Analysis/Sharing/IndexTerms.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/IR/Preconditions.h"
#include "kernel/Dialect/Kernel/IR/WideOps.h"
#include "kernel/Explain/Remarks.h"
#include "kernel/Transforms/Passes.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_ASSUMEALIGNEDPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

namespace {
class StrideFinder {
public:
  explicit StrideFinder(FuncOp kernel);

  /// What each uniform and length should be a multiple of.
  llvm::MapVector<ClaimAttr, unsigned> units;

private:
  bool isContiguous(TermRef index);
  bool isOfLaunch(TermRef term);
  void want(ClaimAttr leaf, unsigned unit);
  void want(TermRef term, unsigned unit);
  void visitAccess(AccessOpInterface access);
  void visitLimit(Value lhs, Value rhs, unsigned unit);

  IndexTerms terms;
};
} // namespace

/// Whether a neighbour, or the next trip, takes the next element of a row that
/// the invocation's place decides.
bool StrideFinder::isContiguous(TermRef index) {
  if (terms.guessStride(index, 0) == 1 || terms.guessStride(index, 1) == 1)
    return true;
  return index->usesLocalId && !IndexTerms::isData(index) &&
         llvm::any_of(terms.getSum(index).parts, [&](auto part) {
           return part.second == 1 && !part.first->isOfLocalId() &&
                  terms.getDefinition(part.first) &&
                  terms.countLowZeros(part.first) == 0;
         });
}

bool StrideFinder::isOfLaunch(TermRef term) {
  bool holds = true;
  walk(term, [&](TermRef part) {
    holds &= part->kind != Term::Kind::Symbol || terms.getLeaf(part);
  });
  return holds;
}

void StrideFinder::want(ClaimAttr leaf, unsigned unit) {
  units[leaf] = std::max(units[leaf], unit);
}

/// Asks for what would make all but the constant of `term` a multiple of
/// `unit`.
void StrideFinder::want(TermRef term, unsigned unit) {
  for (auto [part, factor] : terms.getSum(term).parts) {
    unsigned left = unit >> std::min<unsigned>(llvm::countr_zero(factor), 31);
    unsigned zeros = std::min(terms.countLowZeros(part), 31U);
    if (left >> zeros <= 1 || IndexTerms::isData(part) ||
        part->getWidth() != 32)
      continue;
    if (ClaimAttr leaf = terms.getLeaf(part)) {
      want(leaf, left);
    } else if (part->is(Mul)) {
      // A row's number is any, so it is the row's length that must be whole.
      if (const TermRef *length = llvm::find_if(
              part->operands, [&](TermRef each) { return isOfLaunch(each); });
          length != part->operands.end())
        want(*length,
             left >> (zeros - std::min(zeros, terms.countLowZeros(*length))));
    } else if (part->kind == Term::Kind::Applied &&
               llvm::is_contained({MinU, MinS, MaxU, MaxS, Select},
                                  part->which)) {
      for (TermRef arm : ArrayRef(part->operands).take_back(2))
        want(arm, left);
    }
  }
}

void StrideFinder::visitAccess(AccessOpInterface access) {
  RefType root = access.getRoot().getType();
  if (!isa<LoadOp, StoreOp>(*access) || root.getSpace() != Space::Storage ||
      !WideLoadOp::canRead(root) ||
      !isContiguous(terms.get(access.getIndices()[0])))
    return;
  unsigned unit = countRunElements(root, maxRunWords);
  want(terms.get(access.getIndices()[0]), unit);
  want(ClaimBuilder(root.getContext())
           .getLength(cast<BlockArgument>(access.getRoot())),
       unit);
}

/// Neighbours should agree on whether they are past an edge.
void StrideFinder::visitLimit(Value lhs, Value rhs, unsigned unit) {
  if (!lhs.getType().isInteger(32))
    return;
  for (auto [place, limit] : {std::pair(lhs, rhs), {rhs, lhs}})
    if (terms.guessStride(terms.get(place), 0) == 1 &&
        isOfLaunch(terms.get(limit)))
      want(terms.get(limit), unit);
}

StrideFinder::StrideFinder(FuncOp kernel) : terms(kernel) {
  kernel.walk([&](AccessOpInterface access) { visitAccess(access); });
  kernel.walk([&](Operation *op) {
    if (isa<arith::CmpIOp, scf::ForOp>(op))
      visitLimit(op->getOperand(0), op->getOperand(1), maxRunWords);
  });
}

namespace {
struct AssumeAlignedPass
    : kernel::impl::AssumeAlignedPassBase<AssumeAlignedPass> {
  void runOnOperation() override {
    FuncOp kernel = getOperation();
    if (kernel.getStage() != Stage::Compute || !isTunable(kernel))
      return markAllAnalysesPreserved();
    OwningOpRef<FuncOp> source = createSource(kernel);
    ClaimBuilder claims(&getContext());
    for (auto [leaf, unit] : StrideFinder(*source).units) {
      if (!isGivenByLaunch(kernel, leaf) ||
          countLowZeros(kernel, leaf) >= llvm::Log2_32(unit))
        continue;
      ClaimAttr rest =
          claims.get(ClaimKind::FloorMod, {leaf, claims.getConstant(unit)});
      addPrecondition(
          kernel, claims.get(ClaimKind::Equal, {rest, claims.getConstant(0)}));
      remarkApplied(kernel.getLoc(), "assume-aligned",
                    "this variant is for launches in which " +
                        spell(kernel, leaf) + " is a multiple of " +
                        Twine(unit));
    }
  }
};
} // namespace
