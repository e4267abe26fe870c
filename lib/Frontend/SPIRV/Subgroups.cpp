//===- Subgroups.cpp - Votes, shuffles and reductions ---------------------===//

#include "Emitter.h"
#include "kernel/Frontend/Words.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::reader;
using spv::GroupOperation;
using enum spv::Op;
using enum Operator;

/// What it gives for no bit is undefined.
Value Emitter::findBit(ValueRange words, bool isHighest) {
  Value found = getWord(0);
  for (unsigned step : llvm::seq(4U)) {
    unsigned position = isHighest ? step : 3 - step;
    Value word = words[position], here;
    if (isHighest) {
      word = apply(And, word,
                   createLaneMask(builder,
                                  IdOp::create(builder, IdKind::SubgroupSize),
                                  position));
      here = apply(Sub, getWord(32 * position + 31),
                   math::CountLeadingZerosOp::create(builder, word));
    } else {
      here = apply(Add, math::CountTrailingZerosOp::create(builder, word),
                   32 * position);
    }
    found = choose(apply(Unequal, word, 0), here, found);
  }
  return found;
}

Value Emitter::getFirstLane() {
  return findBit(BallotOp::create(builder, getConstant(builder.getI1Type(), 1))
                     .getResults(),
                 /*isHighest=*/false);
}

void Emitter::emitAllEqual() {
  Value lane = getFirstLane(), agrees = getConstant(builder.getI1Type(), 1);
  for (Value own : getScalars(getArgument(0), Domain::Any)) {
    Value first = ShuffleOp::create(builder, ShuffleKind::Index, own, lane);
    agrees = apply(And, agrees,
                   own.getType().isInteger()
                       ? apply(Equal, own, first)
                       : arith::CmpFOp::create(
                             builder, arith::CmpFPredicate::OEQ, own, first));
  }
  define(CombineOp::create(builder, LaneRange::All, Combiner::And, agrees)
             .getResult());
}

bool Emitter::emitVote() {
  auto getVote = [&] {
    return getScalars(getArgument(0), Domain::Bool, 1).front();
  };
  auto getBallot = [&](unsigned index) {
    return getScalars(getArgument(index), Domain::Word, 4);
  };
  auto getBit = [&](Value lane) {
    Scalars words = getBallot(0);
    Value word = selectAmong(words, apply(ShrU, lane, 5));
    return apply(Unequal,
                 apply(And, apply(ShrU, word, apply(And, lane, 31)), 1), 0);
  };
  switch (current.opcode) {
  case OpGroupNonUniformElect:
    define(ElectOp::create(builder).getResult());
    return true;
  case OpGroupNonUniformAll:
  case OpGroupNonUniformAny:
    define(CombineOp::create(builder, LaneRange::All,
                             current.opcode == OpGroupNonUniformAll
                                 ? Combiner::And
                                 : Combiner::Or,
                             getVote())
               .getResult());
    return true;
  case OpGroupNonUniformAllEqual:
    emitAllEqual();
    return true;
  case OpGroupNonUniformBallot:
    define(Scalars(BallotOp::create(builder, getVote()).getResults()));
    return true;
  case OpGroupNonUniformInverseBallot:
    define(getBit(IdOp::create(builder, IdKind::Lane)));
    return true;
  case OpGroupNonUniformBallotBitExtract:
    define(getBit(getIndex(getArgument(1))));
    return true;
  case OpGroupNonUniformBallotBitCount: {
    auto range = static_cast<GroupOperation>(getArgument(0) & 3);
    Scalars words = getBallot(1);
    Value end = IdOp::create(builder, range == GroupOperation::Reduce
                                          ? IdKind::SubgroupSize
                                          : IdKind::Lane);
    define(createVoteCount(
        builder, builder.getLoc(), words,
        apply(Add, end, range == GroupOperation::InclusiveScan)));
    return true;
  }
  case OpGroupNonUniformBallotFindLSB:
  case OpGroupNonUniformBallotFindMSB:
    define(findBit(getBallot(0),
                   current.opcode == OpGroupNonUniformBallotFindMSB));
    return true;
  default:
    return false;
  }
}

bool Emitter::emitExchange() {
  auto shuffle = [&](ShuffleKind kind, Value selector) {
    map(Domain::Any, Domain::Any, [&](ArrayRef<Value> x) {
      return ShuffleOp::create(builder, kind, x[0], selector);
    });
    return true;
  };
  switch (current.opcode) {
  case OpGroupNonUniformBroadcast:
  case OpGroupNonUniformShuffle:
    return shuffle(ShuffleKind::Index, getIndex(getArgument(1)));
  case OpGroupNonUniformShuffleXor:
    return shuffle(ShuffleKind::Xor, getIndex(getArgument(1)));
  case OpGroupNonUniformShuffleUp:
    return shuffle(ShuffleKind::Up, getIndex(getArgument(1)));
  case OpGroupNonUniformShuffleDown:
    return shuffle(ShuffleKind::Down, getIndex(getArgument(1)));
  case OpGroupNonUniformBroadcastFirst:
    return shuffle(ShuffleKind::Index, getFirstLane());
  case OpGroupNonUniformQuadSwap:
    return shuffle(ShuffleKind::Xor, apply(Add, getIndex(getArgument(1)), 1));
  case OpGroupNonUniformQuadBroadcast: {
    Value first = apply(And, IdOp::create(builder, IdKind::Lane), ~3U);
    return shuffle(ShuffleKind::Index,
                   apply(Or, first, getIndex(getArgument(1))));
  }
  default:
    return false;
  }
}

void Emitter::emitCombine(Combiner combiner) {
  uint32_t operation = getArgument(0);
  IntegerAttr cluster;
  if (operation == llvm::to_underlying(GroupOperation::ClusteredReduce)) {
    uint64_t size = module.findInteger(getArgument(2)).value_or(0);
    if (!llvm::isPowerOf2_64(size) || size > 128)
      return fail(
          "a cluster's size must be a constant power of two, up to 128");
    cluster = builder.getI32IntegerAttr(static_cast<int32_t>(size));
    operation = llvm::to_underlying(GroupOperation::Reduce);
  }
  // The two number their ranges alike.
  std::optional<LaneRange> range = symbolizeLaneRange(operation);
  if (!range)
    return emitUnmodelled("with this group operation");
  ++firstArgument;
  map(Domain::Any, Domain::Any, [&](ArrayRef<Value> x) -> Value {
    if (!x[0].getType().isInteger(1))
      return CombineOp::create(builder, *range, combiner, x[0], cluster);
    Value bits = CombineOp::create(builder, *range, combiner,
                                   resize(x[0], builder.getI32Type()), cluster);
    return apply(Unequal, bits, 0);
  });
}

bool Emitter::emitSubgroupOp() {
  using C = Combiner;
  // In the order of their opcodes.
  constexpr Combiner combiners[] = {
      C::Add,  C::Add,  C::Mul, C::Mul, C::MinS, C::MinU, C::MinS, C::MaxS,
      C::MaxU, C::MaxS, C::And, C::Or,  C::Xor,  C::And,  C::Or,   C::Xor};
  spv::Op opcode = current.opcode;
  if (opcode < OpGroupNonUniformElect || opcode > OpGroupNonUniformQuadSwap ||
      module.findInteger(getArgument(0)) !=
          llvm::to_underlying(spv::Scope::Subgroup))
    return false;
  ++firstArgument;
  if (emitVote() || emitExchange())
    return true;
  emitCombine(combiners[llvm::to_underlying(opcode) -
                        llvm::to_underlying(OpGroupNonUniformIAdd)]);
  return true;
}
