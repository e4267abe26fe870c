//===- CheckDeclarations.cpp - Check the top level and functions ----------===//

#include "Checker.h"
#include "Folding.h"
#include "Indexer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::kernel::miri;

/// Whether `type` is generic, and is being checked with no types put in.
static bool isUnfilled(TypeRef type) {
  return type && (type->is(DataType::Invalid) ||
                  llvm::any_of(type->arguments, isUnfilled));
}

void Checker::checkProgram() {
  collectDeclarations();
  for (const UseSyntax &use : file.uses)
    checkUse(use);
  for (const Statement *constant : file.constants)
    checkGlobal(constants[constant->names.front()]);
  for (const RecordSyntax *record : file.records)
    checkRecord(*record);
  for (const FunctionSyntax *function : file.functions)
    if (function->isGpu)
      program.kernels.push_back(getInstance(*function, Side::Device));
  checkMain();
  checkPending();

  // Callers come first, as they say how their callees are to be checked.
  llvm::StringMap<bool> isCalled;
  for (const FunctionSyntax *function : file.functions)
    for (const Mention &mention : findMentions(function->body))
      isCalled[mention.name] = true;
  for (bool takesCalled : {false, true})
    for (const FunctionSyntax *function : file.functions)
      if (isCalled.lookup(function->name) == takesCalled &&
          !usedFunctions.contains(function))
        checkUnused(*function);
}

void Checker::collectDeclarations() {
  llvm::StringMap<StringRef> declared;
  auto isNew = [&](StringRef name) {
    auto [first, isFirst] = declared.try_emplace(name, name);
    if (!isFirst && name != "_")
      report(name, phrase("'{}' is declared twice; rename one", name),
             {{first->second, "the other is here"}});
    return isFirst;
  };
  for (const Statement *constant : file.constants)
    if (isNew(constant->names.front()))
      constants[constant->names.front()].statement = constant;
  for (const RecordSyntax *record : file.records)
    if (isNew(record->name))
      records[record->name] = record;
  for (const FunctionSyntax *function : file.functions)
    if (isNew(function->name))
      functions[function->name] = function;
  for (const Statement *constant : file.constants)
    if (!constants.contains(constant->names.front()))
      constants[constant->names.front()].statement = constant;
}

void Checker::checkUse(const UseSyntax &use) {
  static const StringRef known[] = {"system.io",
                                    "system.string",
                                    "system.math",
                                    "system.gpu",
                                    "system.gpu.vector",
                                    "system.gpu.atomic",
                                    "system.accelerator",
                                    "system.collections.array",
                                    "system.collections.list",
                                    "system.collections.map",
                                    "system.collections.set"};
  static constexpr StringLiteral others[] = {
      "local",          "system.collections", "system.fs",      "system.json",
      "system.memory",  "system.net",         "system.ops",     "system.os",
      "system.process", "system.result",      "system.testing", "system.text",
      "system.time"};
  StringRef module = use.module;
  if (module == "system.math") {
    SmallVector<StringRef> names = getMathNames();
    for (StringRef name : use.names)
      if (!llvm::is_contained(names, name))
        refuse(name, "system.math has no '{}'{}", name, suggest(name, names));
    llvm::append_range(importedMath, use.names.empty() ? names : use.names);
  } else if (llvm::is_contained(others, module) ||
             module.starts_with("local.")) {
    refuse(use.text, "the module '{}' is not supported", module);
  } else if (!llvm::is_contained(known, module)) {
    refuse(use.text, "unknown module '{}'{}", module, suggest(module, known));
  }
}

void Checker::checkMain() {
  const FunctionSyntax *main = functions.lookup("main");
  if (main && !main->isGpu) {
    if (!file.statements.empty())
      report(file.statements.front()->text,
             "a file with 'fn main' holds only declarations at its top level; "
             "move this into 'main'",
             {{main->name, "'main' is here"}});
    if (!main->parameters.empty())
      refuse(main->parameters.front().name, "'main' takes no parameters");
    program.main = getInstance(*main, Side::Host);
    return;
  }
  if (file.statements.empty() && !program.kernels.empty())
    return;
  auto &script = program.arena.create<Function>();
  script.name = reporter.getText().take_front(0);
  script.result = types.none;
  program.main = &script;
  program.functions.push_back(&script);
  llvm::SaveAndRestore inScript(context, {.function = &script});
  checkBody(script, file.statements);
}

