//===- Term.cpp - Values as formulas of ids and unknowns ------------------===//
//
// A term's range holds every value that it can take, whatever its symbols are:
//
//  1. Ranges wrap as values do, and hold the edge cases; see Operator.cpp.
//  2. A rewrite holds modulo the width. A signed operator becomes the unsigned
//     one only if no operand can be negative.
//
//===----------------------------------------------------------------------===//

#include "kernel/Analysis/Symbolic/Term.h"

using namespace mlir;
using namespace mlir::kernel;
using llvm::ConstantRange;
using enum Operator;

//===----------------------------------------------------------------------===//
// Making terms
//===----------------------------------------------------------------------===//

void Term::Profile(llvm::FoldingSetNodeID &id) const {
  id.AddInteger(llvm::to_underlying(kind) << 16 |
                llvm::to_underlying(which) << 8 | getWidth());
  id.AddInteger(value);
  for (TermRef operand : operands)
    id.AddInteger(operand->number);
}

TermRef Terms::intern(Term term) {
  llvm::FoldingSetNodeID id;
  term.Profile(id);
  void *position = nullptr;
  if (Term *known = interned.FindNodeOrInsertPos(id, position))
    return known;
  if (term.kind == Term::Kind::Applied) {
    auto ranges = llvm::map_to_vector<3>(
        term.operands, [](TermRef operand) { return operand->range; });
    term.range = inferRange(term.which, ranges, term.getWidth());
    if (const APInt *only = term.range.getSingleElement())
      return getConstant(only->getZExtValue(), term.getWidth());
  }
  for (TermRef operand : term.operands) {
    term.variance = std::max(term.variance, operand->variance);
    term.usesLocalId |= operand->usesLocalId;
    term.usesUnknown |= operand->usesUnknown;
    term.depth = std::max(term.depth, operand->depth + 1);
    term.symbolLimit = std::max(term.symbolLimit, operand->symbolLimit);
  }
  term.number = storage.size();
  interned.InsertNode(&storage.emplace_back(std::move(term)), position);
  return &storage.back();
}

TermRef Terms::getConstant(uint64_t value, unsigned width) {
  Term term(APInt(width, wrap(value, width)));
  term.value = wrap(value, width);
  return intern(std::move(term));
}

TermRef Terms::createSymbol(ConstantRange range, Variance variance,
                            bool isLocalId) {
  if (const APInt *only = range.getSingleElement())
    return getConstant(only->getZExtValue(), range.getBitWidth());
  Term term(std::move(range));
  term.kind = Term::Kind::Symbol;
  term.value = symbolCount++;
  term.symbolLimit = symbolCount;
  term.variance = variance;
  term.usesLocalId = isLocalId;
  term.usesUnknown = !isLocalId;
  return intern(std::move(term));
}

TermRef Terms::createSymbol(uint64_t max, unsigned width, Variance variance,
                            bool isLocalId) {
  return createSymbol(
      ConstantRange::getNonEmpty(APInt::getZero(width),
                                 APInt(width, wrap(max, width)) + 1),
      variance, isLocalId);
}

TermRef Terms::getOpaque(uint64_t function, ArrayRef<TermRef> operands,
                         unsigned width) {
  Term term(ConstantRange::getFull(width));
  term.kind = Term::Kind::Opaque;
  term.value = function;
  term.operands.assign(operands);
  term.usesUnknown = true;
  return intern(std::move(term));
}

TermRef Terms::get(Operator which, ArrayRef<TermRef> operands, unsigned width) {
  auto getBits = [&](size_t index) {
    return index < operands.size() ? operands[index]->value : 0;
  };
  if (llvm::all_of(operands, [](TermRef term) { return term->isConstant(); }))
    return getConstant(evaluate(which, operands[0]->getWidth(), getBits(0),
                                getBits(1), getBits(2)),
                       width);
  Term term(ConstantRange::getFull(width));
  term.kind = Term::Kind::Applied;
  term.which = which;
  term.operands.assign(operands);
  // A constant goes last.
  auto getRank = [](TermRef term) {
    return std::pair(term->isConstant(), term->number);
  };
  if (isCommutative(which) && getRank(operands[1]) < getRank(operands[0]))
    std::swap(term.operands[0], term.operands[1]);
  if (TermRef simpler = simplify(which, term.operands, width))
    return simpler;
  return intern(std::move(term));
}

TermRef Terms::apply(Operator which, TermRef lhs, TermRef rhs) {
  return get(which, {lhs, rhs}, isComparison(which) ? 1 : lhs->getWidth());
}

