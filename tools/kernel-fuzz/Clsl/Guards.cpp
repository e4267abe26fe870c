//===- Guards.cpp - Atomics under tests, and tests of earlier reads -------===//

#include "Generator.h"

using namespace kernelfuzz;
using namespace kernelfuzz::clsl;

/// Opens a branch, mostly on whether `value` is not zero.
std::string Generator::makeGuard(StringRef value) {
  return formatv(
      pick({"(when (/= {0} 0)", "(when (/= {0} 0)", "(unless (zerop {0})",
            "(when (plusp {0})", "(when (> {0} 0)", "(unless (= 0 {0})",
            "(when (> {0} 1)", "(when (zerop {0})", "(when (> (int {0}) 0)"}),
      value);
}

/// Each element of `sums` takes atomics that commute with each other.
std::string Generator::makeSink(StringRef amount) {
  return formatv(pickText({"(atomic-incf (aref sums K) {0})",
                           "(atomic-incf (aref sums (logand me 7)) {0})",
                           "(atomic-decf (aref sums (logand U 7)) {0})",
                           "(atomic-logior (aref sums 8) {0})",
                           "(atomic-logxor (aref sums 9) {0})",
                           "(atomic-max (aref sums 10) {0})"})
                     .c_str(),
                 amount);
}

/// In a buffer, `index` counts from the workgroup's own run.
std::string Generator::getElement(StringRef memory, StringRef index) {
  return formatv(memory == "scratch" ? "(aref {0} (+ base {1}))"
                                     : "(aref {0} {1})",
                 memory, index);
}

void Generator::addGuardedSum(Statements &block) {
  std::string amount = chance(40)
                           ? makePlace(Kind::Read)
                           : pickText({"(logand v K)", "(* w (logand me 1))",
                                       "(if (< me J) v 0)", "(logand U K)"});
  std::string guard = makeGuard("amount");
  Statement sink = {
      makeSink(pick({"amount", "amount", "amount", "(+ amount 1)", "w"}))};
  add(block, {{"(let ((amount " + amount + "))", {{guard, {sink}}}}});
}

/// Several invocations name one element, and all but its owner have nothing to
/// add. Only the test keeps them from racing with the owner's plain accesses.
void Generator::addGuardedOwner(Statements &block) {
  StringRef memory = pick({"scratch", "scratch", "a", "b"});
  std::string owner =
      pickText({"(logand me (lognot (uint K)))", "(uint J)", "(min me J)",
                "(min (logior me 1) (- +width+ 1))"});
  std::string own = getElement(memory, "me");
  auto makePlain = [&]() -> Statement {
    return {
        formatv(pick({"(setf {0} v)", "(incf {0} 3)", "(incf w {0})"}), own)};
  };
  std::string amount = pickText({"v", "(logand w K)", "(1+ U)"});
  std::string guard = makeGuard("amount");
  StringRef atomic = pick({"incf", "incf", "decf", "logior", "logxor", "max"});
  Statements statements = {
      {formatv("(let* ((owner {0}) (amount (if (= me owner) {1} 0)))", owner,
               amount),
       {{guard,
         {{formatv("(atomic-{0} {1} amount)", atomic,
                   getElement(memory, "owner"))}}}}}};
  if (chance(80))
    statements.push_back(makePlain());
  shuffle(statements);
  touches.push_back({memory.str(), {"me", true}, Kind::Write});
  add(block, statements);
}

/// Reads a place before a loop or a branch and again inside, and may change it
/// anywhere between.
void Generator::addEarlierRead(Statements &block) {
  StringRef memory = pick({"scratch", "scratch", "a", "b"});
  std::string place = getElement(memory, "me");
  auto mayChange = [&](Statements &statements, uint32_t percent) {
    if (chance(percent))
      statements.push_back(
          {formatv(pickText({"(incf {0} K)", "(setf {0} (logand v K))",
                             "(when (oddp w) (setf {0} 0))"})
                       .c_str(),
                   place)});
  };
  Statement inner = {"(let ((after " + place + "))"};
  mayChange(inner.body, 20);
  std::string guard = makeGuard(pick({"before", "before", "after"}));
  std::string amount = pick<std::string>({"after", "after", "before", place});
  inner.body.push_back(
      {guard, {{chance(75) ? makeSink(amount) : "(incf w " + amount + ")"}}});

  Statement control = {pickText(
      {"(dotimes (trip n)", "(dotimes (trip (+ n K))",
       "(dotimes (trip (1+ group))", "(dotimes (trip K)",
       "(dotimes (trip (logand me 3))", "(when (oddp U)", "(when (< me J)"})};
  mayChange(control.body, 75);
  control.body.push_back(inner);
  mayChange(control.body, 40);

  Statements statements;
  mayChange(statements, 50);
  statements.push_back({"(let ((before " + place + "))"});
  mayChange(statements.back().body, 15);
  statements.back().body.push_back(control);
  touches.push_back({memory.str(), {"me", true}, Kind::Write});
  add(block, statements);
}
