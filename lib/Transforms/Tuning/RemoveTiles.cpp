//===- RemoveTiles.cpp - Read from the buffers what a tile held -----------===//
//
// A load of a tile gives what the writer of that element stored, and the reader
// can work that out for itself. In a kernel with no race that is so if:
//
//  1. All stores come before one barrier, and all loads after it, within its
//     block. All invocations run that block together, so no other trip's stores
//     can be seen.
//  2. The local id alone decides which elements each store writes, and each is
//     written once. Every element that a load may read is written, and in
//     range. Both are found by running the indices for each invocation.
//  3. The stored value is computed with no effect, from values that all agree
//     on, and from those of the writer's that the element's position gives.
//  4. Where a load may see several stores, as with a halo, a test of the
//     position tells whose the element is. All are computed, so their reads are
//     checked.
//
//===----------------------------------------------------------------------===//

#include "RemoveTiles.h"
#include "InStep.h"
#include "Speculation.h"
#include "kernel/Analysis/Solver/Enumerator.h"
#include "kernel/Analysis/Uniformity/Uniformity.h"
#include "kernel/Dialect/Kernel/IR/Agreement.h"
#include "kernel/Dialect/Kernel/IR/Touches.h"
#include "kernel/Dialect/Kernel/Utils/Branches.h"
#include "kernel/Dialect/Kernel/Utils/CodeSize.h"
#include "kernel/Dialect/Kernel/Utils/Ids.h"

using namespace mlir;
using namespace mlir::kernel;
using enum Operator;

/// The middle, the four sides and the four corners.
constexpr size_t maxFillsOfLoad = 9;

namespace {
/// An invocation in one trip of each loop around an access: the values of its
/// ids and its counters.
using Instance = llvm::SmallDenseMap<Value, uint64_t, 8>;

/// A value as a digit of the element's position: `first + step * ((position -
/// base) / weight % radix)`, with no remainder taken if the radix is 0.
struct Digit {
  uint64_t first = 0, step = 0, weight = 1, radix = 0;
};

/// Stretches of `width` positions, `pitch` apart, within `span` of the first.
struct Patch {
  bool holds(uint64_t distance) const {
    return distance < span && distance % pitch < width;
  }

  uint64_t span, width, pitch;
};

/// A store, and the elements that it writes.
struct Fill {
  StoreOp store;
  std::map<uint64_t, Instance> elements;
  /// What the stored value is computed from: the writer's values, by the
  /// element, and those that all invocations have.
  llvm::MapVector<Value, Digit> digits;
  SetVector<Value> uniforms;
};

struct Tile {
  SmallVector<Fill, 1> fills;
  /// For each element that is written, its fill.
  DenseMap<uint64_t, size_t> owners;
  /// The one that follows all its fills.
  Operation *barrier = nullptr;
};

class TileRemover {
public:
  explicit TileRemover(FuncOp source)
      : source(source), uniformity(source), builder(source) {}
  StringRef remove(SharedOp shared);

private:
  using Visit = function_ref<bool(uint64_t position, const Instance &)>;
  std::optional<uint64_t> evaluate(Value value, const Instance &instance);
  bool enumerate(AccessOpInterface access, ArrayRef<Operation *> nest,
                 Instance &instance, Visit visit);
  bool enumerate(AccessOpInterface access, Block *top, Visit visit);
  std::optional<Digit> findDigit(const Fill &fill, Value value);
  bool findInputs(Fill &fill, Block *top);
  StringRef addFill(Operation *access, Tile &tile);
  StringRef remove(LoadOp load, const Tile &tile);
  Value recompute(const Fill &fill, TermRef distance);
  bool replace(LoadOp load, ArrayRef<const Fill *> fills);

  FuncOp source;
  Uniformity uniformity;
  FoldingBuilder builder;
  Budget budget{4'000'000};
};
} // namespace

