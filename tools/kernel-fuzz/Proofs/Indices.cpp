//===- Indices.cpp - Products and quotients of run-time sizes -------------===//

#include "PuzzleMaker.h"

using namespace kernelfuzz;

static bool isUniform(const Text &value) {
  return llvm::is_contained(Puzzle::uniforms, value);
}

Text PuzzleMaker::multiply(const Text &left, const Text &right) {
  return phrase(pick({"(* {0} {1})", "(* {0} {1})", "(* {1} {0})",
                      "(- (* (1+ {0}) {1}) {1})"}),
                left, right);
}

/// By Horner's rule or multiplied out, with the least digit first.
Text PuzzleMaker::compose(const std::vector<Digit> &digits) {
  auto getRadix = [&](const Digit &digit) {
    return phrase(
        pick({"{0}"}, {"w", "h", "(1- {0})", "(1+ {0})", "(* 2 {0})"}),
        digit.radix);
  };
  if (random.chance(50)) {
    Text index = digits.back().value;
    for (const Digit &digit : llvm::reverse(llvm::drop_end(digits))) {
      Text scaled = multiply(index, getRadix(digit));
      index = phrase(pick({"(+ {0} {1})", "(+ {1} {0})"}), scaled, digit.value);
    }
    return index;
  }
  std::vector<Text> terms = {digits.front().value};
  Text weight;
  for (auto [lower, digit] : llvm::zip(digits, llvm::drop_begin(digits))) {
    Text radix = getRadix(lower);
    weight = weight.empty() ? radix : phrase("(* {0} {1})", weight, radix);
    terms.push_back(multiply(digit.value, weight));
  }
  random.shuffle(terms);
  return phrase("(+ {0})", llvm::join(terms, " "));
}

/// Bounds the radices, and touches the element that `digits` name; sometimes
/// twice, with the index spelt anew.
Statements PuzzleMaker::touchDigits(std::vector<Digit> digits) {
  random.shuffle(digits);
  // Rows may be further apart than they are long.
  if (isUniform(digits.front().radix) && random.chance(15)) {
    require(phrase(pick({"(<= {0} n)"}, {"(<= {0} (1+ n))", "(<= n {0})"}),
                   digits.front().radix));
    digits.front().radix = "n";
  }
  std::vector<Text> radices;
  for (const Digit &digit : digits)
    radices.push_back(digit.radix);
  boundProduct(radices);
  Text shift = pick({"{0}", "{0}", "{0}", "(+ {0} 3)", "(+ n {0})"});
  Statements touches = {touch("out", phrase(shift, compose(digits)))};
  if (random.chance(30)) {
    Digit &moved = digits[random.below(digits.size())];
    moved.value = phrase(pick({"{0}"}, {"(1+ {0})", "(1- {0})"}), moved.value);
    touches.push_back(touch("out", phrase(shift, compose(digits))));
  }
  return touches;
}

/// An element for each point of a grid of two or three dimensions.
Statements PuzzleMaker::makeGrid() {
  puzzle.axes = random.pick({2, 2, 3});
  chooseWidth({2, 4});
  puzzle.workgroupSize[1] = random.pick({1, 2, 3});
  std::vector<Digit> digits = {{"gx", "w"}, {"gy", "h"}, {"gz", "d"}};
  digits.resize(puzzle.axes);
  Statements body = touchDigits(digits);
  for (const Digit &digit : llvm::reverse(digits))
    body = guard(digit.value, digit.radix, body);
  return body;
}

/// A row or a column for each invocation, which it walks with a counter.
Statements PuzzleMaker::makeRows() {
  countTrips("h");
  Text row = expand(pick({"gx", "(+ (* bx {0}) lx)"}));
  Statements body = touchDigits({{row, "w"}, {"i", "h"}});
  if (random.chance(25))
    body = {touch("out", expand(pick({"(+ (* (* bx {0}) h) (* lx h) i)"},
                                     {"(+ (* (* bx {0}) h) (* lx w) i)",
                                      "(+ (* bx h) (* lx h) i)"})))};
  Text loop =
      pick({"(dotimes (i h)", "(loop for i from 0 below h do",
            "(do ((i 0 (1+ i))) ((>= i h))", "(do ((i 0 (+ i 2))) ((>= i h))"},
           {"(loop for i from 0 to h do", "(dotimes (i (+ h 2))",
            "(loop for i from h downto 0 do"});
  return guard(row, "w", {{loop, body}});
}

/// Splits the global id by a run-time width, and puts it together otherwise.
Statements PuzzleMaker::makeQuotients() {
  Text split =
      pick({"(let ((row (floor gx w)) (column (mod gx w)))",
            "(let ((row (truncate gx w)) (column (rem gx w)))",
            "(let* ((row (floor gx w)) (column (- gx (* row w))))"},
           {"(let ((row (floor gx w)) (column (mod gx h)))",
            "(let ((row (ceiling gx w)) (column (mod gx w)))",
            "(let ((row (floor gx (1+ w))) (column (mod gx w)))",
            "(let ((row (truncate (- gx n) w)) (column (mod (- gx n) w)))"});
  require("(plusp w)");
  Statements body = touchDigits({{"column", "w"}, {"row", "h"}});
  if (random.chance(50))
    return {{split, guard("row", "h", body)}};
  return guard("gx", "(* w h)", {{split, body}});
}

