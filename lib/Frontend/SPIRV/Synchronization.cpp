//===- Synchronization.cpp - Barriers, fences and atomics -----------------===//
//
// An op must order all that its instruction does, or the code would be wrong,
// and no more, or a proof would be. Where the dialect has no such op, the
// instruction is unmodelled. The one liberty is that a fence both releases and
// acquires.
//
//===----------------------------------------------------------------------===//

#include "Emitter.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::reader;
using enum spv::Op;

namespace {
struct Semantics {
  explicit Semantics(uint64_t bits) {
    auto has = [&](spv::MemorySemanticsMask flag) {
      return (bits & llvm::to_underlying(flag)) != 0;
    };
    using enum spv::MemorySemanticsMask;
    acquires =
        has(Acquire) || has(AcquireRelease) || has(SequentiallyConsistent);
    releases =
        has(Release) || has(AcquireRelease) || has(SequentiallyConsistent);
    for (auto [flag, space] : {std::pair(WorkgroupMemory, Spaces::Shared),
                               {UniformMemory, Spaces::Storage},
                               {ImageMemory, Spaces::Image}})
      if (has(flag) && (acquires || releases))
        spaces = spaces | space;
  }

  bool acquires, releases;
  Spaces spaces = Spaces::None;
};
} // namespace

/// A launch runs on one queue, so no wider scope holds more of it.
static std::optional<Scope> getScope(std::optional<uint64_t> number) {
  auto is = [&](spv::Scope scope) {
    return number == llvm::to_underlying(scope);
  };
  if (is(spv::Scope::Subgroup))
    return Scope::Subgroup;
  if (is(spv::Scope::Workgroup))
    return Scope::Workgroup;
  if (is(spv::Scope::Device) || is(spv::Scope::QueueFamily) ||
      is(spv::Scope::CrossDevice))
    return Scope::Device;
  return std::nullopt;
}

/// Shared memory reaches no further than the workgroup.
static void createFence(ImplicitLocOpBuilder &builder, Scope scope,
                        Spaces spaces) {
  if (spaces != Spaces::None)
    FenceOp::create(
        builder, spaces == Spaces::Shared ? Scope::Workgroup : scope, spaces);
}

void Emitter::emitControlBarrier() {
  setInstruction(current, "the barrier");
  std::optional<Scope> waits = getScope(module.findInteger(current[0])),
                       reach = getScope(module.findInteger(current[1]));
  std::optional<uint64_t> bits = module.findInteger(current[2]);
  Semantics semantics(bits.value_or(0));
  if (!bits || !waits || waits == Scope::Device ||
      semantics.acquires != semantics.releases)
    return emitUnmodelled("with this scope or these semantics");
  Spaces spaces = reach ? semantics.spaces : Spaces::None;
  // What only a subgroup sees, a workgroup's barrier does not order.
  if (reach < waits && spaces != Spaces::None)
    BarrierOp::create(builder, Scope::Subgroup,
                      std::exchange(spaces, Spaces::None));
  // Beyond those who wait, it can matter only to a hand-over.
  bool fences = reach > waits && module.hasAtomics &&
                (spaces != Spaces::Shared || waits == Scope::Subgroup);
  if (fences)
    createFence(builder, *reach, spaces);
  BarrierOp::create(builder, *waits, spaces);
  if (fences)
    createFence(builder, *reach, spaces);
}

void Emitter::emitMemoryBarrier() {
  std::optional<Scope> reach = getScope(module.findInteger(current[0]));
  std::optional<uint64_t> bits = module.findInteger(current[1]);
  Spaces spaces = Semantics(bits.value_or(0)).spaces;
  if (!bits || !reach)
    return emitUnmodelled("with this scope or these semantics");
  if (reach != Scope::Subgroup || spaces == Spaces::Shared)
    return createFence(builder, *reach, spaces);
  // The dialect has no fence for a subgroup. Just before a barrier, all its
  // lanes are here, and may as well wait.
  if (module.precedesBarrier(current))
    BarrierOp::create(builder, Scope::Subgroup, spaces);
  else if (spaces != Spaces::None)
    emitUnmodelled("for a subgroup's buffers, with no barrier after it");
}

static bool canChange(AtomicKind kind, Type type) {
  if (type.isF32())
    return kind >= AtomicKind::Exchange;
  return kind != AtomicKind::AddF && (type.isInteger(32) || type.isInteger(64));
}

void Emitter::emitAtomic(AtomicKind kind) {
  Place place = getPlace(getArgument(0));
  if (place.memory->kind == Memory::Unknown)
    return emitUnmodelled(place.memory->name);
  if (place.type->kind != TypeInfo::Scalar || place.memory->roots.empty())
    return fail("an atomic needs a pointer to a number in memory");
  auto [root, indices] = getAddress(place);
  auto reference = cast<RefType>(root.getType());
  Type type = place.type->scalar;
  std::optional<Scope> scope = getScope(module.findInteger(getArgument(1)));
  std::optional<uint64_t> bits = module.findInteger(getArgument(2));
  if (!scope || scope == Scope::Subgroup || !bits ||
      !llvm::is_contained({Space::Shared, Space::Storage},
                          reference.getSpace()))
    return emitUnmodelled("with this scope or in this memory");
  if (!canChange(kind, type) ||
      getValueType(getTypeAt(reference.getElement(), indices)) != type)
    return emitUnmodelled("on this type");

  auto getValue = [&](unsigned index) {
    return getScalars(getArgument(index), type, 1).front();
  };
  Scalars values;
  if (current.opcode == OpAtomicIIncrement ||
      current.opcode == OpAtomicIDecrement)
    values = {getConstant(type, 1)};
  else if (kind == AtomicKind::CompareExchange)
    values = {getValue(5), getValue(4)};
  else if (kind != AtomicKind::Load)
    values = {getValue(3)};
  Semantics semantics(*bits);
  if (semantics.releases)
    createFence(builder, *scope, semantics.spaces);
  Value former = AtomicOp::create(
      builder, kind,
      reference.getSpace() == Space::Shared ? Scope::Workgroup : *scope, root,
      indices, values);
  if (semantics.acquires)
    createFence(builder, *scope, semantics.spaces);
  if (kind != AtomicKind::Store)
    define(former);
}

static std::optional<AtomicKind> getAtomicKind(spv::Op opcode) {
  using enum AtomicKind;
  static constexpr std::pair<spv::Op, AtomicKind> kinds[] = {
      {OpAtomicLoad, Load},         {OpAtomicStore, Store},
      {OpAtomicExchange, Exchange}, {OpAtomicCompareExchange, CompareExchange},
      {OpAtomicIIncrement, Add},    {OpAtomicIDecrement, Sub},
      {OpAtomicIAdd, Add},          {OpAtomicISub, Sub},
      {OpAtomicSMin, MinS},         {OpAtomicUMin, MinU},
      {OpAtomicSMax, MaxS},         {OpAtomicUMax, MaxU},
      {OpAtomicAnd, And},           {OpAtomicOr, Or},
      {OpAtomicXor, Xor},           {OpAtomicFAddEXT, AddF}};
  for (auto [each, kind] : kinds)
    if (each == opcode)
      return kind;
  return std::nullopt;
}

bool Emitter::emitSynchronization() {
  if (current.opcode == OpControlBarrier)
    emitControlBarrier();
  else if (current.opcode == OpMemoryBarrier)
    emitMemoryBarrier();
  else if (std::optional<AtomicKind> kind = getAtomicKind(current.opcode))
    emitAtomic(*kind);
  else
    return false;
  return true;
}
