//===- MiriGenerator.cpp - Make random kernels in Miri --------------------===//
//
// The optimiser does not know the language, so these leave hazards to the clsl
// kernels, and try Miri's arithmetic, control flow and launches.
//
//===----------------------------------------------------------------------===//

#include "CountedLoop.h"
#include "Expressions.h"
#include "Sample.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace kernelfuzz;
using llvm::StringRef;

namespace {

class MiriGenerator : Random {
public:
  explicit MiriGenerator(uint64_t seed) : Random(seed) { sample.seed = seed; }

  Sample generate();

private:
  std::string pickText(std::initializer_list<StringRef> patterns) {
    return expandPattern(Language::Miri, pick(patterns), *this, /*depth=*/2);
  }
  Statement makeExtremeWhile();
  Statements makeBlock(unsigned depth, bool isInLoop);
  void chooseGrid();

  Sample sample = {.language = Language::Miri};
};

} // namespace

Statement MiriGenerator::makeExtremeWhile() {
  static constexpr StringRef tests[] = {"<", "<=", ">", ">=", "!="};
  CountedLoop loop = makeExtremeLoop(
      *this, /*width=*/32, pick({8U, tripsBeyondUnrolling}), /*spread=*/0);
  auto spell = [&](const llvm::APSInt &value) -> std::string {
    return llvm::formatv("(({0} as u32) as {1})", value.getZExtValue(),
                         loop.isSigned() ? "i32" : "u32");
  };
  return {llvm::formatv("if me < 3\n    var at = {0}\n    while at {1} {2}\n"
                        "        w = (w * 3) + (at as u32)\n        at += {3}",
                        spell(loop.start),
                        tests[llvm::to_underlying(loop.test)],
                        spell(loop.limit), spell(loop.step))};
}

Statements MiriGenerator::makeBlock(unsigned depth, bool isInLoop) {
  Statements block;
  for (uint32_t left = 1 + below(3); left != 0; --left) {
    uint32_t choice = below(depth == 0 ? 5 : 11);
    if (choice == 0 && isInLoop) {
      block.push_back(
          {pickText({"break if B", "continue if B", "break unless B"})});
    } else if (choice < 5) {
      block.push_back({pickText(
          {"v += U", "w = (w * 3) + U", "w -= U", "own[(U ^ zero) & 3] = U"})});
    } else if (choice < 7) {
      block.push_back(
          {pickText({"if B", "unless B"}), makeBlock(depth - 1, isInLoop)});
      if (chance(50))
        block.push_back({"else", makeBlock(depth - 1, isInLoop)});
    } else if (choice < 8) {
      block.push_back(makeExtremeWhile());
    } else {
      // All the open-ended loops burn one supply of fuel, so they all end.
      block.push_back(
          {pickText({"for i in 0..((U & 3) as int)\n    w += i as u32",
                     "for _ in 1..=3", "for each in own\n    v += each",
                     "while fuel > 0 and B\n    fuel -= 1",
                     "until fuel <= 0 or B\n    fuel -= 1",
                     "forever\n    fuel -= 1\n    break if fuel < 0"}),
           makeBlock(depth - 1, /*isInLoop=*/true)});
    }
  }
  return block;
}

/// Workgroups along an axis that the kernel does not read touch the same
/// elements, and the verdict must know it.
void MiriGenerator::chooseGrid() {
  sample.groups = {1 + below(3), 1, 1};
  sample.passesWholeIds = chance(30);
  sample.isLaunched = chance(60);
  if (!sample.isLaunched)
    return;
  for (unsigned axis : llvm::seq(3U)) {
    sample.isRead[axis] = chance(axis == 0 ? 90 : 35);
    sample.isKnownAtRunTime[axis] = chance(40);
    if (axis != 0 &&
        chance(sample.isRead[axis] || sample.isKnownAtRunTime[axis] ? 60 : 10))
      sample.groups[axis] = 2;
  }
}

Sample MiriGenerator::generate() {
  sample.workgroupSize = {1 + below(24), 1};
  sample.uniform = below(5);
  chooseGrid();
  Statements &body = sample.body;
  body = makeBlock(/*depth=*/1 + below(2), /*isInLoop=*/false);
  body.push_back({pickText(
      {"tile[me] = U\nkernel.barrier()\nw += tile[(U ^ zero) & 15]"})});
  if (chance(60))
    body.push_back({pickText(
        {"scratch[place] += U", "w += scratch[place]", "scratch[place] = n"})});
  llvm::append_range(body, makeBlock(/*depth=*/2, /*isInLoop=*/false));
  body.push_back(
      {pickText({"atomic_add(sums, (U ^ zero) & 7, U)", "return if B"})});
  return sample;
}

Sample kernelfuzz::generateMiri(uint64_t seed) {
  return MiriGenerator(seed).generate();
}
