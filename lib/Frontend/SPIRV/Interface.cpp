//===- Interface.cpp - What stands for each global variable ---------------===//

#include "Interface.h"
#include "kernel/Dialect/Kernel/IR/DataLayout.h"

using namespace mlir;
using namespace mlir::kernel;
using namespace mlir::kernel::reader;
using spv::Decoration;
using spv::StorageClass;

MatrixLayout::MatrixLayout(const Module &module, const TypeInfo &block,
                           uint32_t member)
    : stride(module
                 .getDecoration(block.declaration[0], Decoration::MatrixStride,
                                member)
                 .value_or(0)),
      isRowMajor(
          module
              .getDecoration(block.declaration[0], Decoration::RowMajor, member)
              .has_value()) {}

// Types

static Type getScalar(const TypeInfo &type, bool keepsSign) {
  if (!keepsSign || !type.isUnsigned)
    return type.scalar;
  return IntegerType::get(type.scalar.getContext(),
                          type.scalar.getIntOrFloatBitWidth(),
                          IntegerType::Unsigned);
}

/// A matrix that is stored by rows is an array of those.
static Type getMatrix(const TypeInfo &type, MatrixLayout layout) {
  auto count = static_cast<int64_t>(type.length),
       length = static_cast<int64_t>(type.getPart().length);
  if (layout.isRowMajor)
    std::swap(count, length);
  auto line = VectorType::get(length, type.scalar);
  if (type.scalar.isF32() && !layout.isRowMajor)
    return MatrixType::get(line.getContext(), count, line, layout.stride);
  return ArrayType::get(line.getContext(), count, line, layout.stride);
}

Type Interface::convert(const TypeInfo &type, bool isLaidOut,
                        MatrixLayout matrices) {
  if (!type.isComposite())
    return getScalar(type, isLaidOut);
  if (type.kind == TypeInfo::Vector)
    return VectorType::get(static_cast<int64_t>(type.length),
                           getScalar(type, isLaidOut));
  if (type.kind == TypeInfo::Matrix)
    return getMatrix(type, matrices);
  MLIRContext *context = kernel.getContext();
  Id id = type.declaration[0];
  if (type.kind == TypeInfo::Array)
    return ArrayType::get(
        context,
        type.isOpen ? ShapedType::kDynamic : static_cast<int64_t>(type.length),
        convert(type.getPart(), isLaidOut, matrices),
        isLaidOut
            ? module.getDecoration(id, Decoration::ArrayStride).value_or(0)
            : 0);
  if (type.length == 0)
    return ArrayType::get(0, placeholder.scalar);
  if (Type known = converted.lookup({&type, isLaidOut}))
    return known;
  SmallVector<StringAttr> names;
  SmallVector<Type> types;
  SmallVector<uint32_t> offsets;
  for (auto [member, part] : llvm::enumerate(type.parts)) {
    std::string name = module.getName(id, member);
    names.push_back(
        StringAttr::get(context, name.empty() ? std::to_string(member) : name));
    types.push_back(convert(*part, isLaidOut,
                            isLaidOut ? MatrixLayout(module, type, member)
                                      : MatrixLayout()));
    if (std::optional<uint32_t> offset =
            module.getDecoration(id, Decoration::Offset, member))
      offsets.push_back(*offset);
  }
  if (!isLaidOut || offsets.size() != types.size())
    offsets.clear();
  return converted[{&type, isLaidOut}] = StructType::get(
             context, module.getName(id), names, types, offsets);
}

// Variables

static Memory getUnknown(const TypeInfo &type, StringRef feature) {
  return {.kind = Memory::Unknown, .type = &type, .name = feature.str()};
}

/// Which variables become parameters, and of which types, shows only once the
/// code is there.
Value Interface::createRoot(Type type, Space space) {
  constexpr size_t maxRoots = 1024;
  if (roots.size() == maxRoots)
    locator.fail(kernel.getLoc(),
                 "a module has at most " + Twine(maxRoots) +
                     " buffers, images, uniforms and shared variables");
  auto top = OpBuilder::atBlockBegin(&kernel.front());
  return roots.emplace_back(
      UnrealizedConversionCastOp::create(top, kernel.getLoc(),
                                         TypeRange(RefType::get(type, space)),
                                         ValueRange())
          .getResult(0));
}

