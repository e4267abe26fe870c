//===- Preconditions.h - What every launch must satisfy ---------*- C++ -*-===//
//
// The runtime refuses a launch that breaks a precondition, so analyses and
// optimisations may rest on them, at every stage. A claim names parameters, and
// counts the source's workgroups as `kernel.id` does, so that it stays true of
// a variant. `ClaimAttr` says what each kind of claim means.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_DIALECT_KERNEL_IR_PRECONDITIONS_H
#define KERNEL_DIALECT_KERNEL_IR_PRECONDITIONS_H

#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "llvm/ADT/DynamicAPInt.h"

namespace mlir::kernel {

/// The tests that hold in every launch of `kernel`.
SmallVector<ClaimAttr> getPreconditions(FuncOp kernel);

/// The same with their text, of a `kernel.func` or a `gpu.func`.
SmallVector<PreconditionAttr> getStatedPreconditions(Operation *kernel);

void addPrecondition(FuncOp kernel, ClaimAttr test, StringRef text = "");

/// How many of the low bits of `leaf` the preconditions of `kernel` make zero.
unsigned countLowZeros(FuncOp kernel, ClaimAttr leaf);

/// Refuses claims whose leaves name no suitable parameter of `kernel`.
LogicalResult verifyPreconditions(FunctionOpInterface kernel);

/// A precondition has at most so many parts, counting one each time that it is
/// used. So recursion over one is bounded.
constexpr unsigned maxClaimSize = 1000;
bool isTooLarge(ClaimAttr claim);

/// The most that `ClaimKind::Shift` shifts by, either way.
constexpr int64_t maxClaimShift = 128;

/// Makes claims. It folds those of constants that fit 64 bits.
class ClaimBuilder {
public:
  explicit ClaimBuilder(MLIRContext *context) : context(context) {}

  ClaimAttr getConstant(int64_t value) const;
  /// One that 64 bits do not hold becomes a sum of products.
  ClaimAttr getConstant(const llvm::DynamicAPInt &value) const;
  /// A test of two constants.
  ClaimAttr getTruth(bool value) const;
  ClaimAttr getScalar(StringRef uniform, uint64_t position = 0) const;
  ClaimAttr getScalar(BlockArgument uniform, uint64_t position = 0) const;
  ClaimAttr getLength(StringRef parameter, unsigned axis = 0) const;
  /// A constant, if the parameter's type has the length.
  ClaimAttr getLength(BlockArgument parameter, unsigned axis = 0) const;
  ClaimAttr getWorkgroupCount(unsigned axis) const;
  ClaimAttr getSubgroupSize() const;

  /// An operator. A shift by a constant becomes a product or a quotient, and a
  /// choice between tests becomes `and` and `or`.
  ClaimAttr get(ClaimKind kind, ArrayRef<ClaimAttr> operands) const;
  /// Joins one or more operands by an operator of two, from the left.
  ClaimAttr join(ClaimKind kind, ArrayRef<ClaimAttr> operands) const;
  ClaimAttr getNegative(ClaimAttr integer) const;
  ClaimAttr getAbsolute(ClaimAttr integer) const;
  /// The bits that two integers share; null unless one is a constant.
  ClaimAttr getCommonBits(ClaimAttr lhs, ClaimAttr rhs) const;
  /// Whether two integers share no bit; null unless one is a constant, or they
  /// are `n` and `n - 1`.
  ClaimAttr getDisjointness(ClaimAttr lhs, ClaimAttr rhs) const;

private:
  MLIRContext *context;
};

/// The parameter that a scalar or a length names; null for any other claim.
BlockArgument getParameter(FuncOp kernel, ClaimAttr leaf);

/// Whether `leaf` is a scalar or a length that the runtime can read from the
/// arguments of a launch.
bool isGivenByLaunch(FuncOp kernel, ClaimAttr leaf);

/// The type of what a leaf reads: a scalar's own, and else ui32.
IntegerType getLeafType(FuncOp kernel, ClaimAttr leaf);

/// Whether a leaf's bits are read as signed.
bool isSigned(FuncOp kernel, ClaimAttr leaf);

/// The leaves of `claim` that are not constants, each once, from the left.
SmallVector<ClaimAttr> getLeaves(ClaimAttr claim);

/// The exact value of `claim`, which for a test is 0 or 1. `getLeaf` gives the
/// value of each leaf that is not a constant.
llvm::DynamicAPInt
evaluate(ClaimAttr claim, function_ref<llvm::DynamicAPInt(ClaimAttr)> getLeaf);

/// `claim` as the source of `kernel` would have it, or as the IR does where the
/// kernel has no `Notation`. The infix notation lacks `shift`.
std::string spell(FuncOp kernel, ClaimAttr claim);

/// Whether the source of `kernel` has a place for a precondition. A loop that
/// a front end made into a kernel has none.
bool canStatePreconditions(FuncOp kernel);

/// The precondition that states `test`, to be pasted into the source of
/// `kernel`: `(assume ...)`, `assume(...)` or `#kernel.precondition<...>`.
std::string spellAssume(FuncOp kernel, ClaimAttr test);

} // namespace mlir::kernel

#endif // KERNEL_DIALECT_KERNEL_IR_PRECONDITIONS_H
