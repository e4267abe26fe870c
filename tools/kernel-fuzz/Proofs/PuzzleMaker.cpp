//===- PuzzleMaker.cpp - Bounds, guards and accesses ----------------------===//

#include "PuzzleMaker.h"

using namespace kernelfuzz;

Puzzle kernelfuzz::generatePuzzle(uint64_t seed) {
  return PuzzleMaker(seed).make();
}

Puzzle PuzzleMaker::make() {
  using M = PuzzleMaker;
  puzzle.isSigned = random.chance(35);
  slipPercent = random.pick({0, 10, 20, 30});
  chooseWidth({4, 4, 8});
  auto shape = random.pick(
      {&M::makeGrid,       &M::makeGrid,       &M::makeGrid,
       &M::makeRows,       &M::makeRows,       &M::makeQuotients,
       &M::makeHalves,     &M::makeLanes,      &M::makeAnyPolynomial,
       &M::makeButterfly,  &M::makeStages,     &M::makeWalk,
       &M::makeGridStride, &M::makeCarried,    &M::makeSetBack,
       &M::makeTickets,    &M::makeTickets,    &M::makeBroadcast,
       &M::makeCells,      &M::makeExchange,   &M::makeConverted,
       &M::makeConverted,  &M::makeNarrowWalk, &M::makeWideTickets});
  // Its early returns are in the body by now.
  Statements work = (this->*shape)();
  llvm::append_range(puzzle.body, work);
  while (random.chance(25))
    addIdlePrecondition();
  return puzzle;
}

Text PuzzleMaker::expand(const Text &pattern) const {
  return phrase(pattern, puzzle.getWidth(), puzzle.getType());
}

void PuzzleMaker::chooseWidth(std::initializer_list<uint32_t> widths) {
  puzzle.workgroupSize[0] = random.pick(widths);
}

void PuzzleMaker::countTrips(llvm::StringRef uniform) {
  for (auto [name, counts] : llvm::zip(Puzzle::uniforms, puzzle.countsTrips))
    counts |= name == uniform;
}

//===----------------------------------------------------------------------===//
// Bounds
//===----------------------------------------------------------------------===//

void PuzzleMaker::assume(const Text &test) {
  puzzle.preconditions.push_back({phrase("(assume {0})", test)});
}

void PuzzleMaker::require(const Text &test) {
  if (slips())
    return;
  if (random.chance(55))
    return assume(test);
  puzzle.body.push_back({phrase(pick({"(unless {0} (return-from puzzle))",
                                      "(when (not {0}) (return-from puzzle))"}),
                                test)});
}

void PuzzleMaker::requireAtMost(const Text &value, uint64_t bound) {
  if (slips())
    bound = random.pick({bound + 1, bound + 1, 2 * bound, 4 * bound});
  bound = std::min<uint64_t>(bound,
                             puzzle.isSigned ? INT32_MAX - 1 : UINT32_MAX - 1);
  Text form = puzzle.isSigned
                  ? pick({"(<= 0 {0} {1})", "(and (plusp {0}) (< {0} {2}))"},
                         {"(<= {0} {1})", "(<= -1 {0} {1})"})
                  : pick({"(<= {0} {1})", "(< {0} {2})", "(not (> {0} {1}))"});
  require(phrase(form, value, bound, bound + 1));
}

/// A run has few workgroups, so an index wraps in it only if one factor is
/// huge. Some bounds are therefore far apart.
void PuzzleMaker::boundProduct(const std::vector<Text> &factors) {
  if (random.chance(50)) {
    std::vector<Text> bounded = factors;
    if (slips())
      bounded[random.below(bounded.size())] = "1";
    Text limit =
        pick({"(length out)", "(length out)", "2147483647", "4294967296"},
             {"8589934592", "(* 8 (length out))", "(* 4294967296 2 3)"});
    if (puzzle.isSigned)
      for (const Text &factor : factors)
        require(phrase("(<= 0 {0})", factor));
    return assume(phrase("(<= (* {0}) {1})", llvm::join(bounded, " "), limit));
  }
  unsigned bitsLeft = random.pick({20, 30, 31, 32, 32});
  bool isLopsided = random.chance(60);
  for (const Text &factor : llvm::reverse(llvm::drop_begin(factors))) {
    unsigned bits =
        isLopsided ? 1 + random.below(2) : bitsLeft / factors.size();
    requireAtMost(factor, uint64_t{1} << bits);
    bitsLeft -= bits;
  }
  requireAtMost(factors.front(), uint64_t{1} << bitsLeft);
}

/// One that the kernel was not written for, and that must mislead no proof.
void PuzzleMaker::addIdlePrecondition() {
  std::vector<Text> values = {"w",
                              "h",
                              "d",
                              "n",
                              "(length out)",
                              "(x (num-workgroups))",
                              "(subgroup-size)"};
  random.shuffle(values);
  Text form = pick({"(<= {0} {1})",
                    "(/= {0} {1})",
                    "(evenp {0})",
                    "(oddp {0})",
                    "(plusp {0})",
                    "(<= (* {0} {1}) {2})",
                    "(= {0} {1})",
                    "(>= (* {0} {1}) {2})",
                    "(>= (+ {0} {1}) 4294967296)",
                    "(or (zerop {0}) (< {1} {2}))",
                    "(zerop (mod {0} {1}))",
                    "(<= (- {0} {1}) 2)",
                    "(= (floor {0} 4) (rem {1} 3))",
                    "(<= (ceiling {0} 4) {1})",
                    "(<= (min {0} {1}) 4)",
                    "(not (and (< {0} 4) (< {1} 4)))",
                    "(= (logcount {0}) 1)",
                    "(< (if (< {0} {1}) {1} {2}) 9)",
                    "(<= {0} (ash 1 (min {1} 40)))",
                    "(<= (abs (truncate {0} -2)) {1})"});
  assume(phrase(form, values[0], values[1], values[2]));
}

//===----------------------------------------------------------------------===//
// Statements
//===----------------------------------------------------------------------===//

Statements PuzzleMaker::guard(const Text &value, const Text &bound,
                              Statements body) {
  Text form = pick({"(when (< {0} {1})", "(when (< {0} {1})",
                    "(unless (>= {0} {1})", "(when (<= (1+ {0}) {1})",
                    "(when (= (min {0} {1}) {0} (min {0} (1- {1})))"},
                   {"(when (<= {0} {1})", "(when (<= {0} (1- {1}))", "(progn",
                    "(when (/= {0} {1})", "(when (< {0} n)",
                    "(when (< (int {0}) (int {1}))",
                    "(when (or (< {0} {1}) (zerop d))"});
  return {{phrase(form, value, bound), std::move(body)}};
}

Statement PuzzleMaker::touch(const Text &memory, const Text &index) {
  return {
      phrase(pick({"(incf (aref {0} {1}) tag)", "(setf (aref {0} {1}) tag)"}),
             memory, index)};
}

void PuzzleMaker::separate(Statements &statements, const char *barrier) {
  if (!slips())
    statements.push_back({barrier});
}
