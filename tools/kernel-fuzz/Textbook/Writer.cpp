//===- Writer.cpp - Make random textbook kernels --------------------------===//

#include "Writer.h"

using namespace kernelfuzz;
using namespace kernelfuzz::textbook;

Writer::Text Writer::makeSize() {
  Text constant = phrase("(uint {0})", below(41));
  return pickText(
      {"n", "n", "n", "n", constant, "(+ n 4)", "(+ n 1)", "(* n 2)"});
}

Sample Writer::write() {
  sample.language = Language::Textbook;
  // Half of the launches have whole runs, as the fastest variants assume.
  uint32_t unit = pick({1U, 1U, 4U, 16U});
  auto makeCount = [&](uint32_t bound) {
    return llvm::alignTo(below(bound), unit);
  };
  sample.uniform = makeCount(45);
  auto write = pick({&Writer::writeContraction, &Writer::writeContraction,
                     &Writer::writeContraction, &Writer::writeStencil,
                     &Writer::writeStencil, &Writer::writeRows,
                     &Writer::writeNetwork, &Writer::writeCompaction,
                     &Writer::writeSweep, &Writer::writeTournament,
                     &Writer::writeTournamentOfStructs, &Writer::writeLines});
  (this->*write)();
  sample.isRead[1] = sample.workgroupSize[1] > 1;
  sample.bufferLength =
      unit + (chance(30) ? makeCount(1500) : 4096 + makeCount(64));
  return sample;
}

Sample kernelfuzz::generateTextbook(uint64_t seed) {
  return Writer(seed).write();
}
