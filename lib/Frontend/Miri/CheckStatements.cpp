//===- CheckStatements.cpp - Check statements -----------------------------===//

#include "Checker.h"
#include "Indexer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::kernel::miri;

Node *Checker::checkBlock(const Statements &body, bool givesResult) {
  llvm::SaveAndRestore deeper(depth, depth + 1);
  StringRef text = body.empty() ? StringRef() : body.front()->text;
  if (mustGiveUp(text))
    return makeInvalid();
  context.blocks.emplace_back();
  Nodes statements;
  for (const Statement *statement : body)
    checkStatement(*statement, statements,
                   givesResult && statement == body.back());
  context.blocks.pop_back();
  return make(Node::Block, types.none, text, statements);
}

void Checker::checkStatement(const Statement &statement, Nodes &out,
                             bool givesResult) {
  if (indexer)
    indexer->indexStatement(statement);
  checkStatementByKind(statement, out, givesResult);
  if (indexer)
    indexer->indexSkippedBlocks(statement);
}

void Checker::checkStatementByKind(const Statement &statement, Nodes &out,
                                   bool givesResult) {
  switch (statement.kind) {
  case Statement::Evaluate: {
    const Expression &expression = *statement.operands.front();
    if (!givesResult)
      return out.push_back(expression.kind == Expression::Name
                               ? checkBase(expression)
                               : check(expression));
    Node *value = checkCopy(expression, context.function->result);
    return out.push_back(
        value->type->isData() ? makeReturn(value, statement.text) : value);
  }
  case Statement::Let:
  case Statement::Var:
    return checkBinding(statement, out);
  case Statement::Const:
    return declare(
        checkConstantDeclaration(statement, *statement.operands.front()));
  case Statement::Shared:
    return out.push_back(checkShared(statement));
  case Statement::Assign:
    return out.push_back(checkAssignment(statement));
  case Statement::If:
    return out.push_back(checkIf(statement, givesResult));
  case Statement::While:
  case Statement::DoWhile:
    return out.push_back(checkWhile(statement));
  case Statement::For:
    return out.push_back(
        checkFor(statement, [&] { return checkBlock(statement.body); }));
  case Statement::Forall:
    return out.push_back(checkForall(statement));
  case Statement::Frame:
    return out.push_back(checkPasses(statement));
  case Statement::Return:
    return out.push_back(checkReturn(statement));
  case Statement::Break:
  case Statement::Continue:
    return out.push_back(checkLoopExit(statement));
  }
}

//===----------------------------------------------------------------------===//
// Variables
//===----------------------------------------------------------------------===//

void Checker::checkBinding(const Statement &statement, Nodes &out) {
  StringRef name = statement.names.front();
  TypeRef type = statement.type ? resolveData(*statement.type) : nullptr;
  if (statement.isGpu)
    return checkResidentBinding(statement, type, out);
  if (type && isOnDevice() && !admitOnDevice(type, name))
    type = types.invalid;

  Node *value = statement.operands.empty()
                    ? make(Node::Zero, type, name)
                    : checkCopy(*statement.operands.front(), type);
  if (type || value->type == types.none)
    value = requireData(value);
  if (type)
    value = fit(value, type, phrase("'{}'", name));

  Variable *variable = makeVariable(
      name, type ? type : value->type,
      statement.kind == Statement::Var ? Variable::Var : Variable::Let);
  variable->isPlain = !isOnDevice() || isPlain(*value) || value->isInvalid();
  declare(variable);
  if (value->type->isData())
    return out.push_back(makeLet(variable, value, statement.text));

  variable->value = value;
  if (value->is(Node::Bind)) {
    // A kernel value keeps the scalars as they are now.
    variable->value = make(Node::Bind, value->type, name, value->operands);
    variable->value->function = value->function;
    for (Node *&argument : variable->value->operands)
      if (!argument->type->is(DataType::Array))
        argument = hold(argument, out);
  } else if (value->type->is(DataType::Launch)) {
    out.push_back(value);
    variable->value = make(Node::Block, value->type, name);
  }
}

Node *Checker::checkPlace(const Expression &expression) {
  if (expression.kind != Expression::Name)
    return check(expression);
  Variable *variable = findVariable(expression.name);
  if (!variable || !variable->value)
    return checkBase(expression);
  return refuse(expression.text, "'{}' is {}, and cannot be assigned",
                expression.name,
                variable->role == Variable::Constant ? "a constant"
                                                     : variable->type->name);
}

Node *Checker::checkAssignment(const Statement &statement) {
  Node *place = checkPlace(*statement.operands[0]);
  if (!isOnDevice() && place->is(Node::Read) && place->variable->isResident)
    return checkUpload(place, statement);
  return assign(place, statement.op, *statement.operands[1], statement.text);
}

static std::string explainImmutable(const Variable &variable) {
  switch (variable.role) {
  case Variable::LoopName:
    return "it is a loop's name; copy it to a 'var'";
  case Variable::Parameter:
    return "it is a parameter that is not 'out'; mark it 'out'";
  default:
    return variable.isResident ? "it is a 'gpu let'; declare it with 'gpu var'"
                               : "it is a 'let'; declare it with 'var'";
  }
}

