//===- Tree.cpp - Questions about the typed tree --------------------------===//

#include "Tree.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::miri;

void miri::walk(const Node &node, function_ref<void(const Node &)> visit) {
  visit(node);
  for (const Node *operand : node.operands)
    if (operand)
      walk(*operand, visit);
}

static bool anyWithin(const Node &node,
                      function_ref<bool(const Node &)> isWanted) {
  bool isFound = false;
  walk(node, [&](const Node &inner) { isFound = isFound || isWanted(inner); });
  return isFound;
}

Variable *miri::getRoot(const Node &place) {
  if (place.is(Node::Element) || place.is(Node::Field))
    return getRoot(place[0]);
  return place.is(Node::Read) ? place.variable : nullptr;
}

bool miri::lendsOut(const Node &node, const Variable *variable) {
  return anyWithin(node, [&](const Node &call) {
    if (!call.is(Node::Call))
      return false;
    for (auto [parameter, argument] :
         llvm::zip(call.function->parameters, call.operands))
      if (parameter->role == Variable::Out && getRoot(*argument) == variable)
        return true;
    return false;
  });
}

bool miri::changes(const Node &node, const Variable *variable) {
  return lendsOut(node, variable) || anyWithin(node, [&](const Node &inner) {
           return inner.is(Node::Assign) && getRoot(inner[0]) == variable;
         });
}

static bool loopEnds(const Node &loop) {
  auto mayFail = [](const Node *test) {
    return test && !(test->is(Node::Constant) && test->integer);
  };
  auto leavesBy = [&](Node::Kind kind) {
    return anyWithin(loop, [&](const Node &exit) {
      return exit.is(kind) && exit.loop == &loop;
    });
  };
  return mayFail(loop.operands[0]) || leavesBy(Node::Break) ||
         (mayFail(loop.operands[2]) &&
          (fallsThrough(loop[1]) || leavesBy(Node::Continue)));
}

bool miri::fallsThrough(const Node &node) {
  switch (node.kind) {
  case Node::Invalid:
  case Node::Break:
  case Node::Continue:
  case Node::Return:
  case Node::Panic:
    return false;
  case Node::Block:
    return llvm::all_of(node.operands, [](const Node *statement) {
      return fallsThrough(*statement);
    });
  case Node::Conditional:
    return node.operands.size() < 3 || fallsThrough(node[1]) ||
           fallsThrough(node[2]);
  case Node::Loop:
    return loopEnds(node);
  default:
    return true;
  }
}

bool miri::isPlain(const Node &index) {
  switch (index.kind) {
  case Node::Read:
    return index.variable->isPlain;
  case Node::Current:
    return index.variable && index.variable->isPlain;
  case Node::Binary:
    if (index.op > Operator::Multiply)
      return false;
    break;
  case Node::Unary:
    if (index.op != Operator::Negate)
      return false;
    break;
  case Node::Constant:
  case Node::Zero:
  case Node::Id:
  case Node::Convert:
  case Node::Compose:
  case Node::Field:
    break;
  default:
    return false;
  }
  return llvm::all_of(index.operands,
                      [](const Node *operand) { return isPlain(*operand); });
}

llvm::MapVector<const Variable *, BufferUses>
miri::findBufferUses(const Node &body) {
  llvm::MapVector<const Variable *, BufferUses> uses;
  auto record = [&](const Variable *root, StringRef BufferUses::*sort,
                    StringRef text) {
    if (root && root->isBuffer() && (uses[root].*sort).empty())
      uses[root].*sort = text;
  };
  // The walk meets a store before the element that it stores to.
  SmallPtrSet<const Node *, 8> targets;
  walk(body, [&](const Node &node) {
    if (node.is(Node::Assign) || node.is(Node::Atomic)) {
      const Node *target = node.operands.front();
      while (target->is(Node::Field))
        target = target->operands.front();
      targets.insert(target);
      record(getRoot(*target),
             node.is(Node::Assign) ? &BufferUses::write : &BufferUses::atomic,
             target->text);
    } else if (node.is(Node::Current)) {
      record(node.variable, &BufferUses::read, node.text);
    } else if (node.is(Node::Element) && !targets.contains(&node)) {
      record(getRoot(node), &BufferUses::read, node.text);
    }
  });
  return uses;
}