/// Nothing says what an unused function is given. Arrays that a `gpu forall`
/// mentions are taken for buffers, since nothing else would do.
void Checker::checkUnused(const FunctionSyntax &syntax) {
  const Signature &signature = getSignature(syntax);
  bool wantsBuffers = llvm::any_of(findMentions(syntax.body), [](auto mention) {
    return mention.isInGpuForall;
  });
  uint64_t residents = 0;
  if (wantsBuffers && !findHostTouch(syntax))
    for (auto [index, parameter] : llvm::enumerate(syntax.parameters))
      if (index < 64 && signature.parameters[index]->is(DataType::Array) &&
          parameter.mark != ParameterSyntax::Host)
        residents |= uint64_t{1} << index;
  getInstance(syntax, Side::Host, nullptr, residents);
  checkPending();
}

void Checker::checkPending() {
  for (; !pending.empty(); pending.pop_front())
    checkFunction(*pending.front());
}

//===----------------------------------------------------------------------===//
// Constants
//===----------------------------------------------------------------------===//

Variable *Checker::checkGlobal(GlobalConstant &constant) {
  if (constant.variable)
    return constant.variable;
  const Statement &statement = *constant.statement;
  StringRef name = statement.names.front();
  if (std::exchange(constant.isStarted, true)) {
    Variable *broken = makeVariable(name, types.invalid, Variable::Constant);
    broken->value = refuse(name, "the constant '{}' depends on itself", name);
    return broken;
  }
  llvm::SaveAndRestore atTopLevel(context, {});
  const Expression *given = overrides.lookup(name);
  constant.variable = checkConstantDeclaration(
      statement, given ? *given : *statement.operands.front());
  return constant.variable;
}

Variable *Checker::checkConstantDeclaration(const Statement &statement,
                                            const Expression &initializer) {
  StringRef name = statement.names.front();
  TypeRef type = statement.type ? resolveData(*statement.type) : nullptr;
  Node *value =
      checkConstant(initializer, type, phrase("the value of '{}'", name));
  Variable *variable = makeVariable(name, value->type, Variable::Constant);
  variable->value = value;
  return variable;
}

/// Constants share their parts, so a short text may stand for a huge value.
static bool fitsBudget(const Node &node, int64_t &budget) {
  return --budget >= 0 && llvm::all_of(node.operands, [&](const Node *part) {
    return !part || fitsBudget(*part, budget);
  });
}

Node *Checker::checkConstant(const Expression &expression, TypeRef expected,
                             StringRef what) {
  llvm::SaveAndRestore inConstant(context.isInConstant, true);
  llvm::SaveAndRestore onHost(context.side, Side::Host);
  llvm::SaveAndRestore unrounded(context.isInResidentValue, false);
  llvm::SaveAndRestore<Function *> uncaptured(context.deviceForall, nullptr);
  Node *value =
      expected ? checkAs(expression, expected, what) : checkData(expression);
  if (int64_t budget = maxParts; !fitsBudget(*value, budget))
    return refuse(expression.text,
                  "a constant of more than {} parts is not supported",
                  maxParts);
  // Only a type that is still being resolved is invalid without a report.
  if (value->isInvalid() && !reporter.hasErrors() && !isUnfilled(context.owner))
    return refuse(expression.text,
                  "{} depends on the declaration that it is in", what);
  if (value->isInvalid() || isConstant(*value))
    return value;
  StringRef culprit;
  walk(*value, [&](const Node &part) {
    if (culprit.empty() && (part.is(Node::Read) || part.is(Node::Call)))
      culprit = part.text;
  });
  if (culprit.empty())
    culprit = value->text;
  return refuse(culprit,
                "{} must be constant, but '{}' is known only at run time; use "
                "literals and 'const' names",
                what, culprit);
}

//===----------------------------------------------------------------------===//
// Functions
//===----------------------------------------------------------------------===//

const Checker::Signature &Checker::getSignature(const FunctionSyntax &syntax,
                                                TypeRef owner) {
  auto [entry, isNew] = signatures.try_emplace({&syntax, owner});
  Signature &signature = entry->second;
  if (!isNew)
    return signature;
  // An array's length may call the function whose signature it is in.
  signature.parameters.assign(syntax.parameters.size(), types.invalid);
  signature.result = types.invalid;
  llvm::SaveAndRestore outside(
      context, syntax.isLambda ? context : Context{.owner = owner});
  for (auto [index, parameter] : llvm::enumerate(syntax.parameters))
    signature.parameters[index] = resolveData(*parameter.type);
  signature.result = syntax.result ? resolve(*syntax.result) : types.none;
  return signature;
}

