//===- WideOps.cpp - Runs of words ----------------------------------------===//

#include "kernel/Dialect/Kernel/IR/WideOps.h"
#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "kernel/Dialect/Kernel/IR/Preconditions.h"

using namespace mlir;
using namespace mlir::kernel;

static Type getElement(RefType root) { return getPartType(root.getElement()); }

static Type getNumberType(RefType root) {
  return getValueType(getElementTypeOrSelf(getElement(root)));
}

unsigned kernel::countRunNumbers(RefType root, unsigned words) {
  Type type = root.getElement();
  while (isComposite(type))
    type = getPartType(type);
  return 32 * words / type.getIntOrFloatBitWidth();
}

unsigned kernel::countRunElements(RefType root, unsigned words) {
  return 4 * words / TypeLayout(getElement(root), root.getSpace()).size;
}

bool kernel::holdsWholeRuns(TypedValue<RefType> root, unsigned elements) {
  int64_t length = getPartCount(root.getType().getElement());
  if (!ShapedType::isDynamic(length))
    return length % elements == 0;
  auto parameter = cast<BlockArgument>(root);
  return llvm::Log2_32(elements) <=
         countLowZeros(cast<FuncOp>(parameter.getOwner()->getParentOp()),
                       ClaimBuilder(root.getContext()).getLength(parameter));
}

static Value packWord(OpBuilder &builder, Location location, ValueRange parts) {
  unsigned width = parts[0].getType().getIntOrFloatBitWidth();
  if (width == 32)
    return parts[0];
  ImplicitLocOpBuilder at(location, builder);
  Value word = createI32(at, location, 0);
  for (auto [place, part] : llvm::enumerate(parts)) {
    Value bits = at.createOrFold<arith::ExtUIOp>(
        at.getI32Type(),
        at.createOrFold<arith::BitcastOp>(at.getIntegerType(width), part));
    word = at.createOrFold<arith::OrIOp>(
        at.createOrFold<arith::ShLIOp>(bits,
                                       createI32(at, location, place * width)),
        word);
  }
  return word;
}

SmallVector<Value> kernel::packWords(OpBuilder &builder, Location location,
                                     ValueRange numbers) {
  size_t each = 32 / numbers[0].getType().getIntOrFloatBitWidth();
  SmallVector<Value> words;
  for (; !numbers.empty(); numbers = numbers.drop_front(each))
    words.push_back(packWord(builder, location, numbers.take_front(each)));
  return words;
}

Value kernel::unpackNumber(OpBuilder &builder, Location location,
                           ValueRange words, unsigned position, Type type) {
  unsigned width = type.getIntOrFloatBitWidth();
  Value word = words[position * width / 32];
  if (width == 32)
    return word;
  ImplicitLocOpBuilder at(location, builder);
  word = at.createOrFold<arith::ShRUIOp>(
      word, createI32(at, location, position * width % 32));
  return at.createOrFold<arith::BitcastOp>(
      type, at.createOrFold<arith::TruncIOp>(at.getIntegerType(width), word));
}

bool WideLoadOp::canRead(RefType root) {
  if (!llvm::is_contained({Space::Storage, Space::Shared}, root.getSpace()) ||
      !canHoldTiles(root.getElement(), root.getSpace()))
    return false;
  uint64_t scalars = getScalarCount(getElement(root));
  unsigned width = getNumberType(root).getIntOrFloatBitWidth();
  if (width < 32)
    return root.getSpace() == Space::Storage && scalars == 1;
  return width == 32 && (scalars == 2 || scalars == 4 ||
                         (scalars == 1 && root.getSpace() == Space::Storage));
}

static LogicalResult verifyRun(Operation *op, RefType root, TypeRange words) {
  if (!WideLoadOp::canRead(root))
    return op->emitOpError(
        "needs an array of numbers of at most 32 bits, with no gaps");
  Type word = getNumberType(root);
  bool isPacked = word.getIntOrFloatBitWidth() < 32;
  if (isPacked)
    word = IntegerType::get(op->getContext(), 32);
  if (!llvm::is_contained({isPacked ? 1UL : 2UL, 2UL, 4UL}, words.size()) ||
      words[0] != word || !llvm::all_equal(words))
    return op->emitOpError(isPacked ? "moves one, two" : "moves two")
           << " or four of type " << word;
  unsigned elements = countRunElements(root, words.size());
  if (elements == 0 || (root.getSpace() == Space::Shared && elements != 1))
    return op->emitOpError("must move whole vectors, and one in shared memory");
  return success();
}

/// Calls `visit` with the path of each scalar of a run, in order.
static void forEachScalar(OpBuilder &builder, Location location, RefType root,
                          Value index, unsigned words,
                          function_ref<void(ValueRange)> visit) {
  auto constant = [&](int64_t value) {
    return createI32(builder, location, value);
  };
  int64_t elements = countRunElements(root, words);
  Value first =
      builder.createOrFold<arith::AndIOp>(location, index, constant(-elements));
  for (int64_t place : llvm::seq(elements)) {
    Value element =
        builder.createOrFold<arith::AddIOp>(location, first, constant(place));
    if (!isComposite(getElement(root)))
      visit(element);
    else
      for (int64_t component : llvm::seq(getPartCount(getElement(root))))
        visit({element, constant(component)});
  }
}

LogicalResult WideLoadOp::verify() {
  return verifyRun(*this, getRoot().getType(), getResultTypes());
}

void WideLoadOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  if (!getRoot().getType().getReadOnly())
    effects.emplace_back(MemoryEffects::Read::get(), &getRootMutable());
}

SmallVector<Value> WideLoadOp::createNarrowLoads(OpBuilder &builder) {
  SmallVector<Value> scalars;
  forEachScalar(builder, getLoc(), getRoot().getType(), getIndex(),
                getNumResults(), [&](ValueRange path) {
                  scalars.push_back(LoadOp::create(builder, getLoc(), getRoot(),
                                                   path, getInBounds()));
                });
  return packWords(builder, getLoc(), scalars);
}

LogicalResult WideStoreOp::verify() {
  if (getRoot().getType().getReadOnly())
    return emitOpError("cannot change read-only memory");
  return verifyRun(*this, getRoot().getType(), getElements().getTypes());
}

void WideStoreOp::createNarrowStores(OpBuilder &builder) {
  unsigned position = 0;
  forEachScalar(builder, getLoc(), getRoot().getType(), getIndex(),
                getElements().size(), [&](ValueRange path) {
                  Value number =
                      unpackNumber(builder, getLoc(), getElements(), position++,
                                   getNumberType(getRoot().getType()));
                  StoreOp::create(builder, getLoc(), number, getRoot(), path,
                                  getInBounds(), /*exclusive=*/false);
                });
}

void kernel::narrowAccesses(FuncOp kernel) {
  kernel.walk([](Operation *op) {
    IRRewriter rewriter(op);
    if (auto load = dyn_cast<WideLoadOp>(op)) {
      rewriter.replaceOp(load, load.createNarrowLoads(rewriter));
    } else if (auto store = dyn_cast<WideStoreOp>(op)) {
      store.createNarrowStores(rewriter);
      store.erase();
    }
  });
}
