//===- Operator.cpp - The meaning of integer arithmetic -------------------===//
//
// LLVM's ranges leave out what is undefined there. A division by zero, the
// least integer by -1, and a shift by the width or more all have values here,
// so those rows add them, or give up.
//
//===----------------------------------------------------------------------===//

#include "kernel/Dialect/Kernel/IR/Operator.h"
#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "llvm/IR/InstrTypes.h"

using namespace mlir;
using namespace mlir::kernel;
using llvm::CmpInst;
using llvm::ConstantRange;
using Predicate = arith::CmpIPredicate;
using enum Operator;

namespace {
/// The operands of one application, zero-extended from `width` bits.
struct Values {
  int64_t signedLhs() const { return llvm::SignExtend64(lhs, width); }
  int64_t signedRhs() const { return llvm::SignExtend64(rhs, width); }

  uint64_t lhs, rhs, third;
  unsigned width;
};

/// The ranges of the operands, and the width of the result.
struct Ranges {
  ConstantRange any() const { return ConstantRange::getFull(width); }
  ConstantRange upToLhs() const {
    return ConstantRange::getNonEmpty(APInt::getZero(width),
                                      lhs.getUnsignedMax() + 1);
  }
  /// Whether a shift is by less than the width.
  bool isShort() const { return rhs.getUnsignedMax().ult(width); }
  /// Adds what a division by zero gives.
  ConstantRange orZero(const ConstantRange &result) const {
    return rhs.getUnsignedMin().isZero()
               ? result.unionWith(APInt::getZero(width))
               : result;
  }
  /// The same, and gives up on a divisor that may be -1.
  ConstantRange signedOrZero(const ConstantRange &result) const {
    return rhs.isAllNonNegative() ? orZero(result) : any();
  }
  ConstantRange compare(CmpInst::Predicate predicate) const {
    if (lhs.icmp(predicate, rhs))
      return APInt(1, 1);
    if (lhs.icmp(CmpInst::getInversePredicate(predicate), rhs))
      return APInt(1, 0);
    return any();
  }

  const ConstantRange &lhs, &rhs, &third;
  unsigned width;
};

/// The ops that compute an operator.
struct Ops {
  /// The one to make.
  StringLiteral name;
  bool (*has)(Operation *);
  std::optional<Predicate> predicate;
};

struct Meaning {
  Operator which;
  StringLiteral spelling;
  Ops ops;
  bool isCommutative;
  uint64_t (*evaluate)(Values);
  ConstantRange (*inferRange)(Ranges);
};
} // namespace

template <typename First, typename... Others>
static constexpr Ops ops() {
  return {First::getOperationName(),
          [](Operation *op) { return isa<First, Others...>(op); }};
}

static constexpr Ops comparison(Predicate predicate) {
  return {arith::CmpIOp::getOperationName(), ops<arith::CmpIOp>().has,
          predicate};
}

constexpr bool commutes = true, ordered = false;

