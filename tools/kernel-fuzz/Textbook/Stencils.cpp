//===- Stencils.cpp - Filters, with halos and without ---------------------===//

#include "Writer.h"

using namespace kernelfuzz;
using namespace kernelfuzz::textbook;

/// An element of the image, whose signed `row` and `column` may lie outside it.
Writer::Text Writer::makeCell(const Text &row, const Text &column) {
  return phrase(
      pickText({("(aref in (+ (* (max 0 (min (- (int n) 1) {0})) (int n)) (max "
                 "0 (min (- (int n) 1) {1}))))"),
                "(aref in (+ (* {0} (int n)) (min (max {1} 0) (- (int n) 2))))",
                ("(aref in (+ (* {0} (int n)) (if (< {1} 0) 0 (if (>= {1} (int "
                 "n)) (- (int n) 1) {1}))))"),
                "(aref in (+ (* {0} (int n)) (int (min (uint {1}) (+ n 1)))))",
                ("(if (and (< -1 {0} (int n)) (< -1 {1} (int n))) (aref in (+ "
                 "(* {0} (int n)) {1})) (uint 7))"),
                "(aref in (+ (* {0} (int n)) (mod {1} (max 1 (int n)))))",
                slips() ? "(+ me (aref in (+ (* {0} (int n)) {1})))"
                        : "(aref in (+ (* {0} (int n)) {1}))"}),
      row, column);
}

/// The middle, and then each side by those who stand near it.
void Writer::fillInPieces(uint32_t radius) {
  auto [across, down] = sample.workgroupSize;
  auto fill = [&](const Text &test, int64_t right, int64_t lower) {
    Text cell = makeCell(phrase("(+ (int row) {0})", lower),
                         phrase("(+ (int col) {0})", right));
    sample.body.push_back({phrase(
        "(when {0} (setf (aref tile (+ (* (+ ty {1}) {2}) tx {3})) {4}))", test,
        lower + radius, across + 2 * radius, right + radius, cell)});
  };
  int64_t reach = radius;
  fill("t", 0, 0);
  fill(phrase("(< tx {0})", radius), -reach, 0);
  fill(phrase("(< tx {0})", radius), across, 0);
  fill(phrase("(< ty {0})", radius), 0, -reach);
  if (!slips())
    fill(phrase("(< ty {0})", radius), 0, down);
}

void Writer::writeStencil() {
  sample.workgroupSize = pick<std::array<uint32_t, 2>>(
      {{4, 4}, {8, 4}, {16, 8}, {8, 8}, {12, 4}, {32, 2}});
  auto [across, down] = sample.workgroupSize;
  sample.groups = {1 + below(48 / across), 1 + below(24 / down), 1};
  uint32_t radius = 1 + below(2), pitch = across + 2 * radius,
           cells = pitch * (down + 2 * radius);
  enum Form : uint8_t { Direct, Whole, InPieces };
  Form form = pick({Direct, Whole, Whole, InPieces});
  Text tap = phrase("(aref tile (+ (* (+ ty dy) {0}) tx dx))", pitch);
  if (form == Direct)
    tap = makeCell(phrase("(- (int (+ row dy)) {0})", radius),
                   phrase("(- (int (+ col dx)) {0})", radius));
  else
    declare("tile", phrase("(:array :uint {0})", cells));
  if (form == Whole)
    sample.body.push_back({phrase(
        "(loop for i from me below {0} by {1} do (setf (aref tile i) {2}))",
        cells - slips(), across * down,
        makeCell(
            phrase("(- (int (+ top (floor i {0}))) {1})", pitch, radius),
            phrase("(- (int (+ left (mod i {0}))) {1})", pitch, radius)))});
  if (form == InPieces)
    fillInPieces(radius);
  if (form != Direct)
    sample.body.push_back({"(barrier)"});
  Text add = "(setf v (+ (* 3 v) " + tap + "))";
  // Pieces leave the corners out.
  sample.body.push_back({phrase(
      form == InPieces
          ? "(dotimes (k (uint {0})) (let ((dx k) (dy (uint {2}))) {1}) "
            "(let ((dy k) (dx (uint {2}))) {1}))"
          : "(dotimes (dy (uint {0})) (dotimes (dx (uint {0})) {1}))",
      2 * radius + 1, add, radius)});
  sample.body.push_back({pickText(
      {"(setf (aref out (+ (* row width) col)) v)",
       "(when (and (< row n) (< col n)) (setf (aref out (+ (* row n) col)) v))",
       "(when (and (< 0 row n) (< 0 col) (< (+ col 1) n)) "
       "(incf (aref out (+ (* row n) col)) v))"})});
}
