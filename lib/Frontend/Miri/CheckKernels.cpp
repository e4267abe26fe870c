//===- CheckKernels.cpp - Check forall, frames and gpu functions ----------===//

#include "Checker.h"
#include "Indexer.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::miri;

//===----------------------------------------------------------------------===//
// forall
//===----------------------------------------------------------------------===//

bool Checker::mentionsResident(const Statement &forall) const {
  return llvm::any_of(findMentions(forall.body, forall.names),
                      [&](const Mention &mention) {
                        const Variable *variable = findLocal(mention.name);
                        return variable && variable->isResident;
                      });
}

Node *Checker::checkForall(const Statement &statement) {
  if (isOnDevice())
    return refuse(statement.text,
                  "device code cannot hold a nested 'forall'; "
                  "use 'for', or give the outer one more names");
  if (statement.names.size() > 3)
    return refuse(statement.names[3], "a 'forall' has at most 3 names; walk "
                                      "the rest with 'for'");
  if (statement.names.size() != statement.operands.size())
    return refuse(statement.text,
                  "a 'forall' needs one range for each name, and this has {} "
                  "for {}",
                  statement.operands.size(), statement.names.size());

  Nodes ranges;
  for (const Expression *operand : statement.operands) {
    if (!operand->isRange())
      return refuse(operand->text,
                    "a 'forall' walks ranges, and '{}' is not one; for an "
                    "array, write '0..{}.length()'",
                    operand->text, operand->text);
    ranges.push_back(checkRange(*operand));
    for (auto [bound, written] :
         llvm::zip(ranges.back()->operands, operand->operands))
      if (bound->is(Node::Constant) && written->kind == Expression::Name)
        bound = convert(bound, types.integer);
      else if (!bound->isInvalid() && bound->type != types.integer)
        refuse(bound->text,
               "a 'forall' bound must be an int, and '{}' is {}; add 'as int'",
               bound->text, bound->type);
  }

  llvm::SaveAndRestore inForall(context.forallDepth, context.blocks.size());
  if (mentionsResident(statement))
    return checkDeviceForall(statement, ranges);
  if (statement.isGpu || context.isInPass) {
    std::string mend = "declare its arrays with 'gpu let' or 'gpu var'";
    for (const Mention &mention : findMentions(statement.body, statement.names))
      if (const Variable *variable = findLocal(mention.name);
          variable && variable->type->is(DataType::Array))
        mend = phrase("'{}' is a host array, so declare it with 'gpu let' or "
                      "'gpu var'",
                      mention.name);
    return refuse(
        statement.text,
        "{} must run on the device, but its body mentions nothing "
        "resident; {}",
        context.isInPass ? "a pass of a 'gpu frame'" : "a 'gpu forall'", mend);
  }
  Nodes statements;
  for (Node *range : ranges)
    for (Node *&bound : range->operands)
      bound = hold(bound, statements);
  statements.push_back(checkHostForall(statement, ranges, 0));
  return make(Node::Block, types.none, statement.text, statements);
}

Node *Checker::checkHostForall(const Statement &statement,
                               ArrayRef<Node *> ranges, size_t axis) {
  if (axis == ranges.size())
    return checkBlock(statement.body);
  StringRef name = statement.names[axis];
  return makeCount(
      name, ranges[axis], statement.text, [&](const Node *loop, Node *value) {
        llvm::SaveAndRestore inLoop(context.hostForall, loop);
        return checkLoopBody(loop, [&] {
          Variable *point = makeVariable(name, value->type, Variable::LoopName);
          if (axis == 0)
            context.blocks.emplace_back();
          declare(point);
          Node *rest = checkHostForall(statement, ranges, axis + 1);
          if (axis == 0)
            context.blocks.pop_back();
          return make(Node::Block, types.none, statement.text,
                      {makeLet(point, value, name), rest});
        });
      });
}

Node *Checker::checkDeviceForall(const Statement &statement,
                                 ArrayRef<Node *> ranges) {
  auto &kernel = program.arena.create<Function>();
  kernel.name = statement.text;
  kernel.side = Side::Device;
  kernel.result = types.none;
  for (StringRef name : statement.names)
    kernel.parameters.push_back(
        makeVariable(name, types.integer, Variable::LoopName));

  llvm::SaveAndRestore onDevice(context.side, Side::Device);
  llvm::SaveAndRestore inKernel(context.deviceForall, &kernel);
  llvm::SaveAndRestore outsideLoops(context.loops, {});
  checkBody(kernel, statement.body);
  Node *forall = make(Node::Forall, types.none, statement.text, ranges);
  forall->function = &kernel;
  return forall;
}