/// Each invocation has two elements of a row, half a row apart or side by side.
Statements PuzzleMaker::makeHalves() {
  require(pick({"(and (plusp w) (evenp w))", "(>= w 2)"},
               {"(plusp w)", "(evenp w)", "(oddp w)"}));
  boundProduct({"w", "h"});
  Text half = pick({"(floor w 2)", "(ash w -1)"},
                   {"(ceiling w 2)", "(floor (1+ w) 2)"});
  bool areNeighbours = random.chance(25);
  Text first = areNeighbours ? "(+ base (* 2 i))" : "(+ base i)";
  Text second = areNeighbours
                    ? pick({"(+ base (* 2 i) 1)"}, {"(+ base (* 2 i) 2)"})
                    : pick({"(+ base i half)", "(- (+ base w) i 1)"},
                           {"(+ base i half 1)", "(- (+ base w) i)",
                            "(1- (+ base i half))"});
  return {{phrase("(let* ((half {0}) (row (floor gx half)) (i (mod gx half)) "
                  "(base (* row w)))",
                  half),
           guard("row", "h", {touch("out", first), touch("out", second)})}};
}

/// Runs of a few invocations, or the inner ones of tiles that overlap.
Statements PuzzleMaker::makeLanes() {
  chooseWidth({8, 12, 16});
  uint32_t width = puzzle.getWidth();
  if (random.chance(30)) {
    Text test = pick({"(when (< 0 lx {0})"},
                     {"(when (< lx {0})", "(when (<= 1 lx {0})"});
    Text index = phrase("(+ (* bx {0}) lx)", width - 2 - slips());
    return {{phrase(test, width - 1), {touch("out", index)}}};
  }
  uint32_t run = random.pick({2, 4, 4, 8});
  Text leader =
      pick({"(when (zerop (mod gx {0}))", "(when (zerop (logand lx {1}))",
            "(when (= (mod lx {0}) {1})"},
           {"(when (< (mod gx {0}) 2)", "(when (zerop (mod gx {1}))",
            "(when (zerop (logand gx {0}))"});
  Text number =
      pick({"(floor gx {0})", "(ash gx -{1})", "(+ (* bx {2}) (floor lx {0}))"},
           {"(+ bx (floor lx {0}))", "(floor gx (* 2 {0}))",
            "(+ (* bx (1- {2})) (floor lx {0}))"});
  Text index = phrase(number, run, llvm::Log2_32(run), width / run);
  return {{phrase(leader, run, run - 1), {touch("out", index)}}};
}

/// No idiom at all, to reach what the idioms do not.
Statements PuzzleMaker::makeAnyPolynomial() {
  Text sum = "(+ (* gx {0})";
  for (unsigned terms = random.below(3); terms != 0; --terms) {
    Text factor = pick({"1", "bx", "lx", "(floor gx h)", "(mod gx h)",
                        "(logand gx 1)", "(min lx d)", "gx"});
    sum += " " + multiply(factor, pick({"w", "h", "d", "2", "(- w h)"}));
  }
  Text index = phrase(
      sum + ")", pick({"1", "2", "w", "(1+ w)", "(* w h)", "(1+ (* 2 w))"}));
  for (const char *size : {"w", "h", "d"}) {
    if (random.chance(70))
      require(phrase("(plusp {0})", size));
    requireAtMost(size, random.pick({2, 16, 64, 8192, 65536}));
  }
  Statements body = {touch("out", index)};
  if (random.chance(40))
    body.push_back(touch(
        "out", phrase(pick({"(+ {0} 1)", "(+ {0} h)", "(- {0} d)"}), index)));
  return random.chance(50) ? guard("gx", "h", body) : body;
}

Text PuzzleMaker::makePowerOfTwo() {
  if (random.chance(50)) {
    requireAtMost("n", random.pick({4, 16, 30, 31}));
    return expand(
        pick({"(ash ({1} 1) n)"}, {"(ash ({1} 3) n)", "(1+ (ash ({1} 1) n))"}));
  }
  require(pick(
      {"(= (logcount w) 1)", "(and (plusp w) (zerop (logand w (1- w))))"},
      {"(zerop (logand w (1- w)))", "(and (plusp w) (evenp w))", "(plusp w)"}));
  requireAtMost("w", random.pick({64U, 1U << 30}));
  return "w";
}

/// One stage of a sort or of a Fourier transform, across workgroups.
Statements PuzzleMaker::makeButterfly() {
  Text bindings = phrase("(let* ((s {0}) ", makePowerOfTwo());
  if (random.chance(40)) {
    Text test = pick({"(when (< gx other)", "(when (zerop (logand gx s))"},
                     {"(when (/= gx other)", "(when (evenp gx)",
                      "(when (<= gx (1+ other))"});
    Text other = pick({"(logxor gx s)"},
                      {"(+ gx s)", "(logior gx s)", "(logxor gx s 1)"});
    return {{bindings + phrase("(other {0}))", other),
             {{test, {touch("out", "gx"), touch("out", "other")}}}}};
  }
  Text low = pick({"(logand gx (1- s))", "(mod gx s)"},
                  {"(logand gx s)", "(mod gx (1+ s))"});
  Text first = pick({"(- (* 2 gx) low)", "(+ (* 2 (- gx low)) low)",
                     "(+ (* (floor gx s) 2 s) low)"},
                    {"(* 2 gx)", "(+ (* (floor gx s) s) low)"});
  Text second = pick({"(+ i s)", "(logior i s)", "(logxor i s)"},
                     {"(+ i s 1)", "(+ i s s)", "(1+ i)"});
  return {{bindings + phrase("(low {0}) (i {1}))", low, first),
           {touch("out", "i"), touch("out", second)}}};
}
