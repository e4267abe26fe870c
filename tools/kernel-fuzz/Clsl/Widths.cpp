//===- Widths.cpp - Scalars of 8, 16 and 64 bits --------------------------===//

#include "Generator.h"

using namespace kernelfuzz;
using namespace kernelfuzz::clsl;

std::string Generator::makeOther(unsigned depth) {
  std::string type = sample.other->getName();
  if (depth == 0 || chance(15))
    return phrase(pickText({"o", "o", "({0} v)", "({0} (int w))",
                            "({0} (- (int me) K))", "({0} -1)", "({0} K)",
                            "(ash ({0} 1) {1})", "(aref others (+ me U))"}),
                  type, sample.other->width - 1);
  std::string pattern =
      pickText({"(+ {1} {2})",
                "(- {1} {2})",
                "(* {1} {2})",
                "(min {1} {2})",
                "(max {1} {2})",
                "(floor {1} {2})",
                "(ceiling {1} {2})",
                "(truncate {1} {2})",
                "(round {1} {2})",
                "(mod {1} {2})",
                "(rem {1} {2})",
                "(logand {1} (lognot {2}))",
                "(logxor {1} {2})",
                "(abs {1})",
                "(signum {1})",
                "({0} (logcount {1}))",
                "({0} (integer-length {1}))",
                "(ash {1} (rem (int {2}) 70))",
                "(ash {1} -K)",
                "(ldb (byte K (logand w 63)) {1})",
                "(dpb {1} (byte (logand v 63) K) {2})",
                "(if (< {1} {2}) o ({0} me))",
                "({0} (int8 {1}))",
                "({0} (uint16 {1}))",
                "({0} (ash (* (int64 {1}) (int64 {2})) -7))",
                "({0} (* 64.0 (int16 {1})))",
                "({0} (* 0.5 (double (int {1}))))",
                "({0} (- (half (int8 {1})) (half (uint8 {2}))))"});
  std::string first = makeOther(depth - 1), second = makeOther(depth - 1);
  return phrase(pattern, type, first, second);
}

/// Neighbours in these share a word, and must not disturb each other.
std::string Generator::makeOtherPlace(Kind kind) {
  if (chance(30)) {
    Index index = {
        pickText({"me", "(- +width+ 1 me)", "(mod (+ me J) +width+)"}), true};
    touches.push_back({"packed", index, kind});
    return "(aref packed (+ base " + index.text + "))";
  }
  Index index = makeIndex(kind == Kind::Write && !slips());
  // A conversion may bring two indices together, or make one negative.
  if (chance(25))
    index = {formatv("({0} {1})", sample.other->getName(), index.text),
             index.isDistinct};
  else if (slips())
    index = {
        formatv("(* ({0} me) {1})", sample.other->getName(), pick({2, 4, 64})),
        true};
  touches.push_back({"slim", index, kind});
  return "(aref slim " + index.text + ")";
}

void Generator::addOtherTree(Statements &block) {
  touchAll("slim");
  add(block,
      {{"(setf (aref slim me) " + makeOther(1) + ")"},
       {"(barrier)"},
       {formatv("(loop for span = {0} then (ash span -1) while (plusp span) do",
                llvm::PowerOf2Ceil(sample.getWidth()) / 2),
        {{formatv("(when (< me span) (setf (aref slim me) ({0} (aref slim me) "
                  "(aref slim (+ me span)))))",
                  pick({"+", "min", "max", "logxor"}))},
         {"(barrier)"}}},
       {"(incf o (aref slim 0))"}});
}

/// Their order must not show, so the floats are small integers.
void Generator::addOtherAtomics(Statements &block) {
  if (chance(35)) {
    touches.push_back({"totals", {"", false}, Kind::Read});
    return add(block, {{pickText({"(incf w (uint (aref real-sums 1)))",
                                  "(incf w (uint (mod wide-sum 4294967291)))",
                                  "(incf w (uint (ash wide-top -20)))"})}});
  }
  touches.push_back({"totals", {"", false}, Kind::Atomic});
  add(block,
      {{phrase(
          pickText(
              {"(atomic-float-add (aref real-sums (logand me K)) (logand v 7))",
               "(when (oddp v) (atomic-float-add (aref real-sums 1) 1.0))",
               "(atomic-incf wide-sum (uint64 {0}))", "(atomic-decf wide-sum)",
               "(atomic-max wide-top (* (int64 (int v)) (int64 {0})))"}),
          makeOther(1))}});
}

void Generator::addOtherWidths(Statements &block) {
  if (!sample.other)
    sample.other = {pick({8U, 8U, 16U, 64U}), /*isSigned=*/chance(50)};
  switch (below(10)) {
  case 0:
    return addOtherTree(block);
  case 1:
  case 2:
    return addOtherAtomics(block);
  case 3:
  case 4: {
    std::string place = makeOtherPlace(Kind::Write);
    return add(block, {{"(setf " + place + " " + makeOther(1) + ")"}});
  }
  case 5:
    return add(block, {{"(incf o " + makeOtherPlace(Kind::Read) + ")"}});
  case 6:
    return add(block, {{expand("(dotimes (i 4) (setf o (+ (* 3 o) (aref others "
                               "(+ (* 4 (+ me U)) i)))))")}});
  default:
    return add(block, {{"(incf o " + makeOther(1 + below(2)) + ")"}});
  }
}
