//===- Unmodelled.cpp - Instructions that have no op ----------------------===//
//
// None is skipped. Each becomes a `kernel.unmodelled`, which is given all the
// memory that its operands could lead to:
//
//  1. A pointer or an image leads to its variable; if that is not known, to all
//     of its storage class. An address leads to every buffer.
//  2. A function leads to everything.
//  3. With none of those, it touches nothing, unless it gives no result.
//
//===----------------------------------------------------------------------===//

#include "Emitter.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::reader;
using enum spv::Op;

void Emitter::addRoots(std::optional<Space> space,
                       llvm::SetVector<Value> &inputs) {
  for (Value root : interface.getRoots())
    if (!isOver() && space.value_or(cast<RefType>(root.getType()).getSpace()) ==
                         cast<RefType>(root.getType()).getSpace())
      inputs.insert(root);
  if (space)
    return;
  for (const Item &item : llvm::make_second_range(globals))
    if (item.place.memory && item.place.memory->isPrivate())
      inputs.insert(item.place.memory->roots.front());
}

/// Where a pointer or an image of `type` that we have lost track of may lead.
static std::optional<Space> getLostSpace(const TypeInfo &type) {
  constexpr unsigned storageOperand = 1, sampledOperand = 6, isSampled = 1;
  if (type.holdsAddress)
    return Space::Storage;
  if (type.kind == TypeInfo::Image)
    return type.declaration[sampledOperand] == isSampled
               ? std::nullopt
               : std::optional(Space::Image);
  if (type.kind != TypeInfo::Pointer)
    return std::nullopt;
  switch (static_cast<spv::StorageClass>(type.declaration[storageOperand])) {
  case spv::StorageClass::Workgroup:
    return Space::Shared;
  case spv::StorageClass::Image:
    return Space::Image;
  // No invocation writes these.
  case spv::StorageClass::UniformConstant:
  case spv::StorageClass::Input:
  case spv::StorageClass::PushConstant:
    return std::nullopt;
  default:
    return Space::Storage;
  }
}

void Emitter::addReachable(Id id, llvm::SetVector<Value> &inputs, bool &acts) {
  if (module.findFunction(id)) {
    acts = true;
    return addRoots(std::nullopt, inputs);
  }
  if (!frame->items.contains(id) && !globals.contains(id))
    return;
  Item item = get(id);
  const Memory *memory = isLarge(*item.type) ? nullptr : item.place.memory;
  if (memory && !memory->roots.empty()) {
    acts = true;
    for (Value root : memory->roots)
      inputs.insert(use(root));
  } else if (std::optional<Space> space = getLostSpace(*item.type)) {
    acts = true;
    addRoots(space, inputs);
  } else if (!memory) {
    inputs.insert_range(item.scalars);
  }
}

/// A value of `type` that depends on `seed`, and of which nothing is known.
Item Emitter::createUnknown(const TypeInfo &type, Value seed) {
  StringRef what = seed.getDefiningOp<UnmodelledOp>().getWhat();
  if (isLarge(type))
    return {&type,
            {},
            {&memories.emplace_back(Memory{
                 .kind = Memory::Unknown, .type = &type, .name = what.str()}),
             &type}};
  return {&type,
          UnmodelledOp::create(builder, getScalarTypes(type), what, false, seed)
              .getOutputs()};
}

/// The words that may be ids. Where we do not know which are literals, all are
/// taken, which can only make the op reach more.
static ArrayRef<uint32_t> getOperands(const Instruction &instruction,
                                      bool hasResult) {
  ArrayRef<uint32_t> words = instruction.from(hasResult ? 2 : 0);
  if (llvm::is_contained({OpLoad, newer::cooperativeMatrixLoad},
                         instruction.opcode))
    return words.take_front(instruction.opcode == OpLoad ? 1 : 3);
  if (llvm::is_contained({OpStore, newer::cooperativeMatrixStore},
                         instruction.opcode))
    return words.take_front(instruction.opcode == OpStore ? 2 : 4);
  return words;
}

void Emitter::emitUnmodelled(const Twine &feature) {
  bool hasResult = module.hasResult(current);
  // What gives nothing must do something.
  bool acts = !hasResult || getResultType().kind == TypeInfo::Void;
  llvm::SetVector<Value> inputs;
  for (uint32_t word : getOperands(current, hasResult))
    if (!isOver())
      addReachable(word, inputs, acts);
  // These only make a pointer, or look at one. Whoever uses it reaches the
  // rest.
  if (llvm::is_contained({OpAccessChain, OpInBoundsAccessChain,
                          OpPtrAccessChain, OpImageTexelPointer,
                          OpConvertPtrToU, OpImageQuerySize},
                         current.opcode)) {
    inputs.remove_if([](Value input) { return isa<RefType>(input.getType()); });
    acts = false;
  }
  std::string what = getName(current.opcode);
  if (!feature.isTriviallyEmpty())
    what += (" (" + feature + ")").str();
  auto op = UnmodelledOp::create(builder, builder.getI32Type(), what, acts,
                                 inputs.getArrayRef());
  if (hasResult)
    define(createUnknown(getResultType(), op.getResult(0)));
}

/// If the result or a leading operand is of such a type, emits the instruction
/// as unmodelled.
bool Emitter::usesUnmodelledType() {
  if (!module.hasResult(current) &&
      current.opcode != newer::cooperativeMatrixStore)
    return false;
  for (const TypeInfo *type :
       {module.findType(current[0]), module.findType(getArgument(0)),
        module.findTypeOf(getArgument(0)),
        module.hasResult(current) ? nullptr
                                  : module.findTypeOf(getArgument(1))})
    if (type && !type->unmodelled.empty()) {
      emitUnmodelled(type->unmodelled);
      return true;
    }
  return false;
}
