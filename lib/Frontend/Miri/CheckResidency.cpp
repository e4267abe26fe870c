//===- CheckResidency.cpp - Check what lives on the device ----------------===//

#include "Checker.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::kernel::miri;

//===----------------------------------------------------------------------===//
// Uses
//===----------------------------------------------------------------------===//

Node *Checker::use(Variable *variable, StringRef text) {
  if (variable->type == types.invalid)
    return makeInvalid();
  bool isOuter = variable->depth <= context.lambdaDepth;
  if (isOuter && variable->role != Variable::Constant &&
      !variable->type->is(DataType::Function))
    return refuse(text, "closures are not supported; a lambda cannot use '{}'",
                  variable->name);
  if (variable->value) {
    countCopy(*variable->value);
    if (mustGiveUp(text))
      return makeInvalid();
    auto &value = program.arena.create<Node>();
    value = *variable->value;
    value.text = text;
    return &value;
  }
  if (auto *move = context.moves.find(variable); move != context.moves.end())
    return report(text,
                  phrase("'{}' is used after its buffer was moved; use the new "
                         "name, or copy it with '=' instead",
                         variable->name),
                  {{move->second, "it is moved here"}});
  if (context.deviceForall && variable->depth <= context.forallDepth)
    return capture(variable, text);
  return makeRead(variable, text);
}

Node *Checker::capture(Variable *variable, StringRef text) {
  TypeRef type = variable->type;
  if (type->is(DataType::Array) && !variable->isResident)
    return report(text,
                  phrase("a 'forall' on the device cannot use the host array "
                         "'{}'; make it resident with 'gpu let' or 'gpu var'",
                         variable->name),
                  {{variable->name, "it is declared here"}});
  if (!admitOnDevice(type, text))
    return makeInvalid();
  if (variable->isResident && !variable->holdsBuffer())
    return refuse(text,
                  "a buffer of arrays, as '{}' is, is not supported in "
                  "device code; flatten it",
                  variable->name);
  context.deviceForall->captures.insert({variable, text});
  return makeRead(variable, text);
}

/// The resident variable that `expression` names in host code, if it does.
Variable *Checker::findResident(const Expression &expression) const {
  if (isOnDevice() || expression.kind != Expression::Name)
    return nullptr;
  Variable *variable = findLocal(expression.name);
  return variable && variable->isResident && variable->type != types.invalid
             ? variable
             : nullptr;
}

/// Turns the result of `checkBase` into an ordinary value.
Node *Checker::readValue(Node *base) {
  if (!base->is(Node::Read))
    return base;
  const Variable &variable = *base->variable;
  if (isOnDevice() &&
      (variable.isBuffer() || variable.role == Variable::Shared))
    return refuse(base->text,
                  "device code cannot bind or pass all of the {} '{}'; read "
                  "its elements",
                  variable.isBuffer() ? "buffer" : "shared array",
                  variable.name);
  if (isOnDevice() || !variable.isResident)
    return base;
  if (base->type->isSequence())
    return refuse(base->text,
                  "host code cannot read '{}' here, as it is resident on the "
                  "device; copy it back first, as in 'let copy = {}'",
                  variable.name, variable.name);
  return copyBack(base);
}

Node *Checker::copyBack(Node *resident) {
  if (!resident->is(Node::Read))
    return resident;
  // A value that stays with the host must still not pass for its variable.
  return make(resident->variable->holdsBuffer() ? Node::Download : Node::Block,
              types.getHostCopy(resident->type), resident->text, {resident});
}

Node *Checker::checkCopy(const Expression &expression, TypeRef expected) {
  return findResident(expression) ? copyBack(checkName(expression))
                                  : check(expression, expected);
}

//===----------------------------------------------------------------------===//
// Bindings and uploads
//===----------------------------------------------------------------------===//

static const Node *findWideConstant(const Node &value) {
  if (value.is(Node::Compose))
    for (const Node *part : value.operands)
      if (const Node *wide = findWideConstant(*part))
        return wide;
  bool isWide = value.is(Node::Constant) && value.type->is(DataType::Integer) &&
                !holds(value.type, Side::Device, value.integer);
  return isWide ? &value : nullptr;
}

