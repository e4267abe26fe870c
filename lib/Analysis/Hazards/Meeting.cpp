//===- Meeting.cpp - A launch in which two accesses may meet --------------===//

#include "kernel/Analysis/Hazards/Meeting.h"
#include "kernel/Dialect/Kernel/IR/Subgroups.h"

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

constexpr int64_t stepsForModel = 2'000'000;

namespace {
/// What the integers that a launch is given are kept to.
struct Modesty {
  int64_t least, most;
  uint64_t mostLength;
};
} // namespace

static Type getElement(Value root) {
  return cast<RefType>(root.getType()).getElement();
}

/// Adds what a proof can do without and a run cannot: the indices are in range,
/// the workgroups exist, and subgroups are dealt as the interpreter deals them.
static Question poseForRun(const Encounter &encounter) {
  auto [conflicts, first, second, shift, parties] = encounter;
  Trace &trace = conflicts->getTrace();
  Terms &terms = trace.terms;
  Question question = conflicts->pose(*first, *second, *shift, parties);
  TermRef possible = trace.preconditions;
  for (auto [id, count] :
       llvm::zip_equal(trace.workgroupIds, trace.workgroupCounts))
    possible = terms.both(possible, terms.apply(LessU, id, count));
  if (usesSubgroups(trace.kernel)) {
    TermRef start = terms.apply(Mul, trace.subgroup, trace.subgroupSize);
    possible =
        terms.both(possible, terms.apply(Equal, trace.localIndex,
                                         terms.apply(Add, start, trace.lane)));
  }
  for (unsigned side : {0, 1})
    for (TermRef test : getConjuncts(terms.both(
             possible, side ? shift->apply(second->inRange) : first->inRange)))
      question.tests.push_back({test, side});
  return question;
}

static Question keepModest(Question question, Trace &trace, Modesty modesty) {
  Terms &terms = trace.terms;
  SmallVector<SidedTerm> roots = question.tests;
  for (auto [first, second] : question.equal)
    roots.append({{first, 0}, {second, 1}});
  llvm::SetVector<std::pair<TermRef, unsigned>> inputs;
  for (auto [root, side] : roots)
    walk(root, [&, side = side](TermRef term) {
      if (term->getWidth() >= 32 && trace.findSource(term))
        inputs.insert({term, side});
    });
  for (auto [input, side] : inputs)
    for (auto [low, high] :
         {std::pair(terms.getConstant(modesty.least, input->getWidth()), input),
          {input, terms.getConstant(modesty.most, input->getWidth())}})
      question.tests.push_back({terms.apply(AtMostS, low, high), side});
  for (TermRef length : llvm::make_second_range(trace.lengths))
    if (!length->isConstant())
      question.facts.push_back(
          {terms.apply(AtMostU, length, modesty.mostLength)});
  return question;
}

static void addScalar(Meeting &meeting, Trace &trace, Model &model,
                      SidedTerm unknown) {
  std::optional<Source> source = trace.findSource(unknown.term);
  if (!source || isa<ImageType>(getElement(source->root)))
    return;
  Type type = getElement(source->root);
  for (TermRef index : source->indices)
    type = getPartType(type, isa<StructType>(type) ? index->value : 0);
  if (!type.isInteger())
    return;
  TermRef offset = trace.getOffset(source->root, source->indices);
  meeting.scalars.try_emplace(
      {source->root, model.evaluate({offset, unknown.side})},
      model.evaluate(unknown));
}

static Meeting describe(Trace &trace, Model &model) {
  Meeting meeting;
  for (auto [side, party] : llvm::enumerate(meeting.parties)) {
    auto get = [&, side = side](TermRef term) {
      return model.evaluate({term, static_cast<unsigned>(side)});
    };
    party.localIndex = get(trace.localIndex);
    for (unsigned axis : {0, 1, 2}) {
      party.workgroup[axis] = get(trace.workgroupIds[axis]);
      meeting.workgroupCount[axis] = get(trace.workgroupCounts[axis]);
    }
  }
  if (usesSubgroups(trace.kernel))
    meeting.subgroupSize = model.evaluate({trace.subgroupSize});
  for (SidedTerm unknown : model.getUnknowns()) {
    addScalar(meeting, trace, model, unknown);
    for (auto [parameter, length] : trace.lengths)
      if (length == unknown.term &&
          !isa<ImageType>(getElement(parameter.first)))
        meeting.lengths[parameter.first] = model.evaluate(unknown);
  }
  return meeting;
}

SmallVector<Meeting> kernel::findMeetings(const Encounter &encounter) {
  constexpr size_t maxMeetings = 2;
  constexpr Modesty modesties[] = {{2, 1 << 8, 1 << 16},
                                   {0, 1 << 12, 1 << 20},
                                   {INT32_MIN, INT32_MAX, 1 << 22}};
  Trace &trace = encounter.conflicts->getTrace();
  Question question = poseForRun(encounter);
  SmallVector<Meeting> meetings;
  for (Modesty modesty : modesties) {
    Budget budget(stepsForModel);
    if (std::optional<Model> model = findModel(
            keepModest(question, trace, modesty), trace.terms, budget))
      meetings.push_back(describe(trace, *model));
    if (meetings.size() == maxMeetings || budget.isSpent())
      break;
  }
  return meetings;
}
