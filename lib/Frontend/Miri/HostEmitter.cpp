//===- HostEmitter.cpp - Emit host code -----------------------------------===//

#include "HostEmitter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::miri;

//===----------------------------------------------------------------------===//
// Types and functions
//===----------------------------------------------------------------------===//

Type HostEmitter::getType(TypeRef type) {
  MLIRContext *context = builder.getContext();
  if (type->isCheckedOnly())
    return host::OpaqueType::get(context);
  if (type->isSimple())
    return getSimpleType(context, type, side);
  if (type->isSequence())
    return host::ArrayType::get(
        context, type->is(DataType::List) ? ShapedType::kDynamic : type->length,
        getType(type->getElement()));
  if (!type->is(DataType::Struct))
    return host::StringType::get(context);
  if (Type known = records.lookup(type))
    return known;
  auto record = host::RecordType::get(
      context, llvm::map_to_vector(type->fields, [&](TypeRef field) {
        return getType(field);
      }));
  return records[type] = record;
}

Type HostEmitter::getBufferType(TypeRef type) {
  return host::BufferType::get(builder.getContext(),
                               getStoredType(builder.getContext(), type));
}

Type HostEmitter::getVariableType(const Variable &variable) {
  return variable.holdsBuffer() ? getBufferType(variable.type)
                                : getType(variable.type);
}

/// A buffer is changed in place, so even an `out` one is passed by its handle.
static bool isPassedByReference(const Variable &parameter) {
  return parameter.role == Variable::Out && !parameter.holdsBuffer();
}

Type HostEmitter::getParameterType(const Variable &parameter) {
  Type type = getVariableType(parameter);
  return isPassedByReference(parameter)
             ? host::RefType::get(builder.getContext(), type)
             : type;
}

void HostEmitter::emitFunction(const Function &function, func::FuncOp op) {
  builder.setInsertionPointToStart(op.addEntryBlock());
  for (auto [parameter, value] :
       llvm::zip_equal(function.parameters, op.getArguments()))
    variables[parameter] = value;
  Value value = emitBody(function);
  func::ReturnOp::create(builder, op.getLoc(),
                         value ? ValueRange(value) : ValueRange());
}

void HostEmitter::emitEntry(const Function &main, func::FuncOp op) {
  Location location = op.getLoc();
  builder.setInsertionPointToStart(op.addEntryBlock());
  auto call = func::CallOp::create(builder, location, module.getFunction(main));
  for (Value value : call.getResults())
    own(value);
  releaseDownTo(0, location);
  Value status =
      main.result == module.getTypes().integer
          ? arith::TruncIOp::create(builder, location, builder.getI32Type(),
                                    call.getResult(0))
          : createI32(builder, location, 0);
  func::ReturnOp::create(builder, location, status);
}

//===----------------------------------------------------------------------===//
// Ownership
//===----------------------------------------------------------------------===//

Value HostEmitter::own(Value value) {
  if (host::isObject(value.getType()))
    owned.push_back(value);
  return value;
}

Value HostEmitter::emitOwned(const Node &node) {
  size_t outer = owned.size();
  Value value = emit(node);
  if (!value || !host::isObject(value.getType()))
    return value;
  if (owned.size() > outer && owned.back() == value)
    return owned.pop_back_val();
  return host::CopyOp::create(builder, locate(node), value);
}

Value HostEmitter::emitIsolated(const Node &node) {
  llvm::SaveAndRestore inStatement(statement, &node);
  size_t outer = owned.size();
  Value value = emitOwned(node);
  endLifetimes(outer, locate(node));
  return value;
}

void HostEmitter::releaseDownTo(size_t count, Location location) {
  // An exit has released all that it leaves, and nothing runs after it.
  if (Block *block = builder.getInsertionBlock();
      builder.getInsertionPoint() != block->begin() &&
      isa<ExitOp>(*std::prev(builder.getInsertionPoint())))
    return;
  for (Value object : llvm::reverse(ArrayRef(owned).drop_front(count)))
    host::ReleaseOp::create(builder, location, read(object, location));
}

//===----------------------------------------------------------------------===//
// Places
//===----------------------------------------------------------------------===//

void HostEmitter::declare(const Variable &variable, const Node &initializer) {
  Location location = locate(initializer);
  bool isResult = &variable == &result;
  Value value = isResult ? Value() : emitIsolated(initializer);
  Type type = getVariableType(variable);
  // A buffer needs a place that it can be moved out of.
  if (variable.role != Variable::Let || variable.holdsBuffer()) {
    Value place = host::VariableOp::create(
        builder, location, host::RefType::get(builder.getContext(), type));
    if (value)
      host::StoreOp::create(builder, location, value, place);
    value = place;
  }
  variables[&variable] = value;
  if (host::isObject(type) && !isResult)
    owned.push_back(value);
}

Value HostEmitter::read(Value place, Location location) {
  if (!isa<host::RefType>(place.getType()))
    return place;
  return host::LoadOp::create(builder, location, place);
}

