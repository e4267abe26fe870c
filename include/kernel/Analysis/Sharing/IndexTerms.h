//===- IndexTerms.h - Indices in a canonical form ---------------*- C++ -*-===//
//
// Gives the integers of a kernel terms in which neighbours are plain to see:
// two indices that differ by a constant are one base plus two constants,
// however they were written. Unlike a trace it follows no control flow, and it
// can be asked while code is being emitted.
//
//   (4 * me + 3) / 32                    the same term as  me / 8
//   4 * me + 1 < n                       the same as  4 * me < n,  if n % 4 = 0
//   min(4 * me + 1, n - 1)               min(4 * me, n - 4) + (... ? 1 : 3)
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_ANALYSIS_SHARING_INDEXTERMS_H
#define KERNEL_ANALYSIS_SHARING_INDEXTERMS_H

#include "kernel/Analysis/Symbolic/Term.h"
#include "kernel/Dialect/Kernel/IR/KernelOps.h"

#include <map>

namespace mlir::kernel {

/// It remembers values by their address, so none that it has seen may be erased
/// while it is in use.
class IndexTerms {
public:
  explicit IndexTerms(FuncOp kernel);
  IndexTerms(const IndexTerms &) = delete;

  /// Whether values of `type` have terms: words and truth values do.
  static bool follows(Type type) {
    return type.isInteger(32) || type.isInteger(1);
  }
  TermRef get(Value value);
  /// Says what `value` is, in place of asking its op.
  void bind(Value value, TermRef term) { termsByValue[value] = term; }
  /// A new symbol for `value`, which is from 0 to `max`.
  TermRef bindSymbol(Value value, uint64_t max);

  TermRef getConstant(uint64_t value, unsigned width = 32) {
    return terms.getConstant(value, width);
  }
  TermRef get(Operator which, ArrayRef<TermRef> operands, unsigned width);
  TermRef apply(Operator which, TermRef lhs, TermRef rhs) {
    return get(which, {lhs, rhs}, isComparison(which) ? 1 : lhs->getWidth());
  }
  TermRef apply(Operator which, TermRef lhs, uint64_t rhs) {
    return apply(which, lhs, getConstant(rhs, lhs->getWidth()));
  }
  TermRef select(TermRef test, TermRef chosen, TermRef other) {
    return get(Operator::Select, {test, chosen, other}, chosen->getWidth());
  }
  /// `count * factor + rest`.
  TermRef join(TermRef count, uint64_t factor, TermRef rest) {
    return apply(Operator::Add, apply(Operator::Mul, count, factor), rest);
  }
  /// Of a `loop` that counts plainly, or of one like it whose bounds and step
  /// are `operands`.
  TermRef getTripCount(scf::ForOp loop, ArrayRef<TermRef> operands);
  TermRef getTripCount(scf::ForOp loop) {
    return getTripCount(loop, {get(loop.getLowerBound()),
                               get(loop.getUpperBound()), get(loop.getStep())});
  }
  /// The position of an access to arrays and vectors, among their scalars.
  TermRef getOffset(AccessOpInterface access);
  Sum getSum(TermRef term) { return terms.getSum(term); }

  /// A term is the sum of these. `high` is a multiple of some unit, and `low`
  /// is less than that.
  struct Parts {
    TermRef high, low;
  };
  std::optional<Parts> split(TermRef term, uint64_t unit);
  /// It may count too few.
  unsigned countLowZeros(TermRef term);
  /// Whether it is a constant, or a choice among some.
  static bool isChoice(TermRef term);
  /// Whether it takes in more than ids, counters, uniforms and lengths.
  static bool isData(TermRef term) {
    return term->variance == Variance::Invocation;
  }
  /// Whether one invocation may get the same for both.
  bool mayBeEqual(TermRef lhs, TermRef rhs);
  /// Whether each invocation gets what its neighbour does, or what the next but
  /// one does, as far as the local id decides.
  bool comesInPairs(TermRef term);
  /// By how much it grows from the middle invocation to one `distance` further
  /// along `axis`, away from any edge, if that is a constant. It is only a
  /// guess.
  std::optional<int32_t> guessStride(TermRef term, unsigned axis,
                                     int32_t distance = 1);

  /// A value for each local index, of a term that the local id decides.
  using Table = std::vector<uint32_t>;
  const Table &getTable(TermRef term);

  /// A symbol has one of these two.
  Value getValue(TermRef symbol) const { return values.lookup(symbol); }
  TermRef getDefinition(TermRef symbol) const {
    return definitions.lookup(symbol);
  }
  /// The uniform or the length that `term` is; or null.
  ClaimAttr getLeaf(TermRef term) const { return leaves.lookup(term); }

private:
  TermRef create(Value value);
  TermRef createId(IdOp id);
  TermRef createLeaf(Value value, ClaimAttr leaf);
  TermRef createCounter(scf::ForOp loop);
  TermRef createSymbol(Value value, Variance variance);

  /// The one term that has `table`. `define` gives any term that has it.
  TermRef intern(Table table, unsigned width, function_ref<TermRef()> define);
  TermRef tabulate(TermRef term);

  TermRef normalize(Sum sum);
  std::pair<TermRef, uint64_t> splitConstant(TermRef term);
  TermRef rewrite(TermRef term);
  TermRef rewriteProduct(TermRef lhs, TermRef rhs);
  TermRef rewriteDivision(Operator which, TermRef lhs, TermRef rhs);
  TermRef rewriteComparison(Operator which, TermRef lhs, TermRef rhs);
  TermRef rewriteChoice(TermRef term);

  FuncOp kernel;
  Terms terms;
  DenseMap<Value, TermRef> termsByValue;
  DenseMap<TermRef, TermRef> canonical, definitions;
  DenseMap<TermRef, Value> values;
  DenseMap<TermRef, ClaimAttr> leaves;
  /// By a parameter and a claim's leaf, or by the attributes of a `kernel.id`.
  DenseMap<std::pair<Value, Attribute>, TermRef> inputs;
  DenseMap<TermRef, unsigned> lowZeros;
  std::map<TermRef, Table> tables;
  std::map<std::pair<unsigned, Table>, TermRef> termsByTable;
};

} // namespace mlir::kernel

#endif // KERNEL_ANALYSIS_SHARING_INDEXTERMS_H
