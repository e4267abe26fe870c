//===- Subgroups.cpp - A cell or a row for each subgroup ------------------===//

#include "PuzzleMaker.h"

using namespace kernelfuzz;

/// Some widths leave the last subgroup short.
Statement PuzzleMaker::bindLanes(Statements body) {
  chooseWidth({8, 12, 16, 32, 64, 130, 256});
  return {
      expand(
          "(let ((lane ({1} (subgroup-invocation-id))) (part ({1} "
          "(subgroup-id)))\n"
          "      (size ({1} (subgroup-size))) (parts ({1} (num-subgroups))))"),
      std::move(body)};
}

/// Has one lane of each subgroup do `work`.
Statements PuzzleMaker::lead(const Statement &work) {
  Text test = pick(
      {"(when (subgroup-elect)", "(when (subgroup-elect)", "(when (zerop lane)",
       "(when (= lane (1- size))", "(when (= lane n)"},
      {"(when (< lane 2)", "(when (zerop (mod lane 32))",
       "(when (zerop (logand lane 63))", "(unless (subgroup-elect)",
       "(when (or (subgroup-elect) (= lane 3))"});
  Statements led = {{test, {work}}};
  if (random.chance(20))
    led = {{"(when (plusp (aref in (logand me 7)))", led}};
  if (!slips())
    return led;
  // Lanes that part ways each elect one of their own.
  if (random.chance(50))
    return {{"(dotimes (turn 2)", {{"(when (= (logand lane 1) turn)", led}}}};
  return {{"(when (evenp lane)", led}, {"(when (oddp lane)", led}};
}

Statements PuzzleMaker::makeCells() {
  if (random.chance(20))
    assume(pick({"(>= (subgroup-size) 16)", "(= (subgroup-size) 32)",
                 "(<= (subgroup-size) 32)"}));
  if (random.chance(30)) {
    Text cell = pick({"(+ (* bx parts) part)", "(+ (* bx 64) part)"},
                     {"(+ (* bx 8) part)", "(+ bx part)", "part",
                      "(+ (* bx (1- parts)) part)"});
    return {bindLanes(lead(touch("out", cell)))};
  }
  Text cell = pick({"part", "part", "(- parts part 1)", "(* 2 part)"},
                   {"(floor part 2)", "(logand part 7)", "(logand part 31)",
                    "(min part (- parts 2))"});
  Statements body = lead(touch("tile", cell));
  separate(body, slips() ? "(subgroup-barrier)" : "(barrier)");
  body.push_back({pick(
      {"(dotimes (i parts) (incf (aref out gx) (aref tile i)))",
       "(when (< me parts) (setf (aref out gx) (aref tile me)))",
       "(when (and (zerop part) (< lane parts)) (incf (aref tile lane) tag))"},
      {"(when (< lane parts) (incf (aref tile lane) tag))"})});
  return {bindLanes(body)};
}

/// Lanes write a row of the tile, and read each other's elements.
Statements PuzzleMaker::makeExchange() {
  if (random.chance(30))
    assume(pick({"(>= (subgroup-size) 8)", "(= (subgroup-size) 32)",
                 "(<= (subgroup-size) 32)"}));
  Text row = pick(
      {"(* part size)", "(* size part)", "(* part (1+ size))", "(* part 128)"},
      {"(* part 32)", "(* part (1- size))", "(* part 64)"});
  Text other =
      pick({"(logxor lane 1)", "(logxor lane 3)", "(mod (1+ lane) size)",
            "(- size lane 1)", "(logand (+ lane n) (1- size))", "0"},
           {"(1+ lane)", "(logxor lane 4)", "(- size lane)",
            "(mod (1+ lane) 32)", "(- 31 lane)"});
  Statement write = touch("tile", "(+ row lane)");
  Statements trip = {write};
  separate(trip, "(subgroup-barrier)");
  if (slips())
    trip.back() = {pick({"(when (zerop part) (subgroup-barrier))",
                         "(when (plusp n) (subgroup-barrier))",
                         "(memory-barrier-shared)"})};
  trip.push_back(
      {phrase("(incf (aref out gx) (aref tile (+ row {0})))", other)});
  if (random.chance(40)) {
    separate(trip, "(subgroup-barrier)");
    trip = {{pick({"(dotimes (round 2)", "(dotimes (round (min h 3))",
                   "(dotimes (round (min part 2))"}),
             trip}};
  }
  return {bindLanes({{phrase("(let ((row {0}))", row), trip}})};
}
