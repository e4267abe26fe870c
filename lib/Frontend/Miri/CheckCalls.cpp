//===- CheckCalls.cpp - Check calls of functions and of types -------------===//

#include "Checker.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::kernel::miri;

Node *Checker::checkCall(const Expression &call, TypeRef expected) {
  const Expression &callee = *call.operands.front();
  if (callee.kind == Expression::Member)
    return checkMethodCall(call);
  if (callee.kind == Expression::Name) {
    StringRef name = callee.name;
    bool isLibrary = !isDeclared(name);
    if (callee.type)
      return checkConstruction(call, resolveData(*callee.type));
    if (isLibrary && name == "List")
      return checkListConstruction(
          call, expected && expected->is(DataType::List) ? expected : nullptr);
    if (isLibrary && expected && expected->is(DataType::Vector) &&
        StringRef(expected->name).starts_with(name.str() + "<"))
      return checkConstruction(call, expected);
    if (isLibrary)
      if (Node *result = checkLibraryCall(call))
        return result;
    bool isType = isLibrary ? llvm::is_contained<ArrayRef<StringRef>>(
                                  {"Dim3", "Array", "Vec2", "Vec3", "Vec4",
                                   "Map", "Set", "Atomic"},
                                  name)
                            : records.contains(name) && !findLocal(name);
    if (isType)
      return checkConstruction(
          call, resolveData({TypeSyntax::Named, callee.text, name}));
  }
  Node *function = checkBase(callee);
  if (function->is(Node::Callee))
    return function->syntax->isGpu ? checkBind(call, *function->syntax)
                                   : checkFunctionCall(call, *function);
  if (function->isInvalid())
    return function;
  return refuse(callee.text, "'{}' is {}, and cannot be called", callee.text,
                function->type);
}

//===----------------------------------------------------------------------===//
// Arguments
//===----------------------------------------------------------------------===//

bool Checker::hasArgumentCount(const Expression &call, size_t count) {
  StringRef name = call.operands.front()->name;
  size_t given = call.getArguments().size();
  if (given != count)
    refuse(call.text, "'{}' takes {} argument{}, but is given {}", name, count,
           count == 1 ? "" : "s", given);
  else if (given && !call.operands.back()->label.empty())
    refuse(call.operands.back()->label, "'{}' takes no named arguments", name);
  else
    return true;
  return false;
}

std::optional<Checker::Arguments>
Checker::checkArguments(const Expression &call, ArrayRef<Slot> slots,
                        ArgumentChecker checkArgument) {
  StringRef name = call.operands.front()->name;
  if (call.getArguments().size() > slots.size()) {
    hasArgumentCount(call, slots.size());
    return std::nullopt;
  }
  Arguments arguments;
  arguments.values.resize(slots.size());
  SmallVector<size_t> &order = arguments.order;
  for (const Expression *argument : call.getArguments()) {
    StringRef label = argument->label;
    size_t index = order.size();
    if (!label.empty())
      index =
          llvm::find_if(slots, [&](Slot slot) { return slot.name == label; }) -
          slots.begin();
    if (index == slots.size() || arguments.values[index]) {
      refuse(label,
             index == slots.size() ? "'{}' has no parameter or field '{}'"
                                   : "'{}' is given '{}' twice",
             name, label);
      return std::nullopt;
    }
    arguments.values[index] = checkArgument(index, *argument);
    order.push_back(index);
  }
  for (auto [index, slot] : llvm::enumerate(slots)) {
    if (arguments.values[index])
      continue;
    if (!slot.defaultValue) {
      refuse(call.text, "'{}' takes {} argument{}, and is given none for '{}'",
             name, slots.size(), slots.size() == 1 ? "" : "s", slot.name);
      return std::nullopt;
    }
    llvm::SaveAndRestore atTopLevel(
        context, {.function = context.function, .side = context.side});
    arguments.values[index] = checkArgument(index, *slot.defaultValue);
  }
  if (llvm::any_of(arguments.values,
                   [](Node *node) { return node->isInvalid(); }))
    return std::nullopt;
  return arguments;
}

std::optional<Checker::Arguments>
Checker::checkArguments(const Expression &call, const FunctionSyntax &callee,
                        ArgumentChecker checkArgument) {
  auto slots =
      llvm::map_to_vector(callee.parameters, [](const auto &parameter) {
        return Slot{parameter.name, parameter.defaultValue};
      });
  return checkArguments(call, slots, checkArgument);
}

Node *Checker::finishCall(Arguments arguments, Node *call) {
  Nodes statements;
  auto isLent = [&](size_t index) {
    const Node &value = *arguments.values[index];
    return (value.is(Node::Read) && value.variable->isResident) ||
           (call->function && call->function->syntax->parameters[index].isOut);
  };
  if (!llvm::is_sorted(arguments.order) && !context.isInConstant)
    for (size_t index : arguments.order)
      if (!isLent(index))
        arguments.values[index] = hold(arguments.values[index], statements);
  llvm::append_range(call->operands, arguments.values);
  if (statements.empty())
    return call;
  statements.push_back(call);
  return make(Node::Block, call->type, call->text, statements);
}

