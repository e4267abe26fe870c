//===- Contractions.cpp - Products, with tiles and without ----------------===//

#include "Writer.h"

using namespace kernelfuzz;
using namespace kernelfuzz::textbook;

Writer::Text Writer::makeFactor(const Text &line, const Text &step,
                                const Text &lines, const Text &depth) {
  Text index =
      phrase(chance(50) ? "(+ (* {0} {3}) {1})" : "(+ (* {1} {2}) {0})", line,
             step, lines, depth);
  if (slips())
    index = phrase(pickText({"(+ {0} tx ty)", "(+ {0} 1)", "(logxor {0} w)"}),
                   index);
  Text value = phrase(
      hasBytes ? "(uint (int (aref bytes {0})))" : "(aref in {0})", index);
  return phrase(
      pickText({"{0}", "(if (and (< {1} {2}) (< {3} {4})) {0} (uint 0))",
                "(if (< {3} {4}) {0} (uint 0))",
                hasBytes ? "{0}" : "(+ {0} {3})"}),
      value, line, lines, step, depth);
}

/// Most are no sum of products, and some show the order of their steps.
Writer::Text Writer::makeUpdate(const Text &lhs, const Text &rhs) {
  Text product = "(incf v (* {0} {1}))";
  return phrase(
      hasBytes && chance(85)
          ? product
          : pickText(
                {product, "(setf v (+ (* 3 v) (* {0} {1}) 1))",
                 "(setf v (min v (+ {0} {1})))",
                 "(progn (incf v (* {0} {1})) (setf w (logxor (* 5 w) {0})))",
                 "(when (> {0} {1}) (incf v (+ {0} k)))"}),
      lhs, rhs);
}

Statement Writer::makeTiledLoop(const Text &rows, const Text &columns,
                                const Text &depth) {
  uint32_t side = sample.workgroupSize[0], pitch = side + below(2);
  for (const char *name : {"left-tile", "right-tile"})
    declare(name, phrase("(:array :uint {0})", side * pitch));
  bool isTransposed = chance(30);
  auto place = [&](const char *tile, const Text &line, const Text &step) {
    return phrase("(aref {0}-tile (+ (* {1} {2}) {3}))", tile, line, pitch,
                  step);
  };
  Statements trip = {
      {phrase("(setf {0} {1})", place("left", "ty", "tx"),
              makeFactor("row", "(+ base tx)", rows, depth))},
      {phrase(slips() ? "(when (zerop base) (setf {0} {1}))" : "(setf {0} {1})",
              isTransposed ? place("right", "tx", "ty")
                           : place("right", "ty", "tx"),
              makeFactor("col", "(+ base ty)", columns, depth))},
      {"(barrier)"}};
  Text steps = phrase(pickText({"(uint {0})", "(uint {0})", "(uint {0})",
                                "(min {0} (- {1} base))", "(uint (- {0} 1))",
                                slips() ? "(uint (+ {0} 1))" : "(uint {0})"}),
                      side, depth);
  Statement inner = {phrase("(dotimes (k {0})", steps),
                     {{makeUpdate(place("left", "ty", "k"),
                                  isTransposed ? place("right", "tx", "k")
                                               : place("right", "k", "tx"))}}};
  if (chance(15))
    inner = {phrase("(when (and (< row {0}) (< col {1}))", rows, columns),
             {inner}};
  trip.push_back(inner);
  if (chance(15))
    trip.push_back({"(setf w (+ (* 7 w) v) v (uint 0))"});
  trip.push_back({"(barrier)"});
  return {phrase(pickText({"(loop for base from (uint 0) below {0} by {1} do",
                           "(do ((base (uint 0) (+ base {1}))) ((>= base {0}))",
                           "(loop for base from (uint 3) below {0} by {1} do"}),
                 depth, side),
          trip};
}

void Writer::writeContraction() {
  bool isTiled = chance(60);
  uint32_t side = pick({2U, 4U, 8U, 8U, 16U, 6U});
  sample.workgroupSize = {side, isTiled ? side : pick({2U, 4U, 8U})};
  for (unsigned axis : {0, 1})
    sample.groups[axis] = 1 + below(40 / sample.workgroupSize[axis] + 1);
  hasBytes = chance(35);
  Text rows = makeSize(), columns = makeSize(), depth = makeSize();
  sample.body = {{pickText({"(setf v (uint 0))", "(setf v (aref in col))",
                            "(setf v (+ row col))"})}};
  Statements work;
  if (isTiled) {
    sample.body.push_back(makeTiledLoop(rows, columns, depth));
  } else {
    Text lhs = makeFactor("row", "k", rows, depth),
         rhs = makeFactor("col", "k", columns, depth);
    work.push_back({phrase("(dotimes (k {0})", slips() ? "(min row n)" : depth),
                    {{makeUpdate(lhs, rhs)}}});
  }
  bool isGuarded = chance(70);
  work.push_back(
      {phrase(pickText({"(setf (aref out {0}) (+ v w))",
                        "(incf (aref out {0}) (max v (aref in col)))",
                        "(atomic-incf (aref sums (mod {0} 11)) v)"}),
              phrase("(+ (* row {0}) col)", isGuarded ? columns : "width"))});
  sample.body.push_back(
      {isGuarded ? phrase("(when (and (< row {0}) (< col {1}))", rows, columns)
                 : "(progn",
       work});
}