bool Checker::admitStore(const Node &place) {
  if (place.isInvalid())
    return false;
  const Variable *root = getRoot(place);
  if (!root) {
    refuse(place.text,
           "cannot store to '{}', which is not a part of a variable that this "
           "code can change",
           place.text);
    return false;
  }
  bool isWhole = place.is(Node::Read);
  bool isOuter = root->depth <= context.forallDepth;
  bool isSelf = root->name == "self" && root->type->is(DataType::Class);
  if (isOuter && root->type->isSimple())
    refuse(place.text,
           "a 'forall' cannot assign to '{}', which is declared outside it; "
           "store to an array's element, or use 'reduce'",
           root->name);
  else if (!root->isMutable() && !(isSelf && !isWhole))
    report(place.text,
           phrase("cannot change '{}', which is immutable: {}", root->name,
                  explainImmutable(*root)),
           {{root->name, "it is declared here"}});
  else if (isOnDevice() && isWhole &&
           (root->isBuffer() || root->role == Variable::Shared))
    refuse(place.text,
           "device code cannot assign all of '{}'; store to its "
           "elements",
           root->name);
  else if (!isOnDevice() && !isWhole && root->isResident)
    refuse(place.text,
           "host code cannot store to a part of the resident '{}'; "
           "assign all of it",
           root->name);
  else if (place.is(Node::Field) && place[0].type->is(DataType::Class) &&
           place[0].type->record->fields[place.position].isLet &&
           context.function->name != "init")
    refuse(place.text, "cannot change '{}', which is a 'let' field",
           place.text);
  else
    return true;
  return false;
}

Node *Checker::assign(Node *place, Operator op, const Expression &value,
                      StringRef text) {
  if (!admitStore(*place)) {
    checkBase(value, place->type);
    return makeInvalid();
  }
  Variable *root = getRoot(*place);
  Node *stored = nullptr;
  if (op == Operator::None) {
    stored = requireData(checkCopy(value, place->type));
  } else {
    Node *current = make(Node::Current, place->type, place->text);
    current->variable = root;
    Node *operand = checkRightOperand(value, *current);
    stored = admitDivisor(op, value) ? combine(op, current, operand, text)
                                     : makeInvalid();
  }
  stored = fit(stored, place->type, phrase("'{}'", place->text));
  if (stored->isInvalid())
    return stored;

  Node *store = make(Node::Assign, types.none, text, {place, stored});
  if (!isOnDevice())
    return store;
  if (root->isBuffer()) {
    const Node &element = place->is(Node::Field) ? (*place)[0] : *place;
    store->needsProof = !root->type->hasAtomics() && !isPlain(element[1]);
  } else {
    root->isPlain =
        isPlain(*stored) && (place->is(Node::Read) || root->isPlain);
  }
  return store;
}

//===----------------------------------------------------------------------===//
// Branches and exits
//===----------------------------------------------------------------------===//

Node *Checker::checkCondition(const Expression &expression, bool isNegated) {
  Node *condition = checkAs(expression, types.boolean, "a condition");
  if (!isNegated || condition->isInvalid())
    return condition;
  Node *negation =
      make(Node::Unary, types.boolean, expression.text, {condition});
  negation->op = Operator::Not;
  return negation;
}

static bool alwaysReturns(const Node &block) {
  bool leavesLoop = false;
  walk(block, [&](const Node &node) {
    leavesLoop = leavesLoop || node.is(Node::Break) || node.is(Node::Continue);
  });
  return !leavesLoop && !fallsThrough(block);
}

Node *Checker::checkIf(const Statement &statement, bool givesResult) {
  Node *branch =
      make(Node::Conditional, types.none, statement.text,
           {checkCondition(*statement.operands.front(), statement.isNegated)});
  auto before = context.moves, after = context.moves;
  for (const Statements *side : {&statement.body, &statement.otherwise}) {
    if (side == &statement.otherwise && side->empty())
      break;
    context.moves = before;
    branch->operands.push_back(checkBlock(*side, givesResult));
    if (context.moves.size() != before.size() &&
        !alwaysReturns(*branch->operands.back()))
      for (const auto &move : context.moves)
        after.insert(move);
  }
  context.moves = std::move(after);
  return branch;
}

Node *Checker::makeReturn(Node *value, StringRef text) {
  Function &function = *context.function;
  if (!function.result)
    function.result = value->type;
  value =
      fit(value, function.result, phrase("the result of '{}'", function.name));
  return make(Node::Return, types.none, text, {value});
}

Node *Checker::checkReturn(const Statement &statement) {
  if (!context.function)
    return refuse(statement.text, "'return' needs a function around it");
  TypeRef result = context.deviceForall ? types.none : context.function->result;
  if (!statement.operands.empty()) {
    Node *value = checkCopy(*statement.operands.front(), result);
    if (result != types.none)
      return makeReturn(requireData(value), statement.text);
    if (value->isInvalid())
      return value;
    if (context.deviceForall || !context.function->syntax)
      return refuse(value->text, "this 'return' takes no value");
    return refuse(value->text,
                  "'{}' has no result, so its 'return' takes no value",
                  context.function->name);
  }
  if (context.hostForall && !context.deviceForall) {
    Node *next = make(Node::Continue, types.none, statement.text);
    next->loop = context.hostForall;
    return next;
  }
  if (result && result != types.none && result != types.invalid)
    return refuse(statement.text, "'{}' must return its {} result here",
                  context.function->name, result);
  return make(Node::Return, types.none, statement.text);
}

Node *Checker::checkLoopExit(const Statement &statement) {
  if (context.loops.empty())
    return refuse(statement.text,
                  context.deviceForall
                      ? "'{}' needs a loop inside the 'forall', whose points "
                        "run in no order; 'return' ends this point's work"
                      : "'{}' is outside any loop",
                  statement.text);
  Node *exit =
      make(statement.kind == Statement::Break ? Node::Break : Node::Continue,
           types.none, statement.text);
  exit->loop = context.loops.back();
  return exit;
}
