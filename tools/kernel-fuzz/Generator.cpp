//===- Generator.cpp - Make random kernels --------------------------------===//
//
// Kernels made blindly nearly always race, which tests no optimiser. So the
// generator keeps a rough list of the accesses since the last barrier, and adds
// a barrier where a new one might conflict. It is wrong both ways on purpose:
// it adds barriers that are spare, and in some kernels forgets needed ones.
//
//===----------------------------------------------------------------------===//

#include "Expressions.h"
#include "Sample.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/MathExtras.h"

#include <random>

using namespace kernelfuzz;
using llvm::StringRef;
using Statements = std::vector<Statement>;

namespace {

struct Index {
  std::string text;
  /// No two invocations get the same element.
  bool isDistinct;
};

struct Touch {
  enum class Kind { Read, Write, Atomic };
  std::string memory;
  Index index;
  Kind kind;

  bool mayConflict(const Touch &other) const {
    return memory == other.memory &&
           (kind != other.kind || kind == Kind::Write) &&
           !(index.isDistinct && index.text == other.index.text);
  }
};

class Generator {
public:
  explicit Generator(uint64_t seed) : random(seed) { sample.seed = seed; }

  Sample generate();

private:
  using Kind = Touch::Kind;

  uint32_t below(size_t bound) { return random() % bound; }
  bool chance(uint32_t percent) { return below(100) < percent; }
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  /// Fills in a pattern: `K` is a small number, `J` a number below the width,
  /// and `U` a uniform value.
  std::string expand(StringRef pattern);
  std::string pickText(std::initializer_list<StringRef> patterns) {
    return expand(pick(patterns));
  }
  /// Whether to leave something unsafe this time.
  bool slips() { return chance(carelessness); }

  Index makeIndex(bool mustBeDistinct);
  std::string makePlace(Kind kind, StringRef avoided = "");
  std::string makeValue();
  Statement makeLeaves();
  Statement makeStridedLoop();
  Statement makeAccess();
  Statement makeDivergent(unsigned depth);

  void addBarrier(Statements &block, bool ordersBuffers);
  /// Adds the barrier that `touches` may need, and then makes them pending.
  void separate(Statements &block);
  void addIdiom(Statements &block);
  void addUniformControl(Statements &block, unsigned depth);
  Statements makeBlock(unsigned depth, unsigned length);

  std::mt19937_64 random;
  Sample sample;
  uint32_t carelessness = 0;
  /// The uniform variables in scope.
  std::vector<std::string> uniforms = {"n", "group", "column", "row"};
  /// The accesses since the last barrier, and those of the statement in hand.
  std::vector<Touch> pending;
  std::vector<Touch> touches;
};

} // namespace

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

Index Generator::makeIndex(bool mustBeDistinct) {
  if (chance(35))
    return {"me", true};
  if (mustBeDistinct || chance(60))
    return {
        pickText({"(- +width+ 1 me)", "(logxor me K)", "(logxor me J)",
                  "(+ me K)", "(- me K)", "(mod (+ me J) +width+)",
                  "(mod (+ me U) +width+)", "(+ me U)", "(* 2 me)",
                  "(1+ (* 2 me))", "(+ me +width+)", "(logxor me (logand U 3))",
                  "(+ (* me 2147483649) (ash me 31))"}),
        true};
  return {pickText({"J", "U", "(floor me 2)", "(mod me K)", "(logand me J)",
                    "(mod v +width+)", "(ash me -K)", "(* me 2147483648)",
                    "(min me J)", "(logand w 7)"}),
          false};
}

