//===- Expressions.cpp - Random arithmetic and private control flow -------===//
//
// A grammar for each language. Every float is a small multiple of a quarter.
//
//===----------------------------------------------------------------------===//

#include "Expressions.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace {
struct Rule {
  char letter;
  ArrayRef<StringRef> leaves;
  ArrayRef<StringRef> branches;
};
} // namespace

static constexpr StringRef unsignedLeaves[] = {"v",
                                               "w",
                                               "me",
                                               "n",
                                               "(uint 0)",
                                               "(uint 1)",
                                               "(uint 7)",
                                               "(uint 32)",
                                               "(uint 2147483648)",
                                               "(uint 4294967295)"};
static constexpr StringRef unsignedBranches[] = {
    "(+ U U)",
    "(- U U)",
    "(* U U)",
    "(min U U)",
    "(max U U)",
    "(floor U U)",
    "(ceiling U U)",
    "(round U U)",
    "(mod U U)",
    "(logand U U)",
    "(logior U U)",
    "(logxor U U)",
    "(lognot U)",
    "(logcount U)",
    "(integer-length U)",
    "(ash U (mod I 40))",
    "(ash U (rem I 40))",
    "(ldb (byte (mod U 35) (mod U 35)) U)",
    "(dpb U (byte (mod U 35) (mod U 35)) U)",
    "(uint I)",
    "(uint I)",
    "(uint I)",
    "(uint F)",
    "(reverse-bits U)",
    "(logior (float-bits F) 2147483648)",
    "(logior (pack-half-2x16 (vec2 F F)) 2147516416)",
    "(prog1 U (incf w))",
    "(flet ((twice (x) (+ x x w))) (twice (twice U)))",
    "(multiple-value-bind (whole rest) (floor U U) (- whole rest))",
    "(loop for i from 0 below (logand U 3) when B sum U)",
    "(loop for i from 0 to (logand U 3) maximize (* i U))",
    "(x (zyx (uvec3 U U me)))",
    "(if B U U)",
    "(case (logand U 3) (0 U) ((1 2) U) (t me))",
    "(aref (uvec3 U U 5) (logand U 3))",
    "(dot (uvec2 U U) (uvec2 3 me))",
    ("(let ((own (make-array 3 :element-type :uint :initial-element U))) "
     "(setf (aref own (logand U 3)) U) (aref own (logand U 3)))"),
    "(block early (when B (return-from early U)) (incf w) U)",
    ("(let ((sum U)) (dotimes (i (logand U 3) sum) (setf sum (+ (* 3 sum) i)) "
     "(when B (return (+ sum 1)))))"),
    ("(let ((old U) (new U)) (loop repeat (logand U 3) until B do (rotatef old "
     "new) (incf new old)) old)"),
    ("(let ((top U) (sum me)) (loop for i from (- top 4) to top by 2 do (incf "
     "sum i) while B) sum)"),
    ("(do ((left (logand U 15) (ash left -1)) (last me left)) ((or (zerop "
     "left) "
     "B) last))"),
    ("(let ((sum me)) (block outer (dotimes (i 3) (dotimes (j (logand U 3)) "
     "(incf sum) "
     "(when B (return)) (when B (return-from outer))))) sum)")};
static constexpr StringRef signedLeaves[] = {
    "(int v)", "(- (int me) 5)", "(int 0)",           "(int -1)",
    "(int 3)", "(int -8)",       "(int -2147483648)", "(int 2147483647)"};
static constexpr StringRef signedBranches[] = {"(+ I I)",
                                               "(- I)",
                                               "(* I I)",
                                               "(min I I)",
                                               "(max I I)",
                                               "(abs I)",
                                               "(signum I)",
                                               "(floor I I)",
                                               "(ceiling I I)",
                                               "(truncate I I)",
                                               "(round I I)",
                                               "(mod I I)",
                                               "(rem I I)",
                                               "(ash I (rem I 40))",
                                               "(logcount I)",
                                               "(integer-length I)",
                                               "(clamp I -9 9)",
                                               "(int U)",
                                               "(dot-4x8 U U)",
                                               "(int (int8 U))",
                                               "(int (* F 1073741824.0))",
                                               "(round F)",
                                               "(floor F)",
                                               "(ceiling F)",
                                               "(if B I I)"};
