//===- Generator.cpp - Blocks, and the barriers between their statements --===//

#include "Generator.h"

using namespace kernelfuzz;
using namespace kernelfuzz::clsl;

std::string Generator::expand(StringRef pattern) {
  std::string text;
  for (char character : pattern) {
    if (character == 'K')
      text += std::to_string(1 + below(4));
    else if (character == 'J')
      text += std::to_string(below(sample.getWidth()));
    else if (character == 'U')
      text += uniforms[below(uniforms.size())];
    else
      text += character;
  }
  return text;
}

void Generator::addBarrier(Statements &block, bool ordersBuffers) {
  if (ordersBuffers)
    block.push_back({pickText({"(memory-barrier-buffer)",
                               "(group-memory-barrier)", "(memory-barrier)"})});
  block.push_back({"(barrier)"});
  llvm::erase_if(pending, [&](const Touch &touch) {
    return ordersBuffers || !touch.isOfBuffer();
  });
}

void Generator::separate(Statements &block) {
  bool needsBarrier = false, needsFence = false;
  for (const Touch &touch : touches) {
    bool conflicts = llvm::any_of(
        pending, [&](const Touch &other) { return touch.mayConflict(other); });
    needsBarrier |= conflicts;
    needsFence |= conflicts && touch.isOfBuffer();
  }
  if (needsBarrier ? !slips() : chance(25))
    addBarrier(block, needsFence ? !slips() : chance(8));
  llvm::append_range(pending, std::exchange(touches, {}));
}

void Generator::add(Statements &block, const Statements &statements) {
  separate(block);
  llvm::append_range(block, statements);
}

void Generator::addUniformControl(Statements &block, unsigned depth) {
  std::vector<Touch> before = pending;
  if (chance(40)) {
    std::string head =
        pickText({"(when (oddp U)", "(when (< U K)", "(unless (zerop U)",
                  "(when (oddp (aref in U))"});
    block.push_back({head, makeBlock(depth - 1, 1 + below(3))});
  } else {
    std::string counter = "k" + std::to_string(depth);
    std::string head;
    if (has(&Generator::addExtremeLoop) && chance(40))
      head = makeExtremeHead(counter, /*trips=*/4, /*mayDiverge=*/false);
    else
      head = formatv(pickText({"(dotimes ({0} (uint K))", "(dotimes ({0} n)",
                               "(dotimes ({0} (logand U 3))",
                               "(loop for {0} from (uint 1) to K do",
                               "(loop for {0} from n downto 0 do",
                               "(loop for {0} from n below 7 by K do"})
                         .c_str(),
                     counter);
    uniforms.push_back("(uint " + counter + ")");
    Statements body = makeBlock(depth - 1, 1 + below(4));
    // The next trip may touch anything that this one did.
    if (!slips() && !pending.empty())
      addBarrier(body, llvm::any_of(pending, [](const Touch &touch) {
                   return touch.isOfBuffer();
                 }));
    if (chance(15)) {
      auto place = body.begin() + below(body.size() + 1);
      body.insert(place, {expand("(when (= U K) (return))")});
    }
    uniforms.pop_back();
    block.push_back({head, body});
  }
  // The body may not have run.
  llvm::append_range(pending, before);
}

Statements Generator::makeBlock(unsigned depth, unsigned length) {
  Statements block;
  while (length--) {
    if (!topics.empty() && chance(40))
      (this->*topics[below(topics.size())])(block);
    else if (chance(15))
      addIdiom(block);
    else if (depth != 0 && chance(24))
      addUniformControl(block, depth);
    else
      add(block, {makeDivergent(2)});
  }
  return block;
}

void Generator::chooseTopics() {
  for (uint32_t count = pick({0, 1, 1, 1, 2, 3}); count != 0; --count)
    topics.push_back(
        pick({&Generator::addExtremeLoop, &Generator::addGuardedSum,
              &Generator::addGuardedOwner, &Generator::addEarlierRead,
              &Generator::addHandOver, &Generator::addFloats,
              &Generator::addSubgroups, &Generator::addLongRun,
              &Generator::addOtherWidths, &Generator::addOtherWidths}));
  // A subgroup operation may wait for a lane that spins, and so never end.
  if (has(&Generator::addHandOver))
    llvm::erase(topics, &Generator::addSubgroups);
  hasWildFloats = chance(50);
}

Sample Generator::generate() {
  sample.workgroupSize = pick<std::array<uint32_t, 2>>({{4, 1},
                                                        {8, 1},
                                                        {13, 1},
                                                        {32, 1},
                                                        {48, 1},
                                                        {64, 1},
                                                        {64, 1},
                                                        {128, 1},
                                                        {4, 4},
                                                        {12, 4},
                                                        {8, 8},
                                                        {16, 4}});
  sample.groups = {1 + below(4), pick({1U, 1U, 1U, 2U, 3U}), 1};
  sample.isRead[1] = sample.groups[1] > 1;
  sample.passesWholeIds = chance(25);
  sample.uniform = below(5);
  carelessness = pick({0, 0, 10, 30});
  chooseTopics();
  sample.body = makeBlock(2, 2 + below(6));
  if (has(&Generator::addHandOver) && chance(30))
    addHandOverBetweenWorkgroups(sample.body);
  // Nothing shows of a store that nobody reads.
  for (unsigned count = 0; count < 2; ++count)
    add(sample.body, {{"(incf v " + makePlace(Kind::Read) + ")"}});
  return sample;
}

Sample kernelfuzz::generateClsl(uint64_t seed) {
  return Generator(seed).generate();
}
