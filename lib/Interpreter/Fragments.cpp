//===- Fragments.cpp - Matrices that a subgroup holds ---------------------===//

#include "Workgroup.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::interpreter;

static size_t countElements(FragmentType type) {
  return type.getRows() * type.getColumns();
}

Workgroup::Share Workgroup::getShare(const Invocation &lane,
                                     unsigned operand) const {
  const Meeting &meeting = getMeeting(lane);
  auto type = cast<FragmentType>(meeting.op->getOperand(operand).getType());
  Share share = shares[lane.registers[meeting.operands[operand]]];
  share.resize(llvm::divideCeil(countElements(type), grid.subgroupSize));
  return share;
}

void Workgroup::setShare(Invocation &lane, Share share) {
  // Nothing is freed before the workgroup ends, so the step limit must bound
  // it.
  constexpr uint64_t stepsOfElement = 16;
  findings.operations += stepsOfElement * std::max<size_t>(share.size(), 8);
  lane.fuel -= static_cast<int64_t>(stepsOfElement * share.size());
  lane.registers[program.code[lane.address].result] = shares.size();
  shares.push_back(std::move(share));
}

SmallVector<Bits, 0> Workgroup::gather(const Lanes &lanes,
                                       unsigned operand) const {
  Type type = getMeeting(*lanes.front()).op->getOperand(operand).getType();
  SmallVector<Bits, 0> matrix(countElements(cast<FragmentType>(type)));
  for (const Invocation *lane : lanes) {
    Share share = getShare(*lane, operand);
    for (size_t element = lane->local % grid.subgroupSize;
         element < matrix.size(); element += grid.subgroupSize)
      matrix[element] = share[element / grid.subgroupSize];
  }
  return matrix;
}

void Workgroup::scatter(const Lanes &lanes, ArrayRef<Bits> matrix) {
  for (Invocation *lane : lanes) {
    Share share;
    for (size_t element = lane->local % grid.subgroupSize;
         element < matrix.size(); element += grid.subgroupSize)
      share.push_back(matrix[element]);
    setShare(*lane, std::move(share));
  }
}

// Memory

/// Any lane may be the one to touch it. Whoever races with some lane races with
/// the first or the last, so those two stand for all.
char *Workgroup::touchInTile(TileOpInterface tile, const Lanes &lanes,
                             int64_t element) {
  const Invocation &leader = *lanes.front();
  const Meeting &meeting = getMeeting(leader);
  const Access &site = program.accesses[meeting.access];
  const BoundMemory &binding = bindings[site.memory];
  FragmentType type = tile.getFragmentType();
  uint64_t run = element / type.getColumns(),
           place = element % type.getColumns();
  if (tile.getColumnMajor())
    std::swap(run, place);
  uint64_t bytes = type.getElement().getIntOrFloatBitWidth() / 8;
  uint64_t offset = site.offset + place * bytes;
  for (const Index &index : site.indices) {
    uint32_t position = leader.registers[index.source];
    uint64_t last = position;
    if (&index == &site.indices.back()) {
      position += run * leader.registers[meeting.operands.back()];
      last = position + (place * bytes + bytes - 1) / index.stride;
    }
    if (uint32_t length = index.length ? index.length : binding.lengths[0];
        last >= length) {
      launch.reporter.reportOutOfRange(
          meeting.access, ordering.getInvocation(leader.local), last, length);
      return nullptr;
    }
    offset += position * index.stride;
  }
  for (uint64_t part = offset / site.bytes * site.bytes; part < offset + bytes;
       part += site.bytes)
    for (const Invocation *lane : {lanes.front(), lanes.back()})
      touch(*lane, meeting.access, binding.data + part, /*changes=*/true);
  return binding.data + offset;
}