Memory Interface::declareShared(const Instruction &variable,
                                const TypeInfo &type) {
  if (module.getDecoration(type.declaration[0], Decoration::Block))
    return getUnknown(type, "shared memory with an explicit layout");
  const Constant *initial = module.findConstant(variable[3]);
  if (variable[3] != 0 &&
      (!initial || !llvm::all_of(initial->bits, std::logical_not())))
    locator.fail(locator.locate(variable),
                 "shared memory can start only as zeros");
  std::string name = module.getName(variable[1]);
  if (name.empty())
    name = "%" + std::to_string(variable[1]);
  OpBuilder builder(kernel.front().getTerminator());
  auto shared = SharedOp::create(builder, kernel.getLoc(), name,
                                 convert(type, /*isLaidOut=*/false));
  shared.setUninitialized(!initial);
  return {.kind = Memory::Plain,
          .type = &type,
          .roots = {roots.emplace_back(shared)},
          .name = name};
}

Memory Interface::declareUniforms(const Instruction &variable,
                                  const TypeInfo &block,
                                  SmallVector<View> &views) {
  Memory memory{.kind = Memory::Members, .type = &block, .isLaidOut = true};
  Id id = block.declaration[0];
  for (auto [member, part] : llvm::enumerate(block.parts)) {
    if (locator.hasFailed())
      break;
    Type type =
        convert(*part, /*isLaidOut=*/true, MatrixLayout(module, block, member));
    memory.roots.push_back(createRoot(type, Space::Uniform));
    views.push_back(
        {variable,
         memory.roots.back(),
         {module.getName(id, member)},
         type,
         module.getDecoration(id, Decoration::Offset, member).value_or(0)});
  }
  return memory;
}

static void findNarrowest(const TypeInfo &type, unsigned &width) {
  if (!type.isComposite())
    width = std::min(width, std::max(type.scalar.getIntOrFloatBitWidth(), 8U));
  else
    for (const TypeInfo *part : type.parts)
      findNarrowest(*part, width);
}

/// Each scalar of each view is a whole number of its elements. It takes the
/// type of a view that is such an array, of integers if it can, for the
/// atomics.
Value Interface::getFlatRoot(BindingKey key) {
  if (Value root = flatRoots[key])
    return root;
  auto blocks =
      llvm::map_to_vector(mixed.at(key), [&](const Instruction &variable) {
        return &module.findType(variable[0])->getPart();
      });
  unsigned width = 64;
  for (const TypeInfo *block : blocks)
    findNarrowest(*block, width);
  Type element;
  for (const TypeInfo *block : blocks)
    if (auto array = dyn_cast<ArrayType>(
            getPartType(convert(*block, /*isLaidOut=*/true)));
        array && array.getElement().isIntOrFloat() &&
        array.getElement().getIntOrFloatBitWidth() == width &&
        (!element || (!element.isInteger() && array.getElement().isInteger())))
      element = array.getElement();
  if (!element)
    element =
        IntegerType::get(kernel.getContext(), width, IntegerType::Unsigned);
  return flatRoots[key] = createRoot(ArrayType::get(kernel.getContext(),
                                                    ShapedType::kDynamic,
                                                    element, width / 8),
                                     Space::Storage);
}

Memory Interface::declareBuffer(const Instruction &variable,
                                const TypeInfo &block, BindingKey key) {
  Memory memory{.kind = Memory::Plain, .type = &block, .isLaidOut = true};
  Id id = block.declaration[0];
  Type type = convert(block, /*isLaidOut=*/true);
  bool isOneMember =
      block.length == 1 &&
      module.getDecoration(id, Decoration::Offset, 0).value_or(0) == 0;
  if (isOneMember) {
    memory.kind = Memory::Members;
    type = getPartType(type);
  }
  auto views = mixed.find(key);
  if (views != mixed.end() &&
      llvm::any_of(views->second, [&](const Instruction &each) {
        return each[1] == variable[1];
      }))
    memory.kind = Memory::Flat;
  memory.roots = {memory.kind == Memory::Flat
                      ? getFlatRoot(key)
                      : createRoot(type, Space::Storage)};
  resources[key].push_back(
      {variable,
       memory.roots.front(),
       {module.getName(variable[1]),
        module.getName(id, isOneMember ? 0 : Module::noMember)},
       type});
  return memory;
}

