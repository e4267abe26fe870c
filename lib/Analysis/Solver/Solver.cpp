//===- Solver.cpp - Questions about the terms of two invocations ----------===//
//
// A question becomes a problem, whose solutions include every run that the
// question describes. So a refutation is a proof, and the lack of one says
// nothing. Leaving a test out only adds solutions.
//
//===----------------------------------------------------------------------===//

#include "kernel/Analysis/Solver/Solver.h"
#include "Search.h"
#include "Translator.h"

using namespace mlir;
using namespace mlir::kernel;

/// In variables. The tests go first, for their ranges, but must leave room for
/// what the question is about.
constexpr size_t roomForTests = 56, roomForAll = 96;

namespace {
/// The unknowns that a question is about, so far.
class Subject {
public:
  enum class Bearing { Whole, Part, None };

  void add(TermRef term) {
    walk(term, [&](TermRef each) { seen.insert(each); });
  }
  /// How much of `test` is about the subject, or else about the launch.
  Bearing getBearing(TermRef test) const;
  /// A fact about a loop says nothing of use without its counter, nor one about
  /// the launch without its uniforms.
  bool isServedBy(TermRef fact) const;

private:
  static bool isUnknown(TermRef term) {
    return term->kind == Term::Kind::Symbol || term->kind == Term::Kind::Opaque;
  }

  llvm::SmallPtrSet<TermRef, 32> seen;
};
} // namespace

Subject::Bearing Subject::getBearing(TermRef test) const {
  bool hasSome = false, hasOthers = false;
  walk(test, [&](TermRef term) {
    if (isUnknown(term)) {
      hasSome |= seen.contains(term);
      hasOthers |= !seen.contains(term) && term->variance != Variance::Launch;
    }
  });
  return !hasOthers ? Bearing::Whole : hasSome ? Bearing::Part : Bearing::None;
}

bool Subject::isServedBy(TermRef fact) const {
  bool serves = fact->isConstant();
  walk(fact, [&](TermRef term) {
    serves |= isUnknown(term) && seen.contains(term) && !term->usesLocalId &&
              (term->variance != Variance::Launch ||
               fact->variance == Variance::Launch);
  });
  return serves;
}

/// The tests, and the facts that bear on them. Those on the indices come first,
/// and then the simplest, as they tell the most for their size.
static SmallVector<SidedTerm> chooseTests(const Question &question) {
  Subject subject;
  for (auto [first, second] : question.equal) {
    subject.add(first);
    subject.add(second);
  }
  for (const auto &pairs : question.unequal)
    for (auto [first, second] : pairs)
      if (first == second)
        subject.add(first);
  Subject indices = subject;

  SmallVector<SidedTerm> tests = question.tests, facts = question.facts;
  size_t added = 0;
  do {
    for (; added != tests.size(); ++added)
      subject.add(tests[added].term);
    llvm::erase_if(facts, [&](SidedTerm fact) {
      bool serves = subject.isServedBy(fact.term);
      if (serves)
        tests.push_back(fact);
      return serves;
    });
  } while (added != tests.size());

  DenseMap<TermRef, Subject::Bearing> bearings;
  for (SidedTerm test : tests)
    if (!bearings.contains(test.term))
      bearings[test.term] = indices.getBearing(test.term);
  auto getRank = [&](SidedTerm test) {
    return std::tuple(bearings.at(test.term), test.term->depth,
                      test.term->number, test.side);
  };
  llvm::sort(tests, [&](SidedTerm lhs, SidedTerm rhs) {
    return getRank(lhs) < getRank(rhs);
  });
  return tests;
}

static void pose(const Question &question, Problem &problem,
                 Translator &translator, Budget &budget) {
  if (question.ignoresOverflow)
    for (auto [first, second] : question.equal) {
      translator.forbidOverflow(first);
      translator.forbidOverflow(second);
    }
  translator.setRoom(roomForTests);
  SmallVector<SidedTerm> tests = chooseTests(question);
  for (SidedTerm test : tests)
    translator.preview(test.term);
  for (auto [test, side] : tests) {
    budget.spend(500);
    if (translator.isFull() || problem.isContradictory())
      continue;
    problem.require(translator.translate(test, side));
    translator.learn(test, side);
    problem.propagate();
  }
  problem.narrowProducts();
  translator.setRoom(roomForAll);
  for (auto [first, second] : question.equal)
    problem.require(translator.equate({first, 0}, {second, 1}));
  for (const auto &pairs : question.unequal)
    problem.require(problem.any(llvm::map_to_vector(
                        pairs,
                        [&](auto pair) {
                          return translator.equate({pair.first, 0},
                                                   {pair.second, 1}, false);
                        })),
                    Urgency::Difference);
  translator.tieQuotients();
  translator.setRoom(roomForTests);
  translator.tieFunctions();
  problem.propagate();
  budget.spend(200 * problem.getFormulaCount());
}

bool kernel::refute(const Question &question, Terms &terms, Budget &budget) {
  if (!budget.spend(1000))
    return false;
  Problem problem;
  Translator translator(problem, terms, question.shared);
  pose(question, problem, translator, budget);
  return isUnsatisfiable(problem, budget);
}

std::optional<Model> kernel::findModel(const Question &question, Terms &terms,
                                       Budget &budget) {
  Problem problem;
  Translator translator(problem, terms, question.shared);
  pose(question, problem, translator, budget);
  std::optional<Point> point = findSolution(problem, budget);
  if (!point)
    return std::nullopt;
  Model model(question.shared);
  for (const auto &[unknown, value] : translator.getUnknowns()) {
    // In halves, since no `int64_t` holds every unsigned value.
    Integer number = value.evaluate(*point), half = getPowerOfTwo(32);
    auto high = static_cast<uint64_t>(int64_t(floorDiv(number, half)));
    model.set(unknown, high << 32 | int64_t(mod(number, half)));
  }
  return model;
}

void Model::set(SidedTerm unknown, uint64_t bits) {
  values[getKey(unknown)] = wrap(bits, unknown.term->getWidth());
  unknowns.push_back(unknown);
}

uint64_t Model::evaluate(SidedTerm sided) {
  auto [term, side] = sided;
  if (auto known = values.find(getKey(sided)); known != values.end())
    return known->second;
  if (term->kind != Term::Kind::Applied)
    return term->getMin();
  uint64_t operands[3] = {};
  for (auto [bits, operand] : llvm::zip(operands, term->operands))
    bits = evaluate({operand, side});
  return values[getKey(sided)] =
             wrap(kernel::evaluate(term->which, term->operands[0]->getWidth(),
                                   operands[0], operands[1], operands[2]),
                  term->getWidth());
}