/// Gives a buffer that a kernel has made or that a name holds, or else a host
/// value. `type` is null where the value decides it.
Node *Checker::checkResidentValue(const Expression &expression, TypeRef type,
                                  StringRef name) {
  Node *value = requireData(checkBase(expression, type));
  if (value->is(Node::Download) && (*value)[0].is(Node::Reduce) &&
      (!type || isSameOnDevice(value->type, type)))
    return value->operands.front();
  if (value->is(Node::Read) && value->variable->isResident) {
    if (!type || value->type == type ||
        (fitsBuffer(type) && isSameOnDevice(value->type, type)))
      return value;
    if (value->type->isSequence())
      return refuse(value->text,
                    "'{}' is {}, and '{}', which is {}, does not "
                    "fit it",
                    name, type, value->text, value->type);
    value = copyBack(value);
  }
  if (type)
    value = fit(value, type, phrase("'{}'", name));
  if (const Node *wide = findWideConstant(*value))
    return refuse(wide->text,
                  "{} is beyond the 32 bits that an int has in the resident "
                  "'{}'; use i64",
                  wide->text, name);
  return value;
}

/// The initial value of a resident variable of `type`.
Node *Checker::makeResident(Node *value, TypeRef type, StringRef name) {
  if (TypeRef part = findUnaccelerable(type))
    return refuse(name,
                  "'{}' cannot be resident, since {} is not accelerable{}",
                  name, part,
                  part->record ? "; add 'implements Accelerable' to it"
                  : part == types.boolean ? "; use an int that is 0 or 1"
                                          : "");
  bool isResident = value->is(Node::Read) && value->variable->isResident;
  if (isResident && !type->isSimple()) {
    context.moves.insert({value->variable, value->text});
    // What is lent to a function cannot leave its owner, so that is copied.
    if (fitsBuffer(type) && !value->variable->isParameter())
      value->kind = Node::Move;
  }
  if (isResident || value->is(Node::Reduce) || !fitsBuffer(type))
    return value;
  return make(Node::Upload, type, value->text, {value});
}

void Checker::checkResidentBinding(const Statement &statement, TypeRef type,
                                   Nodes &out) {
  StringRef name = statement.names.front();
  llvm::SaveAndRestore inValue(context.isInResidentValue, true);
  Node *value = nullptr;
  if (isOnDevice())
    value = refuse(statement.text,
                   "device code cannot declare the resident '{}'; leave out "
                   "'gpu'",
                   name);
  else if (statement.operands.empty())
    value = make(Node::Zero, type, name);
  else
    value = checkResidentValue(*statement.operands.front(), type, name);
  if (!value->isInvalid())
    value = makeResident(value, type ? type : value->type, name);

  Variable *variable = makeVariable(
      name, type && !value->isInvalid() ? type : value->type,
      statement.kind == Statement::Var ? Variable::Var : Variable::Let);
  variable->isResident = true;
  declare(variable);
  out.push_back(makeLet(variable, value, statement.text));
}

Node *Checker::checkUpload(Node *target, const Statement &statement) {
  const Expression &source = *statement.operands[1];
  if (!admitStore(*target))
    return makeInvalid();
  Node *value = nullptr;
  if (statement.op == Operator::None)
    value = checkResidentValue(source, target->type, target->text);
  else if (findResident(source))
    value = fit(combine(statement.op, readValue(target), checkData(source),
                        statement.text),
                target->type, phrase("'{}'", target->text));
  else
    value = refuse(statement.text,
                   "this mixes the resident '{}' with a host value; copy it to "
                   "the host first, as in 'let copy = {}'",
                   target->text, target->text);
  if (value->isInvalid())
    return value;
  return make(target->variable->holdsBuffer() ? Node::Overwrite : Node::Assign,
              types.none, statement.text, {target, value});
}

//===----------------------------------------------------------------------===//
// Buffers as arguments
//===----------------------------------------------------------------------===//

/// The first mention of an array parameter that would touch it on the host.
std::optional<Mention> Checker::findHostTouch(const FunctionSyntax &function) {
  for (const Mention &mention : findMentions(function.body)) {
    if (mention.isInForall || mention.isForLength)
      continue;
    for (const ParameterSyntax &parameter : function.parameters)
      if (parameter.name == mention.name &&
          parameter.mark != ParameterSyntax::Gpu &&
          (parameter.type->kind == TypeSyntax::Array ||
           parameter.type->name == "Array"))
        return mention;
  }
  return std::nullopt;
}

bool Checker::admitBuffer(const FunctionSyntax &callee, const Node &argument,
                          StringRef call) {
  std::optional<Mention> touch = findHostTouch(callee);
  if (touch)
    report(touch->name,
           phrase("'{}' uses its array '{}' on the host, so it cannot be given "
                  "the buffer '{}'; copy that back first, or mark the "
                  "parameter 'gpu'",
                  callee.name, touch->name, argument.text),
           {{call, "it is given the buffer here"}});
  return !touch;
}