//===----------------------------------------------------------------------===//
// Frames
//===----------------------------------------------------------------------===//

/// `parent` is the `gpu frame`, or a `for` inside one.
Node *Checker::checkPasses(const Statement &parent) {
  if (isOnDevice())
    return refuse(parent.text, "device code cannot hold a 'gpu frame'");
  if (parent.body.empty())
    return refuse(parent.text, "a 'gpu frame' needs at least one pass, which "
                               "is a 'forall' on the device");
  Nodes passes;
  for (const Statement *statement : parent.body) {
    if (indexer)
      indexer->indexStatement(*statement);
    if (statement->kind == Statement::Forall) {
      passes.push_back(checkPass(*statement));
    } else if (statement->kind == Statement::For &&
               statement->operands.front()->isRange()) {
      if (llvm::none_of(
              statement->operands.front()->operands, [&](auto *bound) {
                return checkConstant(*bound, nullptr,
                                     "the bound of a 'for' in a 'gpu frame'")
                    ->isInvalid();
              }))
        passes.push_back(
            checkFor(*statement, [&] { return checkPasses(*statement); }));
    } else {
      refuse(statement->text,
             "this is not a pass; a 'gpu frame' holds only 'forall' passes, "
             "and 'for' loops over constant ranges around them");
    }
    if (indexer)
      indexer->indexSkippedBlocks(*statement);
  }
  return make(Node::Block, types.none, parent.text, passes);
}

Node *Checker::checkPass(const Statement &statement) {
  llvm::SaveAndRestore inPass(context.isInPass, true);
  Node *pass = checkForall(statement);
  if (!pass->is(Node::Forall))
    return pass;
  bool writes = false;
  walk(*pass->function->body,
       [&](const Node &node) { writes = writes || node.isInvalid(); });
  for (auto [buffer, uses] : findBufferUses(*pass->function->body)) {
    writes = writes || uses.mayChange();
    if (!uses.read.empty() && !uses.write.empty() && uses.atomic.empty())
      report(uses.read,
             phrase("this pass of a 'gpu frame' both reads and writes '{}'; "
                    "write to a second buffer",
                    buffer->name),
             {{uses.write, "it is written here"}});
  }
  if (!writes)
    refuse(statement.text, "this pass of a 'gpu frame' writes no buffer; store "
                           "to a 'gpu var'");
  return pass;
}

static constexpr StringRef frameFloats[] = {"time",    "dt",      "mouse_x",
                                            "mouse_y", "drag_dx", "drag_dy",
                                            "move_x",  "move_y",  "wheel"};
static constexpr StringRef frameBools[] = {"mouse_down", "clicked",
                                           "double_clicked", "hovering"};

bool Checker::namesFrame(const Expression &expression) const {
  return context.isInPass && expression.kind == Expression::Name &&
         expression.name == "frame" && !findLocal("frame");
}

SmallVector<std::pair<StringRef, TypeRef>> Checker::getFrameInputs() const {
  SmallVector<std::pair<StringRef, TypeRef>> inputs = {
      {"index", types.integer}};
  for (StringRef name : frameFloats)
    inputs.emplace_back(name, types.f32);
  for (StringRef name : frameBools)
    inputs.emplace_back(name, types.boolean);
  return inputs;
}

Node *Checker::checkFrameInput(const Expression &member) {
  if (!isOnDevice())
    return refuseName(member.operands.front()->name);
  for (auto [name, type] : getFrameInputs())
    if (name == member.name)
      return make(Node::Zero, type, member.text);
  return refuse(member.name,
                "'frame' has no input '{}'; it has index, {} and {}",
                member.name, llvm::join(ArrayRef(frameFloats), ", "),
                llvm::join(ArrayRef(frameBools), ", "));
}

//===----------------------------------------------------------------------===//
// Inside a gpu fn
//===----------------------------------------------------------------------===//

