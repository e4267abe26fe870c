//===- Sampler.cpp - Random terms, with every value they take -------------===//

#include "Support/Sampler.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::test;
using enum Operator;

static SmallVector<uint64_t> getValues(const llvm::ConstantRange &range) {
  SmallVector<uint64_t> values;
  APInt value = range.getLower();
  do
    values.push_back(value.getZExtValue());
  while (++value != range.getUpper());
  return values;
}

Sampler::Sampler(Terms &terms, unsigned seed, TermRef ownTerm)
    : terms(terms), random(seed) {
  width = ownTerm ? ownTerm->getWidth() : std::array{4, 4, 32, 64}[pick(4)];
  edges = getEdgeValues(width);
  common.term = createSymbol(Variance::Workgroup);
  own.term = ownTerm ? ownTerm : createSymbol(Variance::Invocation);
  SmallVector<uint64_t> ownValues = getValues(own.term->range);
  ownCount = ownValues.size();
  for (uint64_t value : getValues(common.term->range)) {
    common.values.insert(common.values.end(), ownCount, value);
    llvm::append_range(own.values, ownValues);
  }
}

Operator Sampler::pick(Operator first, Operator last) {
  auto least = llvm::to_underlying(first);
  return Operator(least + pick(llvm::to_underlying(last) - least + 1));
}

/// Its range has from 2 to 16 values, and may wrap.
TermRef Sampler::createSymbol(Variance variance) {
  APInt lower = pickValue();
  unsigned count = width == 4 && pick(2) ? 16 : 2 + pick(7);
  return terms.createSymbol(
      llvm::ConstantRange::getNonEmpty(lower, lower + count), variance);
}

Sample Sampler::createLeaf() {
  if (pick(3) != 0)
    return pick(2) ? common : own;
  uint64_t value = pickValue().getZExtValue();
  return {terms.getConstant(value, width),
          std::vector(own.values.size(), value)};
}

Sample Sampler::apply(Operator which, ArrayRef<Sample> operands,
                      unsigned bits) {
  auto inputs = llvm::map_to_vector(operands, std::mem_fn(&Sample::term));
  Sample result{terms.get(which, inputs, bits)};
  auto values = llvm::map_to_vector(
      inputs, [](TermRef input) { return APInt::getZero(input->getWidth()); });
  for (size_t row : getRows()) {
    for (size_t position = 0; position < operands.size(); ++position)
      values[position] = operands[position].values[row];
    result.values.push_back(applyReference(which, values, bits).getZExtValue());
  }
  return result;
}

Sample Sampler::createNumber(unsigned depth) {
  if (depth-- == 0 || pick(5) == 0)
    return createLeaf();
  // What is picked comes before the calls, whose arguments have no set order.
  Operator extend = pick(ExtendU, ExtendS);
  // The solver knows most of the first few.
  Operator binary = pick(Add, pick(2) ? RemS : MaxS);
  switch (pick(10)) {
  case 0:
    return apply(Select,
                 {createTest(depth), createNumber(depth), createNumber(depth)},
                 width);
  case 1:
    return apply(extend, {createTest(depth)}, width);
  case 2:
    return apply(extend, {apply(Truncate, {createNumber(depth)}, width / 2)},
                 width);
  default:
    return apply(binary, {createNumber(depth), createNumber(pick(depth + 1))},
                 width);
  }
}

Sample Sampler::createTest(unsigned depth) {
  Operator binary = pick(Add, MaxS), comparison = pick(Equal, AtMostS);
  if (depth != 0 && pick(4) == 0)
    return apply(binary, {createTest(depth - 1), createTest(depth - 1)}, 1);
  Sample test =
      apply(comparison, {createNumber(depth), createNumber(depth)}, 1);
  if (pick(4) == 0) {
    test.term = terms.negate(test.term);
    for (uint64_t &value : test.values)
      value = !value;
  }
  return test;
}
