//===- IndexRules.cpp - Bring terms to the canonical form -----------------===//
//
// Each rule holds modulo 2^32, for all values of the symbols. Most rest on a
// split `A + a`, where A is a multiple of a unit and `a` is less than it:
//
//  1. If the unit is a power of two, wrapping keeps A a multiple, and adding
//     `a` neither wraps nor changes the sign. Any other unit needs a sum that
//     cannot wrap.
//  2. So `A + a` divided by the unit, or by a multiple of it, is A divided by
//     that, and leaves `a` of the unit itself. A is divided part by part only
//     if it cannot wrap.
//  3. And `A + a` compares with `B + b` as A does with B, or if those tie, as
//     `a` does with `b`.
//
//===----------------------------------------------------------------------===//

#include "kernel/Analysis/Sharing/IndexTerms.h"
#include "kernel/Dialect/Kernel/IR/WideOps.h"

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

/// No invocation does the work of more neighbours than this.
constexpr uint64_t maxComparedUnit = 16;

/// Leaves at most one part that the local id decides.
TermRef IndexTerms::normalize(Sum sum) {
  Sum local{{}, sum.constant};
  llvm::erase_if(sum.parts, [&](auto part) {
    if (part.first->isOfLocalId())
      local.parts.push_back(part);
    return part.first->isOfLocalId();
  });
  sum.constant = 0;
  TermRef whole = terms.apply(Add, terms.getTerm(sum, 32),
                              tabulate(terms.getTerm(local, 32)));
  return terms.getTerm(terms.getSum(whole), 32);
}

std::pair<TermRef, uint64_t> IndexTerms::splitConstant(TermRef term) {
  Sum sum = terms.getSum(term);
  return {terms.getTerm({sum.parts}, 32), sum.constant};
}

std::optional<IndexTerms::Parts> IndexTerms::split(TermRef term,
                                                   uint64_t unit) {
  Sum sum = terms.getSum(term), high, low, local{{}, sum.constant};
  bool dividesModulus = llvm::isPowerOf2_64(unit);
  uint64_t most = sum.constant;
  for (auto [part, factor] : sum.parts) {
    most = llvm::SaturatingMultiplyAdd(factor, part->getMax(), most);
    bool isMultiple = dividesModulus
                          ? llvm::countr_zero(factor) + countLowZeros(part) >=
                                llvm::Log2_64(unit)
                          : factor % unit == 0;
    (part->isOfLocalId() ? local
     : isMultiple        ? high
                         : low)
        .parts.emplace_back(part, factor);
  }
  if (!dividesModulus && most > UINT32_MAX)
    return std::nullopt;
  TermRef ofLocal = tabulate(terms.getTerm(local, 32));
  TermRef rest = apply(RemU, ofLocal, unit);
  TermRef lowTerm = apply(Add, terms.getTerm(low, 32), rest);
  if (lowTerm->getMax() >= unit)
    return std::nullopt;
  return Parts{apply(Add, terms.getTerm(high, 32), apply(Sub, ofLocal, rest)),
               lowTerm};
}

/// `(a + c) * b` is `a * b + c * b`, so that neighbouring rows share a product.
TermRef IndexTerms::rewriteProduct(TermRef lhs, TermRef rhs) {
  for (auto [one, other] : {std::pair(lhs, rhs), {rhs, lhs}})
    if (auto [base, constant] = splitConstant(one); constant != 0)
      return join(other, constant, apply(Mul, base, other));
  return nullptr;
}

TermRef IndexTerms::rewriteDivision(Operator which, TermRef lhs, TermRef rhs) {
  std::optional<Parts> parts =
      rhs->isConstant() && !rhs->is(0) ? split(lhs, rhs->value) : std::nullopt;
  if (!parts) {
    // The low bits of a sum with a carry still do not reach the quotient.
    for (uint64_t unit = maxComparedUnit; which == DivU && unit > 1; unit /= 2)
      if (rhs->isConstant() && rhs->value % unit == 0)
        if (parts = split(lhs, unit); parts && parts->low->isConstant())
          return terms.apply(DivU, parts->high, rhs);
    return nullptr;
  }
  if (which == RemU)
    return parts->low;
  Sum quotient = terms.getSum(parts->high);
  uint64_t most = quotient.constant;
  bool isExact = quotient.constant % rhs->value == 0;
  for (auto &[part, factor] : quotient.parts) {
    most = llvm::SaturatingMultiplyAdd(factor, part->getMax(), most);
    if (part->isOfLocalId() && factor == 1 && apply(RemU, part, rhs)->is(0)) {
      part = apply(DivU, part, rhs);
      continue;
    }
    isExact &= factor % rhs->value == 0;
    factor /= rhs->value;
  }
  quotient.constant /= rhs->value;
  return isExact && most <= UINT32_MAX
             ? apply(Add, terms.getTerm(quotient, 32), 0UL)
             : terms.apply(DivU, parts->high, rhs);
}

