//===- MemRefAccesses.cpp - Loads, stores and atomics of memrefs ----------===//

#include "Upstream.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::upstream;
using Values = SmallVector<Value>;

Values upstream::createGuarded(ImplicitLocOpBuilder &builder, Value condition,
                               ValueRange otherwise,
                               function_ref<Values()> body) {
  if (matchPattern(condition, m_One()))
    return body();
  auto branch = scf::IfOp::create(builder, otherwise.getTypes(), condition,
                                  /*addThenBlock=*/true, /*addElseBlock=*/true);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToEnd(branch.thenBlock());
  scf::YieldOp::create(builder, body());
  builder.setInsertionPointToEnd(branch.elseBlock());
  scf::YieldOp::create(builder, otherwise);
  return branch.getResults();
}

/// Between what a memref holds, and what its root does.
static Value convert(ImplicitLocOpBuilder &builder, Value value, Type type) {
  if (value.getType() == type)
    return value;
  if (type.isIndex())
    return toIndex(builder, convert(builder, value, builder.getI32Type()));
  if (value.getType().isIndex())
    return convert(builder, toWord(builder, value), type);
  return arith::BitcastOp::create(builder, type, value);
}

static Type getRootElement(const View &view) {
  return view.table
             ? view.table.getElementType()
             : getPartType(cast<RefType>(view.root.getType()).getElement());
}

Value MemRefs::load(ImplicitLocOpBuilder &builder, Value memref,
                    Value position) {
  const View &view = views[memref];
  Value element =
      view.table ? LookupOp::create(builder, getRootElement(view), position,
                                    view.table)
                       .getResult()
                 : LoadOp::create(builder, view.root, position).getResult();
  return convert(builder, element,
                 cast<MemRefType>(memref.getType()).getElementType());
}

void MemRefs::store(ImplicitLocOpBuilder &builder, Value value, Value memref,
                    Value position) {
  const View &view = views[memref];
  StoreOp::create(builder, convert(builder, value, getRootElement(view)),
                  view.root, position);
}

static Value isBelow(ImplicitLocOpBuilder &builder, Value index, Value size) {
  return builder.createOrFold<arith::CmpIOp>(arith::CmpIPredicate::ult, index,
                                             size);
}

/// An index past the end of its row would land in the next, and an access that
/// is out of range must not happen. One dimension needs only the root's check.
std::pair<Value, Value> MemRefs::locate(ImplicitLocOpBuilder &builder,
                                        Value memref, ValueRange indices) {
  const View &view = views[memref];
  Value position = view.offset,
        fits = arith::ConstantOp::create(builder, builder.getBoolAttr(true));
  for (auto [index, size, stride] :
       llvm::zip_equal(indices, view.sizes, view.strides)) {
    Value word = toWord(builder, index);
    position = builder.createOrFold<arith::AddIOp>(
        builder.createOrFold<arith::MulIOp>(word, stride), position);
    if (indices.size() > 1)
      fits = builder.createOrFold<arith::AndIOp>(isBelow(builder, word, size),
                                                 fits);
  }
  return {position, fits};
}

void MemRefs::raiseRun(Operation *op, const Run &run) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  View view = views[run.memref];
  Type element = cast<MemRefType>(run.memref.getType()).getElementType();
  bool isOne = run.type == element;
  auto spread = [&](Value value, int64_t position) -> Value {
    return isOne || !isa<VectorType>(value.getType())
               ? value
               : vector::ExtractOp::create(builder, value, position);
  };
  auto [start, fits] = locate(builder, run.memref, run.indices);
  size_t dimension = run.dimension.value_or(view.sizes.size() - 1);
  Values elements;
  for (int64_t step :
       llvm::seq(isOne ? 1 : cast<VectorType>(run.type).getNumElements())) {
    Value distance = createI32(builder, op->getLoc(), step), position = start,
          happens = fits;
    if (dimension < view.sizes.size())
      position = builder.createOrFold<arith::AddIOp>(
          start, builder.createOrFold<arith::MulIOp>(view.strides[dimension],
                                                     distance));
    if (dimension < view.sizes.size() && run.stopsAtEnd) {
      Value index = builder.createOrFold<arith::AddIOp>(
          toWord(builder, run.indices[dimension]), distance);
      happens = builder.createOrFold<arith::AndIOp>(
          isBelow(builder, index, view.sizes[dimension]), happens);
    }
    if (run.mask)
      happens =
          builder.createOrFold<arith::AndIOp>(spread(run.mask, step), happens);
    Values otherwise;
    if (!run.stored)
      otherwise = {run.padding ? spread(run.padding, step)
                               : createZero(builder, op->getLoc(), element)};
    llvm::append_range(
        elements, createGuarded(builder, happens, otherwise, [&]() -> Values {
          if (!run.stored)
            return {load(builder, run.memref, position)};
          store(builder, spread(run.stored, step), run.memref, position);
          return {};
        }));
  }
  if (!run.stored)
    op->getResult(0).replaceAllUsesWith(
        isOne ? elements.front() : fromElements(builder, run.type, elements));
}

// Atomics

static std::optional<AtomicKind> getAtomicKind(arith::AtomicRMWKind kind) {
  using enum arith::AtomicRMWKind;
  static constexpr std::pair<arith::AtomicRMWKind, AtomicKind> kinds[] = {
      {addi, AtomicKind::Add},        {addf, AtomicKind::AddF},
      {assign, AtomicKind::Exchange}, {andi, AtomicKind::And},
      {ori, AtomicKind::Or},          {xori, AtomicKind::Xor},
      {mins, AtomicKind::MinS},       {minu, AtomicKind::MinU},
      {maxs, AtomicKind::MaxS},       {maxu, AtomicKind::MaxU}};
  for (auto [each, own] : kinds)
    if (each == kind)
      return own;
  return std::nullopt;
}