Value HostEmitter::follow(Value base, ArrayRef<Place::Step> steps,
                          Location location) {
  for (const Place::Step &step : steps) {
    const Node &node = *step.node;
    Value whole = read(base, location);
    TypeRef indexType = step.index ? node[1].type : node[0].type;
    if (indexType->isCheckedOnly())
      base = createUnsupported(
          indexType,
          host::RefType::get(builder.getContext(), getType(node.type)),
          location);
    else if (step.index)
      base = host::ElementOp::create(
          builder, locate(node), whole,
          at(node).convert({step.index, indexType}, module.getTypes().integer));
    else if (node[0].type->hasComponents())
      base = at(node).split(whole)[node.position];
    else
      base = host::FieldOp::create(builder, location, whole, node.position);
  }
  return base;
}

Value HostEmitter::load(const Place &place) {
  Location location = locate(*place.node);
  Value value = read(follow(place.base, place.steps, location), location);
  // A call in this statement may replace what is being borrowed.
  if (host::isObject(value.getType()) && statement && place.variable &&
      !place.variable->holdsBuffer() && lendsOut(*statement, place.variable))
    return own(host::CopyOp::create(builder, location, value));
  return value;
}

void HostEmitter::store(const Place &place, const Node &assignment) {
  Location location = locate(assignment);
  const Node &source = *assignment.operands.back();
  Value value = emitOwned(source);
  ArrayRef<Place::Step> steps = place.steps;
  const Node *last = steps.empty() ? nullptr : steps.back().node;
  bool isComponent = last && (*last)[0].type->hasComponents();
  Value target = follow(place.base, steps.drop_back(isComponent), location);
  if (isComponent) {
    SmallVector<Value> components = at(*last).split(read(target, location));
    components[last->position] = value;
    value = at(*last).compose((*last)[0].type, components);
  }
  if (host::isObject(value.getType()) && place.variable != &result)
    host::ReleaseOp::create(builder, location, read(target, location));
  host::StoreOp::create(builder, location, value, target);
}

//===----------------------------------------------------------------------===//
// Expressions
//===----------------------------------------------------------------------===//

Value HostEmitter::createUnsupported(TypeRef culprit, Type type,
                                     Location location) {
  return host::UnsupportedOp::create(builder, location, type,
                                     phrase("a value of {}", culprit));
}

/// The type that keeps `node` from running, if it computes with one.
static TypeRef findCheckedOnly(const Node &node) {
  if (!llvm::is_contained({Node::Constant, Node::Zero, Node::Compose,
                           Node::Convert, Node::Unary, Node::Binary, Node::Math,
                           Node::Format},
                          node.kind))
    return nullptr;
  if (node.type->isCheckedOnly())
    return node.type;
  for (const Node *operand : node.operands)
    if (operand->type->isCheckedOnly())
      return operand->type;
  return nullptr;
}

Value HostEmitter::emit(const Node &node) {
  TypeRef culprit = findCheckedOnly(node);
  if (!culprit)
    return Emitter::emit(node);
  emitOperands(node);
  return own(createUnsupported(culprit, getType(node.type), locate(node)));
}

Value HostEmitter::createZero(TypeRef type, Location location) {
  DenseMap<TypeRef, Value> made;
  return createZero(type, location, made);
}

/// A type that comes again is copied, or else the code would double with each
/// struct that holds two of the one before.
Value HostEmitter::createZero(TypeRef type, Location location,
                              DenseMap<TypeRef, Value> &made) {
  if (Value earlier = made.lookup(type))
    return host::CopyOp::create(builder, location, earlier);
  if (type->is(DataType::String))
    return host::TextOp::create(builder, location, "");
  Value object = host::CreateOp::create(builder, location, getType(type));
  auto needsMaking = [](TypeRef part) {
    return part->is(DataType::Array) || part->is(DataType::Struct);
  };
  for (auto [position, field] : llvm::enumerate(type->fields)) {
    if (!needsMaking(field))
      continue;
    Value part = createZero(field, location, made);
    host::StoreOp::create(
        builder, location, part,
        host::FieldOp::create(builder, location, object, position));
  }
  if (type->is(DataType::Array) && needsMaking(type->getElement())) {
    Value first = createInteger(0, location), one = createInteger(1, location);
    auto loop = scf::ForOp::create(builder, location, first,
                                   createInteger(type->length, location), one);
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(loop.getBody());
    Value part = createZero(type->getElement(), location);
    host::StoreOp::create(builder, location, part,
                          host::ElementOp::create(builder, location, object,
                                                  loop.getInductionVar()));
  }
  return made[type] = object;
}

/// The elements of `array` if all are constant numbers, or else null.
static DenseArrayAttr tabulate(const Node &array, Type element) {
  unsigned size = element.getIntOrFloatBitWidth() / 8;
  SmallVector<char> bytes;
  for (const Node *part : array.operands) {
    if (!part->is(Node::Constant))
      return {};
    APInt bits =
        isa<FloatType>(element)
            ? FloatAttr::get(element, part->decimal).getValue().bitcastToAPInt()
            : APInt(64, static_cast<uint64_t>(part->integer));
    bytes.resize(bytes.size() + size);
    llvm::StoreIntToMemory(
        bits, reinterpret_cast<uint8_t *>(bytes.end() - size), size);
  }
  return DenseArrayAttr::get(element, array.type->length, bytes);
}

