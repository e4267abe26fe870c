//===- InStep.cpp - Emit code for several invocations at once -------------===//

#include "InStep.h"
#include "Speculation.h"
#include "kernel/Analysis/Symbolic/LoopView.h"
#include "kernel/Dialect/Kernel/IR/WideOps.h"
#include "kernel/Dialect/Kernel/Utils/Branches.h"
#include "kernel/Transforms/Scalar/Simplify.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/ScopeExit.h"

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

/// Those that have one key, in the order in which the keys first come.
template <typename GetKey>
static auto partition(Group group, GetKey getKey) {
  llvm::MapVector<decltype(getKey(*group[0])), SmallVector<Invocation *>> parts;
  for (Invocation *invocation : group)
    parts[getKey(*invocation)].push_back(invocation);
  return parts.takeVector();
}

/// For each position, the first that has the same key.
template <typename Range>
static SmallVector<unsigned> findLeaders(const Range &keys) {
  DenseMap<llvm::detail::ValueOfRange<Range>, unsigned> first;
  SmallVector<unsigned> leaders;
  for (auto key : keys)
    leaders.push_back(first.try_emplace(key, leaders.size()).first->second);
  return leaders;
}

InStep::InStep(FuncOp source, FuncOp target, FoldingBuilder &builder)
    : source(source), builder(builder), terms(builder.terms) {
  for (auto [from, to] :
       llvm::zip_equal(source.getArguments(), target.getArguments()))
    common[from] = to;
}

void InStep::demand(Value value, Group group) {
  auto lacking = llvm::filter_to_vector(group, [&](Invocation *invocation) {
    return !invocation->values.contains(value);
  });
  if (lacking.empty() || common.contains(value))
    return;
  assert(isMemoryEffectFree(value.getDefiningOp()) &&
         "an op with an effect must be emitted in its place");
  emit(value.getDefiningOp(), lacking);
}

SmallVector<Value> InStep::gather(ValueRange values, Group group) {
  for (Value value : values)
    demand(value, group);
  SmallVector<Value> instances;
  for (Invocation *invocation : group)
    for (Value value : values)
      instances.push_back(
          invocation->values.lookup_or(value, common.lookup(value)));
  return instances;
}

void InStep::scatter(ValueRange values, Group group, ValueRange instances) {
  auto next = instances.begin();
  for (Invocation *invocation : group)
    for (Value value : values)
      invocation->values[value] = *next++;
}

TermRef InStep::getTripCount(scf::ForOp loop, Invocation &invocation) {
  return terms.getTripCount(
      loop, llvm::map_to_vector(
                gather(loop->getOperands().take_front(3), &invocation),
                [&](Value value) { return terms.get(value); }));
}

void InStep::setCounter(scf::ForOp loop, Invocation &invocation, TermRef trip) {
  TermRef first = terms.get(get(loop.getLowerBound(), invocation)),
          step = terms.get(get(loop.getStep(), invocation));
  invocation.values[loop.getInductionVar()] = builder.materialize(
      terms.apply(Add, first, terms.apply(Mul, trip, step)));
}

/// Null for one that is the same in the target.
TermRef InStep::getId(IdOp id, const Invocation &invocation) {
  ArrayRef<int32_t> extents = source.getWorkgroupSize();
  auto [x, y, z] = invocation.local;
  switch (id.getKind()) {
  case IdKind::Local:
    return invocation.local[id.getDimension()];
  case IdKind::Workgroup:
    return invocation.workgroup[id.getDimension()];
  case IdKind::WorkgroupSize:
    return terms.getConstant(extents[id.getDimension()]);
  case IdKind::LocalIndex:
    return terms.join(terms.join(z, extents[1], y), extents[0], x);
  default:
    return nullptr;
  }
}

bool InStep::isOfConstants(Value value) {
  if (auto known = ofConstants.find(value); known != ofConstants.end())
    return known->second;
  Operation *op = value.getDefiningOp();
  bool holds = op &&
               isa<arith::ArithDialect, math::MathDialect>(op->getDialect()) &&
               llvm::all_of(op->getOperands(),
                            [&](Value each) { return isOfConstants(each); });
  return ofConstants[value] = holds;
}

/// A driver works out a sine of a constant more exactly than its device would.
/// So what has become a constant only here must not look like one.
void InStep::hideNewConstants(Operation *op, MutableArrayRef<Value> operands) {
  for (auto [former, operand] : llvm::zip_equal(op->getOperands(), operands)) {
    if (isOfConstants(former) || !isOfConstants(operand))
      continue;
    Value never = builder.materialize(
        terms.apply(Equal, builder.getId(IdKind::WorkgroupCount), 0UL));
    Value zero = createZero(builder, op->getLoc(), operand.getType());
    operand = builder.createSelect(
        never, builder.share(zero.getDefiningOp())->getResult(0), operand);
  }
}

/// A load or a store that is the same for several is made once: they might have
/// made it at one moment.
void InStep::emitPlain(Operation *op, Group group) {
  bool mayRepeat = isa<LoadOp, StoreOp, ImageLoadOp>(op);
  SmallVector<std::pair<SmallVector<Value>, SmallVector<Value, 1>>> made;
  for (Invocation *invocation : group) {
    auto id = dyn_cast<IdOp>(op);
    if (TermRef term = id ? getId(id, *invocation) : nullptr) {
      invocation->values[id] = builder.materialize(term);
      continue;
    }
    SmallVector<Value> operands = gather(op->getOperands(), invocation);
    if (isApproximated(op))
      hideNewConstants(op, operands);
    auto *same =
        llvm::find_if(made, [&](auto &each) { return each.first == operands; });
    SmallVector<Value, 1> results =
        same != made.end() ? same->second : builder.cloneWith(op, operands);
    if (mayRepeat && same == made.end())
      made.emplace_back(operands, results);
    scatter(op->getResults(), invocation, results);
  }
}

