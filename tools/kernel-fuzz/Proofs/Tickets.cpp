//===- Tickets.cpp - Indices from counters and shared cells ---------------===//

#include "PuzzleMaker.h"

using namespace kernelfuzz;

void PuzzleMaker::boundWorkgroups() {
  if (random.chance(60))
    assume(
        phrase("(<= (x (num-workgroups)) {0})", random.pick({1, 2, 4, 1024})));
}

/// Each invocation takes a run of slots from a counter in a buffer, or in
/// shared memory.
Statements PuzzleMaker::makeTickets() {
  puzzle.dependsOnOrder = true;
  boundWorkgroups();
  bool isShared = random.chance(35);
  Text counter =
      isShared ? pick({"tally"}, {"(aref tile (logand me 1))"})
               : pick({"(aref counters 0)", "(aref counters (logand n 1))"},
                      {"(aref counters (logand gx 1))", "(aref counters bx)",
                       "(aref counters n)", "tally"});
  Text step =
      pick({"1", "1", "2", "3", "w"}, {"0", "1073741824", "(logand gx 1)",
                                       "(aref in (logand gx 7))", "(- lx 1)"});
  if (step == "w") {
    require("(plusp w)");
    requireAtMost("w", random.pick({4U, 4096U, 1U << 28}));
  }
  Text take =
      pick({"(atomic-incf {0} {1})", "(atomic-incf {0} {1})",
            "(- (atomic-decf {0} {1}) {1})"},
           {"(atomic-load {0})", "(atomic-exchange {0} (logand gx 1))",
            "(atomic-max {0} gx)",
            "(if (evenp gx) (atomic-incf {0} {1}) (atomic-decf {0} {1}))"});
  Text memory = isShared && !slips() ? "tile" : "out";
  Text slot = pick({"ticket", "ticket", "(+ ticket (1- {0}))", "(+ n ticket)"},
                   {"(+ ticket {0})", "(floor ticket 2)", "(logand ticket 7)",
                    "(+ ticket lx)"});
  Statements use = {touch(memory, slot == "(+ n ticket)" ? slot : "ticket")};
  use.push_back(touch(memory, phrase(slot, step)));
  if (slips())
    use.push_back(
        {phrase(pick({"(atomic-decf {0})", "(atomic-exchange {0} 0)",
                      "(atomic-store {0} 1)", "(atomic-min {0} 2)",
                      "(atomic-logand {0} 3)", "(atomic-incf {0} 2147483647)",
                      "(compare-and-swap {0} 3 1)",
                      "(atomic-decf (aref counters (logand d 1)))"}),
                counter)});
  Statements body = {
      {phrase("(let ((ticket {0}))", phrase(take, counter, step)), use}};
  Text around =
      pick({"(progn", "(progn", "(when (plusp (aref in (logand gx 7)))",
            "(dotimes (i 2)", "(dotimes (i (min h 3))"});
  body = {{around, body}};
  if (!isShared || random.chance(60))
    return body;
  // A second round, with the counter set back.
  Statements again = body;
  separate(body);
  body.push_back({"(when (zerop me) (atomic-exchange tally 0))"});
  separate(body);
  llvm::append_range(body, again);
  return body;
}

/// One invocation leaves the start of the workgroup's slots for all to read.
Statements PuzzleMaker::makeBroadcast() {
  puzzle.dependsOnOrder = true;
  boundWorkgroups();
  bool isForTile = random.chance(40);
  Text start = isForTile
                   ? pick({"(aref in (logand bx 7))", "n",
                           "(atomic-incf (aref counters 0))"})
                   : pick({"(* bx {0})", "(atomic-incf (aref counters 0) {0})"},
                          {"(* bx (1- {0}))", "(atomic-incf (aref counters 0))",
                           "(aref in (logand bx 7))"});
  Text publish = pick({"(when (zerop me) (setf cell {0}))",
                       "(when (= me 2) (atomic-exchange cell {0}))"},
                      {"(when (< me 2) (setf cell {0}))",
                       "(when (= me n) (setf cell {0}))",
                       "(atomic-exchange cell (- {0} me))"});
  Text read = pick(
      {"cell", "cell", "(workgroup-uniform-load cell)", "(atomic-load cell)"},
      {"(atomic-decf cell)", "(if (< me 2) cell (1- cell))"});
  Statements trip = {{phrase(publish, expand(start))}};
  separate(trip);
  Statements use = {touch(isForTile ? "tile" : "out", "(+ base me)")};
  if (slips())
    use.push_back({"(when (= me 1) (atomic-decf cell))"});
  trip.push_back({phrase("(let ((base {0}))", read), use});
  if (random.chance(60))
    return trip;
  separate(trip);
  return {{pick({"(dotimes (round 2)", "(dotimes (round (min h 3))"}), trip}};
}
