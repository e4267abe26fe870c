//===- Enumerator.cpp - Run index arithmetic for each local id ------------===//
//
// A footprint holds every touch that can happen: each unknown takes all the
// values of its range, and a part of the guard that cannot be run is taken for
// true. It is exact only if there was neither.
//
//===----------------------------------------------------------------------===//

#include "kernel/Analysis/Solver/Enumerator.h"

using namespace mlir;
using namespace mlir::kernel;

constexpr size_t maxRows = 1 << 14;

Enumerator::Enumerator(Trace &trace, Budget &budget)
    : budget(budget), invocations(trace.kernel.getInvocationCount()) {
  size_t stride = 1;
  for (auto [id, size] :
       llvm::zip_equal(trace.localIds, trace.kernel.getWorkgroupSize())) {
    Column &column = laneColumns[id];
    column.resize(invocations);
    for (size_t index : llvm::seq(invocations))
      column[index] = index / stride % size;
    stride *= size;
  }
}

/// Row r of a column is for local index r modulo the workgroup's size. Gives
/// null if `term` needs an unknown that `columns` lacks.
const Enumerator::Column *
Enumerator::evaluate(TermRef term, std::map<TermRef, Column> &columns,
                     size_t rows) {
  if (auto known = columns.find(term); known != columns.end())
    return known->second.empty() ? nullptr : &known->second;
  Column &column = columns[term];
  if (term->isConstant()) {
    column.assign(rows, term->value);
    return &column;
  }
  if (term->isOfLocalId() && &columns != &laneColumns) {
    while (column.size() < rows)
      llvm::append_range(column, evaluate(term));
    return &column;
  }
  if (term->kind != Term::Kind::Applied)
    return nullptr;
  const uint64_t *operands[3] = {};
  for (size_t position : llvm::seq(size_t{3})) {
    const Column *operand =
        evaluate(term->operands[std::min(position, term->operands.size() - 1)],
                 columns, rows);
    if (!operand)
      return nullptr;
    operands[position] = operand->data();
  }
  budget.spend(rows);
  column.resize(rows);
  unsigned width = term->getWidth(),
           operandWidth = term->operands[0]->getWidth();
  for (size_t row : llvm::seq(rows))
    column[row] =
        wrap(kernel::evaluate(term->which, operandWidth, operands[0][row],
                              operands[1][row], operands[2][row]),
             width);
  return &column;
}

ArrayRef<uint64_t> Enumerator::evaluate(TermRef term) {
  return *evaluate(term, laneColumns, invocations);
}

static double countValues(TermRef term) {
  return 1.0 + (term->range.getUpper() - term->range.getLower() - 1)
                   .roundToDouble(/*isSigned=*/false);
}

void Enumerator::Unknowns::add(const Unknowns &more) {
  for (TermRef term : more.terms)
    if (combinations <= maxRows && !llvm::is_contained(terms, term)) {
      terms.push_back(term);
      combinations *= countValues(term);
    }
}

/// Takes `term` itself as unknown where that makes fewer combinations: `k % 2`
/// has two, whatever `k` is. Not if that would hide the local id for nothing.
Enumerator::Unknowns Enumerator::findUnknowns(TermRef term) {
  if (term->isOfLocalId())
    return {};
  if (auto known = unknowns.find(term); known != unknowns.end())
    return known->second;
  Unknowns whole{{term}, countValues(term)}, parts;
  if (term->kind != Term::Kind::Applied)
    return whole;
  for (TermRef operand : term->operands)
    parts.add(findUnknowns(operand));
  bool keepsParts = term->usesLocalId
                        ? parts.combinations * invocations <= maxRows
                        : parts.combinations <= whole.combinations;
  return unknowns[term] = keepsParts ? parts : whole;
}

std::unique_ptr<Footprint> Enumerator::enumerate(ArrayRef<TermRef> indices,
                                                 TermRef guard) {
  Unknowns tried;
  for (TermRef index : indices)
    tried.add(findUnknowns(index));
  double rowCount = tried.combinations * invocations;
  if ((rowCount > maxRows && !tried.terms.empty()) ||
      !budget.spend(8 * rowCount))
    return nullptr;

  size_t rows = rowCount, stride = invocations;
  std::map<TermRef, Column> ownColumns;
  for (TermRef term : tried.terms) {
    size_t count = countValues(term);
    uint64_t first = term->range.getLower().getZExtValue();
    Column &column = ownColumns[term];
    for (size_t row : llvm::seq(rows))
      column.push_back(wrap(first + row / stride % count, term->getWidth()));
    stride *= count;
  }

  auto footprint = std::make_unique<Footprint>();
  footprint->isExact = tried.terms.empty();
  auto getColumn = [&](TermRef term) {
    bool isOfLanes = tried.terms.empty() && term->isOfLocalId();
    return evaluate(term, isOfLanes ? laneColumns : ownColumns, rows);
  };
  SmallVector<const Column *> tests;
  for (TermRef conjunct : getConjuncts(guard)) {
    if (const Column *test = getColumn(conjunct))
      tests.push_back(test);
    else
      footprint->isExact = false;
  }
  auto columns = llvm::map_to_vector(indices, getColumn);
  for (size_t row : llvm::seq(rows)) {
    if (!llvm::all_of(tests, [&](const Column *test) { return (*test)[row]; }))
      continue;
    uint64_t element = 0;
    for (const Column *column : columns)
      element = element * 0x10000'0001 + (*column)[row];
    footprint->touches.emplace_back(element, row % invocations);
  }
  llvm::sort(footprint->touches);
  footprint->touches.erase(llvm::unique(footprint->touches),
                           footprint->touches.end());
  return footprint;
}

const Footprint *Enumerator::getFootprint(ArrayRef<TermRef> indices,
                                          TermRef guard) {
  SmallVector<TermRef, 3> key(indices);
  key.push_back(guard);
  auto [entry, isNew] = footprints.try_emplace(std::move(key));
  if (isNew)
    entry->second = enumerate(indices, guard);
  return entry->second.get();
}