static constexpr StringRef floatLeaves[] = {"0.5", "-2.5", "(float me)"};
static constexpr StringRef floatBranches[] = {"(* 0.25 (rem I 64))",
                                              "(float (logand U 255))",
                                              "(+ F F)",
                                              "(- F F)",
                                              "(min F F)",
                                              "(abs F)",
                                              "(if B F F)"};
static constexpr StringRef testLeaves[] = {"(oddp v)", "(evenp me)", "(< n 2)"};
static constexpr StringRef testBranches[] = {
    "(< U U)", "(>= U U)",  "(< I I)",  "(<= I I I)", "(= U U)",
    "(> F F)", "(and B B)", "(or B B)", "(not B)",    "(logbitp (mod U 40) I)"};

static const Rule clslRules[] = {{'U', unsignedLeaves, unsignedBranches},
                                 {'I', signedLeaves, signedBranches},
                                 {'F', floatLeaves, floatBranches},
                                 {'B', testLeaves, testBranches}};

// Miri refuses a constant that is a zero divisor or an index out of range, so
// those have the variable `zero` mixed in.
static constexpr StringRef miriUnsignedLeaves[] = {"v",
                                                   "w",
                                                   "me",
                                                   "n",
                                                   "(1 as u32)",
                                                   "(7 as u32)",
                                                   "(2147483648 as u32)",
                                                   "(4294967295 as u32)"};
static constexpr StringRef miriUnsignedBranches[] = {
    "(U + U)",
    "(U - U)",
    "(U * U)",
    "(U / (U ^ zero))",
    "(U % (U ^ zero))",
    "(U & U)",
    "(U | U)",
    "(U ^ U)",
    "(~U)",
    "min(U, U)",
    "max(U, U)",
    "(I as u32)",
    "(I as u32)",
    "(F as u32)",
    "(U if B else U)",
    "own[(U ^ zero) & 3]",
    "lowest_bit(U, U)",
    "(Vec2<u32>(U, U) * U).y",
    "hash_u32(U)",
    "((((U as u64) * (U as u64)) / 65536) as u32)"};
static constexpr StringRef miriSignedLeaves[] = {
    "(v as i32)", "((me as i32) - 5)", "((zero as i32) - 1)", "(3 as i32)",
    "((2147483648 as u32) as i32)"};
static constexpr StringRef miriSignedBranches[] = {
    "(I + I)",
    "(-I)",
    "(I * I)",
    "(I / (I ^ (zero as i32)))",
    "(I % (I ^ (zero as i32)))",
    "abs(I)",
    "min(I, I)",
    "(U as i32)",
    "((F * 1073741824.0) as i32)",
    "(round(F) as i32)",
    "(floor(F) as i32)",
    "(I if B else I)"};
static constexpr StringRef miriFloatLeaves[] = {"(0.5 as f32)", "(me as f32)"};
static constexpr StringRef miriFloatBranches[] = {"(((I % 64) as f32) * 0.25)",
                                                  "(F + F)",
                                                  "(F - F)",
                                                  "max(F, F)",
                                                  "abs(F)",
                                                  "fract(F)",
                                                  "(F if B else F)"};
static constexpr StringRef miriTestLeaves[] = {"(v & 1 == 1)", "(me % 3 == 0)",
                                               "(n < 2)"};
static constexpr StringRef miriTestBranches[] = {
    "(U < U)", "(U != U)",  "(I <= I)", "(I < U)",
    "(F > F)", "(B and B)", "(B or B)", "(not B)"};

static const Rule miriRules[] = {
    {'U', miriUnsignedLeaves, miriUnsignedBranches},
    {'I', miriSignedLeaves, miriSignedBranches},
    {'F', miriFloatLeaves, miriFloatBranches},
    {'B', miriTestLeaves, miriTestBranches}};

std::string kernelfuzz::expandPattern(Language language, StringRef pattern,
                                      Random &random, unsigned depth) {
  ArrayRef<Rule> rules = language == Language::Miri ? miriRules : clslRules;
  std::string text;
  for (char character : pattern) {
    const Rule *rule = llvm::find_if(
        rules, [&](const Rule &each) { return each.letter == character; });
    if (rule == rules.end()) {
      text += character;
      continue;
    }
    ArrayRef<StringRef> choices =
        depth == 0 || random.chance(20) ? rule->leaves : rule->branches;
    text += expandPattern(language, choices[random.below(choices.size())],
                          random, depth - 1);
  }
  return text;
}
