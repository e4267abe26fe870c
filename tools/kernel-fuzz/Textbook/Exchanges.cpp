//===- Exchanges.cpp - Rows, networks and compaction ----------------------===//

#include "Writer.h"

using namespace kernelfuzz;
using namespace kernelfuzz::textbook;

/// Leaves the result in `w`. One of the trees shows its order.
void Writer::addTree(const Text &array, const Text &value) {
  Text step = pickText(
      {"(incf (aref {0} me) (aref {0} (+ me half)))",
       "(setf (aref {0} me) (max (aref {0} me) (aref {0} (+ me half))))",
       "(setf (aref {0} me) (+ (* 3 (aref {0} me)) (aref {0} (+ me half))))",
       "(when (> (aref {0} (+ me half)) (aref {0} me)) (setf (aref {0} me) "
       "(aref {0} (+ me half))))"});
  sample.body.push_back(
      {phrase("(progn (setf (aref {0} me) {1}) (barrier) (loop for half = {2} "
              "then (ash half -1) "
              "while (plusp half) do (when (< me half) " +
                  step + ") (barrier)) (setf w (aref {0} 0)) (barrier))",
              array, value, sample.getWidth() / 2)});
}

/// The best of few different values, so that there are ties, with its index.
void Writer::writeTournament() {
  uint32_t width = sample.workgroupSize[0] = pick({32U, 64U, 128U, 256U});
  sample.groups[0] = 1 + below(3);
  for (const char *name : {"places", "values", "extras"})
    declare(name, phrase("(:array :uint {0})", width));
  Text other = pickText({"(aref values j)", "(int (aref values j))"});
  Text own = other[1] == 'a' ? "(aref values i)" : "(int (aref values i))";
  auto compare = [&] { return pickText({"<", ">", "<=", ">="}); };
  Text test = phrase("({0} {1} {2})", compare(), other, own);
  if (chance(50))
    test = phrase(
        "(or {0} (and (= {1} {2}) ({3} (aref places j) (aref places i))))",
        test, other, own, compare());
  if (slips())
    test = phrase("(if (= span 4) ({0} {1} {2}) {3})", compare(), other, own,
                  test);
  Text moves = phrase(
      "(aref values i) (aref values j) (aref places i) (aref places {0}) {1}",
      slips() ? "(logxor j span)" : "j",
      chance(30) ? "(aref extras i) (aref extras j)" : "");
  bool halves = chance(50);
  Text guard = halves ? "(< me span)" : phrase("(< i {0})", width);
  Text match = phrase(pickText({"(when {0} (when {1} (setf {2})))",
                                "(when (and {0} {1}) (setf {2}))"}),
                      guard, test, moves);
  sample.body = {
      {phrase(
          "(setf v (logand (aref in col) {0}) (aref values me) v (aref places "
          "me) {1} (aref extras me) (+ col 7))",
          pickText({"1", "7", "#x80000003"}),
          pickText({"me", "(aref in (+ col 1))", "(logand (aref in me) 3)"}))},
      {"(barrier)"},
      {phrase("(loop for span = {0} do (let* ((i {1}) (j (+ i span))) {2}) "
              "(barrier))",
              halves ? phrase("{0} then (ash span -1) while (plusp span)",
                              width / 2)
                     : phrase("1 then (* span 2) while (< span {0})", width),
              halves ? "me" : "(* 2 span me)", match)},
      {phrase(
          "(setf (aref out col) {0})",
          pickText({"(aref places 0)",
                    "(+ (aref values 0) (* 8 (aref places 0)) (aref extras 0))",
                    "(if (= v (aref values 0)) (aref places 0) 1)",
                    "(aref places (logand me 1))"}))}};
}

/// The same in one array of structs.
void Writer::writeTournamentOfStructs() {
  uint32_t width = sample.workgroupSize[0] = pick({32U, 64U, 128U});
  sample.groups[0] = 1 + below(3);
  declare("best", phrase("(:array entry {0})", width - (slips() ? 3 : 0)));
  sample.body = {
      {"(setf (aref best me) (make-entry :value (logand (aref in col) 7) "
       ":place col))"},
      {phrase("(loop for span = {0} then (ash span -1) while (plusp span) do "
              "(barrier) (when (and (< me span) ({1} (entry-value (aref best "
              "(+ me span))) (entry-value (aref best me)))) (setf (aref best "
              "me) (aref best (+ me span)))))",
              width / 2, pickText({"<", ">="}))},
      {"(barrier)"},
      {"(setf (aref out col) (entry-place (aref best 0)))"}};
}

/// Each invocation has a row of its own, or a column.
void Writer::writeLines() {
  sample.workgroupSize[0] = pick({32U, 64U, 48U});
  sample.groups[0] = 1 + below(3);
  Text length = makeSize();
  Text place = phrase(pickText({"(+ (* col {0}) k)", "(+ (* k {0}) col)",
                                "(+ (* col {0}) k 1)"}),
                      length);
  Text word =
      phrase(pickText({"(aref in {0})", "(uint (aref bytes {0}))"}), place);
  sample.body = {{phrase("(loop for k from (uint {0}) below {1} by {2} do "
                         "(setf v (+ (* 3 v) (* {3} (aref in k)))) {4})",
                         pickText({"0", "0", "4", "tx"}), length,
                         pickText({"1", "1", "2", "3"}), word,
                         slips() ? "(incf (aref out col) v)" : "")},
                 {"(incf (aref out col) v)"}};
}

