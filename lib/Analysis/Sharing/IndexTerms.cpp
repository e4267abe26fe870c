//===- IndexTerms.cpp - Indices in a canonical form -----------------------===//
//
// What the local id alone decides is evaluated for each invocation. Two such
// terms are one if their tables are, and share a base if those differ by a
// constant. That is exact, for any operators. IndexRules.cpp has the rest.
//
//===----------------------------------------------------------------------===//

#include "kernel/Analysis/Sharing/IndexTerms.h"
#include "kernel/Analysis/Symbolic/LoopView.h"
#include "kernel/Dialect/Kernel/IR/Preconditions.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;
using llvm::ConstantRange;

/// What is computed from data in more steps than this is a symbol of its own.
constexpr unsigned maxDataDepth = 12;

static bool isInRange(Type type, ArrayRef<int64_t> path) {
  for (int64_t part : path) {
    if (part < 0 || part >= getPartCount(type))
      return false;
    type = getPartType(type, part);
  }
  return true;
}

IndexTerms::IndexTerms(FuncOp kernel) : kernel(kernel) {}

//===----------------------------------------------------------------------===//
// The terms of values
//===----------------------------------------------------------------------===//

TermRef IndexTerms::createSymbol(Value value, Variance variance) {
  TermRef symbol = terms.createSymbol(
      ConstantRange::getFull(value.getType().getIntOrFloatBitWidth()),
      variance);
  values[symbol] = value;
  return symbol;
}

TermRef IndexTerms::bindSymbol(Value value, uint64_t max) {
  TermRef symbol = terms.createSymbol(max, 32, Variance::Launch);
  values[symbol] = value;
  return termsByValue[value] = symbol;
}

TermRef IndexTerms::createLeaf(Value value, ClaimAttr leaf) {
  TermRef &symbol = inputs[{value.getDefiningOp()->getOperand(0), leaf}];
  if (!symbol) {
    symbol = createSymbol(value, Variance::Launch);
    leaves[symbol] = leaf;
    lowZeros[symbol] = kernel::countLowZeros(kernel, leaf);
  }
  return symbol;
}

TermRef IndexTerms::createId(IdOp id) {
  ArrayRef<int32_t> extents = kernel.getWorkgroupSize();
  unsigned axis = id.getDimension();
  if (id.getKind() == IdKind::WorkgroupSize)
    return getConstant(extents[axis]);
  if (id.getKind() != IdKind::Local && id.getKind() != IdKind::LocalIndex) {
    TermRef &symbol = inputs[{Value(), id->getAttrDictionary()}];
    return symbol ? symbol : symbol = createSymbol(id, Variance::Launch);
  }
  Table table(kernel.getInvocationCount());
  std::iota(table.begin(), table.end(), 0);
  if (id.getKind() == IdKind::Local)
    for (uint32_t &entry : table)
      entry =
          entry / llvm::product_of(extents.take_front(axis)) % extents[axis];
  return intern(std::move(table), 32,
                [&] { return createSymbol(id, Variance::Launch); });
}

/// From a constant start, it is that plus a symbol from zero.
TermRef IndexTerms::createCounter(scf::ForOp loop) {
  TermRef first = get(loop.getLowerBound()), step = get(loop.getStep());
  TermRef counter = createSymbol(loop.getInductionVar(),
                                 std::max(first->variance, step->variance));
  lowZeros[counter] = std::min(countLowZeros(first), countLowZeros(step));
  if (!first->isConstant() || !countsPlainly(loop))
    return counter;
  uint64_t trips = getTripCount(loop)->getMax();
  TermRef gone = terms.createSymbol(
      std::min<uint64_t>((std::max<uint64_t>(trips, 1) - 1) * step->value,
                         UINT32_MAX),
      32, Variance::Launch);
  if (!gone->isConstant()) {
    definitions[gone] = terms.apply(Sub, counter, first);
    lowZeros[gone] = countLowZeros(step);
  }
  return apply(Add, gone, first);
}

