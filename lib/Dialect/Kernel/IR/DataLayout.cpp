//===- DataLayout.cpp - Where data lies -----------------------------------===//

#include "kernel/Dialect/Kernel/IR/DataLayout.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::kernel;

/// 0 if `sequence` states none.
static uint64_t getStatedStride(Type sequence) {
  auto array = dyn_cast<ArrayType>(sequence);
  return array ? array.getStride() : cast<MatrixType>(sequence).getStride();
}

TypeLayout::TypeLayout(Type type, Space space) {
  if (!isComposite(type)) {
    // A fragment's size is the device's secret. The interpreter needs a word.
    size = alignment = type.isInteger(1) || isa<FragmentType>(type)
                           ? 4
                           : type.getIntOrFloatBitWidth() / 8;
    return;
  }
  int64_t count = getPartCount(type);
  if (isa<VectorType>(type)) {
    stride = TypeLayout(getPartType(type), space).size;
    size = stride * count;
    alignment = llvm::PowerOf2Ceil(size);
    return;
  }
  alignment = space == Space::Uniform ? std140Alignment : 1;
  bool isOfParameter = space == Space::Uniform || space == Space::Storage;
  if (auto record = dyn_cast<StructType>(type)) {
    bool isStated = isOfParameter && !record.getOffsets().empty();
    for (int64_t position : llvm::seq(count)) {
      TypeLayout member(getPartType(type, position), space);
      offsets.push_back(isStated ? record.getOffsets()[position]
                                 : llvm::alignTo(size, member.alignment));
      size = offsets.back() + member.size;
      alignment = std::max(alignment, member.alignment);
    }
    size = getOpenArray(type) ? 0 : llvm::alignTo(size, alignment);
    return;
  }
  TypeLayout element(getPartType(type), space);
  alignment = std::max(alignment, element.alignment);
  stride = isOfParameter && getStatedStride(type) != 0
               ? getStatedStride(type)
               : llvm::alignTo(element.size, alignment);
  size = ShapedType::isDynamic(count) ? 0 : stride * count;
}

OpenLayout::OpenLayout(Type type)
    : stride(TypeLayout(getOpenArray(type), Space::Storage).stride) {
  if (isa<StructType>(type))
    start = TypeLayout(type, Space::Storage).offsets.back();
}

uint64_t OpenLayout::getLength(uint64_t bytes) const {
  return (std::max(bytes, start) - start) / std::max<uint64_t>(stride, 1);
}

bool kernel::canHoldTiles(Type type, Space space) {
  auto array = dyn_cast<ArrayType>(type);
  return array && getElementTypeOrSelf(array.getElement()).isIntOrFloat() &&
         !getElementTypeOrSelf(array.getElement()).isInteger(1) &&
         TypeLayout(array, space).stride ==
             TypeLayout(array.getElement(), space).size;
}

uint64_t kernel::getSharedBytes(Operation *kernel) {
  uint64_t bytes = 0;
  for (SharedOp shared : kernel->getRegion(0).getOps<SharedOp>()) {
    TypeLayout layout(shared.getType().getElement(), Space::Shared);
    bytes = llvm::alignTo(bytes, layout.alignment) + layout.size;
  }
  return bytes;
}