void Writer::writeRows() {
  sample.workgroupSize[0] = pick({32U, 64U, 128U, 256U});
  sample.groups[0] = 1 + below(3);
  for (const char *name : {"first", "second"})
    declare(Text(name) + "-part",
            phrase("(:array :uint {0})", sample.getWidth()));
  Text length = pickText({"n", "(* n 9)", "(* n 28)"});
  Text usual = pickText({"(loop for i from me below {0} by {1} do",
                         "(do ((i me (+ i {1}))) ((>= i {0}))"});
  auto addPass = [&](const Text &work) {
    Text head = phrase(slips() ? "(loop for i from me below (+ {0} 1) by {1} do"
                               : usual,
                       length, sample.getWidth());
    sample.body.push_back(
        {head + " " +
         phrase(work, phrase("(+ (* {0} (x (workgroup-id))) i {1})", length,
                             slips() ? 1 : 0)) +
         ")"});
  };
  addPass("(setf v (+ (* 3 v) (aref in {0})))");
  addTree("first-part", "v");
  addPass("(incf v (logxor w (aref in {0})))");
  addTree(pickText({"first-part", "second-part"}), "v");
  addPass("(setf (aref out {0}) (+ w (* (aref in i) (aref in {0}))))");
}

/// Each step pairs the elements that differ in one bit, as sorts and transforms
/// do.
void Writer::writeNetwork() {
  uint32_t bits = 5 + below(4), width = 1 << bits;
  sample.workgroupSize[0] = width;
  sample.groups[0] = 1 + below(3);
  declare("keys", phrase("(:array :uint {0})", 2 * width));
  Text copy = "(loop for i from me below {0} by {1} do (setf (aref {2} {3}) "
              "(aref {4} {5})))";
  Text place = "(+ (* 2 left) i)";
  sample.body.push_back(
      {phrase(copy, 2 * width, width, "keys", pickText({"i", "(logxor i 21)"}),
              "in", place)});
  // Its own invocation stores there again at the end.
  if (chance(50))
    sample.body.push_back(
        {phrase(copy, 2 * width, width, "out", place, "in", "i")});
  sample.body.push_back({"(barrier)"});
  for (uint32_t count = 2 + below(9), bit = 0; count != 0; --count) {
    bit = chance(75) ? (bit + 1) % (bits + 1) : below(bits + 1);
    Text work = pickText(
        {"(when (> low high) (setf (aref keys i) high (aref keys j) low))",
         ("(when (if (logtest i 32) (< low high) (> low high)) (setf (aref "
          "keys "
          "i) high (aref keys j) low))"),
         "(setf (aref keys i) (+ low (* me high)) (aref keys j) (- low high))",
         "(when (oddp low) (setf (aref keys j) (+ low high)))",
         "(setf v (+ (* 3 v) low) (aref keys j) v)",
         // Others read this element, so it must not be stored to in vain.
         "(when (= 1 (* 2 (aref keys 1))) (setf (aref keys i) high))"});
    sample.body.push_back({phrase("(let* ((i (- (* 2 me) (logand me {0}))) (j "
                                  "(+ i {1})) (low (aref keys i)) "
                                  "(high (aref keys j))) {2} (barrier))",
                                  (1 << bit) - 1, 1 << bit, work)});
  }
  sample.body.push_back(
      {phrase(copy, 2 * width, width, "out", place, "keys", "i")});
}

/// Who gets which room depends on the order, so all write the same there.
void Writer::writeCompaction() {
  uint32_t width = sample.workgroupSize[0] = pick({32U, 64U, 128U, 256U});
  sample.groups[0] = 1 + below(7);
  declare("ranks", phrase("(:array :uint {0})", width));
  declare("start", ":uint");
  sample.body = {
      {"(setf v (logand (aref in col) 1) (aref ranks me) v)"},
      {phrase("(do ((reach 1 (* 2 reach))) ((>= reach {0})) (barrier) (let "
              "((before (if (>= me reach) "
              "(aref ranks (- me reach)) 0))) (barrier) (incf (aref ranks me) "
              "before)))",
              width)},
      {phrase("(when (= me {0}) (setf start (atomic-incf (aref sums 3) (aref "
              "ranks me))))",
              width - 1)},
      {"(barrier)"},
      {pickText({"(when (= v 1) (incf (aref out (+ start (aref ranks me)))))",
                 "(setf (aref out col) (- (aref ranks me) v))"})}};
}

/// Tiles go past rows that stay, as in attention.
void Writer::writeSweep() {
  sample.workgroupSize =
      pick<std::array<uint32_t, 2>>({{8, 8}, {16, 8}, {16, 16}, {4, 8}});
  auto [across, down] = sample.workgroupSize;
  sample.groups[0] = 1 + below(4);
  for (const char *name : {"own", "passing"})
    declare(name, phrase("(:array (:array :uint {0}) {1})", across, down));
  sample.body = {
      {"(setf (aref own ty tx) (aref in (+ (* ty width) col)))"},
      {"(dotimes (trip (floor n 9))",
       {{phrase("(setf (aref passing ty tx) (aref in (+ (* trip {0}) me {1})))",
                across * down, pickText({"0", "0", "(logand v 4)"}))},
        {"(barrier)"},
        {phrase("(dotimes (k {0}) (setf v (+ (* 3 v) (* (aref own ty k) (aref "
                "passing (mod tx {1}) k)))))",
                across, down)},
        {"(barrier)"},
        {slips() ? "(incf (aref own ty tx))" : "(incf w v)"}}},
      {"(setf (aref out (+ (* row width) col)) (+ v w))"}};
}