TermRef IndexTerms::rewriteComparison(Operator which, TermRef lhs,
                                      TermRef rhs) {
  bool isSigned = which == LessS || which == AtMostS;
  for (uint64_t unit = maxComparedUnit; unit > 1; unit /= 2) {
    std::optional<Parts> left = split(lhs, unit), right = split(rhs, unit);
    if (!left || !right || !isChoice(left->low) || !isChoice(right->low))
      continue;
    TermRef onTie = terms.apply(which, left->low, right->low);
    if (!onTie->isConstant())
      continue;
    if (which == Equal || which == Unequal)
      return left->low == right->low
                 ? terms.apply(which, left->high, right->high)
                 : onTie;
    return terms.apply(onTie->value ? (isSigned ? AtMostS : AtMostU)
                                    : (isSigned ? LessS : LessU),
                       left->high, right->high);
  }
  return nullptr;
}

/// A clamped index is the clamped run, and a choice of the place in it.
TermRef IndexTerms::rewriteChoice(TermRef term) {
  TermRef lhs = term->operands.end()[-2], rhs = term->operands.back();
  std::optional<Parts> left = split(lhs, maxRunWords),
                       right = split(rhs, maxRunWords);
  if (!left || !right || !isChoice(left->low) || !isChoice(right->low) ||
      (left->high->isConstant() && right->high->isConstant()))
    return nullptr;
  if (term->is(Select)) {
    TermRef test = term->operands[0];
    return normalize(terms.getSum(
        terms.apply(Add, terms.select(test, left->high, right->high),
                    terms.select(test, left->low, right->low))));
  }
  // Either order and either answer to a tie will do, so take a test that the
  // places cannot sway.
  if (left->low->getMax() > right->low->getMin())
    std::swap(left, right);
  if (left->low->getMax() > right->low->getMin())
    return nullptr;
  bool isSigned = term->is(MinS) || term->is(MaxS);
  TermRef leftIsLess =
      terms.apply(isSigned ? AtMostS : AtMostU, left->high, right->high);
  TermRef high = terms.apply(term->which, left->high, right->high);
  if (term->is(MaxS) || term->is(MaxU))
    std::swap(left, right);
  return normalize(terms.getSum(
      terms.apply(Add, high, terms.select(leftIsLess, left->low, right->low))));
}

/// Null if `term` is as good as it gets.
TermRef IndexTerms::rewrite(TermRef term) {
  TermRef lhs = term->operands.front(), rhs = term->operands.back();
  if (rhs->getWidth() != 32 || term->operands.size() == 1)
    return nullptr;
  if (isComparison(term->which))
    return rewriteComparison(term->which, lhs, rhs);
  switch (term->which) {
  case Mul:
    return rhs->isConstant() ? normalize(terms.getSum(term))
                             : rewriteProduct(lhs, rhs);
  case Add:
  case Sub:
    return normalize(terms.getSum(term));
  case DivU:
  case RemU:
    return rewriteDivision(term->which, lhs, rhs);
  case MinU:
  case MinS:
  case MaxU:
  case MaxS:
  case Select:
    return rewriteChoice(term);
  default:
    return nullptr;
  }
}

TermRef IndexTerms::get(Operator which, ArrayRef<TermRef> operands,
                        unsigned width) {
  TermRef term = terms.get(which, operands, width);
  if (term->isOfLocalId())
    return tabulate(term);
  if (term->kind != Term::Kind::Applied)
    return term;
  if (TermRef known = canonical.lookup(term))
    return known;
  TermRef result = rewrite(term);
  return canonical[term] = result ? result : term;
}
