//===- DeviceEmitter.cpp - Emit device code -------------------------------===//

#include "DeviceEmitter.h"
#include "kernel/Dialect/Kernel/IR/Preconditions.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::miri;
using arith::CmpIPredicate;

Type miri::getStoredType(MLIRContext *context, TypeRef type) {
  if (type->is(DataType::Array))
    return ArrayType::get(type->length,
                          getStoredType(context, type->getElement()));
  if (type->hasComponents())
    return VectorType::get(type->length,
                           getStoredType(context, type->getElement()));
  if (type->is(DataType::Integer) && !type->isSigned)
    return IntegerType::get(context, type->bits, IntegerType::Unsigned);
  return getSimpleType(context, type, Side::Device);
}

Type DeviceEmitter::getType(TypeRef type) {
  if (type->is(DataType::Array))
    return ArrayType::get(type->length, getType(type->getElement()));
  return getSimpleType(builder.getContext(), type, side);
}

//===----------------------------------------------------------------------===//
// Functions and entry points
//===----------------------------------------------------------------------===//

void DeviceEmitter::emitFunction(const Function &function, func::FuncOp op) {
  builder.setInsertionPointToStart(op.addEntryBlock());
  for (auto [parameter, value] :
       llvm::zip_equal(function.parameters, op.getArguments()))
    variables[parameter] = value;
  func::ReturnOp::create(builder, op.getLoc(), emitBody(function));
}

void DeviceEmitter::enter(FuncOp op) {
  kernel = op;
  builder.setInsertionPointToStart(&op.getBody().front());
}

Value DeviceEmitter::addUniform(StringRef name, Type type, Location location) {
  Value parameter =
      kernel.addParameter(name, RefType::get(type, Space::Uniform), location);
  return LoadOp::create(builder, location, parameter, ValueRange());
}

void DeviceEmitter::addParameter(const Variable &variable, bool isWritten) {
  Location location = module.locate(variable.name);
  Type type = getStoredType(builder.getContext(), variable.type);
  std::string name = variable.name == "_"
                         ? phrase("_.{}", kernel.getNumArguments())
                         : variable.name.str();
  variables[&variable] =
      variable.isResident
          ? kernel.addParameter(
                name, RefType::get(type, Space::Storage, !isWritten), location)
          : addUniform(name, type, location);
}

static ClaimAttr fillInBlockShape(ClaimAttr claim, FuncOp kernel) {
  ClaimBuilder builder(kernel.getContext());
  if (StringAttr name = claim.getParameterName();
      name && name == blockShapeName)
    return builder.getConstant(kernel.getWorkgroupSize()[claim.getNumber()]);
  if (claim.isLeaf())
    return claim;
  return builder.get(
      claim.getKind(),
      llvm::map_to_vector(claim.getOperands(), [&](ClaimAttr operand) {
        return fillInBlockShape(operand, kernel);
      }));
}

void DeviceEmitter::emitKernel(const Function &function, FuncOp op) {
  enter(op);
  for (const Variable *parameter : function.parameters)
    addParameter(*parameter, parameter->role == Variable::Out);
  for (PreconditionAttr stated : function.preconditions)
    addPrecondition(op, fillInBlockShape(stated.getClaim(), op),
                    stated.getText());
  emitBody(function);
}

void DeviceEmitter::emitForall(
    const Function &function, FuncOp op, ArrayRef<Extent> extents,
    const DenseMap<const Variable *, TypedAttr> &constants) {
  enter(op);
  Location location = op.getLoc();
  auto uses = findBufferUses(*function.body);
  for (const Variable *capture : function.captures.keys()) {
    if (TypedAttr constant = constants.lookup(capture))
      variables[capture] =
          arith::ConstantOp::create(builder, location, constant);
    else
      addParameter(*capture, uses.lookup(capture).mayChange());
  }

  Value isInside;
  for (auto [name, extent] : llvm::zip_equal(function.parameters, extents)) {
    Arithmetic arithmetic(builder, module.locate(name->name), side);
    auto obtain = [&, name = name](std::optional<int64_t> known, StringRef what,
                                   TypeRef type) {
      return known ? arithmetic.createConstant(type, *known, 0)
                   : addUniform(phrase("{}.{}", name->name, what),
                                getStoredType(builder.getContext(), type),
                                location);
    };
    Value id = arithmetic.create<IdOp>(IdKind::Global, extent.axis);
    variables[name] =
        extent.start == 0
            ? id
            : arithmetic.create<arith::AddIOp>(
                  id, obtain(extent.start, "start", module.getTypes().integer));
    if (extent.count && *extent.count % op.getWorkgroupSize()[extent.axis] == 0)
      continue;
    Value isBelow = arithmetic.create<arith::CmpIOp>(
        CmpIPredicate::ult, id,
        obtain(extent.count, "count", module.getTypes().u32));
    isInside = isInside ? arithmetic.create<arith::AndIOp>(isInside, isBelow)
                        : isBelow;
  }
  if (isInside)
    builder.setInsertionPointToStart(
        scf::IfOp::create(builder, location, isInside).thenBlock());
  emitBody(function);
}

