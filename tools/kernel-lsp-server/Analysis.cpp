//===- Analysis.cpp - One check of a document -----------------------------===//

#include "Analysis.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::editor;

Analysis::Analysis(const Document &document, const ImportOptions &options)
    : Compilation(llvm::MemoryBuffer::getMemBufferCopy(document.text.getSaved(),
                                                       document.path),
                  {.import = options}, llvm::nulls()),
      document(document) {}

LogicalResult Analysis::run() {
  return success(succeeded(import(*document.language)) &&
                 succeeded(check(/*warnsOfRaces=*/false)));
}

std::optional<TextRange> Analysis::locate(FileLineColRange span) const {
  if (!span || span.getFilename() != document.path)
    return std::nullopt;
  return document.text.getOffsets(span);
}

std::optional<TextRange> Analysis::locate(Location location) const {
  return locate(getPosition(location));
}

static Value getMemory(const Witness &race) {
  AccessOpInterface access = race.first.access;
  return access.getRoot();
}

SmallVector<Witness, 0> editor::findRaces(FuncOp kernel,
                                          const Verdict &verdict) {
  SmallVector<Witness, 0> races;
  if (verdict.kind == Verdict::Kind::RaceFree)
    return races;
  std::optional<Witness> certain = findCertainRace(kernel);
  if (certain)
    races.push_back(*certain);
  for (const Verdict::Memory &memory : verdict.memories)
    if (memory.witness && isWithinWorkgroup(*memory.witness) &&
        !(certain && getMemory(*certain) == memory.root))
      races.push_back(*memory.witness);
  return races;
}
