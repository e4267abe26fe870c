//===- Memory.cpp - Variables, pointers, loads and stores -----------------===//

#include "Emitter.h"
#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::reader;
using enum spv::Op;

/// What it holds before its first store is undefined, so it need not be
/// cleared.
Place Emitter::createVariable(const TypeInfo &type, StringRef name) {
  if (type.isOpen) {
    fail("a variable cannot have a run-time length");
    return createVariable(interface.getPlaceholder());
  }
  isOver(type.memberCount);
  auto variable = VariableOp::create(
      builder, name, interface.convert(type, /*isLaidOut=*/false));
  variable->setAttr(overwrittenAttrName, builder.getUnitAttr());
  return {&memories.emplace_back(Memory{.kind = Memory::Plain,
                                        .type = &type,
                                        .roots = {variable},
                                        .name = name.str()}),
          &type};
}

Place Emitter::declare(const Instruction &variable) {
  const TypeInfo &pointer = getResultType();
  if (pointer.kind != TypeInfo::Pointer) {
    fail("a variable's type must be a pointer");
    return createVariable(pointer);
  }
  const TypeInfo &type = pointer.getPart();
  auto storage = static_cast<spv::StorageClass>(variable[2]);
  if (storage != spv::StorageClass::Function &&
      storage != spv::StorageClass::Private) {
    if (module.getDecoration(variable[1], spv::Decoration::Volatile) &&
        storage == spv::StorageClass::Workgroup)
      kernel->setAttr(volatileAttrName, builder.getUnitAttr());
    isOver(type.memberCount);
    return {&memories.emplace_back(interface.declare(variable, type)), &type};
  }
  if (const Constant *table = module.findTable(variable[1]);
      table && table->type == &type && type.isComposite() &&
      !type.holdsFragment)
    return {&memories.emplace_back(
                Memory{.kind = Memory::Table, .type = &type, .table = table}),
            &type};
  Place place = createVariable(type, module.getName(variable[1]));
  if (variable[3] != 0)
    store(get(variable[3]), place);
  return place;
}

/// A pointer that was chosen at run time, or is an address, has unknown memory.
Place Emitter::getPlace(Id pointer) {
  Item item = get(pointer);
  if (item.type->kind == TypeInfo::Pointer && item.place.memory)
    return item.place;
  if (item.type->kind != TypeInfo::Pointer && !item.type->holdsAddress)
    fail("%" + Twine(pointer) + " is not a pointer");
  return {&memories.emplace_back(Memory{
              .kind = Memory::Unknown,
              .type = item.type,
              .name = item.type->holdsAddress
                          ? item.type->unmodelled.str()
                          : "a pointer that is chosen or made at run time"}),
          &interface.getPlaceholder()};
}

Place Emitter::getPart(Place place, Value index) {
  const TypeInfo &type = *place.type;
  uint64_t position = type.kind == TypeInfo::Struct
                          ? getConstantIntValue(index).value_or(-1)
                          : 0;
  if ((!type.isComposite() && type.kind != TypeInfo::Fragment) ||
      position >= type.parts.size()) {
    fail("this index names no part of its composite");
    return place;
  }
  place.type = &type.getPart(position);
  place.path.push_back(index);
  return place;
}

void Emitter::emitAccessChain() {
  Place place = getPlace(getArgument(0));
  for (uint32_t index : current.from(3)) {
    if (place.memory->kind == Memory::Unknown ||
        place.type->kind == TypeInfo::Handle) {
      Memory lost{.kind = Memory::Unknown,
                  .type = place.type,
                  .name = place.memory->kind == Memory::Unknown
                              ? place.memory->name
                              : place.type->unmodelled.str()};
      // It still leads only to its own variable.
      lost.roots = place.memory->roots;
      if (getResultType().holdsAddress)
        return emitUnmodelled(lost.name);
      place = {&memories.emplace_back(std::move(lost)),
               &interface.getPlaceholder()};
      break;
    }
    place = getPart(std::move(place), getIndex(index));
  }
  define(Item{
      nullptr, {getConstant(getResultType().scalar, 0)}, std::move(place)});
}

void Emitter::emitArrayLength() {
  Place place = getPlace(getArgument(0));
  if (place.memory->kind == Memory::Unknown)
    return emitUnmodelled(place.memory->name);
  if (!place.type->isOpen || place.type->kind != TypeInfo::Struct ||
      !place.memory->isLaidOut)
    return fail("this needs a block that ends in an array of run-time length");
  Value root = place.memory->roots.back();
  Value length = LengthOp::create(builder, root);
  if (place.memory->kind == Memory::Flat) {
    OpenLayout own(interface.convert(*place.type, /*isLaidOut=*/true));
    uint64_t unit =
        OpenLayout(cast<RefType>(root.getType()).getElement()).stride;
    length =
        apply(Operator::Sub, apply(Operator::MaxU, length, own.start / unit),
              own.start / unit);
    length = apply(Operator::DivU, length, own.stride / unit);
  }
  define(length);
}

