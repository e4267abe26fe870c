//===- IRGenerator.cpp - Make random kernels in the dialect itself --------===//
//
// People and other compilers write what our front ends never do: loops that are
// already `scf.for`, arithmetic on one bit or on 64, and every op of `arith`.
// Values pass between statements in variables, so any statement may be dropped.
//
//===----------------------------------------------------------------------===//

#include "CountedLoop.h"
#include "Sample.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace kernelfuzz;
using llvm::APInt;
using llvm::formatv;
using llvm::StringRef;

namespace {

/// Integers are told apart by their widths: 1, 8, 16, 32 or 64.
class IRGenerator : Random {
public:
  explicit IRGenerator(uint64_t seed) : Random(seed) { sample.seed = seed; }

  Sample generate();

private:
  std::string makeName() { return "%t" + std::to_string(nameCount++); }
  /// Adds an op to the text in hand, and gives the name of its result.
  template <typename... Parts>
  std::string emit(const char *pattern, const Parts &...parts) {
    std::string name = makeName();
    text += formatv("{0} = {1}\n", name, formatv(pattern, parts...));
    return name;
  }
  std::string takeText() {
    return StringRef(std::exchange(text, {})).rtrim().str();
  }
  unsigned pickWidth() { return pick({1, 1, 8, 16, 32, 32, 32, 64, 64}); }
  StringRef pickVariable(unsigned width) {
    return width == 1    ? "%bit"
           : width == 8  ? "%byte"
           : width == 16 ? "%short"
           : width == 64 ? "%wide"
                         : pick({"%v", "%w"});
  }

  std::string emitConstant(const APInt &value);
  std::string emitLoad(StringRef variable, unsigned width);
  std::string emitLeaf(unsigned width);
  std::string emitResize(StringRef value, unsigned from, unsigned to);
  std::string emitPartial(unsigned width, unsigned depth);
  std::string emitFloat(unsigned depth);
  std::string emitTest(unsigned depth);
  std::string emitWordOp(unsigned width, unsigned depth);
  std::string emitValue(unsigned width, unsigned depth);
  void emitUpdate(StringRef value, unsigned width);
  std::string emitBound(const APInt &value);

  Statement makeAssignment();
  Statement makeAccess();
  Statement makeLoop(unsigned depth);
  Statements makeBlock(unsigned depth);

  Sample sample = {.language = Language::IR};
  std::string text;
  unsigned nameCount = 0;
};

} // namespace

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

std::string IRGenerator::emitConstant(const APInt &value) {
  if (value.getBitWidth() == 1)
    return emit("arith.constant {0}", value.isOne());
  return emit("arith.constant {0} : i{1}", value.getSExtValue(),
              value.getBitWidth());
}

std::string IRGenerator::emitLoad(StringRef variable, unsigned width) {
  return emit("kernel.load {0}[] : <i{1}, private>", variable, width);
}

std::string IRGenerator::emitLeaf(unsigned width) {
  if (chance(50))
    return emitLoad(pickVariable(width), width);
  if (chance(30))
    return emitResize(pick({"%me", "%count"}), 32, width);
  APInt near = chance(50) ? APInt::getSignedMinValue(width) : APInt(width, 0);
  return emitConstant(near + below(5) - 2);
}

std::string IRGenerator::emitResize(StringRef value, unsigned from,
                                    unsigned to) {
  if (from == to)
    return value.str();
  return emit("arith.{0} {1} : i{2} to i{3}",
              from > to ? "trunci" : pick({"extsi", "extui"}), value, from, to);
}

/// Division and shifts, whose second operand is often kept in range.
std::string IRGenerator::emitPartial(unsigned width, unsigned depth) {
  struct Rule {
    std::initializer_list<const char *> ops;
    const char *clamp;
    int64_t bound;
  };
  const Rule rules[] = {
      {{"divui", "remui", "ceildivui"}, "maxui", 1},
      {{"shli", "shrui", "shrsi"}, "andi", width - 1},
      {{"divsi", "remsi", "ceildivsi", "floordivsi"}, "maxsi", 1},
      {{"divsi", "remsi", "ceildivsi", "floordivsi"}, "minsi", -2}};
  const Rule &rule = rules[below(width == 1 ? 2 : std::size(rules))];
  std::string lhs = emitValue(width, depth), rhs = emitValue(width, depth);
  std::string bound = emitConstant(APInt(64, rule.bound).trunc(width));
  StringRef op = pick(rule.ops);
  // We define the edge cases of all but the divisions that round otherwise.
  if (op.starts_with("ceil") || op.starts_with("floor") || chance(50))
    rhs = emit("arith.{0} {1}, {2} : i{3}", rule.clamp, rhs, bound, width);
  return emit("arith.{0} {1}, {2} : i{3}", op, lhs, rhs, width);
}

