//===- MiriGenerator.cpp - Make random kernels in Miri --------------------===//
//
// The optimiser does not know the language, so these leave hazards to the clsl
// kernels, and try Miri's arithmetic and control flow.
//
//===----------------------------------------------------------------------===//

#include "Expressions.h"
#include "Sample.h"

using namespace kernelfuzz;
using llvm::StringRef;

namespace {

class MiriGenerator {
public:
  explicit MiriGenerator(uint64_t seed) : random(seed) {}

  std::string pick(std::initializer_list<StringRef> patterns) {
    StringRef pattern = patterns.begin()[random() % patterns.size()];
    return expandPattern(Language::Miri, pattern, random, /*depth=*/2);
  }
  std::vector<Statement> makeBlock(unsigned depth, bool isInLoop);

  std::mt19937_64 random;
};

} // namespace

std::vector<Statement> MiriGenerator::makeBlock(unsigned depth, bool isInLoop) {
  std::vector<Statement> block;
  for (uint64_t left = 1 + random() % 3; left != 0; --left) {
    uint64_t choice = random() % (depth == 0 ? 5 : 10);
    if (choice == 0 && isInLoop) {
      block.push_back(
          {pick({"break if B", "continue if B", "break unless B"})});
    } else if (choice < 5) {
      block.push_back({pick(
          {"v += U", "w = (w * 3) + U", "w -= U", "own[(U ^ zero) & 3] = U"})});
    } else if (choice < 7) {
      block.push_back(
          {pick({"if B", "unless B"}), makeBlock(depth - 1, isInLoop)});
      if (random() % 2)
        block.push_back({"else", makeBlock(depth - 1, isInLoop)});
    } else {
      // All the open-ended loops burn one supply of fuel, so they all end.
      block.push_back({pick({"for i in 0..((U & 3) as int)\n    w += i as u32",
                             "for _ in 1..=3", "for each in own\n    v += each",
                             "while fuel > 0 and B\n    fuel -= 1",
                             "until fuel <= 0 or B\n    fuel -= 1",
                             "forever\n    fuel -= 1\n    break if fuel < 0"}),
                       makeBlock(depth - 1, /*isInLoop=*/true)});
    }
  }
  return block;
}

Sample kernelfuzz::generateMiri(uint64_t seed) {
  MiriGenerator generator(seed);
  auto below = [&](uint32_t bound) {
    return static_cast<uint32_t>(generator.random() % bound);
  };
  Sample sample = {.language = Language::Miri,
                   .seed = seed,
                   .workgroupSize = {1 + below(24), 1},
                   .groups = {1 + below(3), 1},
                   .uniform = below(5)};
  sample.body = generator.makeBlock(/*depth=*/3, /*isInLoop=*/false);
  sample.body.push_back({generator.pick(
      {"tile[me] = U\nkernel.barrier()\nw += tile[(U ^ zero) & 15]"})});
  llvm::append_range(sample.body,
                     generator.makeBlock(/*depth=*/2, /*isInLoop=*/false));
  sample.body.push_back(
      {generator.pick({"atomic_add(sums, (U ^ zero) & 7, U)", "return if B"})});
  return sample;
}