/// An image of another kind gets the nearest format, so that a verdict still
/// tells its texels apart.
Memory Interface::declareImage(const Instruction &variable,
                               const TypeInfo &type, BindingKey key) {
  enum { dimension = 2, arrayed = 4, multisampled, sampled, format };
  const Instruction &image = type.declaration;
  const TypeInfo &component = type.getPart();
  if (image[sampled] == 1 || image[multisampled] != 0 ||
      component.kind != TypeInfo::Scalar ||
      component.scalar.getIntOrFloatBitWidth() != 32)
    return getUnknown(type, image[sampled] == 1 ? "sampled images"
                                                : "images of this kind");
  auto own = static_cast<spv::ImageFormat>(image[format]);
  ImageFormat nearest = component.isUnsigned             ? ImageFormat::R32ui
                        : component.scalar.isInteger()   ? ImageFormat::R32i
                        : own == spv::ImageFormat::R32f  ? ImageFormat::R32f
                        : own == spv::ImageFormat::Rgba8 ? ImageFormat::Rgba8
                                                         : ImageFormat::Rgba32f;
  using enum spv::ImageFormat;
  Memory memory{
      .kind = Memory::Plain,
      .type = &type,
      .roots = {createRoot(ImageType::get(kernel.getContext(), nearest),
                           Space::Image)}};
  if (static_cast<spv::Dim>(image[dimension]) != spv::Dim::Dim2D ||
      image[arrayed] != 0)
    memory.name = "images that are not two-dimensional";
  else if (!llvm::is_contained({Rgba32f, R32f, Rgba8, R32ui, R32i}, own))
    memory.name = "formats other than rgba32f, r32f, rgba8, r32ui and r32i";
  resources[key].push_back(
      {variable, memory.roots.front(), {module.getName(variable[1])}, nullptr});
  return memory;
}

Memory Interface::declare(const Instruction &variable, const TypeInfo &type) {
  auto storage = static_cast<StorageClass>(variable[2]);
  if (std::optional<uint32_t> builtIn =
          module.getDecoration(variable[1], Decoration::BuiltIn))
    return {.kind = Memory::BuiltIn,
            .type = &type,
            .builtIn = static_cast<spv::BuiltIn>(*builtIn & INT32_MAX)};
  if (storage == StorageClass::Uniform &&
      module.getDecoration(type.declaration[0], Decoration::BufferBlock))
    storage = StorageClass::StorageBuffer;
  if (type.holdsFragment ||
      (type.isOpen && storage != StorageClass::StorageBuffer))
    return getUnknown(type, "such a type in this storage class");
  if (storage == StorageClass::Workgroup)
    return declareShared(variable, type);
  BindingKey key = {
      module.getDecoration(variable[1], Decoration::DescriptorSet).value_or(0),
      module.getDecoration(variable[1], Decoration::Binding).value_or(0)};
  if (storage == StorageClass::UniformConstant && type.kind == TypeInfo::Image)
    return declareImage(variable, type, key);
  if (type.kind != TypeInfo::Struct || type.length == 0)
    return getUnknown(type, !type.unmodelled.empty() ? type.unmodelled
                            : type.kind == TypeInfo::Array
                                ? "arrays of descriptors"
                                : "this kind of variable");
  if (storage == StorageClass::StorageBuffer)
    return declareBuffer(variable, type, key);
  if (storage == StorageClass::Uniform || storage == StorageClass::PushConstant)
    return declareUniforms(variable, type,
                           storage == StorageClass::Uniform ? uniforms[key]
                                                            : pushConstants);
  return getUnknown(type, "storage class " + std::to_string(variable[2]));
}
