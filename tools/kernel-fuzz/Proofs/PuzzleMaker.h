//===- PuzzleMaker.h - Make kernels that are hard to prove ------*- C++ -*-===//
//
// Each shape is an idiom that is race-free as people write it. At each place
// where they may slip, as by one, or by a bound that is missing or too large,
// it sometimes does. Nobody works out whether a slip makes a race: the runs do.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_TOOLS_KERNEL_FUZZ_PROOFS_PUZZLEMAKER_H
#define KERNEL_TOOLS_KERNEL_FUZZ_PROOFS_PUZZLEMAKER_H

#include "../Random.h"
#include "Puzzle.h"

namespace kernelfuzz {

using Text = std::string;

class PuzzleMaker {
public:
  explicit PuzzleMaker(uint64_t seed) : random(seed) { puzzle.seed = seed; }

  Puzzle make();

private:
  using Choices = std::initializer_list<const char *>;

  /// One place of an index in a mixed radix.
  struct Digit {
    Text value, radix;
  };

  // PuzzleMaker.cpp
  bool slips() { return random.chance(slipPercent); }
  Text pick(Choices choices) { return random.pick(choices); }
  /// One of `right`, or on a slip one of `wrong`.
  Text pick(Choices right, Choices wrong) {
    return pick(slips() ? wrong : right);
  }
  /// `pattern`, in which `{0}` is the workgroup's width, and `{1}` the type.
  Text expand(const Text &pattern) const;
  void chooseWidth(std::initializer_list<uint32_t> widths);
  void countTrips(llvm::StringRef uniform);
  void assume(const Text &test);
  /// States a test of the uniforms, or returns early unless it holds. On a slip
  /// it does neither.
  void require(const Text &test);
  void requireAtMost(const Text &value, uint64_t bound);
  /// Keeps a product of uniforms from wrapping.
  void boundProduct(const std::vector<Text> &factors);
  void addIdlePrecondition();
  /// Runs `body` where `value` is below `bound`.
  Statements guard(const Text &value, const Text &bound, Statements body);
  Statement touch(const Text &memory, const Text &index);
  /// A barrier, but for a slip.
  void separate(Statements &statements, const char *barrier = "(barrier)");

  // Indices.cpp
  Text multiply(const Text &left, const Text &right);
  Text compose(const std::vector<Digit> &digits);
  Statements touchDigits(std::vector<Digit> digits);
  Statements makeGrid();
  Statements makeRows();
  Statements makeQuotients();
  Statements makeHalves();
  Statements makeLanes();
  Statements makeAnyPolynomial();
  Text makePowerOfTwo();
  Statements makeButterfly();

  // Loops.cpp
  Statements makeStages();
  Statements makeWalk();
  Statements makeGridStride();
  Statements makeCarried();
  Statements makeSetBack();

  // Tickets.cpp
  void boundWorkgroups();
  Statements makeTickets();
  Statements makeBroadcast();

  // Subgroups.cpp
  Statement bindLanes(Statements body);
  Statements lead(const Statement &work);
  Statements makeCells();
  Statements makeExchange();

  // Widths.cpp
  Statements makeConverted();
  Statements makeNarrowWalk();
  Statements makeWideTickets();

  Random random;
  Puzzle puzzle;
  uint32_t slipPercent = 0;
};

} // namespace kernelfuzz

#endif // KERNEL_TOOLS_KERNEL_FUZZ_PROOFS_PUZZLEMAKER_H
