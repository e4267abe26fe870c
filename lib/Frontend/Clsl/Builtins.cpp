//===- Builtins.cpp - The table of built-in operators ---------------------===//

#include "Checker.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::clsl;

static Builtin syntax(StringLiteral name, StringLiteral usage,
                      Expr *(Checker::*check)(const Call &),
                      Detail detail = {}) {
  return {name, usage, check, detail, std::nullopt, /*isSyntax=*/true};
}

ArrayRef<Builtin> clsl::getBuiltins() {
  using C = Checker;
  using P = Primitive;
  constexpr Stage compute = Stage::Compute;
  constexpr Spaces all = Spaces::Shared | Spaces::Storage | Spaces::Image;
  static const Builtin builtins[] = {
      // Binding and flow
      syntax("PROGN", "form...", &C::checkProgn),
      syntax("LET", "bindings form...", &C::checkLet),
      syntax("LET*", "bindings form...", &C::checkLet),
      syntax("THE", "type form", &C::checkThe),
      syntax("IF", "test then [else]", &C::checkIf),
      syntax("WHEN", "test form...", &C::checkWhen),
      syntax("UNLESS", "test form...", &C::checkWhen),
      syntax("COND", "clause...", &C::checkCond),
      syntax("CASE", "key clause...", &C::checkCase),
      syntax("AND", "test...", &C::checkAndOr),
      syntax("OR", "test...", &C::checkAndOr),
      syntax("NOT", "test", &C::checkNot),
      syntax("BLOCK", "name form...", &C::checkBlock),
      syntax("RETURN", "[value]", &C::checkReturn),
      syntax("RETURN-FROM", "name [value]", &C::checkReturn),
      syntax("DOTIMES", "head form...", &C::checkDotimes),
      syntax("DO", "bindings end form...", &C::checkDo),
      syntax("DO*", "bindings end form...", &C::checkDo),
      syntax("LOOP", "clause...", &C::checkLoop),
      syntax("DECLARE", "declaration...", &C::refuseMisplaced),
      syntax("QUOTE", "form", &C::refuseMisplaced),
      syntax("FUNCTION", "name", &C::refuseMisplaced),
      {"PROG1", "first form...", &C::checkProg1},
      {"FLET", "functions form...", &C::checkLocalFunctions},
      {"LABELS", "functions form...", &C::checkLocalFunctions},
      {"MULTIPLE-VALUE-BIND", "names values form...", &C::checkValuesBinding},
      {"FORMAT", "T string value...", &C::checkFormat},
      {"ASSUME", "test", &C::refuseMisplaced},

      // Places
      {"AREF", "array index index...", &C::checkAref},
      {"X", "vector", &C::checkComponent, Exact{0}},
      {"Y", "vector", &C::checkComponent, Exact{1}},
      {"Z", "vector", &C::checkComponent, Exact{2}},
      {"W", "vector", &C::checkComponent, Exact{3}},
      syntax("SETF", "pair...", &C::checkSetf),
      syntax("SETQ", "pair...", &C::checkSetf),
      syntax("INCF", "place [delta]", &C::checkIncf, P::Add),
      syntax("DECF", "place [delta]", &C::checkIncf, P::Subtract),
      syntax("ROTATEF", "place...", &C::checkRotatef),

      // Numbers
      {"+", "number...", &C::checkArithmetic, P::Add},
      {"-", "number number...", &C::checkArithmetic, P::Subtract},
      {"*", "number...", &C::checkArithmetic, P::Multiply},
      {"/", "number number...", &C::checkArithmetic, P::Divide},
      {"MIN", "number number...", &C::checkArithmetic, P::Min},
      {"MAX", "number number...", &C::checkArithmetic, P::Max},
      {"MOD", "number divisor", &C::checkArithmetic, P::Mod},
      {"REM", "number divisor", &C::checkArithmetic, P::Rem},
      {"1+", "number", &C::checkSuccessor, P::Add},
      {"1-", "number", &C::checkSuccessor, P::Subtract},
      {"ABS", "number", &C::checkMagnitudeOrSign, P::Abs},
      {"SIGNUM", "number", &C::checkMagnitudeOrSign, P::Signum},
      {"FLOOR", "number [divisor]", &C::checkRounding, P::Floor},
      {"CEILING", "number [divisor]", &C::checkRounding, P::Ceiling},
      {"TRUNCATE", "number [divisor]", &C::checkRounding, P::Truncate},
      {"ROUND", "number [divisor]", &C::checkRounding, P::Round},
      {"=", "number number...", &C::checkComparison, P::Equal},
      {"/=", "number number...", &C::checkComparison, P::NotEqual},
      {"<", "number number...", &C::checkComparison, P::Less},
      {"<=", "number number...", &C::checkComparison, P::LessEqual},
      {">", "number number...", &C::checkComparison, P::Greater},
      {">=", "number number...", &C::checkComparison, P::GreaterEqual},
      {"ZEROP", "number", &C::checkSign, P::Equal},
      {"PLUSP", "number", &C::checkSign, P::Greater},
      {"MINUSP", "number", &C::checkSign, P::Less},
      {"EVENP", "integer", &C::checkParity, P::Equal},
      {"ODDP", "integer", &C::checkParity, P::NotEqual},

      // Bits
      {"LOGAND", "integer...", &C::checkBitwise, P::And},
      {"LOGIOR", "integer...", &C::checkBitwise, P::Or},
      {"LOGXOR", "integer...", &C::checkBitwise, P::Xor},
      {"LOGNOT", "integer", &C::checkBitwise, P::Not},
      {"LOGCOUNT", "integer", &C::checkBitwise, P::BitCount},
      {"INTEGER-LENGTH", "integer", &C::checkBitwise, P::IntegerLength},
      {"LOGTEST", "integer integer", &C::checkBitTest},
      {"LOGBITP", "position integer", &C::checkBitTest},
      {"ASH", "integer count", &C::checkShift},
      {"LDB", "byte integer", &C::checkByteAccess, P::LoadByte},
      {"DPB", "new byte integer", &C::checkByteAccess, P::DepositByte},
      {"BYTE", "size position", &C::refuseMisplaced},
      {"REVERSE-BITS", "word", &C::checkFixed,
       Signature{P::ReverseBits, "UINT", "UINT"}},
      {"DOT-4X8", "word word", &C::checkFixed,
       Signature{P::PackedDot, "UINT", "INT"}},
      {"FLOAT-BITS", "float", &C::checkFixed,
       Signature{P::Bitcast, "FLOAT", "UINT"}},
      {"BITS-FLOAT", "word", &C::checkFixed,
       Signature{P::Bitcast, "UINT", "FLOAT"}},
      {"PACK-HALF-2X16", "vector", &C::checkFixed,
       Signature{P::PackHalves, "VEC2", "UINT"}},
      {"UNPACK-HALF-2X16", "word", &C::checkFixed,
       Signature{P::UnpackHalves, "UINT", "VEC2"}},

      // Floats
      {"SQRT", "number", &C::checkFloatFunction, P::Sqrt},
      {"INVERSESQRT", "number", &C::checkFloatFunction, P::InverseSqrt},
      {"EXP", "number", &C::checkFloatFunction, P::Exp},
      {"LOG", "number [base]", &C::checkFloatFunction, P::Log},
      {"SIN", "number", &C::checkFloatFunction, P::Sin},
      {"COS", "number", &C::checkFloatFunction, P::Cos},
      {"TAN", "number", &C::checkFloatFunction, P::Tan},
      {"ASIN", "number", &C::checkFloatFunction, P::Asin},
      {"ACOS", "number", &C::checkFloatFunction, P::Acos},
      {"ATAN", "y [x]", &C::checkFloatFunction, P::Atan},
      {"SINH", "number", &C::checkFloatFunction, P::Sinh},
      {"COSH", "number", &C::checkFloatFunction, P::Cosh},
      {"TANH", "number", &C::checkFloatFunction, P::Tanh},
      {"FMA", "factor factor addend", &C::checkFloatFunction, P::Fma},
      {"MIX", "from to amount", &C::checkFloatFunction, P::Mix},
      {"EXPT", "base power", &C::checkPower},
      {"CLAMP", "number least most", &C::checkClamp},

      // Conversions and composites
      {"INT", "number", &C::checkConversion},
      {"UINT", "number", &C::checkConversion},
      {"FLOAT", "number", &C::checkConversion},
      {"INT8", "number", &C::checkConversion},
      {"UINT8", "number", &C::checkConversion},
      {"INT16", "number", &C::checkConversion},
      {"UINT16", "number", &C::checkConversion},
      {"INT64", "number", &C::checkConversion},
      {"UINT64", "number", &C::checkConversion},
      {"HALF", "number", &C::checkConversion},
      {"DOUBLE", "number", &C::checkConversion},
      {"VEC2", "part part...", &C::checkSplice},
      {"VEC3", "part part...", &C::checkSplice},
      {"VEC4", "part part...", &C::checkSplice},
      {"IVEC2", "part part...", &C::checkSplice},
      {"IVEC3", "part part...", &C::checkSplice},
      {"IVEC4", "part part...", &C::checkSplice},
      {"UVEC2", "part part...", &C::checkSplice},
      {"UVEC3", "part part...", &C::checkSplice},
      {"UVEC4", "part part...", &C::checkSplice},
      {"HVEC2", "part part...", &C::checkSplice},
      {"HVEC3", "part part...", &C::checkSplice},
      {"HVEC4", "part part...", &C::checkSplice},
      {"MAT2", "part part...", &C::checkSplice},
      {"MAT3", "part part...", &C::checkSplice},
      {"MAT4", "part part...", &C::checkSplice},
      {"DOT", "vector vector", &C::checkGeometry, P::Dot},
      {"CROSS", "vector vector", &C::checkGeometry, P::Cross},
      {"NORMALIZE", "vector", &C::checkGeometry, P::Normalize},
      {"MAGNITUDE", "vector", &C::checkGeometry, P::Magnitude},
      {"TRANSPOSE", "matrix", &C::checkGeometry, P::Transpose},
      {"MAKE-ARRAY", "length option...", &C::checkMakeArray},
      {"LENGTH", "array", &C::checkLength},

      // Invocations
      {"GLOBAL-INVOCATION-ID", "", &C::checkId, IdKind::Global, compute},
      {"LOCAL-INVOCATION-ID", "", &C::checkId, IdKind::Local, compute},
      {"LOCAL-INVOCATION-INDEX", "", &C::checkId, IdKind::LocalIndex, compute},
      {"WORKGROUP-ID", "", &C::checkId, IdKind::Workgroup, compute},
      {"NUM-WORKGROUPS", "", &C::checkId, IdKind::WorkgroupCount, compute},
      {"WORKGROUP-SIZE", "", &C::checkId, IdKind::WorkgroupSize, compute},
      {"VERTEX-INDEX", "", &C::checkId, IdKind::Vertex, Stage::Vertex},
      {"FRAG-COORD", "", &C::checkFragCoord, {}, Stage::Fragment},

      // Subgroups
      {"SUBGROUP-SIZE", "", &C::checkId, IdKind::SubgroupSize, compute},
      {"SUBGROUP-INVOCATION-ID", "", &C::checkId, IdKind::Lane, compute},
      {"SUBGROUP-ID", "", &C::checkId, IdKind::Subgroup, compute},
      {"NUM-SUBGROUPS", "", &C::checkId, IdKind::SubgroupCount, compute},
      {"SUBGROUP-ELECT", "", &C::checkElect, {}, compute},
      {"SUBGROUP-ADD", "number", &C::checkCombine,
       Combination{LaneRange::All, Combiner::Add}, compute},
      {"SUBGROUP-MIN", "number", &C::checkCombine,
       Combination{LaneRange::All, Combiner::MinS}, compute},
      {"SUBGROUP-MAX", "number", &C::checkCombine,
       Combination{LaneRange::All, Combiner::MaxS}, compute},
      {"SUBGROUP-INCLUSIVE-ADD", "number", &C::checkCombine,
       Combination{LaneRange::Inclusive, Combiner::Add}, compute},
      {"SUBGROUP-EXCLUSIVE-ADD", "number", &C::checkCombine,
       Combination{LaneRange::Exclusive, Combiner::Add}, compute},
      {"SUBGROUP-BALLOT", "test", &C::checkBallot, {}, compute},
      {"SUBGROUP-BALLOT-BIT-COUNT", "ballot", &C::checkFixed,
       Signature{P::CountVotes, "UVEC4", "UINT"}, compute},
      {"SUBGROUP-BALLOT-EXCLUSIVE-BIT-COUNT", "ballot", &C::checkFixed,
       Signature{P::CountLowerVotes, "UVEC4", "UINT"}, compute},
      {"SUBGROUP-ALL", "test", &C::checkVote,
       Combination{LaneRange::All, Combiner::And}, compute},
      {"SUBGROUP-ANY", "test", &C::checkVote,
       Combination{LaneRange::All, Combiner::Or}, compute},
      {"SUBGROUP-BROADCAST", "value lane", &C::checkShuffle, ShuffleKind::Index,
       compute},
      {"SUBGROUP-SHUFFLE", "value lane", &C::checkShuffle, ShuffleKind::Index,
       compute},
      {"SUBGROUP-SHUFFLE-DOWN", "value delta", &C::checkShuffle,
       ShuffleKind::Down, compute},
      {"SUBGROUP-SHUFFLE-UP", "value delta", &C::checkShuffle, ShuffleKind::Up,
       compute},
      {"SUBGROUP-SHUFFLE-XOR", "value mask", &C::checkShuffle, ShuffleKind::Xor,
       compute},

      // Images
      {"IMAGE-LOAD", "image position", &C::checkImage},
      {"IMAGE-STORE", "image position texel", &C::checkImage},
      {"IMAGE-SIZE", "image", &C::checkImage},

      // Barriers
      {"BARRIER", "", &C::checkBarrier,
       Ordering{Scope::Workgroup, Spaces::Shared}, compute},
      {"SUBGROUP-BARRIER", "", &C::checkBarrier, Ordering{Scope::Subgroup, all},
       compute},
      {"MEMORY-BARRIER", "", &C::checkFence, Ordering{Scope::Device, all}},
      {"MEMORY-BARRIER-BUFFER", "", &C::checkFence,
       Ordering{Scope::Device, Spaces::Storage}},
      {"MEMORY-BARRIER-IMAGE", "", &C::checkFence,
       Ordering{Scope::Device, Spaces::Image}},
      {"MEMORY-BARRIER-SHARED", "", &C::checkFence,
       Ordering{Scope::Workgroup, Spaces::Shared}, compute},
      {"GROUP-MEMORY-BARRIER", "", &C::checkFence,
       Ordering{Scope::Workgroup, all}, compute},
      {"WORKGROUP-UNIFORM-LOAD", "place", &C::checkUniformLoad, {}, compute},

      // Atomics
      {"ATOMIC-LOAD", "place", &C::checkAtomic, AtomicKind::Load},
      {"ATOMIC-STORE", "place value", &C::checkAtomic, AtomicKind::Store},
      {"ATOMIC-FLOAT-ADD", "place delta", &C::checkAtomic, AtomicKind::AddF},
      {"ATOMIC-INCF", "place [delta]", &C::checkAtomic, AtomicKind::Add},
      {"ATOMIC-DECF", "place [delta]", &C::checkAtomic, AtomicKind::Sub},
      {"ATOMIC-MIN", "place value", &C::checkAtomic, AtomicKind::MinS},
      {"ATOMIC-MAX", "place value", &C::checkAtomic, AtomicKind::MaxS},
      {"ATOMIC-LOGAND", "place value", &C::checkAtomic, AtomicKind::And},
      {"ATOMIC-LOGIOR", "place value", &C::checkAtomic, AtomicKind::Or},
      {"ATOMIC-LOGXOR", "place value", &C::checkAtomic, AtomicKind::Xor},
      {"ATOMIC-EXCHANGE", "place value", &C::checkAtomic, AtomicKind::Exchange},
      {"COMPARE-AND-SWAP", "place old new", &C::checkAtomic,
       AtomicKind::CompareExchange},
  };
  return builtins;
}

const Builtin *clsl::findBuiltin(StringRef name) {
  static const Builtin swizzle = {"XYZW", "vector", &Checker::checkSwizzle};
  if (name.size() >= 2 && name.size() <= 4 &&
      name.find_first_not_of(swizzle.name) == StringRef::npos)
    return &swizzle;
  const Builtin *found =
      llvm::find_if(getBuiltins(), [&](const Builtin &builtin) {
        return builtin.name == name;
      });
  return found == getBuiltins().end() ? nullptr : found;
}