std::optional<uint64_t> TileRemover::evaluate(Value value,
                                              const Instance &instance) {
  if (auto known = instance.find(value); known != instance.end())
    return known->second;
  Operation *op = value.getDefiningOp();
  if (!op || !value.getType().isInteger() || !budget.spend(1))
    return std::nullopt;
  if (std::optional<uint64_t> bits = getConstantBits(op))
    return bits;
  std::optional<Application> application = getApplication(op);
  if (!application)
    return std::nullopt;
  uint64_t bits[3] = {};
  for (auto [operand, each] : llvm::zip(application->operands, bits)) {
    std::optional<uint64_t> known = evaluate(operand, instance);
    if (!known)
      return std::nullopt;
    each = *known;
  }
  return wrap(kernel::evaluate(
                  application->which,
                  application->operands[0].getType().getIntOrFloatBitWidth(),
                  bits[0], bits[1], bits[2]),
              value.getType().getIntOrFloatBitWidth());
}

/// `nest` is the branches and loops around `access`, the innermost first. For a
/// load, it may visit more than happens.
bool TileRemover::enumerate(AccessOpInterface access,
                            ArrayRef<Operation *> nest, Instance &instance,
                            Visit visit) {
  if (nest.empty()) {
    uint64_t position = 0;
    Type type = access.getRoot().getType().getElement();
    for (Value index : access.getIndices()) {
      std::optional<uint64_t> part = evaluate(index, instance);
      if (!part || !isa<ArrayType, VectorType>(type) ||
          *part >= static_cast<uint64_t>(getPartCount(type)))
        return false;
      position = position * getPartCount(type) + *part;
      type = getPartType(type);
    }
    return visit(position, instance);
  }
  if (auto branch = dyn_cast<scf::IfOp>(nest.back())) {
    std::optional<uint64_t> test = evaluate(branch.getCondition(), instance);
    if (test &&
        *test != branch.getThenRegion().isAncestor(access->getParentRegion()))
      return true;
    return (test || !access.writes()) &&
           enumerate(access, nest.drop_back(), instance, visit);
  }
  auto loop = dyn_cast<scf::ForOp>(nest.back());
  if (!loop || !loop.getStep().getType().isInteger(32))
    return false;
  std::optional<uint64_t> counter = evaluate(loop.getLowerBound(), instance),
                          limit = evaluate(loop.getUpperBound(), instance),
                          step = evaluate(loop.getStep(), instance);
  if (const llvm::ConstantRange &range =
          builder.terms.get(loop.getUpperBound())->range;
      !limit && !access.writes())
    limit =
        (loop.getUnsignedCmp() ? range.getUnsignedMax() : range.getSignedMax())
            .getZExtValue();
  if (!counter || !limit || !step)
    return false;
  for (; kernel::evaluate(loop.getUnsignedCmp() ? LessU : LessS, 32, *counter,
                          *limit);
       counter = wrap(*counter + *step, 32)) {
    instance[loop.getInductionVar()] = *counter;
    if (!budget.spend(1) ||
        !enumerate(access, nest.drop_back(), instance, visit))
      return false;
  }
  return true;
}

/// Visits what the workgroup does in one run of `top`, and says whether all of
/// it is known and was accepted.
bool TileRemover::enumerate(AccessOpInterface access, Block *top, Visit visit) {
  SmallVector<Operation *> nest;
  for (Operation *op = access; op->getBlock() != top;)
    nest.push_back(op = op->getParentOp());
  ArrayRef<int32_t> extents = source.getWorkgroupSize();
  return llvm::all_of(
      llvm::seq(source.getInvocationCount()), [&](int64_t index) {
        Instance instance;
        for (IdOp id : source.getOps<IdOp>())
          if (unsigned axis = id.getDimension(); id.getKind() == IdKind::Local)
            instance[id] = index / llvm::product_of(extents.take_front(axis)) %
                           extents[axis];
          else if (id.getKind() == IdKind::LocalIndex)
            instance[id] = index;
        return enumerate(access, nest, instance, visit);
      });
}