void Checker::checkKernelSignature(Function &kernel) {
  const FunctionSyntax &syntax = *kernel.syntax;
  if (syntax.result)
    refuse(syntax.result->text,
           "the 'gpu fn' '{}' cannot have a result type; store to an 'out' "
           "array instead",
           syntax.name);
  kernel.result = syntax.result ? types.invalid : types.none;
  for (auto [parameter, variable] :
       llvm::zip(syntax.parameters, kernel.parameters)) {
    TypeRef type = variable->type;
    bool isArray = type->is(DataType::Array);
    TypeRef element = isArray ? type->getElement() : type;
    if (parameter.mark == ParameterSyntax::Host)
      refuse(parameter.name,
             "the parameter '{}' of a 'gpu fn' cannot be marked 'host'",
             parameter.name);
    else if (isArray && (element == types.boolean || element->bits > 64))
      refuse(parameter.name,
             "the parameter '{}' is {}, but a buffer cannot hold {}; use i32",
             parameter.name, type, element);
    else if (!admitOnDevice(type, parameter.name))
      variable->type = types.invalid;
    else if (isArray && !fitsBuffer(type))
      refuse(parameter.name,
             "a buffer of arrays is not supported; flatten '{}'",
             parameter.name);
    else if (!isArray && parameter.isOut && type != types.invalid)
      refuse(parameter.name,
             "only an array can be an 'out' parameter of a 'gpu fn'; make '{}' "
             "an Array<{}, 1>",
             parameter.name, type);
  }
}

Node *Checker::checkShared(const Statement &statement) {
  StringRef name = statement.names.front();
  TypeRef type = resolveData(*statement.type);
  if (!isInGpuFunction())
    type = refuse(statement.text,
                  "'{}' cannot be 'shared' here; shared arrays belong in a "
                  "'gpu fn'",
                  name)
               ->type;
  else if (!statement.operands.empty())
    refuse(statement.operands.front()->text,
           "the shared array '{}' takes no initialiser; it starts as zeros",
           name);
  else if (type != types.invalid && !type->is(DataType::Array))
    type = refuse(statement.type->text,
                  "the shared '{}' must be an array of a constant length, as "
                  "in 'Array<{}, 1>'",
                  name, type->isSequence() ? type->getElement() : type)
               ->type;
  else if (!admitOnDevice(type, name))
    type = types.invalid;
  else if (type != types.invalid && !fitsBuffer(type))
    refuse(statement.type->text,
           "the shared array '{}' must hold numbers, vectors or atomics, and "
           "not {}",
           name, type->getElement());
  Variable *variable = makeVariable(name, type, Variable::Shared);
  declare(variable);
  return makeLet(variable, make(Node::Zero, type, name), statement.text);
}

bool Checker::namesKernelContext(const Expression &expression) {
  StringRef name = expression.name;
  if (expression.kind != Expression::Name || !isInGpuFunction() ||
      (name != "kernel" && name != "gpu_context") || findLocal(name))
    return false;
  if (name == "gpu_context")
    reporter.warning(name,
                     "'gpu_context' is a deprecated name; write 'kernel'");
  return true;
}

bool Checker::namesWarp(const Expression &expression) {
  return expression.kind == Expression::Member && expression.name == "warp" &&
         namesKernelContext(*expression.operands.front());
}

Node *Checker::checkKernelMember(const Expression &member) {
  auto kind = llvm::StringSwitch<std::optional<IdKind>>(member.name)
                  .Case("thread_idx", IdKind::Local)
                  .Case("block_idx", IdKind::Workgroup)
                  .Case("block_dim", IdKind::WorkgroupSize)
                  .Case("grid_dim", IdKind::WorkgroupCount)
                  .Case("global_idx", IdKind::Global)
                  .Default(std::nullopt);
  if (!kind)
    return refuse(member.name,
                  "'kernel' has no value '{}'; it has thread_idx, block_idx, "
                  "block_dim, grid_dim, global_idx, warp.size, warp.lane_id "
                  "and barrier()",
                  member.name);
  Node *ids = make(Node::Compose, types.dim3, member.text);
  for (unsigned axis : llvm::seq(3U)) {
    ids->operands.push_back(make(Node::Id, types.integer, member.text));
    ids->operands.back()->id = *kind;
    ids->operands.back()->position = axis;
  }
  return ids;
}

Node *Checker::checkWarpMember(const Expression &member) {
  if (member.name != "size" && member.name != "lane_id")
    return refuse(member.name,
                  "'kernel.warp' has no value '{}'; it has size, lane_id and "
                  "shuffle_down(v, n)",
                  member.name);
  Node *id = make(Node::Id, types.integer, member.text);
  id->id = member.name == "size" ? IdKind::SubgroupSize : IdKind::Lane;
  return id;
}

