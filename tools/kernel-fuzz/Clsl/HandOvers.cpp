//===- HandOvers.cpp - Invocations that wait for each other ---------------===//
//
// A hand-over is a fence, an atomic, another atomic that reads its value, and a
// fence. A device need not let a waiting invocation's partner run, so these
// kernels stay on the interpreter.
//
//===----------------------------------------------------------------------===//

#include "Generator.h"

using namespace kernelfuzz;
using namespace kernelfuzz::clsl;

Statement Generator::makeHandedAccess(StringRef place) {
  return {
      formatv(pickText({"(setf w (+ (* 3 w) {0}))", "(incf v {0})",
                        "(setf {0} v)", "(setf {0} (+ me K))", "(incf {0} w)"})
                  .c_str(),
              place)};
}

/// A flag counts the signals that have not been taken, so that it serves again
/// on a loop's next trip. The first turn awaits none, and the last gives none.
Statement Generator::makeTurn(StringRef test, StringRef awaited,
                              StringRef signalled,
                              llvm::ArrayRef<std::string> places,
                              bool ordersBuffers) {
  auto makeFence = [&]() -> std::string {
    if (slips())
      return pickText(
          {"", " (memory-barrier-image)", " (group-memory-barrier)"});
    return ordersBuffers
               ? " (memory-barrier)"
               : pickText({" (memory-barrier-shared)", " (memory-barrier)",
                           " (group-memory-barrier)"});
  };
  Statement turn = {.head = formatv("(when {0}", test), .isNeeded = true};
  if (!awaited.empty()) {
    turn.head += formatv(
        pick({"\n  (loop until (plusp (atomic-incf {0} 0))) (atomic-decf {0})",
              "\n  (loop while (zerop (atomic-max {0} 0))) (atomic-decf {0})"}),
        awaited);
    turn.head += makeFence();
  }
  for (uint32_t count = pick({1, 1, 2}); count != 0; --count)
    turn.body.push_back(makeHandedAccess(places[below(places.size())]));
  if (!signalled.empty())
    turn.tail = formatv("{0} (atomic-incf {1})", makeFence(), signalled);
  return turn;
}

/// Two or three invocations take turns, in an order that is not the text's.
void Generator::addHandOver(Statements &block) {
  uint32_t count = 2 + below(2);
  if (usedFlags + count > Sample::flagCount)
    return;
  sample.suitsDevices = false;
  std::vector<uint32_t> parties;
  llvm::append_range(parties, llvm::seq(sample.getWidth()));
  shuffle(parties);

  std::vector<std::string> places;
  bool ordersBuffers = false;
  for (uint32_t left = pick({1, 1, 2}); left != 0; --left) {
    StringRef memory = pick({"note", "note", "a", "b", "scratch"});
    places.push_back(
        memory == "note"
            ? memory.str()
            : getElement(memory, std::to_string(parties[below(count)])));
    ordersBuffers |= memory == "scratch";
    touchAll(memory);
  }

  const char *flag =
      chance(70) ? "(aref flags {0})" : "(aref mail (+ (* group +mail+) {0}))";
  Statements turns;
  std::string awaited;
  for (uint32_t turn : llvm::seq(count)) {
    std::string signalled =
        turn + 1 == count ? "" : formatv(flag, usedFlags++).str();
    turns.push_back(makeTurn(formatv("(= me {0})", parties[turn]).str(),
                             awaited, signalled, places, ordersBuffers));
    awaited = signalled;
  }
  shuffle(turns);
  add(block, {{"(progn", turns}});
}

/// Each even workgroup shares a word with the next, and either may go first.
void Generator::addHandOverBetweenWorkgroups(Statements &block) {
  sample.suitsDevices = false;
  auto getWord = [](uint32_t offset) -> std::string {
    return formatv("(aref mail (+ (* (* 2 (ash group -1)) +mail+) {0}))",
                   Sample::flagCount + offset);
  };
  std::string flag = getWord(0), word = getWord(1);
  auto makeTest = [&](uint32_t parity) -> std::string {
    return formatv("(and (= me {0}) (= (logand group 1) {1}) (< (logior group "
                   "1) (* rows (x (num-workgroups)))))",
                   below(sample.getWidth()), parity);
  };
  uint32_t first = below(2);
  Statements turns = {
      makeTurn(makeTest(first), "", flag, word, /*ordersBuffers=*/true),
      makeTurn(makeTest(1 - first), flag, "", word, /*ordersBuffers=*/true)};
  shuffle(turns);
  add(block, {{"(progn", turns}});
}