void Workgroup::runTile(TileOpInterface tile, const Lanes &lanes) {
  FragmentType type = tile.getFragmentType();
  unsigned bytes = type.getElement().getIntOrFloatBitWidth() / 8;
  SmallVector<Bits, 0> matrix = tile.writes()
                                    ? gather(lanes, 0)
                                    : SmallVector<Bits, 0>(countElements(type));
  ordering.advance();
  for (auto [element, bits] : llvm::enumerate(matrix)) {
    char *address = touchInTile(tile, lanes, static_cast<int64_t>(element));
    if (address && tile.writes())
      std::memcpy(address, &bits, bytes);
    else if (address)
      std::memcpy(&bits, address, bytes);
  }
  ordering.advance();
  (tile.writes() ? findings.stores
                 : findings.loads)[llvm::to_underlying(tile.getSpace())] +=
      matrix.size();
  if (!tile.writes())
    scatter(lanes, matrix);
}

// Arithmetic

static double toDouble(Bits bits, Type type) {
  APFloat number(cast<FloatType>(type).getFloatSemantics(),
                 APInt(type.getIntOrFloatBitWidth(), bits));
  return number.convertToDouble();
}

static Bits fromDouble(double value, Type type) {
  APFloat number(value);
  bool isInexact = false;
  number.convert(cast<FloatType>(type).getFloatSemantics(),
                 APFloat::rmNearestTiesToEven, &isInexact);
  return number.bitcastToAPInt().getZExtValue();
}

/// Sums floats in double precision, and rounds once.
static void multiplyAdd(FragmentMultiplyOp op, ArrayRef<Bits> lhs,
                        ArrayRef<Bits> rhs, MutableArrayRef<Bits> sums) {
  Type left = op.getLhs().getType().getElement(),
       right = op.getRhs().getType().getElement(),
       total = op.getType().getElement();
  size_t depth = op.getLhs().getType().getColumns(),
         columns = op.getType().getColumns();
  auto extend = [](Bits bits, Type type, bool isSigned) -> Bits {
    return isSigned ? llvm::SignExtend64(bits, type.getIntOrFloatBitWidth())
                    : bits;
  };
  for (auto [element, sum] : llvm::enumerate(sums)) {
    double real = total.isInteger() ? 0 : toDouble(sum, total);
    for (size_t step : llvm::seq(depth)) {
      Bits a = lhs[element / columns * depth + step],
           b = rhs[step * columns + element % columns];
      if (total.isInteger())
        sum += extend(a, left, op.getSignedLhs()) *
               extend(b, right, op.getSignedRhs());
      else
        real += toDouble(a, left) * toDouble(b, right);
    }
    sum = total.isInteger()
              ? sum & llvm::maxUIntN(total.getIntOrFloatBitWidth())
              : fromDouble(real, total);
  }
}

void Workgroup::runInLane(Operation *op, Invocation &lane) {
  auto getOperand = [&](unsigned index) {
    return lane.registers[getMeeting(lane).operands[index]];
  };
  auto getLength = [&](Type type) {
    return llvm::divideCeil(countElements(cast<FragmentType>(type)),
                            grid.subgroupSize);
  };
  Bits &result = lane.registers[program.code[lane.address].result];
  TypeSwitch<Operation *>(op)
      .Case([&](FragmentLengthOp length) {
        result = getLength(length.getFragmentType());
      })
      .Case([&](FragmentSplatOp splat) {
        setShare(lane, Share(getLength(splat.getType()), getOperand(0)));
      })
      .Case([&](FragmentExtractOp) {
        Share share = getShare(lane, 0);
        result = getOperand(1) < share.size() ? share[getOperand(1)] : 0;
      })
      .Case([&](FragmentInsertOp) {
        Share share = getShare(lane, 1);
        if (getOperand(2) < share.size())
          share[getOperand(2)] = getOperand(0);
        setShare(lane, std::move(share));
      });
}

void Workgroup::runFragmentOp(Operation *op, const Lanes &lanes) {
  if (auto tile = dyn_cast<TileOpInterface>(op))
    return runTile(tile, lanes);
  if (auto multiply = dyn_cast<FragmentMultiplyOp>(op)) {
    SmallVector<Bits, 0> sums = gather(lanes, 2);
    multiplyAdd(multiply, gather(lanes, 0), gather(lanes, 1), sums);
    return scatter(lanes, sums);
  }
  for (Invocation *lane : lanes)
    runInLane(op, *lane);
}