Node *Checker::checkShuffle(const Expression &call) {
  constexpr int maxDistance = 128;
  if (!hasArgumentCount(call, 2))
    return makeInvalid();
  Node *value = checkData(*call.operands[1]);
  Node *distance = checkAs(*call.operands[2], types.integer,
                           "the distance of 'shuffle_down'");
  if (value->isInvalid() || distance->isInvalid())
    return makeInvalid();
  if (!value->type->isNumber())
    return refuse(value->text, "'shuffle_down' takes a number, and '{}' is {}",
                  value->text, value->type);
  if (distance->is(Node::Constant) &&
      (distance->integer < 0 || distance->integer > maxDistance))
    return refuse(distance->text,
                  "the distance of 'shuffle_down' must be from 0 to {}, the "
                  "largest size of a subgroup",
                  maxDistance);
  return make(Node::Shuffle, value->type, call.text, {value, distance});
}

//===----------------------------------------------------------------------===//
// Launches
//===----------------------------------------------------------------------===//

Node *Checker::checkBind(const Expression &call, const FunctionSyntax &callee) {
  if (isOnDevice())
    return refuse(call.text,
                  "device code cannot call or launch the 'gpu fn' '{}'; only "
                  "the host can",
                  callee.name);
  const Signature &signature = getSignature(callee);
  auto arguments =
      checkArguments(call, callee, [&](size_t index, const Expression &value) {
        TypeRef type = signature.parameters[index];
        std::string what =
            phrase("the parameter '{}'", callee.parameters[index].name);
        if (!type->is(DataType::Array) && type != types.invalid)
          return checkAs(value, type, what);
        // All that a buffer needs is asked at the launch.
        Node *array = requireData(checkBase(value, type));
        return array->type->is(DataType::Array) ? array
                                                : fit(array, type, what);
      });
  if (!arguments)
    return makeInvalid();
  Node *bound = make(Node::Bind, types.get(DataType::Kernel), call.text,
                     arguments->values);
  bound->function = getInstance(callee, Side::Device);
  return bound;
}

bool Checker::admitLaunchBuffer(const Node &argument, const Variable &parameter,
                                StringRef kernel) {
  if (!argument.is(Node::Read) || !argument.variable->isResident)
    refuse(argument.text,
           argument.is(Node::Read)
               ? "'{}' is a host array, but the parameter '{}' needs a buffer; "
                 "declare it with 'gpu let' or 'gpu var'"
               : "'{}' does not name a buffer, as the parameter '{}' needs; "
                 "bind it with 'gpu let' first",
           argument.text, parameter.name);
  else if (use(argument.variable, kernel)->isInvalid())
    return false;
  else if (!isSameOnDevice(argument.type, parameter.type))
    refuse(argument.text,
           "the parameter '{}' is {}, and the buffer '{}' is {}; their lengths "
           "and element types must match",
           parameter.name, parameter.type, argument.text, argument.type);
  else if (parameter.role == Variable::Out && !argument.variable->isMutable())
    refuse(argument.text,
           "the parameter '{}' is 'out', but '{}' is immutable; declare it "
           "with 'gpu var'",
           parameter.name, argument.text);
  else
    return true;
  return false;
}

Node *Checker::checkBlockShape(const Expression &expression) {
  Node *block = checkConstant(expression, types.dim3, "a launch's block");
  if (block->isInvalid())
    return block;
  for (const Node *side : block->operands)
    if (side->integer <= 0 || side->integer > INT32_MAX)
      return refuse(side->text,
                    "each side of a launch's block must be positive and fit 32 "
                    "bits, and this is {}",
                    static_cast<int64_t>(side->integer));
  if (!block->is(Node::Compose))
    return refuse(block->text,
                  "each side of a launch's block must be positive");
  return block;
}

Node *Checker::checkLaunch(const Expression &call, Node *bound) {
  if (isOnDevice())
    return refuse(call.text,
                  "device code cannot launch '{}'; only the host can",
                  bound->function->name);
  const Slot slots[] = {{"grid"}, {"block"}};
  auto shape =
      checkArguments(call, slots, [&](size_t index, const Expression &value) {
        return index == 0 ? checkAs(value, types.dim3, "a launch's grid")
                          : checkBlockShape(value);
      });
  bool isSound = shape.has_value();
  for (auto [argument, parameter] :
       llvm::zip(bound->operands, bound->function->parameters))
    if (parameter->isBuffer() && parameter->type != types.invalid)
      isSound =
          admitLaunchBuffer(*argument, *parameter, bound->text) && isSound;
  if (!isSound || !admitOutArguments(*bound->function->syntax, bound->operands))
    return makeInvalid();
  return make(Node::Launch, types.get(DataType::Launch), call.text,
              {bound, shape->values[0], shape->values[1]});
}
