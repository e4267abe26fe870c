//===- Uniformity.cpp - Which values may differ by invocation -------------===//

#include "kernel/Analysis/Uniformity/Uniformity.h"
#include "kernel/Dialect/Kernel/IR/Agreement.h"
#include "kernel/Dialect/Kernel/IR/Origin.h"
#include "kernel/Dialect/Kernel/IR/Touches.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kernel;

namespace mlir::kernel {

class UniformityGraphBuilder {
public:
  UniformityGraphBuilder(Uniformity &graph, Scope scope,
                         Uniformity::StableLoad isStable)
      : graph(graph), scope(scope), isStable(isStable) {}

  void visit(Block &block);
  void propagate();

private:
  unsigned addNode(Operation *op = nullptr) {
    graph.nodes.push_back({op});
    return graph.nodes.size() - 1;
  }
  unsigned get(unsigned node) { return node; }
  unsigned get(Value value) {
    auto [entry, isNew] = graph.valueNodes.try_emplace(value);
    return isNew ? entry->second = addNode(value.getDefiningOp())
                 : entry->second;
  }
  unsigned get(Block *block) {
    auto [entry, isNew] = graph.blockNodes.try_emplace(block);
    return isNew ? entry->second = addNode() : entry->second;
  }
  template <typename From, typename To>
  void connect(From from, To to) {
    unsigned source = get(from), target = get(to);
    graph.nodes[source].dependents.push_back(target);
  }
  void connectEach(ValueRange from, ValueRange to) {
    for (auto [source, target] : llvm::zip_equal(from, to))
      connect(source, target);
  }

  bool isSource(Operation *op);
  void visitControl(Operation *op, ValueRange tested);
  void visitLoop(Operation *loop, ValueRange tested);
  void visitOpaque(Operation *op);
  void visitPlain(Operation *op);

  Uniformity &graph;
  Scope scope;
  Uniformity::StableLoad isStable;
  SmallVector<unsigned> sources;
  /// The node for what each private array holds at the op being visited.
  DenseMap<Value, unsigned> contents;
};

} // namespace mlir::kernel

/// A load cannot know by itself that nobody else writes its place.
bool UniformityGraphBuilder::isSource(Operation *op) {
  if (isUniformIn(op, scope))
    return false;
  if (!isa<LoadOp, ImageLoadOp>(op))
    return true;
  auto load = cast<AccessOpInterface>(op);
  return load.getSpace() != Space::Private && !(isStable && isStable(load));
}

void UniformityGraphBuilder::visitControl(Operation *op, ValueRange tested) {
  unsigned test = addNode(op);
  graph.nodes[test].isTest = true;
  for (Value value : tested)
    connect(value, test);
  for (Value result : op->getResults())
    connect(test, result);
  for (Region &region : op->getRegions())
    for (Block &block : region) {
      connect(op->getBlock(), &block);
      connect(test, &block);
      visit(block);
    }
}

/// What a trip leaves in a private array is there when the next one starts.
void UniformityGraphBuilder::visitLoop(Operation *loop, ValueRange tested) {
  llvm::MapVector<Value, unsigned> heads;
  loop->walk([&](Operation *op) {
    for (auto [_, root, writes] : getTouches(op)) {
      if (!writes || !contents.contains(root) || heads.contains(root))
        continue;
      connect(contents[root], heads[root] = addNode());
      contents[root] = heads[root];
    }
  });
  visitControl(loop, tested);
  for (auto [root, head] : heads)
    connect(contents[root], head);
}

/// All that it gives, holds or leaves behind may differ.
void UniformityGraphBuilder::visitOpaque(Operation *op) {
  unsigned source = sources.emplace_back(addNode(op)), test = addNode(op);
  graph.nodes[test].isTest = true;
  connect(source, test);
  for (const Touch &touch : getTouches(op))
    if (contents.contains(touch.root))
      contents[touch.root] = source;
  op->walk([&](Operation *inner) {
    for (Value result : inner->getResults())
      connect(source, result);
  });
  op->walk([&](Block *block) {
    connect(test, block);
    for (Value argument : block->getArguments())
      connect(source, argument);
  });
}

