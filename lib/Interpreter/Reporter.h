//===- Reporter.h - Say what the interpreter found --------------*- C++ -*-===//

#ifndef KERNEL_LIB_INTERPRETER_REPORTER_H
#define KERNEL_LIB_INTERPRETER_REPORTER_H

#include "Grid.h"
#include "Program.h"
#include "kernel/Interpreter/Interpreter.h"

#include <set>

namespace mlir::kernel::interpreter {

/// One access that was made.
struct Event {
  uint32_t invocation;
  /// The time of its workgroup, which is never 0; so 0 marks no event.
  uint32_t stamp;
  /// Its position in `Program::accesses`.
  uint32_t access;
};

/// Where a scalar or a texel lies.
struct Element {
  /// In bytes; of a texel, its x.
  uint64_t offset;
  uint32_t y = 0;
};

/// Serves all the launches of one kernel.
class Reporter {
public:
  Reporter(const Program &program, InterpreterFindings &findings)
      : program(program), findings(findings),
        hasWarned(program.accesses.size()) {}

  void beginLaunch(const Grid &launchGrid);
  size_t getRaceCount() const { return racingLines.size(); }

  void reportRace(Event first, Event second, Element element);
  /// `length` is that of the array that `index` missed.
  void reportOutOfRange(uint32_t access, uint32_t invocation, uint32_t index,
                        uint32_t length);
  void reportUndefined(uint32_t access, uint32_t invocation, uint64_t offset);
  /// `instead` is where `absent` waits; null if it has finished.
  void reportDivergence(Operation *barrier, uint32_t present, uint32_t absent,
                        Operation *instead);
  void reportEndlessLoop(Operation *loop, uint32_t invocation, uint64_t limit);
  /// Prints what `op` has just done, for `--trace`.
  void trace(Operation *op, const Instruction &instruction,
             const Bits *registers);

private:
  std::string describeInvocation(uint32_t invocation,
                                 bool withWorkgroup = true) const;
  RacingAccess describe(Event event) const;

  const Program &program;
  InterpreterFindings &findings;
  Grid grid = {};
  std::vector<bool> hasWarned;
  std::set<unsigned> warnedLines;
  DenseSet<uint32_t> undefinedMemories;
  DenseSet<std::pair<uint32_t, uint32_t>> racingAccesses;
  std::set<std::pair<unsigned, unsigned>> racingLines;
};

} // namespace mlir::kernel::interpreter

#endif // KERNEL_LIB_INTERPRETER_REPORTER_H
