//===- SplitComposites.cpp - Make every value a scalar --------------------===//
//
// A small composite becomes the list of its scalars. A large one becomes a
// private copy that nothing changes, so that code grows with the depth of a
// type and not with its length.
//
//===----------------------------------------------------------------------===//

#include "Demote.h"
#include "kernel/Dialect/Kernel/IR/KernelOps.h"
#include "kernel/Transforms/Passes.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::kernel {
#define GEN_PASS_DEF_SPLITCOMPOSITESPASS
#include "kernel/Transforms/Passes.h.inc"
} // namespace mlir::kernel

using namespace mlir;
using namespace mlir::kernel;

static bool isLarge(Type type) { return getScalarCount(type) > 64; }

static bool touchesComposite(Operation *op) {
  auto isCompositeData = [](Type type) {
    return isComposite(type) && isDataType(type);
  };
  return llvm::any_of(op->getOperandTypes(), isCompositeData) ||
         llvm::any_of(op->getResultTypes(), isCompositeData);
}

namespace {

struct Place {
  Value root;
  SmallVector<Value> path;
  bool inBounds = true;
  /// Loads from it are `uniform`, or stores to it `exclusive`.
  bool isMarked = false;

  Place at(Value index) const {
    Place part = *this;
    part.path.push_back(index);
    return part;
  }
};

/// What stands for a value: `copy` if it is large, or else `scalars`.
struct Parts {
  SmallVector<Value> scalars;
  Place copy;
};

class Splitter {
public:
  explicit Splitter(MLIRContext *context)
      : builder(UnknownLoc::get(context), context) {}

  LogicalResult split(Operation *op);

private:
  Parts get(Value value) {
    return isComposite(value.getType()) ? parts.lookup(value) : Parts{{value}};
  }
  void set(Value value, Parts replacement);
  Value constant(int64_t value) {
    return createI32(builder, builder.getLoc(), value);
  }

  /// The caller fills all of it.
  Place makeCopy(Type type) {
    auto variable = VariableOp::create(builder, "", type);
    variable->setAttr(overwrittenAttrName, builder.getUnitAttr());
    return {variable};
  }
  void forEachScalar(const Place &place, Type type,
                     function_ref<void(const Place &)> visit);
  void copy(const Place &from, const Place &to, Type type);
  Parts load(const Place &place, Type type);
  void store(const Parts &value, const Place &place, Type type);

  void compose(Value result, ValueRange operands);
  void extract(Value result, Value composite, int64_t position);
  void select(arith::SelectOp op);
  LogicalResult splitVectorOp(Operation *op);
  void splitElementwise(Operation *op);

  ImplicitLocOpBuilder builder;
  DenseMap<Value, Parts> parts;
};

struct SplitCompositesPass
    : kernel::impl::SplitCompositesPassBase<SplitCompositesPass> {
  void runOnOperation() override {
    FuncOp kernel = getOperation();
    kernel.walk([](Operation *op) {
      if (touchesComposite(op))
        demoteToVariables(op);
    });
    SmallVector<Operation *> ops;
    kernel.walk([&](Operation *op) {
      if (touchesComposite(op))
        ops.push_back(op);
    });
    Splitter splitter(&getContext());
    for (Operation *op : ops)
      if (failed(splitter.split(op))) {
        op->emitOpError("cannot take or give a composite in a kernel");
        return signalPassFailure();
      }
    for (Operation *op : llvm::reverse(ops))
      op->erase();
  }
};

} // namespace

void Splitter::set(Value value, Parts replacement) {
  if (isComposite(value.getType()))
    parts[value] = std::move(replacement);
  else
    value.replaceAllUsesWith(replacement.scalars.front());
}

void Splitter::forEachScalar(const Place &place, Type type,
                             function_ref<void(const Place &)> visit) {
  if (!isComposite(type))
    return visit(place);
  if (getScalarCount(type) != 0)
    for (int64_t position : llvm::seq(getPartCount(type)))
      forEachScalar(place.at(constant(position)), getPartType(type, position),
                    visit);
}

void Splitter::copy(const Place &from, const Place &to, Type type) {
  if (!isLarge(type))
    return store(load(from, type), to, type);
  if (isa<StructType>(type)) {
    for (int64_t position : llvm::seq(getPartCount(type))) {
      Value index = constant(position);
      copy(from.at(index), to.at(index), getPartType(type, position));
    }
    return;
  }
  Value zero = constant(0), length = constant(getPartCount(type));
  auto loop = scf::ForOp::create(builder, zero, length, constant(1));
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(loop.getBody());
  Value index = loop.getInductionVar();
  copy(from.at(index), to.at(index), getPartType(type));
}

Parts Splitter::load(const Place &place, Type type) {
  Parts value;
  if (isLarge(type)) {
    value.copy = makeCopy(type);
    copy(place, value.copy, type);
    return value;
  }
  forEachScalar(place, type, [&](const Place &scalar) {
    value.scalars.push_back(LoadOp::create(builder, scalar.root, scalar.path,
                                           scalar.inBounds, scalar.isMarked));
  });
  return value;
}

void Splitter::store(const Parts &value, const Place &place, Type type) {
  if (isLarge(type))
    return copy(value.copy, place, type);
  const Value *next = value.scalars.begin();
  forEachScalar(place, type, [&](const Place &scalar) {
    StoreOp::create(builder, *next++, scalar.root, scalar.path, scalar.inBounds,
                    scalar.isMarked);
  });
}

