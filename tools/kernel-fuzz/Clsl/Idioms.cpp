//===- Idioms.cpp - What people write, and the optimiser looks for --------===//

#include "Generator.h"

using namespace kernelfuzz;
using namespace kernelfuzz::clsl;

Statement Generator::makeLeaves() {
  std::string test = pickText({"(< (+ base me) (* K J))", "(< me J)",
                               "(oddp w)", "(and (evenp me) (< column K))"});
  std::string fill = "(setf (aref a me) (aref in (+ base me)))";
  std::string other =
      pickText({"(setf (aref a me) 0)", "(setf (aref a me) J)"});
  return {pick<std::string>({"(setf (aref a me) v)", "(setf (aref a me) w)",
                             "(when " + test + " " + fill + ")",
                             "(if " + test + " " + fill + " " + other + ")",
                             other + " (when " + test + " " + fill + ")"})};
}

Statement Generator::makeStridedLoop() {
  std::string stride =
      slips() ? pickText({"(1+ (logand U 7))", "(- +width+ (logand U 1))",
                          "(+ +width+ (logand me 1))"})
              : pickText({"(+ +width+ (logand U 3))",
                          "(* +width+ (1+ (logand U 1)))"});
  std::string up = "(do ((at me (+ at " + stride + "))) ";
  std::string down =
      "(do ((at (int (+ me +width+)) (- at (int " + stride + ")))) ";
  std::string head = pickText(
      {up + "((>= at (* 2 +width+)))", up + "((> at (+ +width+ J)))",
       down + "((< at 0))", down + "((<= at (int J)))",
       "(loop for at from me below (* 2 +width+) by " + stride + " do"});
  // One statement, so that shrinking cannot part `at` from its binding.
  return {head + " (incf (aref b at) v))"};
}

void Generator::addIdiom(Statements &block) {
  std::string halves =
      std::to_string(llvm::PowerOf2Ceil(sample.getWidth()) / 2);
  Statement barrier = {slips() ? "(memory-barrier-shared)" : "(barrier)"};
  StringRef memory = "a";
  Statements idiom;
  switch (below(9)) {
  case 0:
    idiom = {
        makeLeaves(),
        {"(barrier)"},
        {"(loop for half = " + halves +
             " then (ash half -1) while (plusp half) do",
         {{"(when (< me half) (setf (aref a me) (" +
           pickText({"+", "+", "max", "min", "logxor", "logand"}) +
           " (aref a me) (aref a (+ me half)))))"},
          barrier}},
        {pickText({"(incf w (aref a 0))",
                   "(when (zerop me) (atomic-incf (aref sums K) (aref a 0)))",
                   "(incf w (aref a me))"})}};
    break;
  case 1:
    idiom = {makeLeaves(),
             {"(do ((reach 1 (* 2 reach))) ((>= reach +width+))",
              {{"(barrier)"},
               {"(let ((behind (if (>= me reach) (aref a (- me reach)) 0)))",
                {barrier, {"(incf (aref a me) behind)"}}}}},
             {"(incf v (aref a me))"}};
    break;
  case 2:
    memory = "tally";
    idiom = {{"(atomic-incf (aref tally (logand v 7)))"},
             barrier,
             {pickText({"(when (< me 8)", "(unless (zerop (aref tally me))"}),
              {{"(atomic-incf (aref sums me) (aref tally me))"}}}};
    break;
  case 3:
    memory = "b";
    idiom = {
        {expand("(dotimes (tile (+ n K))"),
         {{expand("(setf (aref b me) (aref in (+ me (* U J) (* tile J))))")},
          {"(barrier)"},
          {expand("(dotimes (trip K) (incf w (* v (aref b (mod (+ me trip) "
                  "+width+)))))")},
          barrier}}};
    break;
  case 4:
    idiom = {{expand("(let ((other (logxor me K)))"),
              {{"(when (and (> other me) (if (logtest me 4) (< (aref a me) "
                "(aref a other)) (> (aref a me) (aref a other))))",
                {{"(rotatef (aref a me) (aref a other))"}}},
               barrier,
               {"(incf v (aref a me))"}}}};
    break;
  case 5:
    memory = "cell";
    idiom = {{expand("(when (= me J) (setf cell v))")},
             {"(when (oddp (workgroup-uniform-load cell))",
              {{"(barrier)"}, {"(incf w cell)"}}}};
    break;
  case 6:
    memory = "b";
    idiom = {makeStridedLoop()};
    break;
  case 7:
    memory = "scratch";
    idiom = {{"(do ((at (+ base me) (+ at " +
              pickText({slips() ? "(* +width+ K)" : "(length scratch)",
                        "(* +width+ " + std::to_string(sample.groups[1]) +
                            " (x (num-workgroups)))"}) +
              "))) ((>= at (length scratch))) (incf (aref scratch at) v))"}};
    break;
  default:
    idiom = {{"(incf w (pass-round a v " + makeIndex(false).text + "))"}};
  }
  touchAll(memory);
  add(block, idiom);
}
