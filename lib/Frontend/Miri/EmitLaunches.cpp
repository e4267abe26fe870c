//===- EmitLaunches.cpp - Emit the host's side of a launch ----------------===//

#include "HostEmitter.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::miri;
using arith::CmpIPredicate;

Value HostEmitter::createInteger(int64_t value, Location location) {
  return arith::ConstantIntOp::create(builder, location, value, 64);
}

Value HostEmitter::fitsDevice(Value integer, Location location) {
  Arithmetic arithmetic(builder, location, side);
  Value shifted = arithmetic.create<arith::SubIOp>(
      integer, createInteger(INT32_MIN, location));
  return arithmetic.create<arith::CmpIOp>(CmpIPredicate::ule, shifted,
                                          createInteger(UINT32_MAX, location));
}

static void require(OpBuilder &builder, Location location, Value condition,
                    const std::string &message, Value shown) {
  if (!matchPattern(condition, m_One()))
    host::AssertOp::create(builder, location, condition, message, shown);
}

Value HostEmitter::narrow(Typed value, StringRef text) {
  Location location = module.locate(text);
  Arithmetic arithmetic(builder, location, side);
  TypeRef scalar = value.type->getScalar();
  if (!scalar->isNative)
    return value.value;
  SmallVector<Value> components = arithmetic.split(value.value);
  for (Value &component : components) {
    if (scalar->is(DataType::Float)) {
      component =
          arithmetic.convert({component, scalar}, module.getTypes().f32);
      continue;
    }
    require(builder, location, fitsDevice(component, location),
            phrase("'{}' is {}, which is beyond the 32 bits that an int has on "
                   "the device",
                   text, "{}"),
            component);
    component =
        arithmetic.resize(component, builder.getI32Type(), /*isSigned=*/true);
  }
  return Arithmetic(builder, location, Side::Device)
      .compose(value.type, components);
}

/// Also tells the kernel what is known of the launch.
void HostEmitter::launch(FuncOp kernel, ArrayRef<Value> groups,
                         ValueRange arguments, Location location,
                         bool isContinued) {
  host::LaunchOp::create(builder, location, kernel.getName(), groups[0],
                         groups[1], groups[2], arguments, isContinued);
  auto counts = llvm::map_to_vector(groups, [](Value count) {
    int64_t known = getConstantIntValue(count).value_or(-1);
    return known >= 0 && known <= UINT32_MAX ? known : -1;
  });
  NamedAttrList values;
  for (auto [index, argument] : llvm::enumerate(arguments)) {
    auto parameter = cast<RefType>(kernel.getArgumentTypes()[index]);
    auto array = dyn_cast<ArrayType>(parameter.getElement());
    IntegerAttr value;
    if (array && array.hasRunTimeLength())
      value = builder.getI32IntegerAttr(static_cast<int32_t>(
          cast<host::BufferType>(argument.getType()).getLength()));
    else
      matchPattern(argument, m_Constant(&value));
    if (value)
      values.set(kernel.getParameterName(index), value);
  }
  MLIRContext *context = builder.getContext();
  SmallVector<Attribute> launches;
  if (ArrayAttr earlier = kernel.getLaunchesAttr())
    llvm::append_range(launches, earlier);
  auto facts = LaunchAttr::get(context, counts, values.getDictionary(context));
  if (!llvm::is_contained(launches, facts))
    launches.push_back(facts);
  kernel.setLaunchesAttr(builder.getArrayAttr(launches));
}

void HostEmitter::emitLaunch(const Node &node) {
  const Node &bound = node[0];
  SmallVector<Value> arguments;
  for (const Node *argument : bound.operands)
    arguments.push_back(argument->type->is(DataType::Array)
                            ? emit(*argument)
                            : narrow(emitTyped(*argument), argument->text));
  SmallVector<Value> groups = at(node).split(emit(node[1]));
  Shape shape;
  for (auto [size, side] : llvm::zip_equal(shape, node[2].operands))
    size = static_cast<int32_t>(side->integer);
  launch(module.getKernel(*bound.function, shape), groups, arguments,
         locate(node));
}

