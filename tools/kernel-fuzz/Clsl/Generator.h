//===- Generator.h - Make random kernels in clsl ----------------*- C++ -*-===//
//
// Kernels made blindly nearly always race, which tests no optimiser. So the
// generator keeps a rough list of the accesses since the last barrier, and adds
// a barrier where a new one might conflict. It is wrong both ways on purpose:
// it adds barriers that are spare, and in some kernels forgets needed ones.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_TOOLS_KERNEL_FUZZ_CLSL_GENERATOR_H
#define KERNEL_TOOLS_KERNEL_FUZZ_CLSL_GENERATOR_H

#include "../CountedLoop.h"
#include "../Sample.h"
#include "llvm/Support/FormatVariadic.h"

namespace kernelfuzz::clsl {

using llvm::formatv;
using llvm::StringRef;

struct Index {
  std::string text;
  /// No two invocations get the same element.
  bool isDistinct;
};

struct Touch {
  enum class Kind { Read, Write, Atomic };

  bool mayConflict(const Touch &other) const {
    return memory == other.memory &&
           (kind != other.kind || kind == Kind::Write) &&
           !(index.isDistinct && index.text == other.index.text);
  }

  bool isOfBuffer() const { return memory == "scratch" || memory == "packed"; }

  std::string memory;
  Index index;
  Kind kind;
};

class Generator : Random {
public:
  explicit Generator(uint64_t seed) : Random(seed) { sample.seed = seed; }

  Sample generate();

private:
  using Kind = Touch::Kind;
  /// Adds statements on one topic, and the barrier that they may need.
  using Topic = void (Generator::*)(Statements &block);

  /// Fills in a pattern: `K` is a small number, `J` a number below the width,
  /// and `U` a uniform value.
  std::string expand(StringRef pattern);
  std::string pickText(std::initializer_list<StringRef> patterns) {
    return expand(pick(patterns));
  }
  /// Whether to leave something unsafe this time.
  bool slips() { return chance(carelessness); }
  bool has(Topic topic) const { return llvm::is_contained(topics, topic); }
  /// Notes an access that conflicts with every other to `memory`.
  void touchAll(StringRef memory) {
    touches.push_back({memory.str(), {"", false}, Kind::Write});
  }

  void addBarrier(Statements &block, bool ordersBuffers);
  /// Adds the barrier that `touches` may need, and then makes them pending.
  void separate(Statements &block);
  /// Adds that barrier, and then `statements`.
  void add(Statements &block, const Statements &statements);
  void addUniformControl(Statements &block, unsigned depth);
  Statements makeBlock(unsigned depth, unsigned length);
  void chooseTopics();

  // Accesses.cpp
  Index makeIndex(bool mustBeDistinct);
  std::string makePlace(Kind kind, StringRef avoided = "");
  std::string makeValue();
  Statement makeAccess();
  Statement makeDivergent(unsigned depth);

  // Idioms.cpp
  /// The ways in which people fill the leaves of a tree.
  Statement makeLeaves();
  /// Walks an array by a stride that is known only at run time.
  Statement makeStridedLoop();
  void addIdiom(Statements &block);

  // Loops.cpp
  std::string makeBound(const llvm::APSInt &value);
  /// Invocations agree on the trips, unless `mayDiverge`.
  std::string makeExtremeHead(StringRef counter, unsigned trips,
                              bool mayDiverge);
  void addExtremeLoop(Statements &block);

  // Runs.cpp
  Statement makeRunAccess(unsigned trips);
  void addLongRun(Statements &block);
  void addRowOfExits(Statements &block);

  // Guards.cpp
  std::string makeGuard(StringRef value);
  std::string makeSink(StringRef amount);
  std::string getElement(StringRef memory, StringRef index);
  void addGuardedSum(Statements &block);
  void addGuardedOwner(Statements &block);
  void addEarlierRead(Statements &block);

  // HandOvers.cpp
  Statement makeHandedAccess(StringRef place);
  Statement makeTurn(StringRef test, StringRef awaited, StringRef signalled,
                     llvm::ArrayRef<std::string> places, bool ordersBuffers);
  void addHandOver(Statements &block);
  void addHandOverBetweenWorkgroups(Statements &block);

  // Floats.cpp
  std::string makeFloat(unsigned depth);
  std::string makeFloatTest();
  void addFloats(Statements &block);

  // Subgroups.cpp
  Statement makeSubgroupStatement();
  void addSubgroups(Statements &block);

  // Widths.cpp
  /// A value of the sample's other type.
  std::string makeOther(unsigned depth);
  std::string makeOtherPlace(Kind kind);
  void addOtherTree(Statements &block);
  void addOtherAtomics(Statements &block);
  void addOtherWidths(Statements &block);

  Sample sample;
  uint32_t carelessness = 0;
  /// Each kernel keeps to a few, so that it has enough of each.
  std::vector<Topic> topics;
  /// Whether floats may go where Vulkan promises too little.
  bool hasWildFloats = false;
  uint32_t usedFlags = 0;
  /// The uniform variables in scope.
  std::vector<std::string> uniforms = {"n", "group", "column", "row"};
  /// The accesses since the last barrier, and those of the statement in hand.
  std::vector<Touch> pending;
  std::vector<Touch> touches;
};

} // namespace kernelfuzz::clsl

#endif // KERNEL_TOOLS_KERNEL_FUZZ_CLSL_GENERATOR_H
