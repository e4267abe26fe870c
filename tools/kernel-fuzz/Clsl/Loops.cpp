//===- Loops.cpp - Loops with extreme bounds ------------------------------===//

#include "Generator.h"
#include "llvm/ADT/StringExtras.h"

using namespace kernelfuzz;
using namespace kernelfuzz::clsl;

/// Some are hidden from the compiler, behind a read that gives zero.
std::string Generator::makeBound(const llvm::APSInt &value) {
  return formatv(chance(20) ? "(+ ({0} (aref in (length in))) ({0} {1}))"
                            : "({0} {1})",
                 IntegerKind{value.getBitWidth(), value.isSigned()}.getName(),
                 llvm::toString(value, 10));
}

std::string Generator::makeExtremeHead(StringRef counter, unsigned trips,
                                       bool mayDiverge) {
  unsigned spread = mayDiverge && chance(30) ? 3 : 0;
  unsigned width = chance(75) ? 32 : pick({8, 16, 64});
  CountedLoop loop = makeExtremeLoop(*this, width, trips, spread);
  std::string start = makeBound(loop.start), limit = makeBound(loop.limit);
  if (spread != 0)
    start = formatv("(+ {0} ({1} (logand me {2})))", start,
                    IntegerKind{width, loop.isSigned()}.getName(), spread);
  unsigned test = llvm::to_underlying(loop.test);
  bool falls = loop.step.isSignBitSet();
  std::string stride = makeBound(falls ? -loop.step : loop.step);

  // `loop` stops where the counter would wrap, so it makes no more trips.
  static constexpr StringRef words[] = {"below", "to", "above", "downto"};
  if (test < std::size(words) && falls == (test >= 2) && !loop.step.isZero() &&
      !loop.step.isMinSignedValue() && chance(35))
    return formatv("(loop for {0} from {1} {2} {3} by {4} do", counter, start,
                   words[test], limit, stride);
  static constexpr StringRef ends[] = {">=", ">", "<=", "<", "="};
  return formatv("(do (({0} {1} ({2} {0} {3}))) (({4} {0} {5}))", counter,
                 start, falls ? "-" : "+", stride, ends[test], limit);
}

void Generator::addExtremeLoop(Statements &block) {
  unsigned trips = pick({4U, 12U, tripsBeyondUnrolling, tripsBeyondUnrolling});
  Statement loop = {makeExtremeHead("i", trips, /*mayDiverge=*/true)};
  for (uint32_t count = 1 + below(2); count != 0; --count)
    loop.body.push_back({pickText(
        {"(incf w)", "(setf w (+ (* 3 w) (uint i)))",
         "(when (minusp (int i)) (incf v K))", "(when (< (uint i) J) (incf v))",
         "(incf v (aref in (uint i)))", "(incf v (aref in (ash (uint i) -24)))",
         "(incf v (uint (floor i 100)))",
         "(setf w (max w (uint i))) (when (oddp w) (return))"})});
  if (chance(40))
    loop.body.push_back(makeAccess());
  if (trips == tripsBeyondUnrolling)
    loop = {expand("(when (< me K)"), {loop}};
  add(block, {loop});
}