/// Under Vulkan's memory model, an access says what GLSL says of its variable.
void Emitter::noteAccess(const Place &place, unsigned maskOperand) {
  auto asks = [&](spv::MemoryAccessMask flag) {
    return current[maskOperand] & llvm::to_underlying(flag);
  };
  using enum spv::MemoryAccessMask;
  if (asks(Volatile) && !place.memory->isPrivate())
    kernel->setAttr(volatileAttrName, builder.getUnitAttr());
  if (asks(Volatile) || asks(MakePointerAvailable) || asks(MakePointerVisible))
    for (Value root : place.memory->roots)
      interface.makeCoherent(root);
}

// Whole values

void Emitter::forEachScalar(const Place &place,
                            function_ref<void(const Place &)> visit) {
  if (place.type->scalarCount == 0 || isOver())
    return;
  if (!place.type->isComposite())
    return visit(place);
  for (uint64_t position : llvm::seq(place.type->length))
    forEachScalar(getPart(place, getWord(position)), visit);
}

/// A large array is copied by a loop, so that code grows with the depth of a
/// type and not with its length.
void Emitter::copy(const Place &from, const Place &to) {
  const TypeInfo &type = *to.type;
  if (from.type->scalarCount != type.scalarCount ||
      (isLarge(type) &&
       (from.type->kind != type.kind || from.type->length != type.length)))
    return fail("this copies a value to a place of another type");
  if (!isLarge(type))
    return store(load(from), to);
  if (type.kind == TypeInfo::Struct) {
    for (uint64_t member = 0; member < type.length && !isOver(); ++member)
      copy(getPart(from, getWord(member)), getPart(to, getWord(member)));
    return;
  }
  auto loop =
      scf::ForOp::create(builder, getWord(0), getWord(type.length), getWord(1));
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(loop.getBody());
  copy(getPart(from, loop.getInductionVar()),
       getPart(to, loop.getInductionVar()));
}

Item Emitter::load(const Place &place) {
  Item item{place.type};
  if (!isLarge(*place.type)) {
    forEachScalar(place, [&](const Place &scalar) {
      item.scalars.push_back(loadScalar(scalar));
    });
  } else if (place.memory->kind == Memory::Table ||
             place.memory->kind == Memory::Unknown) {
    item.place = place;
  } else {
    item.place = createVariable(*place.type);
    copy(place, item.place);
  }
  return item;
}

void Emitter::store(const Item &value, const Place &place) {
  if (isLarge(*value.type))
    return copy(value.place, place);
  if (isLarge(*place.type) || !llvm::equal(ValueRange(value.scalars).getTypes(),
                                           getScalarTypes(*place.type)))
    return fail("this stores a value in a place of another type");
  const Value *next = value.scalars.begin();
  forEachScalar(place,
                [&](const Place &scalar) { storeScalar(*next++, scalar); });
}

// Instructions

bool Emitter::emitMemoryOp() {
  spv::Op opcode = current.opcode;
  if (opcode == OpVariable) {
    if (static_cast<spv::StorageClass>(current[2]) !=
        spv::StorageClass::Function)
      fail("a function's variable must be of the class Function");
    else
      define(Item{nullptr, {getWord(0)}, declare(current)});
  } else if (opcode == OpAccessChain || opcode == OpInBoundsAccessChain) {
    emitAccessChain();
  } else if (opcode == OpArrayLength) {
    emitArrayLength();
  } else if (opcode == OpLoad) {
    emitLoad();
  } else if (opcode == OpStore || opcode == OpCopyMemory) {
    emitStore();
  } else {
    return false;
  }
  return true;
}

void Emitter::emitLoad() {
  Place place = getPlace(getArgument(0));
  const Memory &memory = *place.memory;
  if (memory.kind == Memory::Unknown)
    return emitUnmodelled(memory.name);
  if (memory.type->kind == TypeInfo::Image && !memory.isPrivate())
    return define(Item{nullptr, {getWord(0)}, place});
  if (memory.kind == Memory::BuiltIn)
    setInstruction(current, "the invocation's id");
  else if (memory.kind != Memory::Table && !memory.isPrivate())
    setInstruction(current, "the read");
  noteAccess(place, 3);
  define(load(place));
}

void Emitter::emitStore() {
  Place place = getPlace(current[0]);
  std::optional<Place> source;
  if (current.opcode == OpCopyMemory)
    source = getPlace(current[1]);
  for (const Place &each : {place, source.value_or(place)})
    if (each.memory->kind == Memory::Unknown)
      return emitUnmodelled(each.memory->name);
  // The only store to a table is that of the constant which it holds.
  if (place.memory->kind == Memory::Table)
    return;
  noteAccess(place, 2);
  if (source)
    copy(*source, place);
  else
    store(get(current[1]), place);
}
