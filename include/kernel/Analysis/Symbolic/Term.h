//===- Term.h - Values as formulas of ids and unknowns ----------*- C++ -*-===//
//
// A term says what a value is, for an invocation whose ids and inputs are left
// as symbols. `tile[(me + 1) % 64]` has the index `(local.x + 1) % 64`.
//
// Terms are interned, so two that are built alike are one pointer. Each knows
// its range, and building one folds whatever the ranges decide. Both err one
// way: a range may hold values that the term never takes, and two terms that
// are not one pointer may still be equal.
//
// docs/analysis.md defines the words of the analyses, on an example.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_ANALYSIS_SYMBOLIC_TERM_H
#define KERNEL_ANALYSIS_SYMBOLIC_TERM_H

#include "kernel/Dialect/Kernel/IR/Operator.h"
#include "llvm/ADT/FoldingSet.h"
#include "llvm/IR/ConstantRange.h"

#include <deque>

namespace mlir::kernel {

/// The smallest party for which a term may have a value of its own.
enum class Variance : uint8_t { Launch, Workgroup, Invocation };

struct Term;
using TermRef = const Term *;

struct Term : llvm::FoldingSetNode {
  enum class Kind : uint8_t {
    Constant,
    /// An id, a trip count, or a value that is read from memory.
    Symbol,
    /// A function of its operands, of which no more is known.
    Opaque,
    Applied,
    /// An operator on the integers, whose result 64 bits may not hold. Its
    /// range means nothing, unless it is a comparison.
    Unbounded,
    /// Its operand, as the second of two invocations computes it.
    OfSecond
  };

  explicit Term(llvm::ConstantRange range) : range(std::move(range)) {}

  unsigned getWidth() const { return range.getBitWidth(); }
  bool isConstant() const { return kind == Kind::Constant; }
  bool is(uint64_t constant) const { return isConstant() && value == constant; }
  bool is(Operator wanted) const {
    return kind == Kind::Applied && which == wanted;
  }
  uint64_t getMin() const { return range.getUnsignedMin().getZExtValue(); }
  uint64_t getMax() const { return range.getUnsignedMax().getZExtValue(); }
  /// Whether the local id alone decides it.
  bool isOfLocalId() const { return !usesUnknown; }
  void Profile(llvm::FoldingSetNodeID &id) const;

  Kind kind = Kind::Constant;
  Operator which = Operator::Add;
  Variance variance = Variance::Launch;
  bool usesLocalId = false;
  bool usesUnknown = false;
  /// The bits of a constant, the number of a symbol, or an opaque function.
  uint64_t value = 0;
  SmallVector<TermRef, 2> operands;
  llvm::ConstantRange range;
  /// Counts terms in the order of their making.
  unsigned number = 0;
  unsigned depth = 0;
  /// One more than the highest number of a symbol in it.
  unsigned symbolLimit = 0;
};

/// A constant plus multiples of terms, modulo two to the power of a width.
struct Sum {
  /// In the order of the terms' numbers; no factor is zero.
  SmallVector<std::pair<TermRef, uint64_t>, 4> parts;
  uint64_t constant = 0;
};

/// Makes and owns terms.
class Terms {
public:
  TermRef getConstant(uint64_t value, unsigned width = 32);
  TermRef getBool(bool value) { return getConstant(value, 1); }
  /// Gives a constant if the range has one value.
  TermRef createSymbol(llvm::ConstantRange range, Variance variance,
                       bool isLocalId = false);
  /// A symbol from 0 to `max`.
  TermRef createSymbol(uint64_t max, unsigned width, Variance variance,
                       bool isLocalId = false);
  unsigned getSymbolCount() const { return symbolCount; }
  TermRef getOpaque(uint64_t function, ArrayRef<TermRef> operands,
                    unsigned width);

  TermRef get(Operator which, ArrayRef<TermRef> operands, unsigned width);
  /// For an operator of two operands.
  TermRef apply(Operator which, TermRef lhs, TermRef rhs);
  TermRef apply(Operator which, TermRef lhs, uint64_t rhs) {
    return apply(which, lhs, getConstant(rhs, lhs->getWidth()));
  }
  TermRef select(TermRef test, TermRef chosen, TermRef other) {
    return get(Operator::Select, {test, chosen, other}, chosen->getWidth());
  }
  TermRef both(TermRef lhs, TermRef rhs) {
    return apply(Operator::And, lhs, rhs);
  }
  TermRef either(TermRef lhs, TermRef rhs) {
    return apply(Operator::Or, lhs, rhs);
  }
  TermRef negate(TermRef test);
  /// For a test that relates two invocations.
  TermRef getOfSecond(TermRef term);

  /// A *number* is a term of 64 bits, read as signed, that has not wrapped.
  TermRef getNumber(TermRef term, bool isSigned);
  TermRef getNumber(int64_t value) { return getConstant(value, 64); }
  /// Applies a signed operator to numbers, and gives a number or a test.
  TermRef applyExactly(Operator which, ArrayRef<TermRef> operands);

  /// `term`, with each symbol replaced by what `replace` gives for it.
  using Memo = DenseMap<TermRef, TermRef>;
  TermRef substitute(TermRef term, function_ref<TermRef(TermRef)> replace,
                     Memo &memo);

  Sum getSum(TermRef term);
  TermRef getTerm(const Sum &sum, unsigned width);

private:
  TermRef intern(Term term);
  TermRef rebuild(TermRef term, ArrayRef<TermRef> operands);
  TermRef simplify(Operator which, ArrayRef<TermRef> operands, unsigned width);
  TermRef simplifyByConstant(Operator which, TermRef lhs, uint64_t rhs);
  TermRef simplifySelect(TermRef test, TermRef chosen, TermRef other);

  std::deque<Term> storage;
  llvm::FoldingSet<Term> interned;
  DenseMap<TermRef, Sum> sums;
  unsigned symbolCount = 0;
};

/// The tests that must all hold for `test` to.
SmallVector<TermRef> getConjuncts(TermRef test);

/// Calls `visit` once for each distinct term in `term`, itself included.
void walk(TermRef term, function_ref<void(TermRef)> visit);

} // namespace mlir::kernel

#endif // KERNEL_ANALYSIS_SYMBOLIC_TERM_H