TermRef IndexTerms::create(Value value) {
  Operation *op = value.getDefiningOp();
  unsigned width = value.getType().getIntOrFloatBitWidth();
  if (scf::ForOp loop = getLoopOfCounter(value); loop && width == 32)
    return createCounter(loop);
  if (!op)
    return createSymbol(value, Variance::Invocation);
  if (std::optional<uint64_t> bits = getConstantBits(op))
    return getConstant(*bits, width);
  if (auto id = dyn_cast<IdOp>(op))
    return createId(id);
  ClaimBuilder claims(op->getContext());
  if (auto length = dyn_cast<LengthOp>(op);
      length && isa<BlockArgument>(length.getRoot()))
    return createLeaf(
        value, claims.getLength(
                   cast<BlockArgument>(length.getRoot()),
                   static_cast<unsigned>(length.getAxis().value_or(Axis::X))));
  if (auto load = dyn_cast<LoadOp>(op);
      load && load.getRoot().getType().getSpace() == Space::Uniform)
    if (auto path = getConstantIntValues(getAsOpFoldResult(load.getIndices()));
        path && isInRange(load.getRoot().getType().getElement(), *path))
      return createLeaf(
          value,
          claims.getScalar(
              cast<BlockArgument>(load.getRoot()),
              getScalarPosition(load.getRoot().getType().getElement(), *path)));
  std::optional<Application> application = getApplication(op);
  if (!application || !llvm::all_of(op->getOperandTypes(), follows))
    return createSymbol(value, Variance::Invocation);
  TermRef term =
      get(application->which,
          llvm::map_to_vector<3>(application->operands,
                                 [&](Value operand) { return get(operand); }),
          width);
  return isData(term) && term->depth > maxDataDepth
             ? createSymbol(value, Variance::Invocation)
             : term;
}

TermRef IndexTerms::get(Value value) {
  if (TermRef known = termsByValue.lookup(value))
    return known;
  TermRef term = create(value);
  return termsByValue[value] = term;
}

TermRef IndexTerms::getTripCount(scf::ForOp loop, ArrayRef<TermRef> operands) {
  TermRef first = operands[0], limit = operands[1], step = operands[2];
  if (first->is(0) && step->is(1))
    return loop.getUnsignedCmp() || limit->range.isAllNonNegative()
               ? limit
               : terms.apply(MaxS, limit, first);
  TermRef last = apply(DivU, apply(Sub, apply(Sub, limit, first), 1UL), step);
  return select(apply(loop.getUnsignedCmp() ? LessU : LessS, first, limit),
                apply(Add, last, 1UL), getConstant(0));
}

TermRef IndexTerms::getOffset(AccessOpInterface access) {
  TermRef offset = getConstant(0);
  for (auto [index, type] :
       llvm::zip_equal(access.getIndices(),
                       getIndexedTypes(access.getRoot().getType().getElement(),
                                       access.getIndices())))
    offset = join(offset, getPartCount(type), get(index));
  return offset;
}

//===----------------------------------------------------------------------===//
// Tables
//===----------------------------------------------------------------------===//

const IndexTerms::Table &IndexTerms::getTable(TermRef term) {
  auto [entry, isNew] = tables.try_emplace(term);
  Table &table = entry->second;
  if (!isNew)
    return table;
  table.assign(kernel.getInvocationCount(), term->value);
  if (term->isConstant())
    return table;
  auto operands = llvm::map_to_vector<3>(term->operands, [&](TermRef operand) {
    return getTable(operand).data();
  });
  operands.resize(3, table.data());
  for (size_t lane : llvm::seq(table.size()))
    table[lane] =
        wrap(evaluate(term->which, term->operands[0]->getWidth(),
                      operands[0][lane], operands[1][lane], operands[2][lane]),
             term->getWidth());
  return table;
}

TermRef IndexTerms::intern(Table table, unsigned width,
                           function_ref<TermRef()> define) {
  if (llvm::all_equal(table))
    return getConstant(table[0], width);
  uint32_t least = *llvm::min_element(table, std::less<int32_t>()), bits = 0;
  for (uint32_t &entry : table)
    bits |= entry -= least;
  TermRef &symbol = termsByTable[{width, table}];
  if (!symbol) {
    symbol = terms.createSymbol(*llvm::max_element(table), width,
                                Variance::Launch, /*isLocalId=*/true);
    definitions[symbol] = terms.apply(Sub, define(), least);
    lowZeros[symbol] = llvm::countr_zero(bits);
    tables[symbol] = std::move(table);
  }
  return terms.apply(Add, symbol, least);
}

