//===- Loops.cpp - Indices that loops carry -------------------------------===//

#include "PuzzleMaker.h"

using namespace kernelfuzz;

/// Butterflies or a tree in shared memory, with a run-time count of stages.
Statements PuzzleMaker::makeStages() {
  chooseWidth({4, 8, 16});
  Text loop = pick({"(do ((s ({1} 1) (* s 2))) ((>= s (min n {0})))",
                    "(do ((s ({1} {0}) (ash s -1))) ((<= s (max n 0)))",
                    "(do ((s (min w {0}) (floor s 2))) ((<= s 0))"},
                   {"(do ((s ({1} 1) (* s 3))) ((>= s (min n {0})))",
                    "(do ((s ({1} 0) (1+ (* s 2)))) ((>= s (min n {0})))"});
  if (random.chance(50))
    require("(= (logcount w) 1)");
  Text stage = pick(
      {"(when (< me s) (incf (aref tile me) (aref tile (+ me s))))",
       "(let ((i (- (* 2 me) (logand me (1- s))))) (rotatef (aref tile i) "
       "(aref tile (+ i s))))",
       "(when (zerop (mod me (* 2 s))) (incf (aref tile me) (aref tile (+ me "
       "s))))",
       "(when (< me (logxor me s)) (rotatef (aref tile me) (aref tile (logxor "
       "me s))))"},
      {"(when (<= me s) (incf (aref tile me) (aref tile (+ me s))))",
       "(when (zerop (mod me s)) (incf (aref tile me) (aref tile (+ me s))))"});
  Statements trip = {{stage}}, body = {touch("tile", "me")};
  separate(trip);
  separate(body);
  body.push_back({expand(loop), trip});
  body.push_back({"(setf (aref out gx) (aref tile me))"});
  return body;
}

/// Steps down a column by adding the width.
Statements PuzzleMaker::makeWalk() {
  countTrips("h");
  boundProduct({"w", "h"});
  Text step = pick({"(incf at w)"}, {"(incf at (1- w))", "(incf at h)",
                                     "(incf at (if (evenp i) w 1))"});
  Statements trip = {touch("out", "at"), {step}};
  if (random.chance(25))
    trip.back().head =
        phrase("(when (plusp (aref in (logand (+ gx i) 7))) {0})", step);
  if (random.chance(25))
    std::swap(trip.front(), trip.back());
  Statements body = {{"(dotimes (i h)", trip}};
  if (slips())
    body.push_back(touch("out", "at"));
  return guard("gx", "w", {{"(let ((at gx))", body}});
}

Statements PuzzleMaker::makeGridStride() {
  countTrips("n");
  Text start = pick({"gx", "gx", "(+ w gx)"}, {"lx", "(floor gx 2)"});
  Text stride = pick({"(* {0} ({1} (x (num-workgroups))))",
                      "(* {0} 2 ({1} (x (num-workgroups))))"},
                     {"{0}", "(1- (* {0} ({1} (x (num-workgroups)))))",
                      "(* {0} (max d 1))", "({1} (x (num-workgroups)))"});
  if (random.chance(50))
    require(expand("(<= n ({1} (length out)))"));
  else
    requireAtMost("n", random.pick({1U << 20, 1U << 31, UINT32_MAX - 16}));
  Text loop = pick({"(do ((i {0} (+ i {1}))) ((>= i n))",
                    "(do ((i {0} (+ i {1}))) ((>= i n))",
                    "(loop for i from {0} below n by {1} do"});
  Statements trip = {
      touch("out", pick({"i", "i", "(- i w)", "(- n i)"}, {"(min i 9)"}))};
  if (slips())
    trip.push_back(touch("out", "(1+ i)"));
  return {{phrase(loop, start, expand(stride)), trip}};
}

/// Uses what a loop leaves, within a segment for each invocation.
Statements PuzzleMaker::makeCarried() {
  uint32_t length = random.pick({2, 4, 5});
  uint32_t most = length - 1 + slips();
  Text loop = pick(
      {"(dotimes (i (min n {0})) (incf at))",
       "(dotimes (i {0}) (when (plusp (aref in (logand (+ gx i) 7))) (incf "
       "at)))",
       "(dotimes (i {0}) (when (= (aref in (logand (+ gx i) 7)) n) (return)) "
       "(incf at))",
       "(loop while (and (< at (+ base {0})) (< (- at base) n)) do (incf at))",
       "(dotimes (i (1+ {0})) (when (plusp (aref in i)) (setf at (+ base i)) "
       "(return)))",
       "(dotimes (i (min n (1+ {0}))) (setf at (+ base i)))"},
      {"(dotimes (i {0}) (incf at (logand (aref in i) 3)))",
       "(dotimes (i (min n 3)) (setf at (+ base i {0})))",
       "(dotimes (i {0}) (incf at) (when (= i n) (incf at) (return)))",
       "(dotimes (i {0}) (when (= (+ i gx) n) (decf at) (return)) (incf at))"});
  Statements body = {{phrase(loop, most)}, touch("out", "at")};
  body.push_back(touch("out", "base"));
  return {{phrase("(let* ((base (* gx {0})) (at base))", length), body}};
}

/// Goes round a ring of its own, of a constant or a run-time length.
Statements PuzzleMaker::makeSetBack() {
  countTrips("n");
  Text length = pick({"3", "4", "w"});
  if (length == "w") {
    require("(plusp w)");
    boundProduct({"w", "h"});
  }
  Text advance = pick(
      {"(incf at) (when (= at (+ base {0})) (setf at base))",
       "(incf at) (when (>= (- at base) {0}) (decf at {0}))",
       "(setf at (+ base (mod (1+ (- at base)) {0})))",
       "(setf at (if (= at base) (1- (+ base {0})) (1- at)))",
       "(setf at (if (= i d) base (min (1+ at) (1- (+ base {0})))))"},
      {"(incf at) (when (> at (+ base {0})) (setf at base))",
       "(incf at 2) (when (= at (+ base {0})) (setf at base))",
       "(incf at) (when (= at (+ base {0})) (setf at (1- base)))",
       "(incf at) (when (= at (+ base {0})) (setf at 0))",
       "(incf at) (when (and (= at (+ base {0})) (< i 7)) (setf at base))"});
  Statements trip = {touch("out", "at"), {phrase(advance, length)}};
  return guard("gx", "h",
               {{phrase("(let* ((base (* gx {0})) (at base))", length),
                 {{"(dotimes (i n)", trip}}}});
}
