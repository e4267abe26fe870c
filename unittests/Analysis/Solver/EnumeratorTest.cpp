//===- EnumeratorTest.cpp - Hold footprints against brute force -----------===//

#include "kernel/Analysis/Solver/Enumerator.h"
#include "Support/Sampler.h"
#include "mlir/Parser/Parser.h"

#include <gtest/gtest.h>
#include <set>

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::test;
using enum Operator;

namespace {
using Touches = std::set<std::pair<uint64_t, uint32_t>>;

/// An empty kernel lends its ids to the terms.
struct Footprints : testing::Test {
  Footprints() {
    context.loadDialect<KernelDialect>();
    module = parseSourceString<ModuleOp>(
        "kernel.func @empty() workgroup_size [3, 2, 2] { kernel.return }",
        &context);
    kernel = *module->getOps<FuncOp>().begin();
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
  OwningOpRef<ModuleOp> module;
  FuncOp kernel;
  Budget budget{INT64_MAX};
};
} // namespace

static Touches findTouches(const Sampler &sampler, const Sample &index,
                           const Sample &guard) {
  Touches touches;
  for (size_t row : sampler.getRows())
    if (guard.values[row])
      touches.emplace(index.values[row], sampler.own.values[row]);
  return touches;
}

TEST_F(Footprints, HoldEveryTouchAndNoOtherIfExact) {
  constexpr unsigned seeds = 2000;
  unsigned exact = 0;
  for (unsigned seed : llvm::seq(seeds)) {
    Trace trace(kernel);
    Sampler sampler(trace.terms, seed, trace.localIndex);
    Sample index = sampler.createNumber(2), guard = sampler.createTest(1);
    Enumerator enumerator(trace, budget);
    const Footprint *found = enumerator.getFootprint({index.term}, guard.term);
    ASSERT_TRUE(found) << "seed " << seed;
    Touches touches = findTouches(sampler, index, guard);
    ASSERT_TRUE(llvm::is_sorted(found->touches) &&
                std::ranges::includes(found->touches, touches))
        << "seed " << seed;
    ASSERT_TRUE(!found->isExact || found->touches.size() == touches.size())
        << "seed " << seed;
    exact += found->isExact;
  }
  EXPECT_GT(exact, seeds / 5);
}

TEST_F(Footprints, TryASmallPartOfALargeUnknown) {
  Trace trace(kernel);
  Enumerator enumerator(trace, budget);
  Terms &terms = trace.terms;
  TermRef any = terms.createSymbol(UINT32_MAX, 32, Variance::Launch);
  EXPECT_FALSE(enumerator.getFootprint({any}, terms.getBool(true)));
  const Footprint *parity =
      enumerator.getFootprint({terms.apply(RemU, any, 2)}, terms.getBool(true));
  ASSERT_TRUE(parity);
  EXPECT_EQ(parity->touches.size(), 2U * 12);
}

TEST_F(Footprints, TellElementsApartByEveryIndex) {
  Trace trace(kernel);
  Enumerator enumerator(trace, budget);
  const Footprint *found =
      enumerator.getFootprint(trace.localIds, trace.terms.getBool(true));
  ASSERT_TRUE(found);
  std::set<uint64_t> elements;
  for (auto [element, invocation] : found->touches)
    elements.insert(element);
  EXPECT_EQ(elements.size(), 12U);
}

TEST_F(Footprints, AreNotFoundWithoutBudget) {
  Trace trace(kernel);
  Budget none(0);
  EXPECT_FALSE(
      Enumerator(trace, none)
          .getFootprint({trace.localIndex}, trace.terms.getBool(true)));
}