Value miri::createIdentity(Arithmetic arithmetic, Operator op, TypeRef type) {
  return op == Operator::Add ? arithmetic.createConstant(type, 0, -0.0)
                             : arithmetic.createConstant(type, 1, 1.0);
}

/// Each invocation folds the elements that are a whole grid apart, and the
/// workgroup then folds those totals as a tree in shared memory.
void DeviceEmitter::emitReduction(const Node &reduce, FuncOp op) {
  enter(op);
  Location location = op.getLoc();
  Arithmetic arithmetic = at(reduce);
  Type element = getStoredType(builder.getContext(), reduce.type);
  auto addBuffer = [&](StringRef name, bool isReadOnly) {
    Type array = ArrayType::get(ShapedType::kDynamic, element);
    return op.addParameter(
        name, RefType::get(array, Space::Storage, isReadOnly), location);
  };
  auto fold = [&](Value total, Value memory, Value index) {
    Value next = LoadOp::create(builder, location, memory, index);
    return arithmetic.createBinary(reduce.op, {total, reduce.type},
                                   {next, reduce.type});
  };
  auto number = [&](int64_t value) {
    return createI32(builder, location, value);
  };

  Value input = addBuffer("input", /*isReadOnly=*/true);
  Value count = addUniform("count", builder.getI32Type(), location);
  Value start = addUniform("start", element, location);
  Value output = addBuffer("output", /*isReadOnly=*/false);
  Value totals =
      SharedOp::create(builder, location, "totals",
                       ArrayType::get(reductionWidth, getType(reduce.type)));
  Value me = arithmetic.create<IdOp>(IdKind::Local, 0U);
  Value first = arithmetic.create<IdOp>(IdKind::Global, 0U);
  Value groups = arithmetic.create<IdOp>(IdKind::WorkgroupCount, 0U);
  Value stride =
      arithmetic.create<arith::MulIOp>(groups, number(reductionWidth));
  auto walk = scf::ForOp::create(
      builder, location, first, count, stride,
      createIdentity(arithmetic, reduce.op, reduce.type),
      [&](OpBuilder &, Location, Value index, ValueRange total) {
        scf::YieldOp::create(builder, location, fold(total[0], input, index));
      });
  StoreOp::create(builder, location, walk.getResult(0), totals, me);

  auto enterIfBelow = [&](Value limit) {
    Value isBelow =
        arithmetic.create<arith::CmpIOp>(CmpIPredicate::ult, me, limit);
    builder.setInsertionPointToStart(
        scf::IfOp::create(builder, location, isBelow).thenBlock());
  };
  for (int32_t half = reductionWidth / 2; half != 0; half /= 2) {
    BarrierOp::create(builder, location);
    OpBuilder::InsertionGuard guard(builder);
    enterIfBelow(number(half));
    Value mine = LoadOp::create(builder, location, totals, me);
    Value partner = arithmetic.create<arith::AddIOp>(me, number(half));
    StoreOp::create(builder, location, fold(mine, totals, partner), totals, me);
  }
  enterIfBelow(number(1));
  Value total = fold(start, totals, me);
  StoreOp::create(builder, location, total, output,
                  arithmetic.create<IdOp>(IdKind::Workgroup, 0U));
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

void DeviceEmitter::declare(const Variable &variable, const Node &initializer) {
  Location location = module.locate(
      variable.name.empty() || &variable == &result ? initializer.text
                                                    : variable.name);
  Type type = getType(variable.type);
  if (variable.role == Variable::Shared) {
    OpBuilder::InsertionGuard guard(builder);
    Block &top = kernel.getBody().front();
    builder.setInsertionPoint(&top,
                              llvm::find_if_not(top, llvm::IsaPred<SharedOp>));
    variables[&variable] =
        SharedOp::create(builder, location, variable.name, type);
    return;
  }
  bool isZero = initializer.is(Node::Zero) || initializer.is(Node::Invalid);
  if (variable.name.empty() && variable.role == Variable::Let &&
      variable.type->isSimple()) {
    Value value = emit(initializer);
    variables[&variable] = value;
    return;
  }
  Value value = isZero ? Value() : emit(initializer);
  Value place = VariableOp::create(builder, location, variable.name, type);
  if (value)
    StoreOp::create(builder, location, value, place, ValueRange());
  variables[&variable] = place;
}

SmallVector<Value> DeviceEmitter::getPath(const Place &place) {
  return llvm::map_to_vector(
      place.steps, [&](const Place::Step &step) -> Value {
        Arithmetic arithmetic = at(*step.node);
        Type word = builder.getI32Type();
        if (!step.index)
          return arithmetic.createInteger(word, step.node->position);
        if (step.index.getType() == word)
          return step.index;
        // An index beyond 32 bits must stay out of range.
        Value limit =
            arithmetic.createInteger(step.index.getType(), UINT32_MAX);
        return arithmetic.resize(
            arithmetic.create<arith::MinUIOp>(step.index, limit), word,
            /*isSigned=*/false);
      });
}

/// Whether `place` is an atomic that some invocation may be changing.
static bool isLiveAtomic(const Variable *variable, Value root) {
  return variable && variable->type->hasAtomics() &&
         cast<RefType>(root.getType()).getSpace() != Space::Private &&
         !cast<RefType>(root.getType()).getReadOnly();
}

Value DeviceEmitter::load(const Place &place) {
  Location location = locate(*place.node);
  Value root = place.base;
  if (!isa<RefType>(root.getType())) {
    if (place.steps.empty())
      return root;
    if (!place.steps.front().index)
      return at(*place.node).split(root)[place.node->position];
    root = VariableOp::create(builder, location, "", root.getType());
    StoreOp::create(builder, location, place.base, root, ValueRange());
  }
  if (isLiveAtomic(place.variable, root))
    return AtomicOp::create(builder, location, AtomicKind::Load, root,
                            getPath(place), ValueRange());
  return LoadOp::create(builder, location, root, getPath(place));
}

void DeviceEmitter::store(const Place &place, const Node &assignment) {
  Location location = locate(*place.node);
  Value value = emit(*assignment.operands.back());
  if (isLiveAtomic(place.variable, place.base))
    AtomicOp::create(builder, location, AtomicKind::Exchange, place.base,
                     getPath(place), value);
  else
    StoreOp::create(builder, location, value, place.base, getPath(place))
        .setExclusive(assignment.needsProof);
}

//===----------------------------------------------------------------------===//
// Expressions
//===----------------------------------------------------------------------===//

Value DeviceEmitter::emitShuffle(const Node &node) {
  Arithmetic arithmetic = at(node);
  Value value = emit(node[0]), distance = emit(node[1]);
  Value moved =
      arithmetic.create<ShuffleOp>(ShuffleKind::Down, value, distance);
  Value size = arithmetic.create<IdOp>(IdKind::SubgroupSize);
  Value lane = arithmetic.create<IdOp>(IdKind::Lane);
  Value isInside = arithmetic.create<arith::CmpIOp>(
      CmpIPredicate::ult, distance,
      arithmetic.create<arith::SubIOp>(size, lane));
  return arithmetic.create<arith::SelectOp>(isInside, moved, value);
}

Value DeviceEmitter::emitForSide(const Node &node) {
  Location location = locate(node);
  switch (node.kind) {
  case Node::Zero:
    return LoadOp::create(
        builder, location,
        VariableOp::create(builder, location, "", getType(node.type)),
        ValueRange());
  case Node::Compose:
    return ComposeOp::create(builder, location, getType(node.type),
                             emitOperands(node));
  case Node::Call:
    return func::CallOp::create(builder, location,
                                module.getFunction(*node.function),
                                emitOperands(node))
        .getResult(0);
  case Node::Id:
    return node.id == IdKind::Lane || node.id == IdKind::SubgroupSize
               ? IdOp::create(builder, location, node.id)
               : IdOp::create(builder, location, node.id, node.position);
  case Node::Shuffle:
    return emitShuffle(node);
  case Node::Atomic: {
    Place place = emitPlace(node[0]);
    SmallVector<Value> values;
    for (const Node *operand : llvm::drop_begin(node.operands))
      values.push_back(emit(*operand));
    return AtomicOp::create(builder, location, node.atomic, place.base,
                            getPath(place), values);
  }
  default:
    BarrierOp::create(builder, location);
    return {};
  }
}