TermRef Terms::negate(TermRef test) {
  if (test->is(Xor) && test->operands[1]->is(1))
    return test->operands[0];
  if (test->is(Or))
    return both(negate(test->operands[0]), negate(test->operands[1]));
  for (auto [one, other] :
       {std::pair(Equal, Unequal), std::pair(LessU, AtMostU),
        std::pair(LessS, AtMostS)})
    if (test->is(one) || test->is(other))
      return apply(test->is(one) ? other : one, test->operands[1],
                   test->operands[0]);
  if (test->isConstant())
    return getBool(!test->value);
  Term term(ConstantRange::getFull(1));
  term.kind = Term::Kind::Applied;
  term.which = Xor;
  term.operands = {test, getBool(true)};
  return intern(std::move(term));
}

TermRef Terms::getOfSecond(TermRef operand) {
  if (operand->isConstant())
    return operand;
  Term term(operand->range);
  term.kind = Term::Kind::OfSecond;
  term.operands = {operand};
  term.variance = Variance::Invocation;
  term.usesUnknown = true;
  return intern(std::move(term));
}

TermRef Terms::getNumber(TermRef term, bool isSigned) {
  if (isSigned || term->getWidth() < 64 || term->range.isAllNonNegative())
    return get(isSigned ? ExtendS : ExtendU, {term}, 64);
  TermRef modulus = applyExactly(Mul, {getNumber(INT64_MIN), getNumber(-2)});
  return applyExactly(Select, {apply(LessS, term, 0UL),
                               applyExactly(Add, {term, modulus}), term});
}

/// Whether 64 bits hold the result for all values of these ordinary terms.
static bool isSafe(Operator which, ArrayRef<TermRef> operands) {
  if (!llvm::is_contained({Add, Sub, Mul, DivS}, which))
    return true;
  auto getWide = [&](unsigned position) {
    return operands[position]->range.signExtend(128);
  };
  return inferRange(which, {getWide(0), getWide(1)}, 128).getMinSignedBits() <=
         64;
}

TermRef Terms::applyExactly(Operator which, ArrayRef<TermRef> operands) {
  unsigned width = isComparison(which) ? 1 : 64;
  auto isUnbounded = [](TermRef operand) {
    return operand->kind == Term::Kind::Unbounded && operand->getWidth() != 1;
  };
  if (llvm::none_of(operands, isUnbounded) && isSafe(which, operands))
    return get(which, operands, width);
  Term term(ConstantRange::getFull(width));
  term.kind = Term::Kind::Unbounded;
  term.which = which;
  term.operands.assign(operands);
  term.usesUnknown = true;
  return intern(std::move(term));
}

//===----------------------------------------------------------------------===//
// Simplifying terms. Shifts and masks become products, quotients and remainders
// where they can, since those are what the solver knows.
//===----------------------------------------------------------------------===//

TermRef Terms::simplifyByConstant(Operator which, TermRef lhs, uint64_t rhs) {
  unsigned width = lhs->getWidth();
  bool isAllOnes = rhs == wrap(-1, width);
  if ((rhs == 0 && llvm::is_contained({Add, Or, Xor}, which)) ||
      (rhs == 1 && (which == Mul || which == DivU)) ||
      (which == And && isAllOnes) || (which == RemU && lhs->getMax() < rhs))
    return lhs;
  if (which == Sub)
    return apply(Add, lhs, -rhs);
  if (which == Add && lhs->is(Add) && lhs->operands[1]->isConstant())
    return apply(Add, lhs->operands[0], lhs->operands[1]->value + rhs);
  if ((which == Shl || which == ShrU) && rhs < width)
    return apply(which == Shl ? Mul : DivU, lhs, uint64_t{1} << rhs);
  if (which == And && llvm::isMask_64(rhs))
    return apply(RemU, lhs, rhs + 1);
  if (which == Xor && width == 1)
    return negate(lhs);
  return nullptr;
}

TermRef Terms::simplifySelect(TermRef test, TermRef chosen, TermRef other) {
  if (test->isConstant() || chosen == other)
    return test->value ? chosen : other;
  if (chosen->getWidth() != 1)
    return nullptr;
  if (chosen->isConstant())
    return chosen->value ? apply(Or, test, other) : both(negate(test), other);
  if (other->isConstant())
    return other->value ? apply(Or, negate(test), chosen) : both(test, chosen);
  return nullptr;
}

/// `i < select(c, n, 0)` is `c and i < n`, whose parts can each be put to use.
static TermRef compareWithChoice(Terms &terms, Operator which,
                                 ArrayRef<TermRef> operands) {
  for (unsigned position : {0, 1}) {
    if (!operands[position]->is(Select))
      continue;
    ArrayRef<TermRef> choice = operands[position]->operands;
    auto compare = [&](TermRef arm) {
      return position == 0 ? terms.apply(which, arm, operands[1])
                           : terms.apply(which, operands[0], arm);
    };
    for (TermRef arm : choice.drop_front())
      if (arm->isConstant() && !operands[1 - position]->is(Select) &&
          compare(arm)->is(0))
        return terms.select(choice[0], compare(choice[1]), compare(choice[2]));
  }
  return nullptr;
}