std::string Generator::makePlace(Kind kind, StringRef avoided) {
  std::string memory;
  do
    memory = pickText(
        {"a", "a", "a", "b", "b", "b", "grid", "scratch", "tally", "cell"});
  while (memory == avoided || (kind == Kind::Write && memory == "cell"));
  Index index = makeIndex(kind == Kind::Write && !slips());
  std::string place = "(aref " + memory + " " + index.text + ")";
  if (memory == "cell") {
    index = {"", false};
    place = memory;
  } else if (memory == "grid") {
    bool isTurned = chance(40);
    index = {isTurned ? "turned" : "straight", true};
    place =
        isTurned
            ? "(aref grid (x (local-invocation-id)) (y (local-invocation-id)))"
            : "(aref grid (y (local-invocation-id)) (x (local-invocation-id)))";
  } else if (memory == "scratch") {
    // Only these stay within the workgroup's own run of the buffer.
    if (!slips())
      index = {pickText({"me", "(- +width+ 1 me)", "(mod (+ me J) +width+)"}),
               true};
    place = "(aref scratch (+ base " + index.text + "))";
  }
  touches.push_back({memory, index, kind});
  return place;
}

std::string Generator::makeValue() {
  return pickText(
      {"v", "w", "(+ v K)", "(+ v w U)", "(logxor w me)", "(aref in (+ me U))",
       "J",
       "(let ((at (* 2 (+ me (* U J))))) (- (aref in at) (aref in (1+ at))))",
       "(floor v (logand w 3))", "(ash v (- (int (logand w 63)) 32))",
       "(uint (mod (int v) (- K 3)))", "(if (< v w) me U)"});
}

/// The ways in which people fill the leaves of a tree.
Statement Generator::makeLeaves() {
  std::string test = pickText({"(< (+ base me) (* K J))", "(< me J)",
                               "(oddp w)", "(and (evenp me) (< column K))"});
  std::string fill = "(setf (aref a me) (aref in (+ base me)))";
  std::string other =
      pickText({"(setf (aref a me) 0)", "(setf (aref a me) J)"});
  return {pick<std::string>({"(setf (aref a me) v)", "(setf (aref a me) w)",
                             "(when " + test + " " + fill + ")",
                             "(if " + test + " " + fill + " " + other + ")",
                             other + " (when " + test + " " + fill + ")"})};
}

/// Walks an array by a stride that is known only at run time.
Statement Generator::makeStridedLoop() {
  std::string stride =
      slips() ? pickText({"(1+ (logand U 7))", "(- +width+ (logand U 1))",
                          "(+ +width+ (logand me 1))"})
              : pickText({"(+ +width+ (logand U 3))",
                          "(* +width+ (1+ (logand U 1)))"});
  std::string up = "(do ((at me (+ at " + stride + "))) ";
  std::string down =
      "(do ((at (int (+ me +width+)) (- at (int " + stride + ")))) ";
  std::string head = pickText(
      {up + "((>= at (* 2 +width+)))", up + "((> at (+ +width+ J)))",
       down + "((< at 0))", down + "((<= at (int J)))",
       "(loop for at from me below (* 2 +width+) by " + stride + " do"});
  // One statement, so that shrinking cannot part `at` from its binding.
  return {head + " (incf (aref b at) v))"};
}

Statement Generator::makeAccess() {
  if (chance(15)) {
    std::string head = pickText({"(incf v ", "(incf w "});
    return {head + expandPattern(Language::Clsl, "U", random, 1 + below(3)) +
            ")"};
  }
  uint32_t choice = below(100);
  if (choice < 38) {
    std::string variable = pickText({"v", "w"});
    return {"(setf " + variable + " (+ (* 3 " + variable + ") " +
            makePlace(Kind::Read) + "))"};
  }
  if (choice < 82) {
    std::string head = pickText({"(setf ", "(setf ", "(incf "});
    head += makePlace(Kind::Write);
    std::string written = touches.back().memory;
    return {head + " " +
            (chance(25) ? makePlace(Kind::Read, written) : makeValue()) + ")"};
  }
  if (choice < 87) {
    touches.push_back({"cell", {"", false}, Kind::Write});
    std::string test = expand("(when (= me J) (setf cell ");
    return {test + makeValue() + "))"};
  }
  // Atomics only add, so that their order does not show.
  if (choice < 94) {
    touches.push_back({"tally", {"", false}, Kind::Atomic});
    return {pickText(
        {"(atomic-incf (aref tally (logand v 7)))",
         "(atomic-decf (aref tally (mod me 9)) w)",
         "(atomic-incf (aref sums (logand (atomic-incf ticket) 7)))"})};
  }
  return {pickText(
      {"(atomic-incf (aref sums (logand w 7)) v)", "(memory-barrier-shared)",
       "(memory-barrier)",
       "(let ((sum (subgroup-add v))) (when (zerop (subgroup-exclusive-add 1)) "
       "(atomic-incf (aref sums K) sum)))"})};
}

