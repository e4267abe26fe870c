//===- FoldingBuilder.cpp - Emit each value once --------------------------===//

#include "FoldingBuilder.h"
#include "kernel/Dialect/Kernel/IR/WideOps.h"

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

unsigned FoldingBuilder::SameOp::getHashValue(const Operation *op) {
  return OperationEquivalence::computeHash(
      const_cast<Operation *>(op), OperationEquivalence::directHashValue,
      OperationEquivalence::ignoreHashValue,
      OperationEquivalence::IgnoreLocations);
}

bool FoldingBuilder::SameOp::isEqual(const Operation *lhs,
                                     const Operation *rhs) {
  auto isOp = [](const Operation *op) {
    return op != getEmptyKey() && op != getTombstoneKey();
  };
  return lhs == rhs ||
         (isOp(lhs) && isOp(rhs) &&
          OperationEquivalence::isEquivalentTo(
              const_cast<Operation *>(lhs), const_cast<Operation *>(rhs),
              OperationEquivalence::IgnoreLocations));
}

FoldingBuilder::Scope::Scope(FoldingBuilder &builder, Block *block,
                             Block::iterator point)
    : guard(builder), values(builder.values), ops(builder.ops) {
  builder.setInsertionPoint(block, point);
}

Operation *FoldingBuilder::share(Operation *op) {
  if (Operation *earlier = ops.lookup(op)) {
    op->erase();
    return earlier;
  }
  ops.insert(op, op);
  return op;
}

/// An id, a uniform or a length may first have been seen where it is not
/// visible from here.
Value FoldingBuilder::createSymbol(TermRef symbol) {
  if (TermRef definition = terms.getDefinition(symbol))
    return materialize(definition);
  Value value = terms.getValue(symbol);
  Operation *op = value.getDefiningOp();
  if (!op || IndexTerms::isData(symbol))
    return value;
  auto operands = llvm::map_to_vector(op->getOperands(), [&](Value operand) {
    return isa<RefType>(operand.getType()) ? operand
                                           : materialize(terms.get(operand));
  });
  Operation *copy = clone(*op);
  copy->setOperands(operands);
  return copy->getResult(0);
}

Value FoldingBuilder::materialize(TermRef term) {
  if (Value known = values.lookup(term))
    return known;
  Type type = getIntegerType(term->getWidth());
  Value value;
  if (term->isConstant())
    value = arith::ConstantOp::create(
        *this, getIntegerAttr(type, term->range.getLower()));
  else if (term->kind == Term::Kind::Symbol)
    value = createSymbol(term);
  else
    value =
        createApplication(*this, term->which,
                          llvm::map_to_vector<3>(term->operands,
                                                 [&](TermRef operand) {
                                                   return materialize(operand);
                                                 }),
                          type);
  values.insert(term, value);
  terms.bind(value, term);
  return value;
}

TermRef FoldingBuilder::getId(IdKind kind, unsigned axis) {
  return terms.get(kind == IdKind::LocalIndex
                       ? IdOp::create(*this, kind)
                       : IdOp::create(*this, kind, axis));
}

Value FoldingBuilder::createSelect(Value test, Value chosen, Value other) {
  if (TermRef known = terms.get(test); known->isConstant() || chosen == other)
    return known->is(1) ? chosen : other;
  return share(arith::SelectOp::create(*this, test, chosen, other))
      ->getResult(0);
}

/// Reads each element that `low` may choose, all from one run.
Value FoldingBuilder::cloneLoad(LoadOp load, Value root, TermRef high,
                                TermRef low) {
  if (low->isConstant())
    return share(LoadOp::create(*this, root,
                                materialize(terms.apply(Add, high, low)),
                                load.getInBounds()))
        ->getResult(0);
  Value chosen = cloneLoad(load, root, high, low->operands[1]);
  Value other = cloneLoad(load, root, high, low->operands[2]);
  return createSelect(materialize(low->operands[0]), chosen, other);
}