//===----------------------------------------------------------------------===//
// Functions
//===----------------------------------------------------------------------===//

Node *Checker::checkArgument(const Expression &argument,
                             const ParameterSyntax &parameter, TypeRef type) {
  std::string what = phrase("the parameter '{}'", parameter.name);
  const Variable *resident = findResident(argument);
  bool isMarkedGpu = parameter.mark == ParameterSyntax::Gpu;
  if (type == types.invalid)
    return makeInvalid();
  if (resident && resident->type->is(DataType::List))
    return refuse(argument.text,
                  "the resident List '{}' cannot be passed to a function; use "
                  "an Array, or copy it back first",
                  argument.name);
  if (resident && parameter.mark == ParameterSyntax::Host)
    return refuse(argument.text,
                  "{} is marked 'host', but '{}' is resident on the device; "
                  "copy it back first",
                  what, argument.name);
  if (!resident && isMarkedGpu)
    return checkData(argument, type)->isInvalid()
               ? makeInvalid()
               : refuse(argument.text,
                        "{} is marked 'gpu', but '{}' is not resident; declare "
                        "it with 'gpu let' or 'gpu var'",
                        what, argument.text);
  bool isLent = resident && (isMarkedGpu || parameter.isOut ||
                             resident->type->is(DataType::Array));
  if (!isLent && !parameter.isOut)
    return checkAs(argument, type, what);

  Node *value = checkBase(argument, type);
  if (value->isInvalid())
    return value;
  if (parameter.isOut &&
      (!value->is(Node::Read) || !value->variable->isMutable()))
    return refuse(argument.text,
                  "{} is 'out', so its argument must name a {}, and '{}' does "
                  "not",
                  what, resident ? "'gpu var'" : "'var'", argument.text);
  if (parameter.isOut && !admitStore(*value))
    return makeInvalid();
  if (value->type != type &&
      !(value->variable->holdsBuffer() && isSameOnDevice(value->type, type)))
    return refuse(argument.text,
                  "{} is {}, and '{}', which is {}, does not "
                  "fit it",
                  what, type, argument.text, value->type);
  return value;
}

bool Checker::admitDeviceCall(const FunctionSyntax &callee, StringRef text) {
  const Signature &signature = getSignature(callee);
  auto refuseCall = [&](const std::string &reason) {
    refuse(text, "device code cannot call '{}', {}", callee.name, reason);
    return false;
  };
  auto isUnfit = [&](TypeRef type) {
    return type != types.invalid && (!type->isSimple() || type->bits > 64);
  };
  for (auto [parameter, type] :
       llvm::zip(callee.parameters, signature.parameters)) {
    if (parameter.isOut)
      return refuseCall(phrase("whose parameter '{}' is 'out'; return the "
                               "value instead",
                               parameter.name));
    if (isUnfit(type))
      return refuseCall(phrase("whose parameter '{}' is {}; it passes only "
                               "numbers, bools and vectors",
                               parameter.name, type));
    if (!admitOnDevice(type, text))
      return false;
  }
  if (signature.result == types.none)
    return refuseCall("which has no result; a function for the device gives a "
                      "number, a bool or a vector");
  if (isUnfit(signature.result))
    return refuseCall(phrase("whose result is {}; it takes only numbers, bools "
                             "and vectors",
                             signature.result));
  return true;
}

bool Checker::admitOutArguments(const FunctionSyntax &callee,
                                ArrayRef<Node *> values) {
  for (auto [index, parameter] : llvm::enumerate(callee.parameters))
    for (size_t other : llvm::seq(values.size())) {
      if (!parameter.isOut || other == index ||
          !values[other]->is(Node::Read) ||
          values[other]->variable != values[index]->variable ||
          !(callee.isGpu || callee.parameters[other].isOut))
        continue;
      refuse(values[std::max(index, other)]->text,
             "'{}' is given to '{}' twice, and the parameter '{}' is 'out'; "
             "pass a copy",
             values[index]->variable->name, callee.name, parameter.name);
      return false;
    }
  return true;
}

