//===- Contraction.h - Loops that combine rows with columns -----*- C++ -*-===//
//
// A *contraction* is a loop without effects, of one length for all, in which
// all that is read depends on the invocation's x or on its y, and never on
// both. A matrix product is one, and so is a table of distances: how the loop
// combines what it reads does not matter.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_LIB_TRANSFORMS_TUNING_CONTRACTION_H
#define KERNEL_LIB_TRANSFORMS_TUNING_CONTRACTION_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"

namespace mlir::kernel {

struct Contraction {
  /// What the loop reads, and only one axis of the invocation's place decides.
  struct Operand {
    Value value;
    unsigned axis;
    /// Whether it lies in memory along its axis, or else along the loop; and
    /// how many of it that way are likely to be an aligned run.
    bool isAlongAxis;
    unsigned runLength;
  };

  /// A sum of products that cooperative matrices could take.
  struct Product {
    /// By axis. Each is a number of the type `element`, or one extended from
    /// it.
    std::array<Operand, 2> factors;
    Type element;
    bool isSigned;
    /// Integers may always be summed in another order.
    bool mayReorder;
  };

  /// How many operands go by `axis`.
  unsigned countOperands(unsigned axis) const {
    return llvm::count_if(
        operands, [&](const Operand &each) { return each.axis == axis; });
  }
  /// The sides, along x and y, of a patch of `area` outputs that reads the
  /// fewest operands. All are powers of two.
  std::array<uint32_t, 2> choosePatch(uint32_t area) const;

  /// `inner` stands in the body of `outer`, or is null.
  scf::ForOp outer, inner;
  /// The most trips of each.
  uint64_t outerTrips, innerTrips = 1;
  /// Whether `inner` always makes all of those.
  bool isInnerFixed = true;
  /// Whether `outer` only hands its carried values to `inner` and back.
  bool isPerfect = true;
  SmallVector<Operand> operands;
  /// How many ops of the loops each output has for its own.
  uint64_t mixedOps = 0;
  std::optional<Product> product;
};

/// Takes loops out from under their tests, and from the loops' own branches
/// what differs along both axes.
void speculateLoops(FuncOp source);

/// Takes a kernel from `createSource`, with no shared memory. Gives why it has
/// no contraction, if so.
StringRef findContraction(FuncOp source, Contraction &contraction);

} // namespace mlir::kernel

#endif // KERNEL_LIB_TRANSFORMS_TUNING_CONTRACTION_H