/// Takes NaN and its kin only if the kernel stays on the interpreter.
std::string IRGenerator::emitFloat(unsigned depth) {
  if (depth != 0 && chance(50)) {
    std::string lhs = emitFloat(depth - 1), rhs = emitFloat(depth - 1);
    return emit("arith.{0} {1}, {2} : f32",
                sample.suitsDevices
                    ? pick({"addf", "subf", "minimumf", "maxnumf"})
                    : pick({"addf", "subf", "mulf", "divf", "remf", "minimumf",
                            "maximumf"}),
                lhs, rhs);
  }
  if (chance(30)) {
    std::string bit = emitLoad("%bit", 1);
    return emit("arith.{0} {1} : i1 to f32", pick({"sitofp", "uitofp"}), bit);
  }
  std::string index = emitLeaf(32);
  std::string mask = emitConstant(APInt(32, sample.suitsDevices ? 7 : 15));
  return emit("kernel.load %edges[{0}] : <array<16 x f32>, storage, read>",
              emit("arith.andi {0}, {1} : i32", index, mask));
}

std::string IRGenerator::emitTest(unsigned depth) {
  if (chance(20)) {
    std::string lhs = emitFloat(depth), rhs = emitFloat(depth);
    return emit("arith.cmpf {0}, {1}, {2} : f32",
                pick({"oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq",
                      "ugt", "uge", "ult", "ule", "une", "uno"}),
                lhs, rhs);
  }
  unsigned width = pickWidth();
  std::string lhs = emitValue(width, depth), rhs = emitValue(width, depth);
  return emit("arith.cmpi {0}, {1}, {2} : i{3}",
              pick({"eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt",
                    "uge"}),
              lhs, rhs, width);
}

/// Ops that take no single bits.
std::string IRGenerator::emitWordOp(unsigned width, unsigned depth) {
  std::string lhs = emitValue(width, depth);
  if (chance(50))
    return emit("math.{0} {1} : i{2}", pick({"absi", "ctpop", "ctlz", "cttz"}),
                lhs, width);
  std::string rhs = emitValue(width, depth);
  if (width == 32 && chance(25))
    return emit("kernel.packed_dot {0} {1}, {2}",
                pick({"signed", "unsigned", "mixed"}), lhs, rhs);
  return emit(
      "kernel.{0} {1}, {2} : i{3}",
      pick({"divsi", "divui", "remsi", "remui", "shli", "shrsi", "shrui"}), lhs,
      rhs, width);
}

std::string IRGenerator::emitValue(unsigned width, unsigned depth) {
  if (depth-- == 0 || chance(10))
    return emitLeaf(width);
  if (chance(25))
    return width == 1 ? emitTest(depth) : emitWordOp(width, depth);
  if (chance(20)) {
    unsigned from = pickWidth();
    return emitResize(emitValue(from, depth), from, width);
  }
  if (chance(25))
    return emitPartial(width, depth);
  std::string lhs = emitValue(width, depth), rhs = emitValue(width, depth);
  if (chance(20))
    return emit("arith.select {0}, {1}, {2} : i{3}", emitValue(1, depth), lhs,
                rhs, width);
  return emit("arith.{0} {1}, {2} : i{3}",
              pick({"addi", "subi", "muli", "andi", "ori", "xori", "minsi",
                    "minui", "maxsi", "maxui"}),
              lhs, rhs, width);
}

//===----------------------------------------------------------------------===//
// Statements
//===----------------------------------------------------------------------===//

/// Mixes `value` into a variable, so that it shows in the output.
void IRGenerator::emitUpdate(StringRef value, unsigned width) {
  StringRef variable = pickVariable(width);
  std::string old = emitLoad(variable, width);
  std::string mixed = emit("arith.{0} {1}, {2} : i{3}",
                           pick({"addi", "subi", "xori"}), value, old, width);
  text += formatv("kernel.store {0}, {1}[] : i{2}, <i{2}, private>\n", mixed,
                  variable, width);
}

Statement IRGenerator::makeAssignment() {
  unsigned width = pickWidth();
  emitUpdate(emitValue(width, 1 + below(2)), width);
  return {takeText()};
}

