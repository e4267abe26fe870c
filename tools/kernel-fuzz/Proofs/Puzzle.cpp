//===- Puzzle.cpp - The text of a puzzle and of its launch ----------------===//

#include "Puzzle.h"

#include "llvm/Support/FormatVariadic.h"

using namespace kernelfuzz;
using llvm::formatv;

/// Binds the ids of one axis, as `lx`, `bx`, `gx` and so on.
static std::string bindIds(const Puzzle &puzzle, char axis) {
  return formatv("\n         (l{1} ({0} ({1} (local-invocation-id)))) (b{1} "
                 "({0} ({1} (workgroup-id)))) (g{1} ({0} ({1} "
                 "(global-invocation-id))))",
                 puzzle.getType(), axis);
}

std::string Puzzle::getSource() const {
  static constexpr llvm::StringLiteral tags[] = {
      "(+ 1 gx)", "(+ 1 gx (* 1000 gy))",
      "(+ 1 gx (* 1000 gy) (* 1000000 gz))"};
  std::string text = formatv(
      R"((define-shader puzzle (:compute :workgroup-size ({1:$[ ]}))
    (&uniform (w :{0}) (h :{0}) (d :{0}) (n :{0}) (in (:array :{0} {2}) :storage :read)
              (counters (:array :{0} {3}) :storage :read-write) (out (:array :{0}) :storage :read-write)
     &shared (tile (:array :{0} {4})) (cell :{0}) (tally :{0}) (wide-tally :uint64)))",
      getType(), llvm::make_range(workgroupSize.begin(), workgroupSize.end()),
      inputLength, counterCount, 4 * getWidth());
  print(preconditions, /*indent=*/2, /*step=*/2, text);
  text += formatv("\n  (let* ((me ({0} (local-invocation-index)))", getType());
  for (char axis : llvm::StringRef("xyz").take_front(axes))
    text += bindIds(*this, axis);
  text += formatv("\n         (tag {0}))", tags[axes - 1]);
  // A verdict takes an axis that no access depends on to have one workgroup.
  if (axes > 1)
    text += "\n    (atomic-max tally tag)";
  print(body, /*indent=*/4, /*step=*/2, text);
  return text + "))\n";
}

std::string PuzzleLaunch::getFlags(const Puzzle &puzzle) const {
  auto spell = [&](uint32_t bits) {
    return puzzle.isSigned ? std::to_string(static_cast<int32_t>(bits))
                           : std::to_string(bits);
  };
  std::string flags =
      formatv("--groups {0:$[,]} --subgroup-size {1}",
              llvm::make_range(groups.begin(), groups.end()), subgroupSize);
  for (auto [name, value] : llvm::zip_equal(Puzzle::uniforms, uniforms))
    flags += formatv(" --arg {0}={1}", name, spell(value));
  flags +=
      formatv(" --arg in={0} --arg counters=fill:{1}:{2} --arg out=zeros:{3}",
              llvm::join(llvm::map_to_vector(input, spell), ","),
              Puzzle::counterCount, spell(firstTicket), length);
  return flags;
}
