//===- Families.cpp - Ask about many accesses at once ---------------------===//
//
// A hull does all that any member does, since:
//
//  1. The members are the same kind of access to one root.
//  2. Each index spans all their constants and their multiples of sizes, or
//     else all their ranges. Each invocation picks its own.
//  3. Its guard and its facts have only the tests that all of theirs have.
//  4. What it stores is not known, unless they all store the same.
//
//===----------------------------------------------------------------------===//

#include "kernel/Analysis/Hazards/Families.h"

#include <map>
#include <numeric>

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

/// A smaller family saves too few questions to be worth one of its own.
constexpr size_t leastMembers = 4;
constexpr size_t maxSpannedParts = 16;

using Likeness = SmallVector<uintptr_t, 8>;

/// What must be equal among the members of any family.
static Likeness getKind(const Step &access) {
  auto getNumber = [](const void *pointer) {
    return reinterpret_cast<uintptr_t>(pointer);
  };
  Likeness likeness = {access.indices.size(),
                       getNumber(access.getRoot().getAsOpaquePointer()),
                       getNumber(access.op->getName().getAsOpaquePointer()),
                       access.stored ? access.stored->getWidth() : 0};
  if (auto atomic = dyn_cast<AtomicOp>(access.op))
    likeness.append({llvm::to_underlying(atomic.getKind()),
                     llvm::to_underlying(atomic.getScope()),
                     atomic.use_empty()});
  return likeness;
}

static Likeness getShape(Terms &terms, const Step &access) {
  Likeness likeness = getKind(access);
  for (TermRef index : access.indices)
    likeness.push_back(terms.getTerm({terms.getSum(index).parts}, 32)->number);
  return likeness;
}

/// The same as a sum, in which `(row + 3) * width` has the part `3 * width`.
static Sum getSpreadSum(Terms &terms, TermRef index) {
  Sum sum = terms.getSum(index);
  TermRef total = terms.getConstant(sum.constant);
  for (auto [part, factor] : sum.parts) {
    if (part->is(Mul))
      for (unsigned position : {0, 1})
        if (TermRef stride = part->operands[position],
            count = part->operands[1 - position];
            stride->variance == Variance::Launch &&
            count->variance != Variance::Launch) {
          Sum counts = terms.getSum(count);
          part = terms.apply(
              Add, terms.apply(Mul, terms.getTerm({counts.parts}, 32), stride),
              terms.apply(Mul, stride, counts.constant));
          break;
        }
    total = terms.apply(Add, total, terms.apply(Mul, part, factor));
  }
  return terms.getSum(total);
}

/// A sum's parts that vary within a launch, and the factors of the others. The
/// constant is the factor of null.
static std::pair<Sum, llvm::MapVector<TermRef, uint64_t>>
splitSum(Terms &terms, TermRef index) {
  Sum varying = getSpreadSum(terms, index);
  llvm::MapVector<TermRef, uint64_t> fixed;
  fixed[nullptr] = std::exchange(varying.constant, 0);
  llvm::erase_if(varying.parts, [&](auto part) {
    return part.first->variance == Variance::Launch &&
           fixed.insert(part).second;
  });
  return {varying, fixed};
}

/// For accesses that walk down the rows of a matrix, under one guard.
static Likeness getLooseShape(Terms &terms, const Step &access) {
  Likeness likeness = getKind(access);
  likeness.push_back(access.guard->number);
  for (TermRef index : access.indices)
    likeness.push_back(terms.getTerm(splitSum(terms, index).first, 32)->number);
  return likeness;
}

/// 1, 4 and 7 give `1 + 3t`, with t up to 2.
static TermRef spanFactors(Terms &terms, ArrayRef<uint64_t> factors) {
  int64_t least = 0, most = 0, stride = 0;
  for (uint64_t factor : factors) {
    int64_t distance = llvm::SignExtend64<32>(factor - factors.front());
    least = std::min(least, distance);
    most = std::max(most, distance);
    stride = std::gcd(stride, distance);
  }
  TermRef pick = terms.createSymbol(stride ? (most - least) / stride : 0, 32,
                                    Variance::Invocation);
  return terms.apply(Add, terms.apply(Mul, pick, static_cast<uint64_t>(stride)),
                     factors.front() + least);
}

static TermRef spanIndex(Terms &terms, ArrayRef<const Step *> members,
                         size_t position) {
  auto indices = llvm::map_to_vector(
      members, [&](const Step *member) { return member->indices[position]; });
  if (llvm::all_equal(indices))
    return indices.front();
  Sum varying = splitSum(terms, indices.front()).first;
  llvm::MapVector<TermRef, SmallVector<uint64_t>> factors;
  auto range = llvm::ConstantRange::getEmpty(32);
  bool isAlike = true;
  for (auto [number, index] : llvm::enumerate(indices)) {
    auto [own, fixed] = splitSum(terms, index);
    isAlike = isAlike && own.parts == varying.parts &&
              factors.size() <= maxSpannedParts;
    range = range.unionWith(index->range);
    if (!isAlike)
      continue;
    for (auto [part, factor] : fixed) {
      factors[part].resize(indices.size());
      factors[part][number] = factor;
    }
  }
  if (!isAlike)
    return terms.createSymbol(range, Variance::Invocation);
  TermRef spanned = terms.getTerm(varying, 32);
  for (const auto &[part, own] : factors) {
    TermRef factor = spanFactors(terms, own);
    spanned = terms.apply(Add, spanned,
                          part ? terms.apply(Mul, factor, part) : factor);
  }
  return spanned;
}

