//===- Runs.cpp - Long runs of accesses, and of exits ---------------------===//
//
// The compiler takes these in bulk, once they are long enough.
//
//===----------------------------------------------------------------------===//

#include "Generator.h"

using namespace kernelfuzz;
using namespace kernelfuzz::clsl;

/// An access that differs from trip to trip only by constants.
Statement Generator::makeRunAccess(unsigned trips) {
  std::string memory = pickText({"a", "b"});
  auto touch = [&](StringRef index, Kind kind) {
    touches.push_back({memory, {index.str(), !index.empty()}, kind});
  };
  switch (below(5)) {
  case 0:
    touch("me", Kind::Write);
    return {formatv("(incf (aref {0} me) trip)", memory)};
  case 1:
    touch("me", Kind::Write);
    return {formatv("(when (= me trip) (setf (aref {0} trip) w))", memory)};
  case 2:
    // A slip makes each invocation's run end on the start of the next.
    touch("run", Kind::Write);
    return {formatv("(setf (aref {0} ({1} (* me {2}) trip)) (+ v trip))",
                    memory, pick({"+", "-"}), trips - slips())};
  case 3:
    touch("", Kind::Read);
    return {
        formatv("(setf v (+ (* 3 v) (aref {0} {1})))", memory,
                pickText({"(+ me trip)", "(* K trip)", "(logxor me trip)"}))};
  default:
    memory = "tally";
    touch("", Kind::Atomic);
    return {pickText({"(atomic-incf (aref tally (logand (+ v trip) 7)))",
                      "(memory-barrier-shared)"})};
  }
}

void Generator::addLongRun(Statements &block) {
  if (chance(25))
    return addRowOfExits(block);
  unsigned trips = 32 + below(9);
  Statement loop = {formatv("(dotimes (trip (uint {0}))", trips),
                    {makeRunAccess(trips)}};
  Statement second = makeRunAccess(trips);
  if (touches.front().mayConflict(touches.back()) && !slips())
    touches.pop_back();
  else
    loop.body.push_back(second);
  add(block, {loop});
}

void Generator::addRowOfExits(Statements &block) {
  Statement loop = {expand("(dotimes (trip K)")};
  for (unsigned exit : llvm::seq(65 + below(40))) {
    loop.body.push_back(
        {formatv("(when (= (logand v 255) {0}) (incf w {0}) (return))", exit)});
    if (chance(20))
      loop.body.push_back({pickText({"(setf v (+ (* 3 v) w))", "(incf w U)"})});
  }
  loop.body.insert(loop.body.begin() + below(loop.body.size()), makeAccess());
  add(block, {loop});
}
