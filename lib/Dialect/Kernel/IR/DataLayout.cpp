//===- DataLayout.cpp - Where data lies, and how it is bound --------------===//

#include "kernel/Dialect/Kernel/IR/DataLayout.h"

using namespace mlir;
using namespace mlir::kernel;

/// What std140 rounds the alignment of arrays and structs up to.
constexpr uint64_t std140Alignment = 16;

TypeLayout::TypeLayout(Type type, Space space) {
  if (!isComposite(type)) {
    size = alignment = type.isInteger(1) ? 4 : type.getIntOrFloatBitWidth() / 8;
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
  if (isa<StructType>(type)) {
    for (int64_t position : llvm::seq(count)) {
      TypeLayout member(getPartType(type, position), space);
      offsets.push_back(llvm::alignTo(size, member.alignment));
      size = offsets.back() + member.size;
      alignment = std::max(alignment, member.alignment);
    }
    size = llvm::alignTo(size, alignment);
    return;
  }
  TypeLayout element(getPartType(type), space);
  alignment = std::max(alignment, element.alignment);
  stride = llvm::alignTo(element.size, alignment);
  size = ShapedType::isDynamic(count) ? 0 : stride * count;
}

uint64_t kernel::getSharedBytes(Operation *kernel) {
  uint64_t bytes = 0;
  for (SharedOp shared : kernel->getRegion(0).getOps<SharedOp>()) {
    TypeLayout layout(shared.getType().getElement(), Space::Shared);
    bytes = llvm::alignTo(bytes, layout.alignment) + layout.size;
  }
  return bytes;
}

Bindings::Bindings(FunctionOpInterface kernel) {
  DenseMap<unsigned, unsigned> lastBindings, memberCounts;
  for (auto [index, type] : llvm::enumerate(kernel.getArgumentTypes())) {
    Binding &parameter = parameters.emplace_back();
    if (auto set =
            kernel.getArgAttrOfType<IntegerAttr>(index, FuncOp::setAttrName))
      parameter.set = set.getValue().getZExtValue();
    auto reference = cast<RefType>(type);
    if (reference.getSpace() != Space::Uniform) {
      parameter.binding = ++lastBindings[parameter.set];
      continue;
    }
    TypeLayout layout(reference.getElement(), Space::Uniform);
    uint64_t &end = blockSizes[parameter.set];
    parameter.member = memberCounts[parameter.set]++;
    parameter.offset = llvm::alignTo(end, layout.alignment);
    end = parameter.offset + layout.size;
  }
  for (uint64_t &size : llvm::make_second_range(blockSizes))
    size = llvm::alignTo(size, std140Alignment);
}

std::optional<unsigned> kernel::getFreeSet(FuncOp kernel) {
  constexpr unsigned maxSets = 32;
  unsigned set = 0;
  for (unsigned index : llvm::seq(kernel.getNumArguments()))
    set = std::max(set, kernel.getParameterSet(index) + 1);
  return set < maxSets ? std::optional(set) : std::nullopt;
}