static TermRef getCommonTests(Terms &terms, ArrayRef<const Step *> members,
                              TermRef Step::*tests) {
  TermRef last = members.front()->*tests;
  SmallVector<TermRef> common = getConjuncts(last);
  for (const Step *member : members) {
    if (common.empty() || std::exchange(last, member->*tests) == member->*tests)
      continue;
    DenseSet<TermRef> own(llvm::from_range, getConjuncts(member->*tests));
    llvm::erase_if(common, [&](TermRef test) { return !own.contains(test); });
  }
  TermRef guard = terms.getBool(true);
  for (TermRef test : common)
    guard = terms.both(guard, test);
  return guard;
}

static Step createHull(Terms &terms, ArrayRef<const Step *> members) {
  Step hull = *members.front();
  for (auto [position, index] : llvm::enumerate(hull.indices))
    index = spanIndex(terms, members, position);
  hull.guard = getCommonTests(terms, members, &Step::guard);
  hull.facts = getCommonTests(terms, members, &Step::facts);
  if (llvm::any_of(members, [&](const Step *member) {
        return member->stored != hull.stored;
      }))
    hull.stored =
        terms.createSymbol(-1, hull.stored->getWidth(), Variance::Invocation);
  return hull;
}

void Families::addFamily(Terms &terms, ArrayRef<unsigned> members) {
  auto steps = llvm::map_to_vector(
      members, [&](unsigned member) { return accesses[member]; });
  const Step *hull = steps.size() == 1
                         ? steps.front()
                         : &hulls.emplace_back(createHull(terms, steps));
  for (const Step *step : steps)
    hullsByMember[step] = hull;
  const Family &family =
      families.emplace_back(hull, llvm::to_vector<1>(members));
  Memory &memory = memories[hull->memory];
  memory.all.push_back(&family);
  if (hull->writes)
    memory.writing.push_back(&family);
}

Families::Families(Terms &terms, ArrayRef<const Step *> steps)
    : accesses(steps) {
  std::map<Likeness, SmallVector<unsigned>> byShape, byLooseShape, byKind;
  SmallVector<SmallVector<unsigned> *> kin(steps.size());
  auto join = [&](unsigned position, SmallVector<unsigned> &members) {
    members.push_back(position);
    kin[position] = &members;
  };
  if (steps.size() >= leastAccesses) {
    for (auto [position, step] : llvm::enumerate(steps))
      join(position, byShape[getShape(terms, *step)]);
    for (auto [position, step] : llvm::enumerate(steps))
      if (kin[position]->size() < leastMembers)
        join(position, byLooseShape[getLooseShape(terms, *step)]);
    // Even so loose a hull shows that atomics do not race with each other.
    for (auto [position, step] : llvm::enumerate(steps))
      if (kin[position]->size() < leastMembers)
        join(position, byKind[getKind(*step)]);
  }
  for (unsigned position : llvm::seq(steps.size())) {
    if (!kin[position] || kin[position]->size() < leastMembers)
      addFamily(terms, position);
    else if (kin[position]->front() == position)
      addFamily(terms, *kin[position]);
  }
}

const Step &Families::getHull(const Step &access) const {
  return *hullsByMember.lookup_or(&access, &access);
}

ArrayRef<const Families::Family *>
Families::getRivals(const Step &access) const {
  auto memory = memories.find(access.memory);
  if (memory == memories.end())
    return {};
  return access.writes ? memory->second.all : memory->second.writing;
}

void Families::search(const Step &first, const Step &hull, size_t from,
                      Memo &memo, Relation mayMeet, Predicate visit) const {
  ArrayRef<const Family *> others = getRivals(first);
  auto visitMembers = [&](const Family &family) {
    ArrayRef<unsigned> members(llvm::lower_bound(family.members, from),
                               family.members.end());
    return (members.size() >= leastMembers && !mayMeet(first, *family.hull)) ||
           llvm::all_of(members, [&](unsigned member) {
             return visit(*accesses[member]);
           });
  };
  if (&hull == &first)
    return (void)llvm::all_of(llvm::make_pointee_range(others), visitMembers);
  // The members of a family share what is found, and each finds only as much
  // as it needs.
  Rivals &known = memo[&hull];
  for (size_t next = 0;; ++next) {
    for (; next == known.families.size() && known.asked < others.size();
         ++known.asked)
      if (mayMeet(hull, *others[known.asked]->hull))
        known.families.push_back(known.asked);
    if (next == known.families.size() ||
        !visitMembers(*others[known.families[next]]))
      return;
  }
}
