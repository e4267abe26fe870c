//===- Composites.cpp - Making values, and taking them apart --------------===//

#include "Emitter.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::reader;
using enum spv::Op;

/// Out of range, it gives the first.
Value Emitter::selectAmong(ArrayRef<Value> values, Value index) {
  Value chosen = values.front();
  for (auto [position, value] : llvm::drop_begin(llvm::enumerate(values)))
    chosen = choose(apply(Operator::Equal, index, position), value, chosen);
  return chosen;
}

void Emitter::emitConstruct() {
  const TypeInfo &type = getResultType();
  if (type.kind == TypeInfo::Handle)
    return emitUnmodelled(type.unmodelled);
  if (type.kind == TypeInfo::Fragment)
    return define(FragmentSplatOp::create(
                      builder, type.scalar,
                      getScalars(getArgument(0), getResultScalar(), 1).front())
                      .getResult());
  Item whole{&type};
  if (isLarge(type))
    whole.place = createVariable(type);
  for (auto [position, id] : llvm::enumerate(current.from(2))) {
    Item part = get(id);
    if (isOver())
      return;
    if (isLarge(type))
      store(part, getPart(whole.place, getWord(position)));
    else
      llvm::append_range(whole.scalars, part.scalars);
  }
  define(std::move(whole));
}

void Emitter::emitExtractOrInsert() {
  bool inserts = current.opcode == OpCompositeInsert;
  Item whole = get(getArgument(inserts));
  ArrayRef<uint32_t> positions = current.from(3 + inserts);
  if (isLarge(*whole.type)) {
    if (inserts) {
      Place changed = createVariable(*whole.type);
      store(whole, changed);
      whole.place = changed;
    }
    Place part = whole.place;
    for (uint32_t position : positions)
      part = getPart(std::move(part), getWord(position));
    if (inserts)
      store(get(getArgument(0)), part);
    return define(inserts               ? whole
                  : isLarge(*part.type) ? Item{part.type, {}, part}
                                        : load(part));
  }

  const TypeInfo *part = whole.type;
  uint64_t start = 0;
  for (; !positions.empty() && part->isComposite() &&
         positions.front() < part->length;
       part = &part->getPart(positions.consume_front()))
    start += part->getStart(positions.front());
  if (!positions.empty() && part->kind == TypeInfo::Handle)
    return emitUnmodelled(part->unmodelled);
  bool isElement = positions.size() == 1 && part->kind == TypeInfo::Fragment;
  if (!positions.empty() && !isElement)
    return fail("this index names no part of its composite");
  MutableArrayRef<Value> scalars =
      MutableArrayRef(whole.scalars).slice(start, part->scalarCount);
  if (!inserts && isElement)
    return define(FragmentExtractOp::create(builder, part->getPart().scalar,
                                            scalars.front(),
                                            getWord(positions.front()))
                      .getResult());
  if (!inserts)
    return define(scalars);
  Scalars replacement = get(getArgument(0)).scalars;
  if (replacement.size() != scalars.size())
    return fail("this inserts a part of another type");
  if (isElement)
    replacement = {FragmentInsertOp::create(builder, replacement.front(),
                                            scalars.front(),
                                            getWord(positions.front()))};
  llvm::copy(replacement, scalars.begin());
  define(whole.scalars);
}

/// A component that is left undefined is the first.
void Emitter::emitShuffle() {
  Scalars both = getScalars(getArgument(0), Domain::Any), result;
  llvm::append_range(both, getScalars(getArgument(1), Domain::Any));
  for (uint32_t position : current.from(4))
    result.push_back(both[position < both.size() ? position : 0]);
  define(result);
}

void Emitter::emitSelect() {
  const TypeInfo &type = getResultType();
  if (type.kind == TypeInfo::Pointer || type.kind == TypeInfo::Image)
    return define(getWord(0));
  Scalars conditions = getScalars(getArgument(0), Domain::Bool);
  Item whenTrue = get(getArgument(1)), whenFalse = get(getArgument(2)),
       result{&type};
  if (whenTrue.type != &type || whenFalse.type != &type)
    return fail("this chooses between values of another type than its own");
  if (isLarge(type)) {
    result.place = createVariable(type);
    emitIf(
        conditions.front(), [&] { store(whenTrue, result.place); },
        [&] { store(whenFalse, result.place); });
  }
  for (auto [position, first, second] :
       llvm::enumerate(whenTrue.scalars, whenFalse.scalars))
    result.scalars.push_back(
        choose(conditions[position % conditions.size()], first, second));
  define(std::move(result));
}

void Emitter::emitDynamicComponent() {
  bool inserts = current.opcode == OpVectorInsertDynamic;
  Scalars vector = getScalars(getArgument(0), Domain::Any);
  Value index = getIndex(getArgument(1 + inserts));
  if (!inserts)
    return define(selectAmong(vector, index));
  Value component =
      getScalars(getArgument(1), vector.front().getType(), 1).front();
  for (auto [position, value] : llvm::enumerate(vector))
    value = choose(apply(Operator::Equal, index, position), component, value);
  define(vector);
}

bool Emitter::emitCompositeOp() {
  switch (current.opcode) {
  case OpUndef:
    define(getConstant(ownConstants.emplace_back(Constant{&getResultType()})));
    return true;
  case OpCopyObject:
  case OpCopyLogical:
    define(get(getArgument(0)));
    return true;
  case OpCompositeConstruct:
    emitConstruct();
    return true;
  case OpCompositeExtract:
  case OpCompositeInsert:
    emitExtractOrInsert();
    return true;
  case OpVectorShuffle:
    emitShuffle();
    return true;
  case OpSelect:
    emitSelect();
    return true;
  case OpVectorExtractDynamic:
  case OpVectorInsertDynamic:
    emitDynamicComponent();
    return true;
  default:
    return false;
  }
}