Function *Checker::createFunction(const FunctionSyntax &syntax, Side side,
                                  TypeRef owner, uint64_t residents) {
  const Signature &signature = getSignature(syntax, owner);
  auto &function = program.arena.create<Function>();
  function = {&syntax, syntax.name, side, owner};
  function.result = signature.result;
  if (owner)
    function.parameters.push_back(
        makeVariable("self", owner, Variable::Parameter));
  for (auto [index, parameter] : llvm::enumerate(syntax.parameters)) {
    TypeRef type = signature.parameters[index];
    Variable *variable =
        makeVariable(parameter.name, type,
                     parameter.isOut ? Variable::Out : Variable::Parameter);
    if (syntax.isGpu)
      variable->isResident = type->is(DataType::Array);
    else if (side == Side::Host)
      variable->isResident = parameter.mark == ParameterSyntax::Gpu ||
                             (index < 64 && (residents >> index & 1));
    function.parameters.push_back(variable);
  }
  if (side == Side::Host &&
      !isUnfilled(syntax.isLambda ? context.owner : owner))
    program.functions.push_back(&function);
  return &function;
}

Function *Checker::getInstance(const FunctionSyntax &syntax, Side side,
                               TypeRef owner, uint64_t residents,
                               StringRef callSite) {
  Function *&instance = instances[{&syntax, side, owner, residents}];
  if (instance)
    return instance;
  usedFunctions.insert(&syntax);
  instance = createFunction(syntax, side, owner, residents);
  instance->callSite = callSite;
  instance->caller = context.function;
  if (side == Side::Device && !syntax.isGpu)
    checkFunction(*instance);
  else
    pending.push_back(instance);
  return instance;
}

void Checker::checkFunction(Function &function) {
  llvm::SaveAndRestore inFunction(
      context,
      {.function = &function, .side = function.side, .owner = function.owner});
  const FunctionSyntax &syntax = *function.syntax;
  if (syntax.isGpu)
    checkKernelSignature(function);
  auto parameters =
      ArrayRef(function.parameters).take_back(syntax.parameters.size());
  for (auto [parameter, variable] : llvm::zip(syntax.parameters, parameters)) {
    if (TypeRef part = findUnaccelerable(variable->type);
        part && parameter.mark == ParameterSyntax::Gpu && !syntax.isGpu)
      refuse(parameter.name,
             "'{}' cannot be marked 'gpu', since {} is not accelerable",
             parameter.name, part);
    if (parameter.defaultValue)
      checkAs(*parameter.defaultValue, variable->type,
              phrase("the parameter '{}'", parameter.name));
  }
  checkBody(function, syntax.body);
}

void Checker::checkBody(Function &function, const Statements &body) {
  if (indexer && function.syntax)
    indexer->indexSignature(*function.syntax);
  context.blocks.emplace_back();
  for (Variable *parameter : function.parameters)
    declare(parameter);
  Node *block = checkBlock(body, function.result != types.none);
  context.blocks.pop_back();
  function.body = block;
  if (!function.result)
    function.result = types.none;
  if (function.result->isData() && function.result != types.invalid &&
      fallsThrough(*block))
    refuse(function.name,
           "'{}' can end without giving its {} result; add a 'return' or a "
           "last expression on every path",
           function.name, function.result);
}

Node *Checker::checkLambda(const Expression &lambda) {
  if (isOnDevice())
    return refuse(lambda.text, "device code cannot hold a lambda; declare a "
                               "function at the top level and call it");
  const FunctionSyntax &syntax = *lambda.lambda;
  Function *function = createFunction(syntax, Side::Host, nullptr, 0);
  if (!syntax.result)
    function->result = nullptr;
  // The outer blocks stay in sight for their constants.
  llvm::SaveAndRestore inLambda(context,
                                {.function = function,
                                 .owner = context.owner,
                                 .blocks = context.blocks,
                                 .lambdaDepth = context.blocks.size()});
  checkBody(*function, syntax.body);
  Node *callee = make(Node::Callee, types.get(DataType::Function), lambda.text);
  callee->syntax = &syntax;
  callee->function = function;
  return callee;
}
