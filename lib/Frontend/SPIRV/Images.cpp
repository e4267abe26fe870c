//===- Images.cpp - Texels of storage images ------------------------------===//

#include "Emitter.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::reader;
using enum spv::Op;

/// A third coordinate goes into the high half of the second. No image is so
/// tall, and no code is made for such a kernel.
Scalars Emitter::getTexelPlace(const Memory &image) {
  Scalars coordinates = getScalars(getArgument(1), Domain::Word);
  if (image.name.empty() || coordinates.size() < 3)
    coordinates.resize(2, getWord(0));
  if (coordinates.size() == 2)
    return coordinates;
  return {coordinates[0], apply(Operator::Add, coordinates[1],
                                apply(Operator::Shl, coordinates[2], 16))};
}

bool Emitter::emitImageOp() {
  spv::Op opcode = current.opcode;
  if (opcode != OpImageRead && opcode != OpImageWrite &&
      opcode != OpImageQuerySize)
    return false;
  Item item = get(getArgument(0));
  const Memory *image = item.place.memory;
  if (item.type->kind != TypeInfo::Image || !image || image->roots.empty() ||
      !isa<ImageType>(
          cast<RefType>(image->roots.front().getType()).getElement()))
    return false;
  Value root = image->roots.front();
  if (opcode == OpImageQuerySize && getResultType().scalarCount != 2)
    return false;
  if (!image->name.empty())
    UnmodelledOp::create(builder, TypeRange(),
                         getName(opcode) + " (" + image->name + ")", false,
                         ValueRange());
  if (opcode == OpImageQuerySize) {
    define({LengthOp::create(builder, root, 0),
            LengthOp::create(builder, root, 1)});
    return true;
  }
  using enum spv::ImageOperandsMask;
  if (getArgument(opcode == OpImageRead ? 2 : 3) &
      llvm::to_underlying(MakeTexelAvailable | MakeTexelVisible |
                          VolatileTexel))
    interface.makeCoherent(root);
  Scalars place = getTexelPlace(*image);
  if (opcode == OpImageRead) {
    define(Scalars(ImageLoadOp::create(builder, root, place)
                       .getTexel()
                       .take_front(getResultType().scalarCount)));
    return true;
  }
  Scalars texel = getScalars(getArgument(2), Domain::Any);
  texel.resize(4, getConstant(texel.front().getType(), 0));
  ImageStoreOp::create(builder, root, place, texel);
  return true;
}