SmallVector<Value, 1> FoldingBuilder::cloneWith(Operation *op,
                                                ValueRange operands) {
  auto isIndex = [&](Value value) {
    return IndexTerms::follows(value.getType()) &&
           !IndexTerms::isData(terms.get(value));
  };
  if (isa<arith::SelectOp>(op) && isIndex(operands[0]) &&
      !llvm::all_of(operands, isIndex))
    return {createSelect(operands[0], operands[1], operands[2])};
  if (auto load = dyn_cast<LoadOp>(op);
      load && operands.size() == 2 && isIndex(operands[1])) {
    auto root = cast<TypedValue<RefType>>(operands[0]);
    if (root.getType().getReadOnly() && WideLoadOp::canRead(root.getType()) &&
        holdsWholeRuns(root, maxRunWords))
      if (auto parts = terms.split(terms.get(operands[1]), maxRunWords);
          parts && IndexTerms::isChoice(parts->low))
        return {cloneLoad(load, root, parts->high, parts->low)};
  }
  Operation *copy = clone(*op);
  copy->setOperands(operands);
  if (!isMemoryEffectFree(copy))
    return copy->getResults();
  copy = share(copy);
  bool mayBeIndex =
      copy->getNumResults() == 1 && llvm::all_of(operands, [&](Value operand) {
        return isa<RefType>(operand.getType()) || isIndex(operand);
      });
  if (mayBeIndex && isIndex(copy->getResult(0)))
    return {materialize(terms.get(copy->getResult(0)))};
  return copy->getResults();
}

Value FoldingBuilder::createLoad(Value root, ArrayRef<TermRef> path) {
  auto indices = llvm::map_to_vector(
      path, [&](TermRef index) { return materialize(index); });
  return LoadOp::create(*this, root, indices, /*in_bounds=*/true);
}

void FoldingBuilder::createStore(Value value, Value root,
                                 ArrayRef<TermRef> path) {
  auto indices = llvm::map_to_vector(
      path, [&](TermRef index) { return materialize(index); });
  StoreOp::create(*this, value, root, indices, /*in_bounds=*/true,
                  /*exclusive=*/false);
}

scf::ForOp FoldingBuilder::createLoop(TermRef trips, ValueRange carried,
                                      Body body) {
  Value zero = materialize(terms.getConstant(0)),
        one = materialize(terms.getConstant(1));
  auto loop = scf::ForOp::create(
      *this, zero, materialize(trips), one, carried,
      [](OpBuilder &, Location, Value, ValueRange) {}, /*unsignedCmp=*/true);
  Scope scope(*this, loop.getBody());
  TermRef trip = terms.bindSymbol(loop.getInductionVar(),
                                  std::max<uint64_t>(trips->getMax(), 1) - 1);
  scf::YieldOp::create(*this, body(trip, loop.getRegionIterArgs()));
  return loop;
}

SmallVector<Value>
FoldingBuilder::createBranch(Value test,
                             function_ref<SmallVector<Value>(bool)> arm) {
  if (TermRef known = terms.get(test); known->isConstant())
    return arm(known->is(1));
  auto draft = scf::IfOp::create(*this, TypeRange(), test, true, true);
  SmallVector<Value> given[2];
  for (unsigned side : {0, 1}) {
    Scope scope(*this, &draft->getRegion(side).front());
    given[side] = arm(side == 0);
  }
  llvm::MapVector<std::pair<Value, Value>, unsigned> positions;
  SmallVector<Value> yielded[2];
  for (auto [chosen, other] : llvm::zip_equal(given[0], given[1]))
    if (positions.try_emplace({chosen, other}, positions.size()).second) {
      yielded[0].push_back(chosen);
      yielded[1].push_back(other);
    }
  auto branch =
      scf::IfOp::create(*this, TypeRange(yielded[0]), test, false, false);
  for (unsigned side : {0, 1}) {
    branch->getRegion(side).takeBody(draft->getRegion(side));
    Scope scope(*this, &branch->getRegion(side).front());
    scf::YieldOp::create(*this, yielded[side]);
  }
  draft.erase();
  SmallVector<Value> results;
  for (auto [chosen, other] : llvm::zip_equal(given[0], given[1]))
    results.push_back(branch.getResult(positions.lookup({chosen, other})));
  return results;
}