Node *Checker::checkFunctionCall(const Expression &call, const Node &callee,
                                 Node *self) {
  const FunctionSyntax &syntax = *callee.syntax;
  TypeRef owner = self ? self->type : nullptr;
  const Signature &signature = getSignature(syntax, owner);
  if (isOnDevice() && !admitDeviceCall(syntax, call.text))
    return makeInvalid();
  auto arguments =
      checkArguments(call, syntax, [&](size_t index, const Expression &value) {
        return checkArgument(value, syntax.parameters[index],
                             signature.parameters[index]);
      });
  if (!arguments || !admitOutArguments(syntax, arguments->values))
    return makeInvalid();

  uint64_t residents = 0;
  for (auto [index, value] : llvm::enumerate(arguments->values)) {
    if (isOnDevice() || !value->is(Node::Read) ||
        !value->variable->isResident ||
        syntax.parameters[index].mark == ParameterSyntax::Gpu)
      continue;
    if (index >= 64 || syntax.isLambda)
      return refuse(value->text, "a resident argument here is not supported");
    if (value->type->is(DataType::Array) &&
        !admitBuffer(syntax, *value, call.text))
      return makeInvalid();
    residents |= uint64_t{1} << index;
  }

  bool takesArrays = llvm::any_of(signature.parameters, [](TypeRef type) {
    return type->is(DataType::Array);
  });
  Function *function =
      callee.function && !isOnDevice()
          ? callee.function
          : getInstance(syntax, context.side, owner, residents,
                        isOnDevice() || takesArrays ? call.text : StringRef());
  if (isOnDevice() && !function->body)
    return refuse(call.text,
                  "'{}' calls itself, and device code cannot recurse; use a "
                  "loop",
                  syntax.name);
  Node *result = make(Node::Call, function->result, call.text);
  result->function = function;
  if (self)
    result->operands.push_back(self);
  return finishCall(std::move(*arguments), result);
}

//===----------------------------------------------------------------------===//
// Constructors
//===----------------------------------------------------------------------===//

Node *Checker::checkConstruction(const Expression &call, TypeRef type) {
  if (type == types.invalid ||
      (isOnDevice() && !admitOnDevice(type, call.text)))
    return makeInvalid();
  if (type->record)
    return checkRecordConstruction(call, type);
  if (type->is(DataType::List))
    return checkListConstruction(call, type);
  if (call.getArguments().empty() && !type->hasComponents())
    return make(Node::Zero, type, call.text);
  if (type->isCheckedOnly())
    return refuse(call.text, "making {} from arguments is not supported", type);
  if (!type->hasComponents() && !type->is(DataType::Array))
    return refuse(call.text, "{} has no constructor", type);
  if (type->is(DataType::Array) && !hasArgumentCount(call, type->length))
    return makeInvalid();

  SmallVector<Slot> slots = {{"x"}, {"y"}, {"z"}, {"w"}};
  slots.resize(type->length);
  auto arguments =
      checkArguments(call, slots, [&](size_t, const Expression &value) {
        return checkAs(value, type->getElement(),
                       phrase("each part of {}", type));
      });
  return arguments ? finishCall(std::move(*arguments),
                                make(Node::Compose, type, call.text))
                   : makeInvalid();
}

Node *Checker::checkRecordConstruction(const Expression &call, TypeRef type) {
  Node *record = make(Node::Compose, type, call.text);
  for (const FunctionSyntax *method : type->record->methods) {
    if (method->name != "init" || !type->is(DataType::Class))
      continue;
    Node *callee = make(Node::Callee, types.none, call.text);
    callee->syntax = method;
    Node *init =
        checkFunctionCall(call, *callee, make(Node::Zero, type, call.text));
    record->operands = {init};
    return init->isInvalid() ? init : record;
  }
  auto slots = llvm::map_to_vector(
      type->record->fields, [](const auto &field) { return Slot{field.name}; });
  auto arguments =
      checkArguments(call, slots, [&](size_t index, const Expression &value) {
        return checkAs(value, type->fields[index],
                       phrase("the field '{}'", slots[index].name));
      });
  return arguments ? finishCall(std::move(*arguments), record) : makeInvalid();
}

/// `type` is null where the elements decide it.
Node *Checker::checkListConstruction(const Expression &call, TypeRef type) {
  if (call.getArguments().empty())
    return type ? make(Node::Zero, type, call.text)
                : refuse(call.text, "an empty List needs its element type, as "
                                    "in 'List<int>()'");
  if (!hasArgumentCount(call, 1))
    return makeInvalid();
  Node *elements = checkData(*call.operands[1], type);
  if (elements->isInvalid())
    return elements;
  if (!elements->type->is(DataType::Array))
    return refuse(elements->text,
                  "a List is made from an array, and '{}' is {}",
                  elements->text, elements->type);
  int64_t length = elements->type->length;
  if (type)
    elements =
        fit(elements, types.get(DataType::Array, type->getElement(), length),
            "what this List is made from");
  if (elements->isInvalid())
    return elements;
  return make(Node::Slice,
              types.get(DataType::List, elements->type->getElement()),
              call.text,
              {elements, makeInteger(types.integer, 0, call.text),
               makeInteger(types.integer, length, call.text)});
}
