//===- Floats.cpp - Floats that round, cancel and overflow ----------------===//
//
// Vulkan rounds sums, differences and comparisons of ordinary floats as the
// interpreter does. It promises less of products that may be fused, quotients,
// denormals, infinities and NaN: those are *wild*, and stay on the interpreter.
//
//===----------------------------------------------------------------------===//

#include "Generator.h"

using namespace kernelfuzz;
using namespace kernelfuzz::clsl;

std::string Generator::makeFloat(unsigned depth) {
  if (depth == 0 || chance(15)) {
    if (hasWildFloats && chance(50))
      return pickText({"(aref edges (mod (+ me U) 16))",
                       "(aref edges (logand v 15))", "0.0", "-0.0", "1.0",
                       "-1.0", "3.0e38", "1.0e-38"});
    return pickText({"f", "g", "(aref edges (logand me 7))",
                     "(aref edges (logand w 7))", "(float me)", "1.0", "0.1",
                     "16777216.0"});
  }
  const char *pattern =
      hasWildFloats && chance(60)
          ? pick({"(* {0} {1})", "(/ {0} {1})", "(+ (* {0} {1}) g)",
                  "(- f (* {0} {1}))", "(fma {0} {1} f)", "(min {0} {1})",
                  "(max {0} {1})", "(let ((x {0})) (/ (* x {1}) x))",
                  "(- (sqrt {0}) {1})", "(if (< {0} {1}) 0.0 -0.0)"})
          : pick({"(+ {0} {1})", "(- {0} {1})", "(+ (- {0}) (abs {1}))",
                  "(let ((x {0})) (- (+ x {1}) x))",
                  "(let ((x {0})) (+ (- x x) {1}))",
                  "(let ((x {0}) (y {1})) (if (< x y) x y))"});
  std::string first = makeFloat(depth - 1), second = makeFloat(depth - 1);
  return formatv(pattern, first, second);
}

std::string Generator::makeFloatTest() {
  std::string first = makeFloat(1), second = makeFloat(1);
  return formatv(pick({"(< {0} {1})", "(not (>= {0} {1}))", "(= {0} {1})",
                       "(/= {0} {1})", "(let ((x (+ {0} {1}))) (= x x))"}),
                 first, second);
}

void Generator::addFloats(Statements &block) {
  sample.hasFloats = true;
  sample.suitsDevices &= !hasWildFloats;
  std::string value = makeFloat(1 + below(2));
  StringRef variable = pick({"f", "g"});
  Statement assignment = {formatv("(setf {0} {1})", variable, value)};
  switch (below(7)) {
  case 0:
    return add(block,
               {{"(when " + makeFloatTest(), {{"(incf w)"}, assignment}}});
  case 1:
    // A compensated sum.
    return add(block, {{formatv(expand("(dotimes (trip (+ n K)) (let* ((y (- "
                                       "{0} g)) (sum (+ f y))) (setf g (- (- "
                                       "sum f) y) f sum)))")
                                    .c_str(),
                                makeFloat(0))}});
  case 2:
    // The value rests in shared memory, which the optimiser may see through.
    touches.push_back({"shelf", {"me", true}, Kind::Write});
    add(block, {{"(setf (aref shelf me) " + value + ")"}});
    touches.push_back({"shelf", makeIndex(chance(80)), Kind::Read});
    return add(block, {{formatv("(setf f (- (aref shelf {0}) {1}))",
                                touches.back().index.text, variable)}});
  case 3:
    // A tree of floats may not be summed in another order.
    touchAll("shelf");
    return add(block,
               {{"(setf (aref shelf me) " + value + ")"},
                {"(barrier)"},
                {formatv("(loop for half = {0} then (ash half -1) while (plusp "
                         "half) do",
                         llvm::PowerOf2Ceil(sample.getWidth()) / 2),
                 {{"(when (< me half) (incf (aref shelf me) (aref shelf (+ me "
                   "half))))"},
                  {"(barrier)"}}},
                {"(setf g (aref shelf 0))"}});
  case 4:
    return add(block, {{"(incf v (uint (int " + value + ")))"}});
  default:
    return add(block, {assignment});
  }
}
