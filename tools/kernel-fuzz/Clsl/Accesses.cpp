//===- Accesses.cpp - Single accesses, and branches around them -----------===//

#include "../Expressions.h"
#include "Generator.h"

using namespace kernelfuzz;
using namespace kernelfuzz::clsl;

Index Generator::makeIndex(bool mustBeDistinct) {
  if (chance(35))
    return {"me", true};
  if (mustBeDistinct || chance(60))
    return {
        pickText({"(- +width+ 1 me)", "(logxor me K)", "(logxor me J)",
                  "(+ me K)", "(- me K)", "(mod (+ me J) +width+)",
                  "(mod (+ me U) +width+)", "(+ me U)", "(* 2 me)",
                  "(1+ (* 2 me))", "(+ me +width+)", "(logxor me (logand U 3))",
                  "(+ (* me 2147483649) (ash me 31))"}),
        true};
  return {pickText({"J", "U", "(floor me 2)", "(mod me K)", "(logand me J)",
                    "(mod v +width+)", "(ash me -K)", "(* me 2147483648)",
                    "(min me J)", "(logand w 7)"}),
          false};
}

std::string Generator::makePlace(Kind kind, StringRef avoided) {
  std::string memory;
  do
    memory = pickText(
        {"a", "a", "a", "b", "b", "b", "grid", "scratch", "tally", "cell"});
  while (memory == avoided || (kind == Kind::Write && memory == "cell"));
  Index index = makeIndex(kind == Kind::Write && !slips());
  std::string place = "(aref " + memory + " " + index.text + ")";
  if (memory == "cell") {
    index = {"", false};
    place = memory;
  } else if (memory == "grid") {
    bool isTurned = chance(40);
    index = {isTurned ? "turned" : "straight", true};
    place =
        isTurned
            ? "(aref grid (x (local-invocation-id)) (y (local-invocation-id)))"
            : "(aref grid (y (local-invocation-id)) (x (local-invocation-id)))";
  } else if (memory == "scratch") {
    // Only these stay within the workgroup's own run of the buffer.
    if (!slips())
      index = {pickText({"me", "(- +width+ 1 me)", "(mod (+ me J) +width+)"}),
               true};
    place = "(aref scratch (+ base " + index.text + "))";
  }
  touches.push_back({memory, index, kind});
  return place;
}

std::string Generator::makeValue() {
  return pickText(
      {"v", "w", "(+ v K)", "(+ v w U)", "(logxor w me)", "(aref in (+ me U))",
       "J",
       "(let ((at (* 2 (+ me (* U J))))) (- (aref in at) (aref in (1+ at))))",
       "(floor v (logand w 3))", "(ash v (- (int (logand w 63)) 32))",
       "(uint (mod (int v) (- K 3)))", "(if (< v w) me U)"});
}

Statement Generator::makeAccess() {
  if (chance(15)) {
    std::string head = pickText({"(incf v ", "(incf w "});
    return {head + expandPattern(Language::Clsl, "U", *this, 1 + below(3)) +
            ")"};
  }
  uint32_t choice = below(100);
  if (choice < 38) {
    std::string variable = pickText({"v", "w"});
    return {"(setf " + variable + " (+ (* 3 " + variable + ") " +
            makePlace(Kind::Read) + "))"};
  }
  if (choice < 82) {
    std::string head = pickText({"(setf ", "(setf ", "(incf "});
    head += makePlace(Kind::Write);
    std::string written = touches.back().memory;
    return {head + " " +
            (chance(25) ? makePlace(Kind::Read, written) : makeValue()) + ")"};
  }
  // Two atomic stores to an element would show their order, and be no race.
  if (choice < 84) {
    touches.push_back({"a", {"me", true}, Kind::Write});
    return {"(atomic-store (aref a me) " + makeValue() + ")"};
  }
  if (choice < 87) {
    touches.push_back({"cell", {"", false}, Kind::Write});
    std::string test = expand("(when (= me J) (setf cell ");
    return {test + makeValue() + "))"};
  }
  // Atomics only add, so that their order does not show.
  if (choice < 94) {
    touches.push_back({"tally", {"", false}, Kind::Atomic});
    return {pickText(
        {"(atomic-incf (aref tally (logand v 7)))",
         "(atomic-decf (aref tally (mod me 9)) w)",
         "(atomic-incf (aref sums (logand (atomic-incf ticket) 7)))"})};
  }
  if (!has(&Generator::addHandOver) && chance(25))
    return makeSubgroupStatement();
  if (chance(10))
    return {expand(R"((when (< me K) (format t "~a ~a~%" (int v) (oddp w))))")};
  return {pickText({"(atomic-incf (aref sums (logand w 7)) v)",
                    "(memory-barrier-shared)", "(memory-barrier)"})};
}

Statement Generator::makeDivergent(unsigned depth) {
  if (depth == 0 || chance(65))
    return makeAccess();
  Statement statement = {pickText(
      {"(when (< me J)", "(when (>= me J)", "(when (evenp me)",
       "(when (= me J)", "(unless (oddp v)", "(when (< me U)",
       "(when (zerop (mod me K))", "(dotimes (trip (logand me 3))",
       "(dotimes (trip K)",
       "(loop for trip from me below +width+ by (+ 8 J) do (incf w trip)"})};
  statement.body.push_back(makeDivergent(depth - 1));
  if (chance(25))
    statement.body.push_back({expand("(incf w (logand v J))")});
  if (StringRef(statement.head).contains("trip") && chance(30))
    statement.body.push_back({"(when (oddp w) (return))"});
  return statement;
}
