//===- Uniformity.h - Which values may differ by invocation -----*- C++ -*-===//
//
// Values, blocks and the states of private arrays are nodes of one graph, with
// an edge from each to what it decides. Whatever a differing source can reach
// may differ too, and the way there explains why.
//
//   %me = kernel.id local x          a source
//   %odd = arith.trunci %me          %me -> %odd
//   scf.if %odd { kernel.barrier }   %odd -> the test -> the block
//
// An op is a source unless it says that it is not; see Agreement.h. So a node
// that is not reached is surely uniform, and one that is may still be: nothing
// here knows that `%me - %me` is zero.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_ANALYSIS_UNIFORMITY_UNIFORMITY_H
#define KERNEL_ANALYSIS_UNIFORMITY_UNIFORMITY_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

/// Why something may differ between invocations.
struct Divergence {
  /// The op whose result differs, and from which the rest follows.
  Operation *source;
  /// For control flow, the user's branch or loop that parts the invocations.
  Operation *branch = nullptr;
};

/// Takes a kernel in the legal form. When unsure, it says that things differ.
class Uniformity {
public:
  /// Says whether all invocations read the same from a place that may be
  /// written, given the same indices.
  using StableLoad = function_ref<bool(AccessOpInterface)>;

  explicit Uniformity(Operation *kernel, Scope scope = Scope::Workgroup,
                      StableLoad isStable = nullptr);

  /// Whether all invocations in the scope that compute `value` together agree.
  bool isUniform(Value value) const;
  /// Whether all invocations in the scope run `block` together, or none does.
  bool isUniform(Block *block) const;

  /// For a value or a block that is not uniform.
  Divergence explain(Value value) const;
  Divergence explain(Block *block) const;

private:
  friend class UniformityGraphBuilder;
  static constexpr unsigned unreached = ~0U;

  struct Node {
    /// The op that gives the value, or whose test the node stands for.
    Operation *op = nullptr;
    bool isTest = false;
    SmallVector<unsigned, 2> dependents;
    /// The node before this one on a shortest way from a source.
    unsigned cause = unreached;
  };

  Divergence explainNode(unsigned node) const;

  std::vector<Node> nodes;
  DenseMap<Value, unsigned> valueNodes;
  DenseMap<Block *, unsigned> blockNodes;
};

} // namespace mlir::kernel

#endif // KERNEL_ANALYSIS_UNIFORMITY_UNIFORMITY_H
