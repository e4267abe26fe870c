//===- Translator.h - Terms as polynomials ----------------------*- C++ -*-===//

#ifndef KERNEL_LIB_ANALYSIS_SOLVER_TRANSLATOR_H
#define KERNEL_LIB_ANALYSIS_SOLVER_TRANSLATOR_H

#include "Problem.h"
#include "kernel/Analysis/Solver/Solver.h"

namespace mlir::kernel {

/// Gives terms values in a problem, and tests formulas. A `side` says which of
/// the two invocations computes a term. What defines a new variable is required
/// at once, even for a term in one arm of an alternative: every operator is
/// total, so a definition rules out no run.
class Translator {
public:
  Translator(Problem &problem, Terms &terms, Variance shared)
      : problem(problem), terms(terms), shared(shared) {}

  /// A formula that is true whenever `test` has the value `holds`.
  const Formula *translate(TermRef test, unsigned side, bool holds = true);
  /// The same, for the test that two terms are equal.
  const Formula *equate(SidedTerm lhs, SidedTerm rhs, bool holds = true);

  /// Notes which unknowns `test` reads as unsigned. That saves variables, if it
  /// is known before they are met in a signed sum.
  void preview(TermRef test);
  /// Notes what `test` says beyond its formula. It must hold.
  void learn(TermRef test, unsigned side);
  /// Rules out the runs in which `index` overflows, or a part of it does.
  void forbidOverflow(TermRef index);
  /// Requires that each unknown function gives one result for equal operands.
  void tieFunctions();
  /// Requires that dividing twice is dividing by the product.
  void tieQuotients();

  /// Past so many variables, what is not yet translated is taken as unknown.
  void setRoom(size_t variables) { room = variables; }
  bool isFull() const;

  /// The symbols and the unknown functions so far, with their values.
  ArrayRef<std::pair<SidedTerm, Linear>> getUnknowns() const {
    return unknowns;
  }

private:
  using Key = std::pair<TermRef, unsigned>;
  /// `whole` is `quotient * divisor + rest`, with a quotient of 0 for a divisor
  /// of 0.
  struct Division {
    Linear whole, divisor;
    bool roundsDown;
    Linear quotient, rest;
  };
  struct Xored {
    Linear operands[2], result;
  };

  // Translator.cpp

  /// Terms with one key have one value, and so share their variables.
  Key getKey(TermRef term, unsigned side) const {
    return {term, term->variance > shared ? side : 0};
  }
  /// Equals `term` modulo two to the power of its width.
  Linear getCongruent(TermRef term, unsigned side);
  /// Equals `term`, read as signed or not. It may cost a variable.
  Linear getExact(TermRef term, unsigned side, bool isSigned);
  /// For an operand of `user` that may be congruent if `user` may.
  Linear getOperand(TermRef user, unsigned position, unsigned side);
  Interval getBounds(const Linear &value, unsigned width);
  Linear fit(const Linear &value, const Interval &own, const Interval &interval,
             unsigned width);
  Linear define(TermRef term, unsigned side);
  Linear defineUnknown(TermRef term, unsigned side);
  Linear defineArithmetic(TermRef term, unsigned side);
  Linear nameStride(const Linear &value);
  Linear choose(const Formula *test, const Linear &chosen,
                const Formula *opposite, const Linear &other);
  Linear defineChoice(TermRef term, unsigned side);
  Linear defineTruth(TermRef test, unsigned side);

  // TranslateBits.cpp

  Division divide(const Linear &whole, const Linear &divisor, bool roundsDown);
  Division divideByConstant(const Linear &whole, const Integer &divisor);
  Linear defineDivision(TermRef term, unsigned side);
  Linear getPower(TermRef exponent, unsigned side);
  Linear defineShift(TermRef term, unsigned side);
  bool isPowerOrZero(TermRef term, unsigned side, unsigned depth = 0) const;
  std::optional<Linear> maskByConstant(TermRef term, uint64_t mask,
                                       unsigned side);
  std::optional<Linear> maskByPower(TermRef term, TermRef mask, unsigned side);
  Linear defineBits(TermRef term, unsigned side);
  void tieXors(const Xored &latest);

  Problem &problem;
  Terms &terms;
  Variance shared;
  size_t room = SIZE_MAX, testCount = 0;
  /// How the comparison in hand reads its operands, and so a new unknown.
  bool readsSigned = false;

  /// What `getCongruent` gave, and `getExact` for unsigned and for signed.
  DenseMap<Key, Linear> congruent, exact[2];
  DenseMap<Key, Linear> powers;
  DenseMap<Key, bool> knownTests;
  DenseSet<Key> knownPowers;
  DenseSet<TermRef> neverOverflow, readUnsigned;
  std::vector<std::pair<SidedTerm, Linear>> unknowns;
  std::vector<std::pair<Linear, Linear>> strides;
  std::vector<Division> divisions;
  std::vector<Xored> xors;
};

} // namespace mlir::kernel

#endif // KERNEL_LIB_ANALYSIS_SOLVER_TRANSLATOR_H