/// Guesses it from where the value first changes and first comes back, and then
/// tries it on every element.
std::optional<Digit> TileRemover::findDigit(const Fill &fill, Value value) {
  if (!value.getType().isInteger(32))
    return std::nullopt;
  uint64_t base = fill.elements.begin()->first;
  SmallVector<std::pair<uint64_t, uint64_t>> samples;
  for (const auto &[position, instance] : fill.elements) {
    std::optional<uint64_t> bits = evaluate(value, instance);
    if (!bits)
      return std::nullopt;
    samples.emplace_back(position - base, *bits);
  }
  Digit digit{samples.front().second};
  for (auto [distance, bits] : samples) {
    if (digit.step == 0 && bits != digit.first)
      digit = {digit.first, wrap(bits - digit.first, 32), distance};
    else if (digit.step != 0 && digit.radix == 0 && bits == digit.first)
      digit.radix = distance / digit.weight;
  }
  bool fits = llvm::all_of(samples, [&](auto sample) {
    uint64_t count = sample.first / digit.weight;
    return sample.second ==
           wrap(digit.first +
                    digit.step * (digit.radix ? count % digit.radix : count),
                32);
  });
  return fits ? std::optional(digit) : std::nullopt;
}

bool TileRemover::findInputs(Fill &fill, Block *top) {
  SetVector<Value> values;
  values.insert(fill.store.getValue());
  for (size_t next = 0; next < values.size(); ++next) {
    Value value = values[next];
    Operation *op = value.getDefiningOp();
    auto id = dyn_cast_if_present<IdOp>(op);
    if (isa<RefType>(value.getType()))
      continue;
    if (std::optional<Digit> digit = findDigit(fill, value)) {
      fill.digits[value] = *digit;
    } else if (!op || id) {
      bool isUniform =
          id ? isUniformIn(id, Scope::Workgroup) : uniformity.isUniform(value);
      if (!isUniform || !value.getParentRegion()->isAncestor(top->getParent()))
        return false;
      fill.uniforms.insert(value);
    } else {
      if (!isMemoryEffectFree(op) || holdsOp<LoopLikeOpInterface>(op))
        return false;
      values.insert_range(getUsedValues(op));
    }
  }
  return true;
}

/// What `fill` stored, `distance` after its first element.
Value TileRemover::recompute(const Fill &fill, TermRef distance) {
  IndexTerms &terms = builder.terms;
  Invocation writer;
  for (Value value : fill.uniforms)
    writer.values[value] = value;
  for (auto [value, digit] : fill.digits) {
    TermRef count = terms.apply(DivU, distance, digit.weight);
    if (digit.radix != 0)
      count = terms.apply(RemU, count, digit.radix);
    writer.values[value] = builder.materialize(
        terms.join(count, digit.step, terms.getConstant(digit.first)));
  }
  return InStep(source, source, builder)
      .get(StoreOp(fill.store).getValue(), writer);
}

/// The patch that is just the elements of `fill`, if there is one.
static std::optional<Patch> findPatch(const Fill &fill) {
  uint64_t base = fill.elements.begin()->first,
           span = fill.elements.rbegin()->first - base + 1;
  Patch patch{span, 0, span};
  while (fill.elements.contains(base + patch.width))
    ++patch.width;
  if (patch.width < span)
    patch.pitch = fill.elements.upper_bound(base + patch.width)->first - base;
  bool fits = llvm::all_of(llvm::seq(span), [&](uint64_t distance) {
    return patch.holds(distance) == fill.elements.contains(base + distance);
  });
  return fits ? std::optional(patch) : std::nullopt;
}

/// `fills` are those that `load` may see.
bool TileRemover::replace(LoadOp load, ArrayRef<const Fill *> fills) {
  IndexTerms &terms = builder.terms;
  FoldingBuilder::Scope scope(builder, load);
  builder.setLoc(load.getLoc());
  if (fills.size() > 1)
    recheckLoads(source);
  Value value;
  for (const Fill *fill : fills) {
    TermRef distance =
        terms.apply(Sub, terms.getOffset(load), fill->elements.begin()->first);
    Value own = recompute(*fill, distance);
    if (!value) {
      value = own;
      continue;
    }
    std::optional<Patch> patch = findPatch(*fill);
    if (!patch)
      return false;
    TermRef isOwn = terms.apply(
        And, terms.apply(LessU, distance, patch->span),
        terms.apply(LessU, terms.apply(RemU, distance, patch->pitch),
                    patch->width));
    value = builder.createSelect(builder.materialize(isOwn), own, value);
  }
  load.replaceAllUsesWith(
      value ? value : createZero(builder, load.getLoc(), load.getType()));
  builder.discard(load);
  return true;
}

