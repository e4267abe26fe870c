//===- Subgroups.cpp - Subgroup operations --------------------------------===//
//
// A device deals invocations into subgroups as it likes, so a kernel that runs
// on one must not show how.
//
//===----------------------------------------------------------------------===//

#include "Generator.h"

using namespace kernelfuzz;
using namespace kernelfuzz::clsl;

Statement Generator::makeSubgroupStatement() {
  if (chance(15)) {
    sample.suitsDevices = false;
    return {pickText(
        {"(incf v (subgroup-add w))", "(incf w (subgroup-exclusive-add U))",
         "(incf w (subgroup-min v))", "(when (subgroup-any (< me J)) (incf w))",
         "(incf v (x (subgroup-ballot (oddp w))))",
         "(incf w (+ (subgroup-id) (subgroup-invocation-id)))"})};
  }
  // The first of the lanes that are present speaks for them all.
  auto report = [](StringRef total, StringRef atomic) {
    return formatv("(let ((total {0})) (when (zerop (subgroup-exclusive-add "
                   "1)) ({1} total)))",
                   total, atomic)
        .str();
  };
  return {pickText(
      {report("(subgroup-add (logxor v U))", "atomic-incf (aref sums K)"),
       report("(subgroup-add U)", "atomic-incf (aref sums K)"),
       report("(subgroup-max (logand w J))", "atomic-max (aref sums 10)"),
       report("(let ((votes (subgroup-ballot (oddp v)))) (+ (logcount (x "
              "votes)) (logcount (y votes)) (logcount (z votes)) (logcount (w "
              "votes))))",
              "atomic-incf (aref sums K)"),
       "(incf w (- (subgroup-inclusive-add v) (subgroup-exclusive-add v)))",
       "(incf w (subgroup-shuffle v (subgroup-invocation-id)))",
       "(incf w (subgroup-shuffle U (subgroup-max (subgroup-invocation-id))))",
       report("(subgroup-ballot-bit-count (subgroup-ballot (oddp w)))",
              "atomic-incf (aref sums K)"),
       ("(incf w (- (subgroup-ballot-exclusive-bit-count (subgroup-ballot "
        "(oddp "
        "v))) (subgroup-exclusive-add (logand v 1))))"),
       "(when (or (evenp v) (subgroup-any (oddp v))) (incf w K))",
       "(when (and (evenp v) (subgroup-all (oddp v))) (incf w K))",
       ("(incf w (uint (- (subgroup-inclusive-add (int8 v)) "
        "(subgroup-exclusive-add (int8 v)))))"),
       "(incf w (uint (ash (subgroup-shuffle-xor (- (int64 v)) 0) -9)))",
       "(incf w (subgroup-shuffle-xor v 0))",
       "(when (<= (subgroup-min v) v (subgroup-max v)) (incf w K))"})};
}

void Generator::addSubgroups(Statements &block) {
  if (chance(70)) {
    Statement statement = makeSubgroupStatement();
    if (chance(50))
      statement = {
          pickText({"(when (< me J)", "(when (oddp v)", "(when (oddp U)",
                    "(dotimes (trip (logand me 3))"}),
          {statement}};
    return add(block, {statement});
  }
  // Each subgroup has a cell. Shrinking must not leave some cells unread.
  touchAll("b");
  std::string publish = "(setf (aref b me) 0) (barrier)\n"
                        "(let ((total (subgroup-add v))) (when (zerop "
                        "(subgroup-exclusive-add 1)) (setf (aref b "
                        "(subgroup-id)) total)))\n";
  StringRef use =
      chance(60) ? "(barrier) (dotimes (each +width+) (incf w (aref b each)))"
                 : "(subgroup-barrier) (incf w (- (aref b (subgroup-id)) "
                   "(subgroup-add v)))";
  add(block, {{publish + use.str() + "\n(barrier) (setf (aref b me) w)"}});
}