Statement Generator::makeDivergent(unsigned depth) {
  if (depth == 0 || chance(65))
    return makeAccess();
  Statement statement = {pickText(
      {"(when (< me J)", "(when (>= me J)", "(when (evenp me)",
       "(when (= me J)", "(unless (oddp v)", "(when (< me U)",
       "(when (zerop (mod me K))", "(dotimes (trip (logand me 3))",
       "(dotimes (trip K)",
       "(loop for trip from me below +width+ by (+ 8 J) do (incf w trip)"})};
  statement.body.push_back(makeDivergent(depth - 1));
  if (chance(25))
    statement.body.push_back({expand("(incf w (logand v J))")});
  if (StringRef(statement.head).contains("trip") && chance(30))
    statement.body.push_back({"(when (oddp w) (return))"});
  return statement;
}

void Generator::addBarrier(Statements &block, bool ordersBuffers) {
  if (ordersBuffers)
    block.push_back({pickText({"(memory-barrier-buffer)",
                               "(group-memory-barrier)", "(memory-barrier)"})});
  block.push_back({"(barrier)"});
  llvm::erase_if(pending, [&](const Touch &touch) {
    return ordersBuffers || touch.memory != "scratch";
  });
}

void Generator::separate(Statements &block) {
  bool needsBarrier = false, needsFence = false;
  for (const Touch &touch : touches) {
    bool conflicts = llvm::any_of(
        pending, [&](const Touch &other) { return touch.mayConflict(other); });
    needsBarrier |= conflicts;
    needsFence |= conflicts && touch.memory == "scratch";
  }
  if (needsBarrier ? !slips() : chance(25))
    addBarrier(block, needsFence ? !slips() : chance(8));
  llvm::append_range(pending, std::exchange(touches, {}));
}