TermRef Terms::simplify(Operator which, ArrayRef<TermRef> operands,
                        unsigned width) {
  TermRef lhs = operands.front(), rhs = operands.back();
  if (which == Select)
    return simplifySelect(lhs, operands[1], rhs);
  if (operands.size() == 1)
    return lhs->getWidth() == width ? lhs : nullptr;
  if (lhs == rhs &&
      llvm::is_contained({And, Or, MinU, MinS, MaxU, MaxS}, which))
    return lhs;
  if (lhs == rhs && (which == Sub || which == Xor || isComparison(which)))
    return getConstant(evaluate(which, lhs->getWidth(), 0, 0), width);
  if (isComparison(which))
    return compareWithChoice(*this, which, operands);
  if (lhs->range.isAllNonNegative() && rhs->range.isAllNonNegative())
    for (auto [ofSigned, ofUnsigned] :
         {std::pair(DivS, DivU), std::pair(RemS, RemU), std::pair(ShrS, ShrU)})
      if (which == ofSigned)
        return apply(ofUnsigned, lhs, rhs);
  return rhs->isConstant() ? simplifyByConstant(which, lhs, rhs->value)
                           : nullptr;
}

//===----------------------------------------------------------------------===//
// Taking terms apart
//===----------------------------------------------------------------------===//

TermRef Terms::rebuild(TermRef term, ArrayRef<TermRef> operands) {
  switch (term->kind) {
  case Term::Kind::Opaque:
    return getOpaque(term->value, operands, term->getWidth());
  case Term::Kind::Unbounded:
    return applyExactly(term->which, operands);
  case Term::Kind::OfSecond:
    return getOfSecond(operands[0]);
  default:
    return get(term->which, operands, term->getWidth());
  }
}

TermRef Terms::substitute(TermRef term, function_ref<TermRef(TermRef)> replace,
                          Memo &memo) {
  if (!term->usesUnknown || term->symbolLimit == 0)
    return term;
  if (TermRef known = memo.lookup(term))
    return known;
  auto operands = llvm::map_to_vector<3>(term->operands, [&](TermRef operand) {
    return substitute(operand, replace, memo);
  });
  TermRef result = term;
  if (term->kind == Term::Kind::Symbol)
    result = replace(term);
  else if (!llvm::equal(operands, term->operands))
    result = rebuild(term, operands);
  return memo[term] = result;
}

static void addMultiple(Sum &sum, const Sum &other, uint64_t factor,
                        unsigned width) {
  sum.constant = wrap(sum.constant + other.constant * factor, width);
  for (auto [term, count] : other.parts) {
    auto *part = llvm::partition_point(sum.parts, [&, term = term](auto &part) {
      return part.first->number < term->number;
    });
    if (part == sum.parts.end() || part->first != term)
      part = sum.parts.insert(part, {term, 0});
    part->second = wrap(part->second + count * factor, width);
    if (part->second == 0)
      sum.parts.erase(part);
  }
}

Sum Terms::getSum(TermRef term) {
  if (term->isConstant())
    return {{}, term->value};
  bool isMultiple = term->is(Mul) && term->operands[1]->isConstant();
  if (!term->is(Add) && !term->is(Sub) && !isMultiple)
    return {{{term, 1}}, 0};
  if (auto known = sums.find(term); known != sums.end())
    return known->second;
  Sum sum;
  addMultiple(sum, getSum(term->operands[0]),
              isMultiple ? term->operands[1]->value : 1, term->getWidth());
  if (!isMultiple)
    addMultiple(sum, getSum(term->operands[1]), term->is(Sub) ? -1 : 1,
                term->getWidth());
  return sums[term] = sum;
}

TermRef Terms::getTerm(const Sum &sum, unsigned width) {
  TermRef total = getConstant(0, width);
  for (auto [term, factor] : sum.parts)
    total = apply(Add, total, apply(Mul, term, factor));
  return apply(Add, total, sum.constant);
}

SmallVector<TermRef> kernel::getConjuncts(TermRef test) {
  SmallVector<TermRef> conjuncts, pending = {test};
  llvm::SmallPtrSet<TermRef, 16> seen;
  while (!pending.empty()) {
    TermRef term = pending.pop_back_val();
    if (term->is(1) || !seen.insert(term).second)
      continue;
    if (term->is(And))
      llvm::append_range(pending, term->operands);
    else
      conjuncts.push_back(term);
  }
  return conjuncts;
}

void kernel::walk(TermRef term, function_ref<void(TermRef)> visit) {
  llvm::SmallSetVector<TermRef, 16> seen;
  seen.insert(term);
  for (size_t next = 0; next < seen.size(); ++next) {
    TermRef current = seen[next];
    visit(current);
    seen.insert_range(current->operands);
  }
}