/// The index is computed by the same odd ops, which the analyses must follow.
Statement IRGenerator::makeAccess() {
  std::string index = emitValue(32, 2);
  if (chance(50))
    index =
        emit("arith.andi {0}, {1} : i32", index, emitConstant(APInt(32, 15)));
  if (chance(50)) {
    emitUpdate(
        emit("kernel.load %in[{0}] : <array<? x ui32>, storage, read>", index),
        32);
    return {takeText()};
  }
  std::string tile = formatv("<array<{0} x i32>, shared>", sample.getWidth());
  std::string value = emitLoad("%v", 32);
  text += formatv("kernel.store {0}, %tile[%me] : i32, {1}\n", value, tile);
  if (chance(85))
    text += "kernel.barrier workgroup <shared>\n";
  emitUpdate(emit("kernel.load %tile[{0}] : {1}", index, tile), 32);
  return {takeText() + "\nkernel.barrier workgroup <shared>"};
}

/// Some are hidden from the compiler, behind a read that gives zero.
std::string IRGenerator::emitBound(const APInt &value) {
  std::string bound = emitConstant(value);
  if (chance(80))
    return bound;
  return emit("arith.addi {0}, {1} : i{2}",
              emitResize("%zero", 32, value.getBitWidth()), bound,
              value.getBitWidth());
}

/// The counter of an `scf.for` may not wrap; that of an `scf.while` may.
Statement IRGenerator::makeLoop(unsigned depth) {
  static constexpr StringRef tests[][2] = {{"ult", "slt"},
                                           {"ule", "sle"},
                                           {"ugt", "sgt"},
                                           {"uge", "sge"},
                                           {"ne", "ne"}};
  unsigned width = pick({8, 16, 32, 32, 32, 64, 64});
  CountedLoop loop = makeExtremeLoop(*this, width, pick({3, 10}), /*spread=*/0);
  std::string start = emitBound(loop.start), limit = emitBound(loop.limit),
              step = emitBound(loop.step), counter = makeName();
  bool isFor = loop.isRising(/*spread=*/0) && chance(70);
  std::string last;
  if (isFor)
    text += formatv("scf.for {0}{1} = {2} to {3} step {4} : i{5} {{\n",
                    loop.isSigned() ? "" : "unsigned ", counter, start, limit,
                    step, width);
  else
    last = emit("scf.while ({0} = {1}) : (i{2}) -> i{2} {{\n"
                "  {0}.holds = arith.cmpi {3}, {0}, {4} : i{2}\n"
                "  scf.condition({0}.holds) {0} : i{2}\n"
                "} do {{\n^bb0({0}: i{2}):",
                counter, start, width,
                tests[llvm::to_underlying(loop.test)][loop.isSigned()], limit);
  emitUpdate(counter, width);
  Statement statement = {takeText()};
  statement.body = makeBlock(depth);
  if (!isFor)
    text += formatv("scf.yield {0} : i{1}\n",
                    emit("arith.addi {0}, {1} : i{2}", counter, step, width),
                    width);
  text += "}\n";
  if (!isFor && chance(50))
    emitUpdate(last, width);
  statement.tail = "\n" + takeText();
  return statement;
}

Statements IRGenerator::makeBlock(unsigned depth) {
  Statements block;
  for (uint32_t left = 1 + below(2); left != 0; --left) {
    if (depth == 0 || chance(40)) {
      block.push_back(makeAssignment());
    } else if (chance(70)) {
      block.push_back(makeLoop(depth - 1));
    } else {
      std::string test = emitValue(1, 2);
      std::string head = takeText() + "\nscf.if " + test + " {";
      block.push_back({head, makeBlock(depth - 1), "\n}"});
    }
  }
  return block;
}

Sample IRGenerator::generate() {
  sample.workgroupSize = {pick({1U, 4U, 13U, 32U}), 1};
  sample.groups = {1 + below(3), 1, 1};
  sample.uniform = below(5);
  sample.suitsDevices = chance(80);
  sample.body = makeBlock(/*depth=*/2);
  if (chance(60))
    sample.body.push_back(makeAccess());
  llvm::append_range(sample.body, makeBlock(/*depth=*/1));
  // The last two leave no room for the grid's push constants.
  if (chance(30))
    sample.statedOffset = pick({0U, 4U, 100U, 104U, 124U});
  return sample;
}

Sample kernelfuzz::generateIR(uint64_t seed) {
  return IRGenerator(seed).generate();
}