/// Tries until nobody has changed the bits in between. Gives the former value.
static Value createRetryLoop(ImplicitLocOpBuilder &builder, Value root,
                             Value position,
                             function_ref<Value(Value)> change) {
  Value first =
      AtomicOp::create(builder, AtomicKind::Load, root, position, ValueRange());
  auto loop =
      scf::WhileOp::create(builder, first.getType(), first, nullptr, nullptr);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToEnd(loop.getBeforeBody());
  Value seen = loop.getBeforeArguments().front(), changed = change(seen);
  Value found = AtomicOp::create(builder, AtomicKind::CompareExchange, root,
                                 position, ValueRange{seen, changed});
  Type bits = builder.getIntegerType(first.getType().getIntOrFloatBitWidth());
  Value seenBits = convert(builder, seen, bits);
  scf::ConditionOp::create(
      builder,
      arith::CmpIOp::create(builder, arith::CmpIPredicate::ne,
                            convert(builder, found, bits), seenBits),
      found);
  builder.setInsertionPointToEnd(loop.getAfterBody());
  scf::YieldOp::create(builder, loop.getAfterArguments());
  return loop.getResult(0);
}

LogicalResult MemRefs::raiseAtomic(Operation *op, Value memref,
                                   ValueRange indices) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  View view = views[memref];
  Type type = op->getResult(0).getType();
  if (getRootElement(view) != type ||
      !(type.isInteger(32) || type.isInteger(64) || type.isF32()) ||
      cast<RefType>(view.root.getType()).getSpace() == Space::Private)
    return refuse(op) << ", unless it changes an i32, an i64 or an f32 that "
                         "others can see";
  auto plain = dyn_cast<memref::AtomicRMWOp>(op);
  auto change = [&](Value seen) -> Value {
    if (plain)
      return arith::getReductionOp(plain.getKind(), builder, op->getLoc(), seen,
                                   plain.getValue());
    IRMapping values;
    Block &body = op->getRegion(0).front();
    values.map(body.getArgument(0), seen);
    for (Operation &each : body.without_terminator())
      builder.clone(each, values);
    return values.lookupOrDefault(body.getTerminator()->getOperand(0));
  };
  auto [position, fits] = locate(builder, memref, indices);
  op->replaceAllUsesWith(createGuarded(
      builder, fits, createZero(builder, op->getLoc(), type),
      [&, position = position]() -> Values {
        if (std::optional<AtomicKind> kind =
                plain ? getAtomicKind(plain.getKind()) : std::nullopt)
          return {AtomicOp::create(builder, *kind, view.root, position,
                                   plain.getValue())};
        return {createRetryLoop(builder, view.root, position, change)};
      }));
  return success();
}

// The ops

std::optional<MemRefs::Run> MemRefs::getRun(Operation *op) {
  auto ofTransfer = [](auto transfer, Value stored,
                       Value padding) -> std::optional<Run> {
    AffineMap map = transfer.getPermutationMap();
    if (map.getNumResults() != 1)
      return std::nullopt;
    auto along = dyn_cast<AffineDimExpr>(map.getResult(0));
    return Run{transfer.getBase(),
               transfer.getIndices(),
               transfer.getVectorType(),
               stored,
               transfer.getMask(),
               padding,
               along ? along.getPosition() : UINT_MAX,
               !transfer.isDimInBounds(0)};
  };
  return TypeSwitch<Operation *, std::optional<Run>>(op)
      .Case<memref::LoadOp, vector::LoadOp>([](auto load) {
        return Run{load->getOperand(0), load.getIndices(), load.getType()};
      })
      .Case<memref::StoreOp, vector::StoreOp>([](auto store) {
        return Run{store->getOperand(1), store.getIndices(),
                   store.getValueToStore().getType(), store.getValueToStore()};
      })
      .Case([](vector::MaskedLoadOp load) {
        return Run{load.getBase(), load.getIndices(), load.getType(),
                   nullptr,        load.getMask(),    load.getPassThru()};
      })
      .Case([](vector::MaskedStoreOp store) {
        return Run{store.getBase(), store.getIndices(), store.getVectorType(),
                   store.getValueToStore(), store.getMask()};
      })
      .Case([&](vector::TransferReadOp read) {
        return ofTransfer(read, nullptr, read.getPadding());
      })
      .Case([&](vector::TransferWriteOp write) {
        return ofTransfer(write, write.getVector(), nullptr);
      })
      .Default(std::optional<Run>());
}

LogicalResult MemRefs::raiseAccess(Operation *op) {
  std::optional<Run> run = getRun(op);
  bool isAtomic = isa<memref::AtomicRMWOp, memref::GenericAtomicRMWOp>(op);
  if (!run && isa<VectorTransferOpInterface>(op))
    return refuse(op) << ", unless its vector has one dimension";
  if (!run && !isAtomic)
    return refuse(op);
  // An atomic's indices follow its memref.
  OperandRange place =
      op->getOperands().drop_front(isa<memref::AtomicRMWOp>(op));
  Value memref = run ? run->memref : place.front();
  if (!views.contains(memref) ||
      (views[memref].table && (isAtomic || run->stored)))
    return refuse(op)
           << ", since it is not known to have memory that it may use so";
  if (isAtomic)
    return raiseAtomic(op, memref, place.drop_front());
  Type element = cast<MemRefType>(memref.getType()).getElementType();
  if (run->type != element &&
      (!isValueType(run->type) || getElementTypeOrSelf(run->type) != element))
    return refuse(op)
           << ", unless it takes one row of up to 64 of the memref's elements";
  raiseRun(op, *run);
  return success();
}