Value HostEmitter::emitCompose(const Node &node) {
  Location location = locate(node);
  if (node.type->is(DataType::Array) && node.type->getElement()->isNumber() &&
      !node.type->getElement()->isCheckedOnly())
    if (DenseArrayAttr table = tabulate(node, getType(node.type->getElement())))
      return own(
          host::TableOp::create(builder, location, getType(node.type), table));
  Value object =
      own(host::CreateOp::create(builder, location, getType(node.type)));
  for (auto [position, operand] : llvm::enumerate(node.operands)) {
    Value part = emitIsolated(*operand);
    Value place =
        node.type->is(DataType::Struct)
            ? Value(host::FieldOp::create(builder, location, object, position))
            : host::ElementOp::create(builder, location, object,
                                      createInteger(position, location));
    host::StoreOp::create(builder, location, part, place);
  }
  return object;
}

Value HostEmitter::emitFormat(const Node &node) {
  Location location = locate(node);
  ArrayRef<Node *> pieces = node.operands;
  bool startsWithString =
      !pieces.empty() && pieces.front()->type->is(DataType::String);
  Value string = startsWithString ? emitIsolated(*pieces.front())
                                  : host::TextOp::create(builder, location, "");
  for (const Node *piece : pieces.drop_front(startsWithString)) {
    // The piece may leave the function, and must then release the string.
    own(string);
    size_t outer = owned.size();
    Value value = emit(*piece);
    string = host::AppendOp::create(builder, location, string, value,
                                    piece->type->is(DataType::Integer) &&
                                        !piece->type->isSigned);
    endLifetimes(outer, location);
    owned.pop_back();
  }
  return own(string);
}

Value HostEmitter::emitCall(const Node &node) {
  Location location = locate(node);
  SmallVector<Value> arguments;
  for (auto [parameter, argument] :
       llvm::zip_equal(node.function->parameters, node.operands)) {
    Value value = isPassedByReference(*parameter)
                      ? variables.lookup(argument->variable)
                      : emit(*argument);
    if (parameter->holdsBuffer() && parameter->role != Variable::Out &&
        lendsOut(node, argument->variable))
      value = own(host::CopyOp::create(builder, location, value));
    arguments.push_back(value);
  }
  auto call = func::CallOp::create(
      builder, location, module.getFunction(*node.function), arguments);
  return call.getNumResults() ? own(call.getResult(0)) : Value();
}

Value HostEmitter::emitForSide(const Node &node) {
  Location location = locate(node);
  Arithmetic arithmetic = at(node);
  switch (node.kind) {
  case Node::Constant:
    return own(host::TextOp::create(builder, location, node.string));
  case Node::Zero:
    return own(createZero(node.type, location));
  case Node::Length:
    return host::LengthOp::create(builder, location, emit(node[0]));
  case Node::Compose:
    return emitCompose(node);
  case Node::Binary: {
    SmallVector<Value> strings = emitOperands(node);
    Value isEqual =
        host::EqualOp::create(builder, location, strings[0], strings[1]);
    return node.op == Operator::Equal
               ? isEqual
               : arithmetic.createUnary(Operator::Not, {isEqual, node.type});
  }
  case Node::Call:
    return emitCall(node);
  case Node::Format:
    return emitFormat(node);
  case Node::Query: {
    Value answer = host::QueryOp::create(
        builder, location, static_cast<host::Question>(node.question));
    return arithmetic.resize(answer, getType(node.type), /*isSigned=*/false);
  }
  case Node::Slice: {
    SmallVector<Value> values = emitOperands(node);
    return own(host::SliceOp::create(builder, location, getType(node.type),
                                     values[0], values[1], values[2]));
  }
  case Node::Upload:
    return own(host::BufferOp::create(
        builder, location, getBufferType(node.type),
        node[0].is(Node::Zero) ? Value() : emit(node[0]), /*scratch=*/false));
  case Node::Download:
    return own(host::DownloadOp::create(builder, location, getType(node.type),
                                        emit(node[0])));
  case Node::Move:
    return own(host::TakeOp::create(builder, location,
                                    variables.lookup(node.variable)));
  case Node::Reduce:
    return emitReduce(node);
  case Node::Print:
  case Node::PrintError:
    host::PrintOp::create(builder, location, emit(node[0]),
                          node.is(Node::PrintError));
    break;
  case Node::Panic:
    host::PanicOp::create(builder, location, emit(node[0]));
    break;
  case Node::Reset:
    host::ResetOp::create(builder, location);
    break;
  case Node::Overwrite: {
    Value contents = emit(node[1]);
    host::OverwriteOp::create(builder, location, contents, emit(node[0]));
    break;
  }
  case Node::Bind:
    emitOperands(node);
    break;
  case Node::Launch:
    emitLaunch(node);
    break;
  case Node::Forall:
    emitForall(node);
    break;
  default:
    break;
  }
  return {};
}