//===----------------------------------------------------------------------===//
// forall
//===----------------------------------------------------------------------===//

SmallVector<HostEmitter::Span> HostEmitter::emitRanges(const Node &forall) {
  Location location = locate(forall);
  Arithmetic arithmetic = at(forall);
  Type word = builder.getI32Type();
  Value isIdle = arithmetic.createInteger(builder.getI1Type(), 0);
  SmallVector<Span> spans;
  SmallVector<std::pair<Value, const Node *>> bounds;
  for (const Node *range : forall.operands) {
    Value start = emit((*range)[0]), end = emit((*range)[1]);
    bounds.append({{start, range->operands[0]}, {end, range->operands[1]}});
    bool isInclusive = range->op == Operator::RangeInclusive;
    Value isEmpty = arithmetic.create<arith::CmpIOp>(
        isInclusive ? CmpIPredicate::slt : CmpIPredicate::sle, end, start);
    isIdle = arithmetic.create<arith::OrIOp>(isIdle, isEmpty);
    Value count = arithmetic.create<arith::SubIOp>(end, start);
    count = arithmetic.create<arith::AddIOp>(
        count, createInteger(isInclusive, location));
    count = arithmetic.create<arith::SelectOp>(
        isEmpty, createInteger(0, location), count);
    spans.push_back({start, count});
  }
  for (auto [value, bound] : bounds)
    require(
        builder, locate(*bound),
        arithmetic.create<arith::OrIOp>(isIdle, fitsDevice(value, location)),
        "this bound of a 'forall' is {}, which is beyond the 32 bits that "
        "an int has on the device",
        value);
  for (Span &span : spans) {
    Value isCountable = arithmetic.create<arith::CmpIOp>(
        CmpIPredicate::ule, span.count, createInteger(UINT32_MAX, location));
    require(builder, location,
            arithmetic.create<arith::OrIOp>(isIdle, isCountable),
            "a range of {} points is too long for the device", span.count);
    span.start = arithmetic.resize(span.start, word, /*isSigned=*/true);
    span.count = arithmetic.resize(span.count, word, /*isSigned=*/false);
  }
  return spans;
}

/// Adds to `votes` the names that `index` steps by one with.
static void
voteForUnitStride(const Node &index,
                  const DenseMap<const Variable *, const Node *> &definitions,
                  DenseMap<const Variable *, unsigned> &votes,
                  unsigned fuel = 6) {
  if (fuel == 0)
    return;
  if (index.is(Node::Read)) {
    ++votes[index.variable];
    if (const Node *definition = definitions.lookup(index.variable))
      voteForUnitStride(*definition, definitions, votes, fuel - 1);
  } else if (index.is(Node::Convert) || index.op == Operator::Add ||
             index.op == Operator::Subtract) {
    for (const Node *operand : index.operands)
      voteForUnitStride(*operand, definitions, votes, fuel - 1);
  }
}

/// Neighbours along x should touch neighbouring elements, so x goes to the name
/// that most indices step by one with. The points run in no order, so this
/// changes only the speed.
static void assignAxes(const Function &kernel,
                       MutableArrayRef<Extent> extents) {
  DenseMap<const Variable *, const Node *> definitions;
  DenseMap<const Variable *, unsigned> votes;
  walk(*kernel.body, [&](const Node &node) {
    if (node.is(Node::Let))
      definitions[node.variable] = node.operands.front();
    else if (node.is(Node::Element) && getRoot(node) &&
             getRoot(node)->isBuffer())
      voteForUnitStride(node[1], definitions, votes);
  });
  auto order = llvm::to_vector(llvm::seq(extents.size()));
  llvm::sort(order, [&](size_t first, size_t second) {
    return std::pair(votes.lookup(kernel.parameters[second]), first) <
           std::pair(votes.lookup(kernel.parameters[first]), second);
  });
  for (auto [axis, name] : llvm::enumerate(order))
    extents[name].axis = axis;
}

