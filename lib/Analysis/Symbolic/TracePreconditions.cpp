//===- TracePreconditions.cpp - Preconditions as facts --------------------===//
//
// The runtime refuses a launch that breaks a precondition, so each is a fact at
// every step:
//
//  1. A leaf is the term that the kernel's own code gets for it, read as signed
//     or not by its type.
//  2. No operator wraps, as none does in a claim.
//  3. What no term can say, such as a shift by 100, makes the fact true.
//
//===----------------------------------------------------------------------===//

#include "TraceBuilder.h"
#include "kernel/Dialect/Kernel/IR/Preconditions.h"

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

constexpr int64_t maxShiftOfNumber = 62;

/// With the width of its type.
TermRef TraceBuilder::getLeaf(ClaimAttr leaf) {
  if (leaf.getKind() == ClaimKind::WorkgroupCount)
    return trace.workgroupCounts[leaf.getNumber()];
  if (leaf.getKind() == ClaimKind::SubgroupSize)
    return trace.subgroupSize;
  BlockArgument parameter = getParameter(trace.kernel, leaf);
  if (leaf.getKind() == ClaimKind::Length)
    return getLength(parameter, leaf.getNumber());
  auto indices = llvm::map_to_vector(
      getScalarPath(cast<RefType>(parameter.getType()).getElement(),
                    leaf.getNumber()),
      [&](int64_t index) { return terms.getConstant(index); });
  return readConstant(parameter, indices,
                      getValueType(getLeafType(trace.kernel, leaf)));
}

/// A quotient that is rounded toward zero is too large by one if its remainder
/// and its divisor differ in sign.
static TermRef divideDown(Terms &terms, TermRef whole, TermRef divisor,
                          bool wantsRest) {
  TermRef zero = terms.getNumber(0);
  TermRef rest = terms.applyExactly(RemS, {whole, divisor});
  auto straddleZero = [&](TermRef below, TermRef above) {
    return terms.both(terms.applyExactly(LessS, {below, zero}),
                      terms.applyExactly(LessS, {zero, above}));
  };
  TermRef isOff =
      terms.either(straddleZero(rest, divisor), straddleZero(divisor, rest));
  TermRef near = wantsRest ? rest : terms.applyExactly(DivS, {whole, divisor});
  TermRef mended = terms.applyExactly(
      Add, {near, wantsRest ? divisor : terms.getNumber(-1)});
  return isOff->is(0) ? near
                      : terms.applyExactly(Select, {isOff, mended, near});
}

static std::optional<Operator> getOperator(ClaimKind kind) {
  for (auto [own, which] : {std::pair(ClaimKind::Add, Add),
                            {ClaimKind::Sub, Sub},
                            {ClaimKind::Mul, Mul},
                            {ClaimKind::Div, DivS},
                            {ClaimKind::Rem, RemS},
                            {ClaimKind::Min, MinS},
                            {ClaimKind::Max, MaxS},
                            {ClaimKind::Select, Select},
                            {ClaimKind::Less, LessS},
                            {ClaimKind::AtMost, AtMostS},
                            {ClaimKind::Equal, Equal}})
    if (kind == own)
      return which;
  return std::nullopt;
}

static TermRef getUnextended(TermRef number) {
  return number->is(ExtendU) || number->is(ExtendS) ? number->operands[0]
                                                    : number;
}

TermRef TraceBuilder::getClaim(ClaimAttr claim, TermRef &isDefined) {
  if (claim.getKind() == ClaimKind::Constant)
    return terms.getNumber(claim.getNumber());
  if (claim.isLeaf())
    return terms.getNumber(getLeaf(claim), isSigned(trace.kernel, claim));
  auto operands = llvm::map_to_vector(claim.getOperands(), [&](ClaimAttr each) {
    return getClaim(each, isDefined);
  });
  if (std::optional<Operator> which = getOperator(claim.getKind()))
    return terms.applyExactly(*which, operands);
  TermRef first = operands.front(), last = operands.back();
  switch (claim.getKind()) {
  case ClaimKind::And:
    return terms.both(first, last);
  case ClaimKind::Or:
    return terms.either(first, last);
  case ClaimKind::Not:
    return terms.negate(first);
  case ClaimKind::FloorDiv:
  case ClaimKind::FloorMod:
    return divideDown(terms, first, last,
                      claim.getKind() == ClaimKind::FloorMod);
  default:
    break;
  }
  if (last->kind == Term::Kind::Unbounded) {
    isDefined = terms.getBool(false);
    return claim.isTest() ? isDefined : terms.getNumber(0);
  }
  if (claim.getKind() == ClaimKind::Shift) {
    isDefined =
        terms.both(isDefined, terms.apply(AtMostU, last, maxShiftOfNumber));
    return terms.applyExactly(
        Mul, {first, terms.apply(Shl, terms.getNumber(1), last)});
  }
  TermRef bits = getUnextended(first);
  TermRef higher = terms.apply(And, bits, terms.apply(Sub, bits, 1));
  return terms.both(terms.apply(LessS, terms.getNumber(0), first),
                    terms.apply(Equal, higher, 0UL));
}

void TraceBuilder::assumePreconditions() {
  SmallVector<ClaimAttr> pending = getPreconditions(trace.kernel);
  llvm::append_range(pending, options.claims);
  trace.preconditions = terms.getBool(true);
  while (!pending.empty()) {
    ClaimAttr test = pending.pop_back_val();
    if (test.getKind() == ClaimKind::And) {
      llvm::append_range(pending, test.getOperands());
      continue;
    }
    TermRef isDefined = terms.getBool(true), holds = getClaim(test, isDefined);
    trace.preconditions = terms.both(
        trace.preconditions, terms.either(terms.negate(isDefined), holds));
  }
  walk(trace.preconditions, [&](TermRef term) {
    for (auto [id, count] :
         llvm::zip_equal(trace.workgroupIds, trace.workgroupCounts))
      if (term == count)
        addFact(terms.apply(LessU, id, count));
  });
  addFact(trace.preconditions);
  narrowRanges(trace.preconditions);
}