SmallVector<Value> InStep::emit(Block &block, Group group) {
  for (Operation &op : block.without_terminator())
    emit(&op, group);
  return gather(block.back().getOperands(), group);
}

void InStep::emitBranch(scf::IfOp branch, Group group) {
  for (auto &[test, part] : partition(group, [&](Invocation &each) {
         return get(branch.getCondition(), each);
       }))
    scatter(branch.getResults(), part,
            builder.createBranch(test, [&](bool holds) {
              Block *arm = holds ? branch.thenBlock() : branch.elseBlock();
              return arm ? emit(*arm, part) : SmallVector<Value>();
            }));
}

/// Away from the edge, a run's stores all happen, and stand together so that
/// they can become one.
void InStep::emitStores(scf::IfOp branch, Group group) {
  for (; !group.empty(); group = group.drop_front(maxRunWords)) {
    Group run = group.take_front(maxRunWords);
    SmallVector<Value> tests = gather(branch.getCondition(), run);
    if (llvm::all_equal(tests)) {
      emitBranch(branch, run);
      continue;
    }
    TermRef all = terms.getConstant(1, 1);
    for (Value test : tests)
      all = terms.apply(And, all, terms.get(test));
    builder.createBranch(builder.materialize(all), [&](bool holds) {
      if (holds)
        return emit(*branch.thenBlock(), run);
      emitBranch(branch, run);
      return SmallVector<Value>();
    });
  }
}

/// Carried values that start equal are first taken to stay so, and are carried
/// once. Where a trip parts them, the loop is emitted again.
void InStep::emitLoop(scf::ForOp loop, TermRef trips, Group group) {
  SmallVector<Value> inits = gather(loop.getInitArgs(), group), next;
  SmallVector<std::pair<Value, unsigned>> keys;
  for (auto [position, init] : llvm::enumerate(inits))
    keys.emplace_back(init, position % loop.getNumResults());
  SmallVector<unsigned> leaders = findLeaders(keys);
  while (true) {
    SetVector<unsigned> carried(llvm::from_range, leaders);
    auto narrow = [&](ArrayRef<Value> all) {
      return llvm::map_to_vector(carried,
                                 [&](unsigned leader) { return all[leader]; });
    };
    auto widen = [&](ValueRange few) {
      return llvm::map_to_vector(leaders, [&](unsigned leader) -> Value {
        return few[llvm::find(carried, leader) - carried.begin()];
      });
    };
    scf::ForOp made = builder.createLoop(
        trips, narrow(inits), [&](TermRef trip, ValueRange values) {
          for (Invocation *invocation : group)
            setCounter(loop, *invocation, trip);
          scatter(loop.getRegionIterArgs(), group, widen(values));
          next = emit(*loop.getBody(), group);
          return narrow(next);
        });
    for (auto [key, value, leader] : llvm::zip_equal(keys, next, leaders))
      key = {value, leader};
    SmallVector<unsigned> finer = findLeaders(keys);
    if (finer == leaders)
      return scatter(loop.getResults(), group, widen(made.getResults()));
    leaders = std::move(finer);
    builder.discard(made);
  }
}

/// For a loop whose trips cannot be counted beforehand.
void InStep::emitAlone(Operation *op, Invocation &invocation) {
  op->walk([&](SyncOpInterface sync) { emitSync(sync, {}); });
  IRMapping mapping;
  for (auto *values : {&common, &invocation.values})
    for (auto [value, instance] : *values)
      mapping.map(value, instance);
  scatter(op->getResults(), &invocation,
          builder.clone(*op, mapping)->getResults());
}

static bool onlyStores(scf::IfOp branch) {
  return !branch.elseBlock() && isFreeOfData(branch.getCondition()) &&
         llvm::all_of(
             branch.thenBlock()->without_terminator(), [](Operation &op) {
               return isa<StoreOp>(op) &&
                      cast<StoreOp>(op).getRoot().getType().getSpace() ==
                          Space::Storage;
             });
}

void InStep::emit(Operation *op, Group group) {
  // What is emitted within a region is not visible after it.
  for (Value input : getUsedValues(op))
    demand(input, group);
  // What the caller emits next is not of this op's line.
  Location former = builder.getLoc();
  llvm::scope_exit restore([&] { builder.setLoc(former); });
  if (!isa<UnknownLoc>(op->getLoc()))
    builder.setLoc(op->getLoc());
  auto loop = dyn_cast<scf::ForOp>(op);
  if (isa<SharedOp>(op)) {
    common[op->getResult(0)] = builder.clone(*op)->getResult(0);
  } else if (isa<SyncOpInterface>(op)) {
    emitSync(op, group);
  } else if (op->getNumRegions() == 0) {
    emitPlain(op, group);
  } else if (auto branch = dyn_cast<scf::IfOp>(op)) {
    if (onlyStores(branch) && group.size() % maxRunWords == 0)
      emitStores(branch, group);
    else
      emitBranch(branch, group);
  } else if (countsPlainly(op)) {
    for (auto &[trips, part] : partition(
             group, [&](Invocation &each) { return getTripCount(loop, each); }))
      emitLoop(loop, trips, part);
  } else {
    for (Invocation *invocation : group)
      emitAlone(op, *invocation);
  }
}
