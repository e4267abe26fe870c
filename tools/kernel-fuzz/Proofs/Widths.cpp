//===- Widths.cpp - Indices of 8, 16 and 64 bits --------------------------===//

#include "PuzzleMaker.h"

using namespace kernelfuzz;

/// An index that passes through another type, in which it may wrap or turn
/// negative.
Statements PuzzleMaker::makeConverted() {
  Text type = pick({"uint8", "int8", "uint16", "int16", "uint64", "int64"});
  if (random.chance(70))
    requireAtMost("w", random.pick({1U, 15U, 16U, 31U, 63U, 8191U, 1U << 29}));
  if (random.chance(70))
    require("(plusp w)");
  boundWorkgroups();
  Text index =
      pick({"({0} {1})", "(* ({0} {1}) ({0} w))", "({0} (* {1} w))",
            "(+ ({0} {1}) ({0} n))", "(- ({0} n) ({0} {1}))",
            "(+ ({2} ({0} n)) {1})", "({2} (* ({0} {1}) 32))",
            "(logxor ({0} {1}) ({0} d))", "(lognot ({0} {1}))"},
           {"(* ({0} {1}) 64)", "(ash ({0} {1}) 7)", "(abs (- ({0} {1}) 2))",
            "(ash (+ ({0} {1}) ({0} n)) -1)", "(min (+ ({0} {1}) ({0} n)) 5)",
            "({2} (ash (uint64 {1}) 31))", "({0} (ash {1} 7))",
            "(floor (* ({0} {1}) ({0} w)) ({0} w))"});
  bool isShared = random.chance(40);
  Text memory = isShared ? "tile" : "out";
  Text own = isShared ? "me" : "gx";
  Statements body = {touch(memory, phrase(index, type, own, puzzle.getType()))};
  if (slips())
    body.push_back(touch(memory, own));
  if (random.chance(70))
    return body;
  return {
      {phrase(pick({"(when (< ({0} {1}) ({0} h))",
                    "(when (= ({0} {1}) ({0} h))", "(when (>= ({0} {1}) 0)"}),
              type, own),
       body}};
}

/// Each invocation walks a run of its own, with a counter that may wrap.
Statements PuzzleMaker::makeNarrowWalk() {
  Text type = pick({"uint8", "int8", "uint16", "uint64"});
  boundWorkgroups();
  Text run = pick({"2", "8", "16", "32", "64"});
  Text loop = pick(
      {"(dotimes (k ({0} {1})) (let ((i (+ (* ({0} gx) {1}) k))) {2}))",
       "(do ((k 0 (1+ k)) (i (* ({0} gx) {1}) (1+ i))) ((= k {1})) {2})",
       "(loop for i from (* ({0} gx) {1}) below (* ({0} (1+ gx)) {1}) do {2})",
       "(do ((k 0 (1+ k)) (i ({0} gx) (+ i {1}))) ((>= k (min n 9))) {2})"},
      {"(loop for i from (* ({0} gx) {1}) to (* ({0} (1+ gx)) {1}) do {2})"});
  return {{phrase(loop, type, run, touch("out", "i").head)}};
}

/// Tickets from a counter of 64 bits, which the index may cut short.
Statements PuzzleMaker::makeWideTickets() {
  puzzle.dependsOnOrder = true;
  Text take =
      pick({"(atomic-incf wide-tally)", "(atomic-incf wide-tally 2)"},
           {"(atomic-incf wide-tally 4294967296)",
            "(atomic-incf wide-tally 2147483648)",
            "(atomic-incf wide-tally (uint64 w))", "(atomic-load wide-tally)"});
  Text index = pick({"ticket", "(uint ticket)", "(uint8 ticket)"},
                    {"(* (uint8 ticket) 128)"});
  Statements use = {touch("tile", index)};
  if (slips())
    use.push_back({"(atomic-store wide-tally 0)"});
  return {{phrase("(let ((ticket {0}))", take), use}};
}