/// What people write, and the optimiser looks for.
void Generator::addIdiom(Statements &block) {
  std::string halves =
      std::to_string(llvm::PowerOf2Ceil(sample.getWidth()) / 2);
  Statement barrier = {slips() ? "(memory-barrier-shared)" : "(barrier)"};
  StringRef memory = "a";
  Statements idiom;
  switch (below(9)) {
  case 0:
    idiom = {
        makeLeaves(),
        {"(barrier)"},
        {"(loop for half = " + halves +
             " then (ash half -1) while (plusp half) do",
         {{"(when (< me half) (setf (aref a me) (" +
           pickText({"+", "+", "max", "min", "logxor", "logand"}) +
           " (aref a me) (aref a (+ me half)))))"},
          barrier}},
        {pickText({"(incf w (aref a 0))",
                   "(when (zerop me) (atomic-incf (aref sums K) (aref a 0)))",
                   "(incf w (aref a me))"})}};
    break;
  case 1:
    idiom = {makeLeaves(),
             {"(do ((reach 1 (* 2 reach))) ((>= reach +width+))",
              {{"(barrier)"},
               {"(let ((behind (if (>= me reach) (aref a (- me reach)) 0)))",
                {barrier, {"(incf (aref a me) behind)"}}}}},
             {"(incf v (aref a me))"}};
    break;
  case 2:
    memory = "tally";
    idiom = {{"(atomic-incf (aref tally (logand v 7)))"},
             barrier,
             {pickText({"(when (< me 8)", "(unless (zerop (aref tally me))"}),
              {{"(atomic-incf (aref sums me) (aref tally me))"}}}};
    break;
  case 3:
    memory = "b";
    idiom = {
        {expand("(dotimes (tile (+ n K))"),
         {{expand("(setf (aref b me) (aref in (+ me (* U J) (* tile J))))")},
          {"(barrier)"},
          {expand("(dotimes (trip K) (incf w (* v (aref b (mod (+ me trip) "
                  "+width+)))))")},
          barrier}}};
    break;
  case 4:
    idiom = {{expand("(let ((other (logxor me K)))"),
              {{"(when (and (> other me) (if (logtest me 4) (< (aref a me) "
                "(aref a other)) (> (aref a me) (aref a other))))",
                {{"(rotatef (aref a me) (aref a other))"}}},
               barrier,
               {"(incf v (aref a me))"}}}};
    break;
  case 5:
    memory = "cell";
    idiom = {{expand("(when (= me J) (setf cell v))")},
             {"(when (oddp (workgroup-uniform-load cell))",
              {{"(barrier)"}, {"(incf w cell)"}}}};
    break;
  case 6:
    memory = "b";
    idiom = {makeStridedLoop()};
    break;
  case 7:
    memory = "scratch";
    idiom = {{"(do ((at (+ base me) (+ at " +
              pickText({slips() ? "(* +width+ K)" : "(length scratch)",
                        "(* +width+ " + std::to_string(sample.groups[1]) +
                            " (x (num-workgroups)))"}) +
              "))) ((>= at (length scratch))) (incf (aref scratch at) v))"}};
    break;
  default:
    idiom = {{"(incf w (pass-round a v " + makeIndex(false).text + "))"}};
  }
  touches.push_back({memory.str(), {"", false}, Kind::Write});
  separate(block);
  pending.push_back({memory.str(), {"", false}, Kind::Write});
  llvm::append_range(block, idiom);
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
    std::string head =
        chance(70) ? "(dotimes (" + counter + " " +
                         pickText({"(uint K)", "n", "(logand U 3)"}) + ")"
                   : "(loop for " + counter +
                         pickText({" from (uint 1) to K", " from n downto 0",
                                   " from n below 7 by K"}) +
                         " do";
    uniforms.push_back(counter);
    Statements body = makeBlock(depth - 1, 1 + below(4));
    // The next trip may touch anything that this one did.
    if (!slips() && !pending.empty())
      addBarrier(body, llvm::any_of(pending, [](const Touch &touch) {
                   return touch.memory == "scratch";
                 }));
    if (chance(15))
      body.insert(body.begin() + below(body.size() + 1),
                  {expand("(when (= U K) (return))")});
    uniforms.pop_back();
    block.push_back({head, body});
  }
  // The body may not have run.
  llvm::append_range(pending, before);
}

Statements Generator::makeBlock(unsigned depth, unsigned length) {
  Statements block;
  while (length--) {
    uint32_t choice = below(100);
    if (choice < 15) {
      addIdiom(block);
    } else if (choice < 35 && depth != 0) {
      addUniformControl(block, depth);
    } else {
      Statement statement = makeDivergent(2);
      separate(block);
      block.push_back(std::move(statement));
    }
  }
  return block;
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
                                                        {8, 8},
                                                        {16, 4}});
  sample.groups = {1 + below(5), pick({1U, 1U, 2U, 3U})};
  sample.uniform = below(5);
  carelessness = pick({0, 0, 10, 30});
  sample.body = makeBlock(2, 2 + below(7));
  // Nothing shows of a store that nobody reads.
  for (unsigned count = 0; count < 2; ++count) {
    std::string place = makePlace(Kind::Read);
    separate(sample.body);
    sample.body.push_back({"(incf v " + place + ")"});
  }
  return sample;
}

Sample kernelfuzz::generateClsl(uint64_t seed) {
  return Generator(seed).generate();
}