void UniformityGraphBuilder::visitPlain(Operation *op) {
  if (isOpaque(op))
    return visitOpaque(op);
  SmallVector<unsigned> targets;
  for (Value result : op->getResults())
    targets.push_back(get(result));
  if (isa<VariableOp>(op))
    contents[op->getResult(0)] = addNode();
  auto access = dyn_cast<AccessOpInterface>(op);
  if (access && access.getSpace() == Space::Private) {
    unsigned earlier = contents[access.getRoot()];
    if (access.writes()) {
      targets.push_back(contents[access.getRoot()] = addNode());
      connect(op->getBlock(), targets.back());
    }
    for (unsigned target : targets)
      connect(earlier, target);
  }
  for (unsigned target : targets)
    for (Value operand : op->getOperands())
      connect(operand, target);
  if (!targets.empty() && isSource(op))
    llvm::append_range(sources, targets);
}

void UniformityGraphBuilder::visit(Block &block) {
  for (Operation &op : block)
    TypeSwitch<Operation *>(&op)
        .Case([&](scf::IfOp branch) {
          visitControl(branch, branch.getCondition());
          for (Region &region : branch->getRegions())
            for (Block &arm : region)
              connectEach(arm.back().getOperands(), branch.getResults());
        })
        .Case([&](scf::ForOp loop) {
          visitLoop(loop, loop->getOperands().take_front(3));
          connect(loop.getLowerBound(), loop.getInductionVar());
          connect(loop.getStep(), loop.getInductionVar());
          connectEach(loop.getInitArgs(), loop.getRegionIterArgs());
          connectEach(loop.getYieldedValues(), loop.getRegionIterArgs());
          connectEach(loop.getRegionIterArgs(), loop.getResults());
        })
        .Case([&](scf::WhileOp loop) {
          scf::ConditionOp test = loop.getConditionOp();
          visitLoop(loop, test.getCondition());
          connectEach(loop.getInits(), loop.getBeforeArguments());
          connectEach(loop.getYieldedValues(), loop.getBeforeArguments());
          connectEach(test.getArgs(), loop.getAfterArguments());
          connectEach(test.getArgs(), loop.getResults());
        })
        .Default([&](Operation *op) { visitPlain(op); });
}

/// Breadth first, so that each node's cause lies on a shortest way from a
/// source.
void UniformityGraphBuilder::propagate() {
  SmallVector<unsigned> queue = sources;
  for (unsigned source : sources)
    graph.nodes[source].cause = source;
  for (size_t next = 0; next < queue.size(); ++next)
    for (unsigned dependent : graph.nodes[queue[next]].dependents)
      if (graph.nodes[dependent].cause == Uniformity::unreached) {
        graph.nodes[dependent].cause = queue[next];
        queue.push_back(dependent);
      }
}

Uniformity::Uniformity(Operation *kernel, Scope scope, StableLoad isStable) {
  UniformityGraphBuilder builder(*this, scope, isStable);
  builder.visit(kernel->getRegion(0).front());
  builder.propagate();
}

bool Uniformity::isUniform(Value value) const {
  auto found = valueNodes.find(value);
  return found == valueNodes.end() || nodes[found->second].cause == unreached;
}

bool Uniformity::isUniform(Block *block) const {
  auto found = blockNodes.find(block);
  return found == blockNodes.end() || nodes[found->second].cause == unreached;
}

/// Whether `op` tests a flag that stands for an exit further in.
static bool testsExit(Operation *op) {
  auto loop = dyn_cast<scf::WhileOp>(op);
  return isExitTest(loop ? loop.getConditionOp().getLoc() : op->getLoc());
}

Divergence Uniformity::explainNode(unsigned node) const {
  Operation *branch = nullptr;
  for (; nodes[node].cause != node; node = nodes[node].cause)
    if (nodes[node].isTest && (!branch || testsExit(branch)))
      branch = nodes[node].op;
  return {nodes[node].op, branch};
}

Divergence Uniformity::explain(Value value) const {
  return explainNode(valueNodes.at(value));
}

Divergence Uniformity::explain(Block *block) const {
  return explainNode(blockNodes.at(block));
}