static constexpr Meaning meanings[] = {
    {Add, "+", ops<arith::AddIOp>(), commutes,
     [](Values of) -> uint64_t { return of.lhs + of.rhs; },
     [](Ranges of) { return of.lhs.add(of.rhs); }},
    {Sub, "-", ops<arith::SubIOp>(), ordered,
     [](Values of) -> uint64_t { return of.lhs - of.rhs; },
     [](Ranges of) { return of.lhs.sub(of.rhs); }},
    {Mul, "*", ops<arith::MulIOp>(), commutes,
     [](Values of) -> uint64_t { return of.lhs * of.rhs; },
     [](Ranges of) { return of.lhs.multiply(of.rhs); }},
    {DivU, "/", ops<DivUIOp, arith::DivUIOp>(), ordered,
     [](Values of) -> uint64_t { return of.rhs ? of.lhs / of.rhs : 0; },
     [](Ranges of) { return of.orZero(of.lhs.udiv(of.rhs)); }},
    {DivS, "/s", ops<DivSIOp, arith::DivSIOp>(), ordered,
     [](Values of) -> uint64_t {
       return of.signedRhs() == -1 ? -of.lhs
              : of.rhs             ? of.signedLhs() / of.signedRhs()
                                   : 0;
     },
     [](Ranges of) { return of.signedOrZero(of.lhs.sdiv(of.rhs)); }},
    {RemU, "%", ops<RemUIOp, arith::RemUIOp>(), ordered,
     [](Values of) -> uint64_t { return of.rhs ? of.lhs % of.rhs : 0; },
     [](Ranges of) { return of.orZero(of.lhs.urem(of.rhs)); }},
    {RemS, "%s", ops<RemSIOp, arith::RemSIOp>(), ordered,
     [](Values of) -> uint64_t {
       return of.rhs && of.signedRhs() != -1 ? of.signedLhs() % of.signedRhs()
                                             : 0;
     },
     [](Ranges of) { return of.signedOrZero(of.lhs.srem(of.rhs)); }},
    {And, "&", ops<arith::AndIOp>(), commutes,
     [](Values of) -> uint64_t { return of.lhs & of.rhs; },
     [](Ranges of) { return of.lhs.binaryAnd(of.rhs); }},
    {Or, "|", ops<arith::OrIOp>(), commutes,
     [](Values of) -> uint64_t { return of.lhs | of.rhs; },
     [](Ranges of) { return of.lhs.binaryOr(of.rhs); }},
    {Xor, "^", ops<arith::XOrIOp>(), commutes,
     [](Values of) -> uint64_t { return of.lhs ^ of.rhs; },
     [](Ranges of) { return of.lhs.binaryXor(of.rhs); }},
    {Shl, "<<", ops<ShLIOp, arith::ShLIOp>(), ordered,
     [](Values of) -> uint64_t {
       return of.rhs < of.width ? of.lhs << of.rhs : 0;
     },
     [](Ranges of) { return of.isShort() ? of.lhs.shl(of.rhs) : of.any(); }},
    {ShrU, ">>", ops<ShRUIOp, arith::ShRUIOp>(), ordered,
     [](Values of) -> uint64_t {
       return of.rhs < of.width ? of.lhs >> of.rhs : 0;
     },
     [](Ranges of) {
       return of.isShort() ? of.lhs.lshr(of.rhs) : of.upToLhs();
     }},
    {ShrS, ">>s", ops<ShRSIOp, arith::ShRSIOp>(), ordered,
     [](Values of) -> uint64_t {
       return of.signedLhs() >> std::min<uint64_t>(of.rhs, 63);
     },
     [](Ranges of) { return of.isShort() ? of.lhs.ashr(of.rhs) : of.any(); }},
    {MinU, "min", ops<arith::MinUIOp>(), commutes,
     [](Values of) -> uint64_t { return std::min(of.lhs, of.rhs); },
     [](Ranges of) { return of.lhs.umin(of.rhs); }},
    {MinS, "mins", ops<arith::MinSIOp>(), commutes,
     [](Values of) -> uint64_t {
       return std::min(of.signedLhs(), of.signedRhs());
     },
     [](Ranges of) { return of.lhs.smin(of.rhs); }},
    {MaxU, "max", ops<arith::MaxUIOp>(), commutes,
     [](Values of) -> uint64_t { return std::max(of.lhs, of.rhs); },
     [](Ranges of) { return of.lhs.umax(of.rhs); }},
    {MaxS, "maxs", ops<arith::MaxSIOp>(), commutes,
     [](Values of) -> uint64_t {
       return std::max(of.signedLhs(), of.signedRhs());
     },
     [](Ranges of) { return of.lhs.smax(of.rhs); }},
    {Equal, "==", comparison(Predicate::eq), commutes,
     [](Values of) -> uint64_t { return of.lhs == of.rhs; },
     [](Ranges of) { return of.compare(CmpInst::ICMP_EQ); }},
    {Unequal, "!=", comparison(Predicate::ne), commutes,
     [](Values of) -> uint64_t { return of.lhs != of.rhs; },
     [](Ranges of) { return of.compare(CmpInst::ICMP_NE); }},
    {LessU, "<", comparison(Predicate::ult), ordered,
     [](Values of) -> uint64_t { return of.lhs < of.rhs; },
     [](Ranges of) { return of.compare(CmpInst::ICMP_ULT); }},
    {LessS, "<s", comparison(Predicate::slt), ordered,
     [](Values of) -> uint64_t { return of.signedLhs() < of.signedRhs(); },
     [](Ranges of) { return of.compare(CmpInst::ICMP_SLT); }},
    {AtMostU, "<=", comparison(Predicate::ule), ordered,
     [](Values of) -> uint64_t { return of.lhs <= of.rhs; },
     [](Ranges of) { return of.compare(CmpInst::ICMP_ULE); }},
    {AtMostS, "<=s", comparison(Predicate::sle), ordered,
     [](Values of) -> uint64_t { return of.signedLhs() <= of.signedRhs(); },
     [](Ranges of) { return of.compare(CmpInst::ICMP_SLE); }},
    {Select, "select", ops<arith::SelectOp>(), ordered,
     [](Values of) -> uint64_t { return of.lhs ? of.rhs : of.third; },
     [](Ranges of) { return of.rhs.unionWith(of.third); }},
    {ExtendU, "extend", ops<arith::ExtUIOp, arith::BitcastOp>(), ordered,
     [](Values of) -> uint64_t { return of.lhs; },
     [](Ranges of) { return of.lhs.zeroExtend(of.width); }},
    {ExtendS, "extends", ops<arith::ExtSIOp>(), ordered,
     [](Values of) -> uint64_t { return of.signedLhs(); },
     [](Ranges of) { return of.lhs.signExtend(of.width); }},
    {Truncate, "truncate", ops<arith::TruncIOp>(), ordered,
     [](Values of) -> uint64_t { return of.lhs; },
     [](Ranges of) { return of.lhs.truncate(of.width); }}};