void Splitter::compose(Value result, ValueRange operands) {
  Parts whole;
  if (isLarge(result.getType()))
    whole.copy = makeCopy(result.getType());
  for (auto [position, operand] : llvm::enumerate(operands)) {
    if (whole.copy.root)
      store(get(operand), whole.copy.at(constant(position)), operand.getType());
    else
      llvm::append_range(whole.scalars, get(operand).scalars);
  }
  set(result, std::move(whole));
}

void Splitter::extract(Value result, Value composite, int64_t position) {
  Parts whole = get(composite);
  if (whole.copy.root) {
    Place part = whole.copy.at(constant(position));
    return set(result, isLarge(result.getType())
                           ? Parts{{}, part}
                           : load(part, result.getType()));
  }
  uint64_t first = 0;
  for (int64_t earlier : llvm::seq(position))
    first += getScalarCount(getPartType(composite.getType(), earlier));
  set(result, {SmallVector<Value>(
                  ArrayRef(whole.scalars)
                      .slice(first, getScalarCount(result.getType())))});
}

void Splitter::select(arith::SelectOp op) {
  if (!isLarge(op.getType()))
    return splitElementwise(op);
  Place chosen = makeCopy(op.getType());
  auto branch = scf::IfOp::create(builder, op.getCondition(),
                                  /*withElseRegion=*/true);
  builder.setInsertionPointToStart(branch.thenBlock());
  store(get(op.getTrueValue()), chosen, op.getType());
  builder.setInsertionPointToStart(branch.elseBlock());
  store(get(op.getFalseValue()), chosen, op.getType());
  set(op, {{}, chosen});
}

void Splitter::splitElementwise(Operation *op) {
  Type type = op->getResult(0).getType();
  Parts result;
  for (uint64_t position : llvm::seq(getScalarCount(type))) {
    Operation *scalar = builder.clone(*op);
    for (OpOperand &operand : scalar->getOpOperands())
      if (isComposite(operand.get().getType()))
        operand.set(parts[operand.get()].scalars[position]);
    scalar->getResult(0).setType(isa<arith::SelectOp>(op)
                                     ? scalar->getOperand(1).getType()
                                     : getPartType(type));
    result.scalars.push_back(scalar->getResult(0));
  }
  set(op->getResult(0), std::move(result));
}

/// The one constant position of a `vector.extract` or `vector.insert`.
template <typename Op>
static std::optional<int64_t> getComponent(Op op) {
  ArrayRef<int64_t> position = op.getStaticPosition();
  if (position.size() != 1 || position[0] < 0)
    return std::nullopt;
  return position[0];
}

LogicalResult Splitter::splitVectorOp(Operation *op) {
  if (op->getNumResults() != 1 || !isDataType(op->getResult(0).getType()) ||
      !llvm::all_of(op->getOperandTypes(), isDataType))
    return failure();
  Value result = op->getResult(0);
  if (op->hasTrait<OpTrait::Elementwise>()) {
    splitElementwise(op);
  } else if (isa<vector::FromElementsOp>(op)) {
    compose(result, op->getOperands());
  } else if (isa<vector::BroadcastOp>(op)) {
    SmallVector<Value> scalars = get(op->getOperand(0)).scalars;
    scalars.resize(getPartCount(result.getType()), scalars.front());
    set(result, {scalars});
  } else if (auto take = dyn_cast<vector::ExtractOp>(op);
             take && getComponent(take)) {
    extract(result, take.getSource(), *getComponent(take));
  } else if (auto put = dyn_cast<vector::InsertOp>(op);
             put && getComponent(put)) {
    Parts changed = get(put.getDest());
    changed.scalars[*getComponent(put)] = put.getValueToStore();
    set(result, changed);
  } else {
    return failure();
  }
  return success();
}

LogicalResult Splitter::split(Operation *op) {
  builder.setInsertionPoint(op);
  builder.setLoc(op->getLoc());
  for (Value operand : op->getOperands())
    if (isComposite(operand.getType()) && !parts.contains(operand))
      return failure();
  LogicalResult result = success();
  TypeSwitch<Operation *>(op)
      .Case([&](LoadOp op) {
        set(op, load({op.getRoot(), op.getIndices(), op.getInBounds(),
                      op.getUniform()},
                     op.getType()));
      })
      .Case([&](StoreOp op) {
        store(get(op.getValue()),
              {op.getRoot(), op.getIndices(), op.getInBounds(),
               op.getExclusive()},
              op.getValue().getType());
      })
      .Case([&](ComposeOp op) { compose(op, op.getParts()); })
      .Case([&](ExtractOp op) {
        extract(op, op.getComposite(), op.getPosition());
      })
      .Case([&](arith::SelectOp op) { select(op); })
      .Case([&](arith::ConstantOp op) {
        auto elements = dyn_cast<DenseElementsAttr>(op.getValue());
        result = success(elements != nullptr);
        Parts value;
        if (elements)
          for (Attribute element : elements.getValues<Attribute>())
            value.scalars.push_back(
                arith::ConstantOp::create(builder, cast<TypedAttr>(element)));
        set(op, value);
      })
      .Default([&](Operation *op) { result = splitVectorOp(op); });
  return result;
}