/// The first barrier after `store`, in its block or one around it; or null.
static Operation *findBarrierAfter(Operation *store) {
  for (Operation *op = store; !isa<FuncOp>(op); op = op->getParentOp())
    for (Operation *next = op; next; next = next->getNextNode())
      if (auto barrier = dyn_cast<BarrierOp>(next);
          barrier && barrier.getScope() == Scope::Workgroup)
        return barrier;
  return nullptr;
}

StringRef TileRemover::addFill(Operation *access, Tile &tile) {
  Fill &fill = tile.fills.emplace_back(Fill{dyn_cast<StoreOp>(access)});
  Operation *barrier = findBarrierAfter(access);
  if (!fill.store || !barrier || (tile.barrier && barrier != tile.barrier))
    return "its shared memory is not just filled once and then read";
  tile.barrier = barrier;
  auto claim = [&](uint64_t position, const Instance &instance) {
    fill.elements[position] = instance;
    return tile.owners.try_emplace(position, tile.fills.size() - 1).second;
  };
  if (!enumerate(fill.store, barrier->getBlock(), claim) ||
      fill.elements.empty())
    return "the local id alone does not give each element of a tile one writer";
  return findInputs(fill, barrier->getBlock())
             ? ""
             : "a tile holds more than what its position and the inputs decide";
}

StringRef TileRemover::remove(LoadOp load, const Tile &tile) {
  Operation *ancestor =
      tile.barrier ? tile.barrier->getBlock()->findAncestorOpInBlock(*load)
                   : nullptr;
  if (!ancestor || ancestor->isBeforeInBlock(tile.barrier))
    return "a tile is read before it is filled";
  SetVector<const Fill *> seen;
  auto look = [&](uint64_t position, const Instance &) {
    auto owner = tile.owners.find(position);
    if (owner != tile.owners.end())
      seen.insert(&tile.fills[owner->second]);
    return owner != tile.owners.end();
  };
  if (!enumerate(load, tile.barrier->getBlock(), look))
    return "a read of a tile is not known to stay within what was filled";
  return seen.size() <= maxFillsOfLoad && replace(load, seen.getArrayRef())
             ? ""
             : "a tile is filled in too many pieces, or in scattered ones";
}

StringRef TileRemover::remove(SharedOp shared) {
  Tile tile;
  SmallVector<LoadOp> loads;
  for (Operation *user : shared->getUsers())
    if (auto load = dyn_cast<LoadOp>(user))
      loads.push_back(load);
    else if (StringRef obstacle = addFill(user, tile); !obstacle.empty())
      return obstacle;
  for (LoadOp load : loads)
    if (StringRef obstacle = remove(load, tile); !obstacle.empty())
      return obstacle;
  for (Fill &fill : tile.fills)
    builder.discard(fill.store);
  builder.discard(shared);
  // The next tile may have been filled from this one.
  hoistIds(source);
  return "";
}

/// A barrier or a fence orders nothing if no access to writable memory can come
/// before it.
static StringRef removeBarriers(FuncOp source) {
  bool followsAccess = false;
  for (Operation &outer : source.front()) {
    SmallVector<Operation *> syncs;
    outer.walk([&](Operation *op) {
      if (isa<BarrierOp, FenceOp>(op))
        syncs.push_back(op);
      else if (op->getNumRegions() == 0 && !isMemoryEffectFree(op))
        followsAccess |= llvm::any_of(getTouches(op), [](const Touch &touch) {
          return !touch.root.getDefiningOp<VariableOp>();
        });
    });
    if (llvm::any_of(syncs, [&](Operation *sync) {
          return followsAccess ||
                 (isa<BarrierOp>(sync) && cast<BarrierOp>(sync).getPinned());
        }))
      return "it has a barrier that is pinned, or may order a buffer";
  }
  source.walk([](Operation *op) {
    if (isa<BarrierOp, FenceOp>(op))
      op->erase();
  });
  return "";
}

StringRef kernel::removeTiles(FuncOp source) {
  {
    TileRemover remover(source);
    for (SharedOp shared : llvm::to_vector(source.getOps<SharedOp>()))
      if (StringRef obstacle = remover.remove(shared); !obstacle.empty())
        return obstacle;
  }
  return removeBarriers(source);
}