static constexpr bool isInOrder() {
  for (size_t row = 0; row < std::size(meanings); ++row)
    if (meanings[row].which != static_cast<Operator>(row))
      return false;
  return std::end(meanings)[-1].which == Truncate;
}
static_assert(isInOrder(), "each operator needs its row");

static const Meaning &getMeaning(Operator which) {
  return meanings[llvm::to_underlying(which)];
}

bool kernel::isCommutative(Operator which) {
  return getMeaning(which).isCommutative;
}

StringRef kernel::getSpelling(Operator which) {
  return getMeaning(which).spelling;
}

uint64_t kernel::evaluate(Operator which, unsigned operandWidth, uint64_t first,
                          uint64_t second, uint64_t third) {
  return getMeaning(which).evaluate({first, second, third, operandWidth});
}

ConstantRange kernel::inferRange(Operator which,
                                 ArrayRef<ConstantRange> operands,
                                 unsigned width) {
  return getMeaning(which).inferRange({operands.front(),
                                       operands[operands.size() > 1],
                                       operands.back(), width});
}

/// `a > b` is `b < a`, and `a >= b` is `b <= a`.
static std::optional<Predicate> getMirror(Predicate predicate) {
  using enum arith::CmpIPredicate;
  for (auto [greater, less] :
       {std::pair(ugt, ult), {uge, ule}, {sgt, slt}, {sge, sle}})
    if (predicate == greater)
      return less;
  return std::nullopt;
}

std::optional<Application> kernel::getApplication(Operation *op) {
  SmallVector<Value, 3> operands = op->getOperands();
  std::optional<Predicate> predicate;
  if (auto test = dyn_cast<arith::CmpIOp>(op)) {
    predicate = getMirror(test.getPredicate()).value_or(test.getPredicate());
    if (predicate != test.getPredicate())
      std::swap(operands[0], operands[1]);
  }
  for (const Meaning &meaning : meanings)
    if (meaning.ops.predicate == predicate && meaning.ops.has(op))
      return Application{meaning.which, std::move(operands)};
  return std::nullopt;
}

Value kernel::createApplication(ImplicitLocOpBuilder &builder, Operator which,
                                ValueRange operands, Type type) {
  const Ops &ops = getMeaning(which).ops;
  if (ops.predicate)
    return arith::CmpIOp::create(builder, *ops.predicate, operands[0],
                                 operands[1]);
  OperationState state(builder.getLoc(), ops.name, operands, type);
  return static_cast<OpBuilder &>(builder).create(state)->getResult(0);
}

std::optional<uint64_t> kernel::getConstantBits(Operation *op) {
  auto constant = dyn_cast<arith::ConstantOp>(op);
  if (!constant)
    return std::nullopt;
  if (auto integer = dyn_cast<IntegerAttr>(constant.getValue()))
    return integer.getValue().getZExtValue();
  if (auto number = dyn_cast<FloatAttr>(constant.getValue()))
    return number.getValue().bitcastToAPInt().getZExtValue();
  return std::nullopt;
}
