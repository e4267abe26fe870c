//===- Launches.cpp - Launches at the edges of what is allowed ------------===//
//
// A race needs most sizes to be small, so that guards pass and indices stay in
// range, and often one to be extreme. A launch that breaks a precondition is
// mended by drawing one of the values in it again.
//
//===----------------------------------------------------------------------===//

#include "../Random.h"
#include "Puzzle.h"
#include "kernel/Dialect/Kernel/IR/Preconditions.h"

using namespace kernelfuzz;
using namespace mlir;
using namespace mlir::kernel;

namespace {
class LaunchChooser {
public:
  LaunchChooser(const Puzzle &puzzle, FuncOp kernel);

  /// In a long one, loops may run until the interpreter gives up.
  std::optional<PuzzleLaunch> choose(bool mayBeLong);

private:
  uint32_t drawEdge();
  uint32_t drawUniform(unsigned index);
  uint32_t drawLength();
  uint32_t drawCount(unsigned axis);
  uint32_t drawSubgroupSize() { return 4U << random.below(6); }
  void drawContents();
  uint32_t &getValue(ClaimAttr leaf);
  void redraw(ClaimAttr leaf);
  bool holds(ClaimAttr test);

  const Puzzle &puzzle;
  FuncOp kernel;
  Random random;
  /// The numbers in the kernel's text, among which are its bounds.
  std::vector<uint64_t> literals;
  PuzzleLaunch launch;
  bool isLong = false;
};
} // namespace

LaunchChooser::LaunchChooser(const Puzzle &puzzle, FuncOp kernel)
    : puzzle(puzzle), kernel(kernel), random(~puzzle.seed), literals{0} {
  std::string text;
  print(puzzle.preconditions, 0, 0, text);
  print(puzzle.body, 0, 0, text);
  SmallVector<StringRef> words;
  llvm::SplitString(text, words, " \n()");
  for (StringRef word : words)
    if (uint64_t number = 0; llvm::to_integer(word, number, 10) && number > 2)
      literals.push_back(number);
}

uint32_t LaunchChooser::drawEdge() {
  uint64_t edge = random.chance(50)
                      ? literals[random.below(literals.size())]
                      : random.pick<uint64_t>({0, 0, 1 << 15, 1 << 16, 1 << 29,
                                               1 << 30, 1U << 31, 1U << 31,
                                               UINT32_MAX / 3, UINT32_MAX - 8});
  return edge + random.pick({0, 0, 0, 1, -1, -1, -2});
}

uint32_t LaunchChooser::drawUniform(unsigned index) {
  constexpr uint32_t mostTrips = 40;
  if (random.chance(70))
    return random.pick(
        {0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 9, 12, 16, 17, 32});
  uint32_t value = drawEdge();
  bool makesNoTrip = puzzle.isSigned && static_cast<int32_t>(value) < 0;
  return puzzle.countsTrips[index] && !isLong && !makesNoTrip
             ? value % mostTrips
             : value;
}

/// A huge buffer is fresh pages, which cost only where they are touched. One of
/// a middling size would be cleared whole.
uint32_t LaunchChooser::drawLength() {
  constexpr uint32_t middling = 1 << 13, huge = 1 << 24,
                     longest = UINT32_MAX / 4;
  uint64_t area = uint64_t{launch.uniforms[0]} * launch.uniforms[1];
  uint64_t length =
      random.pick<uint64_t>({area, area, area + 1, area * launch.uniforms[2],
                             launch.uniforms[3], 1024, 1024, 1024, 4096});
  if (length == 0 || length > longest)
    return random.pick({1, 64, 1024});
  return length < middling ? length : std::max<uint64_t>(length, huge);
}

uint32_t LaunchChooser::drawCount(unsigned axis) {
  if (axis >= puzzle.axes)
    return 1;
  if (puzzle.getWidth() > 16 || puzzle.axes == 3)
    return random.pick({1, 2, 2, 3});
  return random.pick({1, 2, 2, 3, 3, 4, 5, puzzle.axes == 1 ? 9 : 3});
}

void LaunchChooser::drawContents() {
  uint32_t bound = random.pick({1, 2, 2, 5}), least = random.below(2);
  for (uint32_t &word : launch.input)
    word = least + random.below(bound);
  launch.firstTicket = random.pick({0U, 0U, 1U, 7U, 40U, UINT32_MAX - 2});
}

uint32_t &LaunchChooser::getValue(ClaimAttr leaf) {
  switch (leaf.getKind()) {
  case ClaimKind::Scalar:
    return launch.uniforms[getParameter(kernel, leaf).getArgNumber()];
  case ClaimKind::Length:
    return launch.length;
  case ClaimKind::WorkgroupCount:
    return launch.groups[leaf.getNumber()];
  default:
    return launch.subgroupSize;
  }
}

void LaunchChooser::redraw(ClaimAttr leaf) {
  ClaimKind kind = leaf.getKind();
  getValue(leaf) = kind == ClaimKind::Scalar
                       ? drawUniform(getParameter(kernel, leaf).getArgNumber())
                   : kind == ClaimKind::Length ? drawLength()
                   : kind == ClaimKind::WorkgroupCount
                       ? drawCount(leaf.getNumber())
                       : drawSubgroupSize();
}

bool LaunchChooser::holds(ClaimAttr test) {
  return evaluate(test, [&](ClaimAttr leaf) {
           uint32_t bits = getValue(leaf);
           return llvm::DynamicAPInt(isSigned(kernel, leaf)
                                         ? int64_t{static_cast<int32_t>(bits)}
                                         : int64_t{bits});
         }) != 0;
}

std::optional<PuzzleLaunch> LaunchChooser::choose(bool mayBeLong) {
  constexpr unsigned maxMends = 40;
  isLong = mayBeLong;
  for (auto [index, value] : llvm::enumerate(launch.uniforms))
    value = drawUniform(index);
  for (auto [axis, count] : llvm::enumerate(launch.groups))
    count = drawCount(axis);
  launch.length = drawLength();
  launch.subgroupSize = drawSubgroupSize();
  drawContents();
  SmallVector<ClaimAttr> tests = getPreconditions(kernel);
  for (unsigned mends = 0; mends < maxMends; ++mends) {
    auto *broken =
        llvm::find_if_not(tests, [&](ClaimAttr test) { return holds(test); });
    if (broken == tests.end())
      return launch;
    SmallVector<ClaimAttr> leaves = getLeaves(*broken);
    if (leaves.empty())
      break;
    redraw(leaves[random.below(leaves.size())]);
  }
  return std::nullopt;
}

std::vector<PuzzleLaunch> kernelfuzz::chooseLaunches(const Puzzle &puzzle,
                                                     FuncOp kernel) {
  constexpr unsigned longCount = 2;
  unsigned count = puzzle.getWidth() > 16 ? 16 : 48;
  LaunchChooser chooser(puzzle, kernel);
  std::vector<PuzzleLaunch> launches;
  for (unsigned index : llvm::seq(count))
    if (auto launch = chooser.choose(/*mayBeLong=*/index + longCount >= count))
      launches.push_back(*launch);
  return launches;
}