TermRef IndexTerms::tabulate(TermRef term) {
  if (term->kind != Term::Kind::Applied)
    return term;
  if (TermRef known = canonical.lookup(term))
    return known;
  TermRef result =
      intern(getTable(term), term->getWidth(), [&] { return term; });
  return canonical[term] = result;
}

//===----------------------------------------------------------------------===//
// Questions
//===----------------------------------------------------------------------===//

unsigned IndexTerms::countLowZeros(TermRef term) {
  if (term->isConstant())
    return term->range.getLower().countr_zero();
  if (term->kind == Term::Kind::Symbol || lowZeros.contains(term))
    return lowZeros.lookup(term);
  unsigned zeros = 0;
  if (llvm::is_contained(
          {Mul, And, Add, Sub, Or, Xor, MinU, MinS, MaxU, MaxS, Select},
          term->which)) {
    unsigned lhs = countLowZeros(term->operands.end()[-2]),
             rhs = countLowZeros(term->operands.back());
    zeros = term->is(Mul)   ? std::min(lhs + rhs, term->getWidth())
            : term->is(And) ? std::max(lhs, rhs)
                            : std::min(lhs, rhs);
  }
  return lowZeros[term] = zeros;
}

bool IndexTerms::isChoice(TermRef term) {
  return term->isConstant() ||
         (term->is(Select) && isChoice(term->operands[1]) &&
          isChoice(term->operands[2]));
}

bool IndexTerms::mayBeEqual(TermRef lhs, TermRef rhs) {
  if (splitConstant(lhs).first == splitConstant(rhs).first)
    return lhs == rhs;
  return !lhs->isOfLocalId() || !rhs->isOfLocalId() ||
         llvm::any_of(
             llvm::zip_equal(getTable(lhs), getTable(rhs)),
             [](auto pair) { return std::get<0>(pair) == std::get<1>(pair); });
}

bool IndexTerms::comesInPairs(TermRef term) {
  Sum sum = getSum(term);
  llvm::erase_if(sum.parts,
                 [](auto part) { return !part.first->isOfLocalId(); });
  const Table &table = getTable(terms.getTerm(sum, 32));
  return table.size() % 4 == 0 &&
         llvm::any_of(std::array{1, 2}, [&](size_t partner) {
           return llvm::all_of(llvm::seq(table.size()), [&](size_t lane) {
             return table[lane] == table[lane ^ partner];
           });
         });
}

std::optional<int32_t> IndexTerms::guessStride(TermRef term, unsigned axis,
                                               int32_t distance) {
  ArrayRef<int32_t> extents = kernel.getWorkgroupSize();
  if (extents[axis] <= distance || isData(term))
    return isData(term) ? std::nullopt : std::optional(0);
  if (term->isOfLocalId()) {
    const Table &table = getTable(term);
    int32_t middle = 0;
    for (int32_t extent : llvm::reverse(extents))
      middle = middle * extent + (extent > 2 * distance ? extent / 2 : 0);
    return table[middle +
                 distance * llvm::product_of(extents.take_front(axis))] -
           table[middle];
  }
  if (term->kind == Term::Kind::Symbol) {
    Value value = getValue(term);
    if (auto id = value ? value.getDefiningOp<IdOp>() : nullptr)
      return id.getKind() == IdKind::Global && id.getDimension() == axis
                 ? distance
                 : 0;
    scf::ForOp loop = value ? getLoopOfCounter(value) : nullptr;
    return loop ? guessStride(get(loop.getLowerBound()), axis, distance) : 0;
  }
  if (term->operands.size() < 2 || term->depth > 2 * maxDataDepth)
    return std::nullopt;
  TermRef last = term->operands.back();
  std::optional<int32_t> lhs = guessStride(term->operands.end()[-2], axis,
                                           distance),
                         rhs = guessStride(last, axis, distance);
  if (!lhs || !rhs)
    return std::nullopt;
  if (term->is(Add) || term->is(Sub))
    return evaluate(term->which, 32, *lhs, *rhs);
  if (term->is(Mul) && last->isConstant())
    return *lhs * last->value;
  bool isClamp =
      llvm::is_contained({MinU, MinS, MaxU, MaxS, Select}, term->which);
  if (isClamp || (*lhs == 0 && *rhs == 0))
    return *lhs != 0 ? lhs : rhs;
  return std::nullopt;
}
