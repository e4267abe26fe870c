//===- Checker.cpp - The checker's nodes, errors and names ----------------===//

#include "Checker.h"
#include "Folding.h"
#include "Indexer.h"

using namespace mlir;
using namespace mlir::kernel::miri;

bool Checker::isInGpuFunction() const {
  return context.function && context.function->syntax &&
         context.function->syntax->isGpu;
}

//===----------------------------------------------------------------------===//
// Nodes
//===----------------------------------------------------------------------===//

Node *Checker::make(Node::Kind kind, TypeRef type, StringRef text,
                    ArrayRef<Node *> operands) {
  auto &node = program.arena.create<Node>();
  ++nodeCount;
  node = {kind, type, text};
  node.operands.assign(operands);
  return &node;
}

Node *Checker::makeInteger(TypeRef type, Wide value, StringRef text) {
  Node *constant = make(Node::Constant, type, text);
  constant->integer = value;
  return constant;
}

Node *Checker::makeRead(Variable *variable, StringRef text) {
  Node *read = make(Node::Read, variable->type, text);
  read->variable = variable;
  return read;
}

Node *Checker::makeLet(Variable *variable, Node *value, StringRef text) {
  Node *let = make(Node::Let, types.none, text, {value});
  let->variable = variable;
  return let;
}

Node *Checker::makeBinary(Operator op, Node *left, Node *right,
                          StringRef text) {
  Node *binary =
      make(Node::Binary, isComparison(op) ? types.boolean : left->type, text,
           {left, right});
  binary->op = op;
  return fold(binary);
}

Node *Checker::fold(Node *node) {
  if (context.isInConstant)
    foldAll(*node);
  else
    foldExact(*node, context.side);
  return node;
}

Variable *Checker::makeVariable(StringRef name, TypeRef type,
                                Variable::Role role) {
  auto &variable = program.arena.create<Variable>();
  variable = {name, type, role};
  variable.depth = context.blocks.size();
  return &variable;
}

Node *Checker::hold(Node *value, Nodes &statements) {
  if (value->is(Node::Constant))
    return value;
  Variable *variable = makeVariable("", value->type, Variable::Let);
  statements.push_back(makeLet(variable, value, value->text));
  return makeRead(variable, value->text);
}

//===----------------------------------------------------------------------===//
// Errors
//===----------------------------------------------------------------------===//

Node *Checker::report(StringRef where, const std::string &message,
                      ArrayRef<Note> notes) {
  constexpr size_t maxNotes = 8;
  SmallVector<Note> all(notes);
  for (const Function *function = context.function;
       function && !function->callSite.empty() && all.size() < maxNotes;
       function = function->caller)
    all.push_back({function->callSite,
                   phrase(function->side == Side::Device
                              ? "'{}' is device code, since it is called here"
                              : "in '{}', as it is called here",
                          function->name)});
  if (!hasGivenUp)
    reporter.error(where, message, all);
  return makeInvalid();
}

bool Checker::mustGiveUp(StringRef where) {
  if (depth > maxDepth)
    refuse(where, "expressions, constants, types and calls that nest so "
                  "deeply are not supported");
  else if (nodeCount > maxNodes)
    refuse(where,
           "a program of more than {} parts, with its constants and default "
           "arguments written out at each use, is not supported",
           maxNodes);
  else if (stringBytes > maxStringBytes)
    refuse(where,
           "more than {} MiB of constant strings, counted at each use, are not "
           "supported; build the text at run time, with 'let'",
           maxStringBytes >> 20);
  else
    return hasGivenUp;
  return hasGivenUp = true;
}

void Checker::countCopy(const Node &value) {
  walk(value, [&](const Node &part) {
    ++nodeCount;
    stringBytes += part.string.size();
  });
}

//===----------------------------------------------------------------------===//
// Names
//===----------------------------------------------------------------------===//

Variable *Checker::findLocal(StringRef name) const {
  for (const auto &block : llvm::reverse(context.blocks))
    if (Variable *variable = block.lookup(name))
      return variable;
  return nullptr;
}

Variable *Checker::findVariable(StringRef name) {
  if (Variable *local = findLocal(name))
    return local;
  auto global = constants.find(name);
  return global == constants.end() ? nullptr : checkGlobal(global->second);
}

bool Checker::isDeclared(StringRef name) {
  return findLocal(name) || constants.contains(name) ||
         functions.contains(name) || records.contains(name);
}

void Checker::declare(Variable *variable) {
  StringRef name = variable->name;
  Variable *&slot = context.blocks.back()[name];
  if (slot && name != "_" &&
      (slot->role != Variable::Let || variable->role != Variable::Let))
    report(name,
           phrase("'{}' is already declared in this block, where only a 'let' "
                  "may follow a 'let'; choose another name",
                  name),
           {{slot->name, "it is declared here"}});
  slot = variable;
  if (indexer)
    indexer->indexVariable(*variable);
  variable->depth = context.blocks.size();

  bool isHostCode = !isOnDevice() && !variable->isResident &&
                    variable->role != Variable::Constant;
  if (isHostCode && findWithin(variable->type, [](TypeRef part) {
        return part->is(DataType::Float) && part->bits == 16;
      })) {
    refuse(name,
           "'{}' is a host variable, and f16 is only for the device; use f32, "
           "or declare it with 'gpu'",
           name);
    variable->type = types.invalid;
  }
}

std::string Checker::suggest(StringRef name, ArrayRef<StringRef> candidates) {
  std::optional<StringRef> near = findNearMiss(name, candidates);
  return near ? phrase("; did you mean '{}'?", *near) : "";
}

Node *Checker::refuseName(StringRef name) {
  if (name == "kernel")
    return refuse(name, "'kernel' is only available inside a 'gpu fn', as in "
                        "'kernel.thread_idx.x'");
  if (name == "frame")
    return refuse(name, "'frame' is only available inside a pass of a "
                        "'gpu frame', as in 'frame.time'");
  if (name == "None" || name == "Some" || name == "super")
    return refuse(name, "'{}' is not supported", name);
  if (llvm::is_contained(getMathNames(), name) && !isImported(name))
    return refuse(name, "unknown name '{}'; add 'use system.math'", name);
  if (llvm::is_contained(getMathNames(), name) ||
      llvm::is_contained(getLibraryNames(), name) || types.lookUp(name) ||
      records.contains(name))
    return refuse(name, "'{}' is not a value that can stand here", name);

  if (!context.function || context.function->syntax)
    for (const Statement *statement : file.statements)
      if (statement->body.empty() && llvm::is_contained(statement->names, name))
        return report(name,
                      phrase("unknown name '{}': functions and constants do "
                             "not see the variables of the top level; pass it "
                             "as an argument, or make it a 'const'",
                             name),
                      {{statement->names.front(), "it is declared here"}});

  SmallVector<StringRef> known = getLibraryNames();
  llvm::append_range(known, importedMath);
  llvm::append_range(known, constants.keys());
  llvm::append_range(known, functions.keys());
  llvm::append_range(known, records.keys());
  for (const auto &block : context.blocks)
    llvm::append_range(known, block.keys());
  llvm::sort(known);
  return refuse(name, "unknown name '{}'{}", name, suggest(name, known));
}
