//===- Writer.h - Make random textbook kernels ------------------*- C++ -*-===//
//
// The passes that reshape a kernel apply only to whole algorithms, which the
// other generators never hit upon. These are those algorithms, written in the
// many ways that people do, at ragged sizes, and now and then with a slip that
// must keep a pass away. They compute in integers, so that any result is exact.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_TOOLS_KERNEL_FUZZ_TEXTBOOK_WRITER_H
#define KERNEL_TOOLS_KERNEL_FUZZ_TEXTBOOK_WRITER_H

#include "../Random.h"
#include "../Sample.h"

namespace kernelfuzz::textbook {

class Writer : Random {
public:
  explicit Writer(uint64_t seed) : Random(seed) { sample.seed = seed; }
  Sample write();

private:
  using Text = std::string;
  Text pickText(std::initializer_list<Text> choices) { return pick(choices); }
  /// Whether to break a condition that a pass needs.
  bool slips() { return chance(6); }
  void declare(const Text &name, const Text &type) {
    sample.shared += phrase(" ({0} {1})", name, type);
  }
  /// A size: mostly `n`, or else a constant or something near it.
  Text makeSize();

  // Contractions.cpp
  Text makeFactor(const Text &line, const Text &step, const Text &lines,
                  const Text &depth);
  Text makeUpdate(const Text &lhs, const Text &rhs);
  Statement makeTiledLoop(const Text &rows, const Text &columns,
                          const Text &depth);
  void writeContraction();

  // Stencils.cpp
  Text makeCell(const Text &row, const Text &column);
  void fillInPieces(uint32_t radius);
  void writeStencil();

  // Exchanges.cpp
  void addTree(const Text &array, const Text &value);
  void writeTournament();
  void writeTournamentOfStructs();
  void writeLines();
  void writeRows();
  void writeNetwork();
  void writeCompaction();
  void writeSweep();

  Sample sample;
  /// A contraction's factors are 8-bit integers.
  bool hasBytes = false;
};

} // namespace kernelfuzz::textbook

#endif // KERNEL_TOOLS_KERNEL_FUZZ_TEXTBOOK_WRITER_H
