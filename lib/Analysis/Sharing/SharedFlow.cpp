//===- SharedFlow.cpp - Which store each shared read sees -----------------===//

#include "kernel/Analysis/Sharing/SharedFlow.h"
#include "kernel/Analysis/Hazards/HandOvers.h"

using namespace mlir;
using namespace mlir::kernel;

SharedFlow::SharedFlow(Trace &trace, Enumerator &enumerator, Value root,
                       const Sequence &start)
    : trace(trace), enumerator(enumerator), root(root) {
  if (isSharedInTextOrder(trace.kernel)) {
    State state(getScalarCount(cast<RefType>(root.getType()).getElement()));
    follow(start, state);
    if (!budget.isSpent())
      return;
  }
  sawStart = true;
  sources.clear();
  lost.insert_range(root.getUsers());
}

ArrayRef<SharedFlow::Source> SharedFlow::getSources(const Step &load) const {
  auto found = sources.find(&load);
  return found == sources.end() ? ArrayRef<Source>() : ArrayRef(found->second);
}

void SharedFlow::forget(Scalar &scalar) {
  if (scalar.source.store)
    lost.insert(scalar.source.store->op);
  scalar.source = {};
}

void SharedFlow::merge(State &state, State &other) {
  for (auto [scalar, alternative] : llvm::zip_equal(state, other)) {
    scalar.isWritten &= alternative.isWritten;
    if (scalar.source != alternative.source) {
      forget(scalar);
      forget(alternative);
    }
  }
}

void SharedFlow::followRead(const Step &access, const Footprint *exact,
                            ArrayRef<uint64_t> offsets, State &state) {
  bool isKnown = exact && isa<LoadOp>(access.op);
  for (uint64_t offset : offsets) {
    sawStart |= !state[offset].isWritten;
    isKnown &= state[offset].source.store != nullptr;
  }
  if (!isKnown) {
    for (uint64_t offset : offsets)
      if (const Step *store = state[offset].source.store)
        lost.insert(store->op);
    return;
  }
  std::vector<Source> &seen = sources[&access];
  seen.resize(trace.kernel.getInvocationCount());
  for (auto [offset, lane] : exact->touches)
    seen[lane] = state[offset].source;
}

void SharedFlow::followAccess(const Step &access, State &state) {
  TermRef offset = trace.getOffset(access);
  uint64_t scalars =
      getScalarCount(getTypeAt(cast<RefType>(root.getType()).getElement(),
                               access.getAccess().getIndices()));
  const Footprint *footprint =
      scalars != 1
          ? nullptr
          : enumerator.getFootprint(
                offset, trace.terms.both(access.ownReach, access.inRange));
  SmallVector<uint64_t> offsets;
  if (footprint)
    llvm::append_range(offsets, llvm::make_first_range(footprint->touches));
  else
    for (uint64_t each = offset->getMin();
         each < offset->getMax() + scalars && each < state.size(); ++each)
      offsets.push_back(each);
  llvm::erase_if(offsets, [&](uint64_t each) { return each >= state.size(); });
  budget.spend(offsets.size());
  const Footprint *exact =
      footprint && footprint->isExact && !access.repeats ? footprint : nullptr;

  if (!access.stored)
    followRead(access, exact, offsets, state);
  if (!access.writes)
    return;
  if (!exact || !access.stored) {
    lost.insert(access.op);
    for (uint64_t each : offsets)
      forget(state[each]);
    return;
  }
  for (auto [each, lane] : exact->touches)
    state[each] = {true, {&access, lane}};
}

void SharedFlow::follow(const Sequence &sequence, State &state) {
  auto forgetAll = [&](State &scalars) {
    for (Scalar &scalar : scalars)
      forget(scalar);
  };
  for (const Step *step : sequence.steps) {
    if (budget.isSpent())
      return;
    if (step->kind == Step::Kind::Access && step->getRoot() == root) {
      // A later store of the same loop may come before this in time.
      if (step->repeats && !step->stored)
        forgetAll(state);
      followAccess(*step, state);
    } else if (step->kind == Step::Kind::Branch) {
      State other = state;
      follow(step->parts[0], state);
      follow(step->parts[1], other);
      merge(state, other);
    } else if (step->kind == Step::Kind::Loop) {
      forgetAll(state);
      follow(step->parts[0], state);
      State afterTrip = state;
      follow(step->parts[1], afterTrip);
      forgetAll(state);
      forgetAll(afterTrip);
      if (!step->mayBeSkipped)
        state = std::move(afterTrip);
    }
    if (step->op->getNumRegions() != 0 || step->repeats)
      budget.spend(state.size());
  }
}