/// Doubles the sides in turn, each until it covers its range.
static Shape chooseShape(ArrayRef<Extent> extents) {
  constexpr int32_t maxInvocations = 256;
  constexpr Shape maxSides = {256, 256, 64};
  Shape shape = {1, 1, 1};
  for (int32_t round = 1; round < maxInvocations; round *= 2)
    for (const Extent &extent : extents) {
      int32_t &size = shape[extent.axis];
      if (shape[0] * shape[1] * shape[2] < maxInvocations &&
          size < maxSides[extent.axis] &&
          size < extent.count.value_or(INT32_MAX))
        size *= 2;
    }
  return shape;
}

void HostEmitter::emitForall(const Node &node) {
  Location location = locate(node);
  Arithmetic arithmetic = at(node);
  const Function &function = *node.function;
  SmallVector<Span> spans = emitRanges(node);

  SmallVector<Value> arguments;
  DenseMap<const Variable *, TypedAttr> constants;
  for (auto [variable, text] : function.captures) {
    Value value = read(variables.lookup(variable), location);
    if (!variable->isResident)
      value = narrow({value, variable->type}, text);
    if (TypedAttr constant; matchPattern(value, m_Constant(&constant)))
      constants[variable] = constant;
    else
      arguments.push_back(value);
  }

  SmallVector<Extent> extents;
  for (const Span &span : spans) {
    extents.push_back({getConstantIntValue(span.start)});
    if (std::optional<int64_t> count = getConstantIntValue(span.count))
      extents.back().count = static_cast<uint32_t>(*count);
    if (!extents.back().start)
      arguments.push_back(span.start);
    if (!extents.back().count)
      arguments.push_back(span.count);
  }
  assignAxes(function, extents);
  Shape shape = chooseShape(extents);
  SmallVector<Value> groups(3, createInteger(1, location));
  for (auto [span, extent] : llvm::zip_equal(spans, extents)) {
    Value count =
        arithmetic.resize(span.count, builder.getI64Type(), /*isSigned=*/false);
    int32_t size = shape[extent.axis];
    count = arithmetic.create<arith::AddIOp>(count,
                                             createInteger(size - 1, location));
    groups[extent.axis] =
        arithmetic.create<arith::DivUIOp>(count, createInteger(size, location));
  }

  FuncOp kernel = module.createKernel("forall", node.text, shape);
  DeviceEmitter(module).emitForall(function, kernel, extents, constants);
  launch(kernel, groups, arguments, location);
}

//===----------------------------------------------------------------------===//
// reduce
//===----------------------------------------------------------------------===//

/// A long buffer takes two passes: workgroups fold its parts, and then one
/// folds their totals with the start.
Value HostEmitter::emitReduce(const Node &node) {
  constexpr int64_t width = DeviceEmitter::reductionWidth;
  constexpr int64_t elementsEach = 8, maxGroups = 1024;
  Location location = locate(node);
  MLIRContext *context = builder.getContext();
  Value input = emit(node[0]);
  Value start = narrow(emitTyped(node[1]), node[1].text);
  FuncOp kernel = module.createKernel("reduce", node.text, {width, 1, 1});
  DeviceEmitter(module).emitReduction(node, kernel);

  bool isContinued = false;
  auto runPass = [&](int64_t groupCount, Value first, Type data) {
    Value output = own(host::BufferOp::create(
        builder, location, host::BufferType::get(context, data), Value(),
        /*scratch=*/true));
    int64_t length = cast<host::BufferType>(input.getType()).getLength();
    Value one = createInteger(1, location);
    Value count = createI32(builder, location, length);
    launch(kernel, {createInteger(groupCount, location), one, one},
           {input, count, first, output}, location,
           std::exchange(isContinued, true));
    return output;
  };
  Type element = getStoredType(context, node.type);
  int64_t groupCount =
      std::min(node[0].type->length / (width * elementsEach), maxGroups);
  if (groupCount > 1)
    input = runPass(
        groupCount,
        createIdentity({builder, location, Side::Device}, node.op, node.type),
        ArrayType::get(groupCount, element));
  return runPass(1, start, element);
}
