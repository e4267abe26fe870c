//===- Globals.cpp - The variables of a SPIR-V module ---------------------===//

#include "Globals.h"
#include "kernel/Dialect/Kernel/Utils/FloatAtomics.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::kernel;
using spirv::Capability;
using spirv::StorageClass;

Value kernel::createLocal(spirv::FuncOp function, Location location,
                          Type type) {
  auto builder = OpBuilder::atBlockBegin(&function.front());
  return spirv::VariableOp::create(
      builder, location, spirv::PointerType::get(type, StorageClass::Function),
      StorageClass::Function, /*initializer=*/nullptr);
}

static Value createIndex(ImplicitLocOpBuilder &builder, unsigned value) {
  return spirv::ConstantOp::create(builder, builder.getI32Type(),
                                   builder.getI32IntegerAttr(value));
}

using MemberDecoration = spirv::StructType::MemberDecorationInfo;

static Type getBlock(ArrayRef<Type> members, ArrayRef<uint32_t> offsets,
                     ArrayRef<MemberDecoration> decorations = {}) {
  return spirv::StructType::get(
      members, offsets, decorations,
      {{spirv::Decoration::Block, UnitAttr::get(members[0].getContext())}});
}

/// An array of run-time length must be a member of the block itself.
static bool isOwnBlock(RefType buffer) {
  return isa<StructType>(buffer.getElement()) &&
         getOpenArray(buffer.getElement());
}

/// Each member gets the decorations that are given for the first.
static Type asBlock(spirv::StructType data,
                    ArrayRef<MemberDecoration> ofFirst) {
  SmallVector<uint32_t> offsets;
  SmallVector<MemberDecoration> decorations;
  for (unsigned member : llvm::seq(data.getNumElements())) {
    offsets.push_back(data.getMemberOffset(member));
    for (const MemberDecoration &each : ofFirst)
      decorations.emplace_back(member, each.decoration, each.decorationValue);
  }
  return getBlock(llvm::to_vector(data.getElementTypes()), offsets,
                  decorations);
}

static Type convertImage(ImageType image) {
  Type component = image.getComponentType();
  if (image.getFormat() == ImageFormat::R32i)
    component = IntegerType::get(image.getContext(), 32, IntegerType::Signed);
  // In the order of our own formats.
  constexpr spirv::ImageFormat formats[] = {
      spirv::ImageFormat::Rgba32f, spirv::ImageFormat::R32f,
      spirv::ImageFormat::Rgba8, spirv::ImageFormat::R32ui,
      spirv::ImageFormat::R32i};
  return spirv::ImageType::get(
      component, spirv::Dim::Dim2D, spirv::ImageDepthInfo::NoDepth,
      spirv::ImageArrayedInfo::NonArrayed,
      spirv::ImageSamplingInfo::SingleSampled,
      spirv::ImageSamplerUseInfo::NoSampler,
      formats[static_cast<unsigned>(image.getFormat())]);
}

void Globals::requireArithmetic(Type scalar) {
  if (scalar.isInteger(8))
    require(Capability::Int8);
  else if (scalar.getIntOrFloatBitWidth() == 16)
    require(scalar.isF16() ? Capability::Float16 : Capability::Int16);
}

void Globals::requireScalar(Type scalar, StorageClass storage) {
  unsigned width = scalar.getIntOrFloatBitWidth();
  if (width == 64)
    require(scalar.isF64() ? Capability::Float64 : Capability::Int64);
  if (width != 8 && width != 16)
    return;
  bool isByte = width == 8;
  if (storage == StorageClass::Function || storage == StorageClass::Workgroup)
    return requireArithmetic(scalar);
  storedTypes.insert(getValueType(scalar));
  if (storage == StorageClass::StorageBuffer)
    require(isByte ? Capability::StorageBuffer8BitAccess
                   : Capability::StorageBuffer16BitAccess);
  if (storage == StorageClass::Uniform)
    require(isByte ? Capability::UniformAndStorageBuffer8BitAccess
                   : Capability::StorageUniform16);
  if (storage == StorageClass::PushConstant)
    require(isByte ? Capability::StoragePushConstant8
                   : Capability::StoragePushConstant16);
}

/// Only memory that the host sees may have offsets and strides.
Type Globals::convert(Type type, StorageClass storage, bool floatsAreWords) {
  if (type.isInteger(1) || (floatsAreWords && type.isF32()))
    return IntegerType::get(type.getContext(), 32);
  if (!isComposite(type)) {
    requireScalar(type, storage);
    return getValueType(type);
  }
  auto convertPart = [&](Type part) {
    return convert(part, storage, floatsAreWords);
  };
  bool isLaidOut =
      storage != StorageClass::Workgroup && storage != StorageClass::Function;
  TypeLayout layout(type, storage == StorageClass::StorageBuffer
                              ? Space::Storage
                              : Space::Uniform);
  if (auto record = dyn_cast<StructType>(type)) {
    SmallVector<uint32_t> offsets;
    if (isLaidOut)
      llvm::append_range(offsets, layout.offsets);
    return spirv::StructType::get(
        llvm::map_to_vector(record.getMemberTypes(), convertPart), offsets);
  }
  Type element = convertPart(getPartType(type));
  int64_t count = getPartCount(type);
  unsigned stride = isLaidOut ? layout.stride : 0;
  if (isa<VectorType>(type) && count >= 2 && count <= 4)
    return VectorType::get(count, element);
  if (ShapedType::isDynamic(count))
    return spirv::RuntimeArrayType::get(element, stride);
  // SPIR-V has no empty array. No access to one survives its bounds check.
  return spirv::ArrayType::get(element, std::max<int64_t>(count, 1), stride);
}

spirv::GlobalVariableOp Globals::declare(const Twine &name, Type type,
                                         StorageClass storage) {
  OpBuilder builder(module.getContext());
  auto global = spirv::GlobalVariableOp::create(
      builder, module.getLoc(), spirv::PointerType::get(type, storage),
      name.str(), FlatSymbolRefAttr());
  // An entry point's name is part of the interface, so globals give way to it.
  auto functions = module.getOps<spirv::FuncOp>();
  symbols.insert(global, (*functions.begin())->getIterator());
  return global;
}

/// NVIDIA's driver takes a variable's decorations for those of its block type,
/// and so reads stale values from a written buffer that has the type of a
/// read-only one. Decorating the member too gives each kind a type of its own.
spirv::GlobalVariableOp Globals::declareResource(StringRef name, RefType type,
                                                 Binding binding,
                                                 bool isCoherent,
                                                 bool floatsAreWords) {
  auto unit = UnitAttr::get(type.getContext());
  SmallVector<MemberDecoration> decorations;
  if (type.getReadOnly())
    decorations.emplace_back(0, spirv::Decoration::NonWritable, unit);
  if (isCoherent)
    decorations.emplace_back(0, spirv::Decoration::Coherent, unit);
  spirv::GlobalVariableOp global;
  if (auto image = dyn_cast<ImageType>(type.getElement())) {
    require(Capability::ImageQuery);
    global = declare(name, convertImage(image), StorageClass::UniformConstant);
  } else {
    Type data =
        convert(type.getElement(), StorageClass::StorageBuffer, floatsAreWords);
    global = declare(name,
                     isOwnBlock(type)
                         ? asBlock(cast<spirv::StructType>(data), decorations)
                         : getBlock(data, 0, decorations),
                     StorageClass::StorageBuffer);
  }
  global.setDescriptorSet(binding.set);
  global.setBinding(binding.binding);
  for (const MemberDecoration &each : decorations)
    global->setAttr(llvm::convertToSnakeFromCamelCase(
                        spirv::stringifyDecoration(each.decoration)),
                    unit);
  return global;
}

static Type getGridType(MLIRContext *context) {
  return spirv::ArrayType::get(IntegerType::get(context, 32), gridConstantCount,
                               /*stride=*/4);
}

/// An entry point has one block of push constants, so with `holdsGrid` the
/// grid's come last in it.
spirv::GlobalVariableOp Globals::declareBlock(FunctionOpInterface kernel,
                                              const Bindings &bindings,
                                              const UniformBlock &block,
                                              bool holdsGrid) {
  bool isPushed = &block == &bindings.pushConstants;
  auto storage = isPushed ? StorageClass::PushConstant : StorageClass::Uniform;
  SmallVector<Type> types;
  SmallVector<uint32_t> offsets;
  for (unsigned index : block.members) {
    auto type = cast<RefType>(kernel.getArgument(index).getType());
    types.push_back(convert(type.getElement(), storage));
    offsets.push_back(bindings.parameters[index].offset);
  }
  if (holdsGrid) {
    types.push_back(getGridType(kernel.getContext()));
    offsets.push_back(bindings.getGridOffset());
  }
  auto global = declare(isPushed ? "constants" : "uniforms",
                        getBlock(types, offsets), storage);
  for (auto [position, index] : llvm::enumerate(block.members))
    places[kernel.getArgument(index)] = {global, position};
  if (holdsGrid)
    ownGrid = {global, block.members.size()};
  return global;
}

void Globals::declareParameters(FunctionOpInterface kernel) {
  Bindings bindings(kernel);
  for (auto [index, parameter, binding] :
       llvm::enumerate(kernel.getArguments(), bindings.parameters)) {
    auto type = cast<RefType>(parameter.getType());
    if (type.getSpace() == Space::Uniform)
      continue;
    // A kernel that is run in place keeps the promises that its source made.
    auto declared =
        kernel.getArgAttrOfType<StringAttr>(index, FuncOp::inPlaceAttrName);
    if (declared && declared == "readonly")
      type =
          RefType::get(type.getElement(), type.getSpace(), /*readOnly=*/true);
    auto name =
        kernel.getArgAttrOfType<StringAttr>(index, FuncOp::nameAttrName);
    spirv::GlobalVariableOp global = declareResource(
        name ? name.getValue() : "parameter", type, binding,
        kernel.getArgAttr(index, FuncOp::coherentAttrName) != nullptr,
        holdsFloatsAsWords(parameter));
    if (kernel.getArgAttr(index, FuncOp::overlapGroupAttrName) &&
        (!declared || declared == "aliased"))
      global->setAttr("aliased", UnitAttr::get(kernel.getContext()));
    places[parameter] = {global};
    if (type.getSpace() == Space::Storage && !isOwnBlock(type))
      places[parameter].member = 0;
  }
  for (const auto &[place, block] : bindings.blocks) {
    auto global = declareBlock(kernel, bindings, block, /*holdsGrid=*/false);
    global.setDescriptorSet(place.first);
    global.setBinding(place.second);
  }
  ownGrid.reset();
  if (!bindings.pushConstants.members.empty())
    declareBlock(kernel, bindings, bindings.pushConstants,
                 kernel->hasAttr(gridConstantsAttrName));
}

void Globals::declareShared(SharedOp shared) {
  auto global =
      declare(shared.getName().empty() ? "shared" : shared.getName(),
              convert(shared.getType().getElement(), StorageClass::Workgroup,
                      holdsFloatsAsWords(shared)),
              StorageClass::Workgroup);
  if (!shared.getUninitialized())
    global->setAttr(zeroedAttrName, UnitAttr::get(shared.getContext()));
  places[shared] = {global};
}

void Globals::declarePrivate(VariableOp variable, spirv::FuncOp function) {
  Type type = convert(variable.getType().getElement(), StorageClass::Function);
  Value local = createLocal(function, variable.getLoc(), type);
  places[variable] = {local.getDefiningOp()};
  if (variable->hasAttr(overwrittenAttrName))
    return;
  ImplicitLocOpBuilder builder(variable.getLoc(), variable);
  auto zeros = spirv::UndefOp::create(builder, type);
  zeros->setAttr(zeroedAttrName, builder.getUnitAttr());
  spirv::StoreOp::create(builder, local, zeros);
}

Value Globals::getAddress(ImplicitLocOpBuilder &builder, Value root) {
  Operation *variable = places[root].variable;
  if (auto global = dyn_cast<spirv::GlobalVariableOp>(variable))
    return spirv::AddressOfOp::create(builder, global);
  return variable->getResult(0);
}

Value Globals::getAddress(ImplicitLocOpBuilder &builder, Value root,
                          ValueRange path) {
  SmallVector<Value> indices;
  if (std::optional<unsigned> member = places[root].member)
    indices.push_back(createIndex(builder, *member));
  // The builder wants a struct's member named by a constant of its own dialect.
  for (Value index : path) {
    std::optional<int64_t> constant = getConstantIntValue(index);
    indices.push_back(constant ? createIndex(builder, *constant) : index);
  }
  Value whole = getAddress(builder, root);
  if (indices.empty())
    return whole;
  return spirv::AccessChainOp::create(builder, whole, indices);
}

Value Globals::getRunAddress(ImplicitLocOpBuilder &builder, Value root,
                             Type run, Value index) {
  auto type = cast<RefType>(root.getType());
  if (type.getSpace() == Space::Shared)
    return getAddress(builder, root, index);
  spirv::GlobalVariableOp &alias = aliases[{root, run}];
  if (!alias) {
    auto buffer = cast<spirv::GlobalVariableOp>(places[root].variable);
    alias =
        declareResource(buffer.getName(),
                        RefType::get(ArrayType::get(ShapedType::kDynamic, run),
                                     Space::Storage, type.getReadOnly()),
                        {*buffer.getDescriptorSet(), *buffer.getBinding()},
                        buffer->hasAttr("coherent"));
    if (!type.getReadOnly())
      for (Operation *variable : {buffer, alias})
        variable->setAttr("aliased", builder.getUnitAttr());
  }
  Value whole = spirv::AddressOfOp::create(builder, alias);
  return spirv::AccessChainOp::create(
      builder, whole, ValueRange{createIndex(builder, 0), index});
}

Value Globals::loadBuiltIn(ImplicitLocOpBuilder &builder,
                           spirv::BuiltIn builtIn, Type type) {
  spirv::GlobalVariableOp &global = builtIns[builtIn];
  if (!global) {
    StringRef name = spirv::stringifyBuiltIn(builtIn);
    global = declare(name, type, StorageClass::Input);
    global->setAttr("built_in", builder.getStringAttr(name));
  }
  return spirv::LoadOp::create(builder,
                               spirv::AddressOfOp::create(builder, global));
}

Value Globals::loadGridConstant(ImplicitLocOpBuilder &builder,
                                unsigned position) {
  if (!ownGrid && !commonGrid)
    commonGrid = {declare("grid",
                          getBlock(getGridType(builder.getContext()), 0),
                          StorageClass::PushConstant),
                  0};
  Place grid = ownGrid ? *ownGrid : *commonGrid;
  Value whole = spirv::AddressOfOp::create(
      builder, cast<spirv::GlobalVariableOp>(grid.variable));
  Value path[] = {createIndex(builder, *grid.member),
                  createIndex(builder, position)};
  return spirv::LoadOp::create(
      builder, spirv::AccessChainOp::create(builder, whole, path));
}

Value Globals::createArrayLength(ImplicitLocOpBuilder &builder, Value root) {
  Value buffer = getAddress(builder, root);
  Type word = builder.getI32Type();
  spirv::FuncOp &function = lengthFunctions[buffer.getType()];
  if (!function) {
    ImplicitLocOpBuilder body(module.getLoc(), module.getContext());
    function = spirv::FuncOp::create(
        body, "array_length", body.getFunctionType(buffer.getType(), word));
    function->setAttr(arrayLengthAttrName, body.getUnitAttr());
    body.setInsertionPointToEnd(function.addEntryBlock());
    spirv::ReturnValueOp::create(body, spirv::UndefOp::create(body, word));
    symbols.insert(function);
  }
  return spirv::FunctionCallOp::create(
             builder, word, SymbolRefAttr::get(function), ValueRange(buffer))
      .getResult(0);
}

Value Globals::getTable(spirv::FuncOp function, ElementsAttr table) {
  Value &variable = tables[{function, table}];
  if (variable)
    return variable;
  auto builder =
      ImplicitLocOpBuilder::atBlockBegin(function.getLoc(), &function.front());
  Type type = convert(ArrayType::get(table.size(), table.getElementType()),
                      StorageClass::Function);
  return variable = spirv::VariableOp::create(
             builder, spirv::PointerType::get(type, StorageClass::Function),
             StorageClass::Function,
             spirv::ConstantOp::create(builder, type, table));
}

void Globals::requireFloatMode(spirv::FuncOp function, StringRef mode,
                               int32_t width) {
  require(*spirv::symbolizeCapability(mode));
  auto builder =
      ImplicitLocOpBuilder::atBlockEnd(function.getLoc(), module.getBody());
  spirv::ExecutionModeOp::create(builder, function,
                                 *spirv::symbolizeExecutionMode(mode), width);
}

/// What SPIR-V 1.3 lacks.
static std::optional<spirv::Extension> getExtension(Capability capability) {
  switch (capability) {
  case Capability::StorageBuffer8BitAccess:
  case Capability::UniformAndStorageBuffer8BitAccess:
  case Capability::StoragePushConstant8:
    return spirv::Extension::SPV_KHR_8bit_storage;
  case Capability::DenormPreserve:
  case Capability::SignedZeroInfNanPreserve:
  case Capability::RoundingModeRTE:
    return spirv::Extension::SPV_KHR_float_controls;
  case Capability::DotProduct:
    return spirv::Extension::SPV_KHR_integer_dot_product;
  case Capability::AtomicFloat32AddEXT:
    return spirv::Extension::SPV_EXT_shader_atomic_float_add;
  case Capability::CooperativeMatrixKHR:
    return spirv::Extension::SPV_KHR_cooperative_matrix;
  case Capability::VulkanMemoryModel:
    return spirv::Extension::SPV_KHR_vulkan_memory_model;
  default:
    return std::nullopt;
  }
}

void Globals::finish(bool isForeign) {
  require(Capability::Shader);
  if (!isForeign)
    for (Type type : storedTypes)
      requireArithmetic(type);
  module.walk([&](Operation *op) {
    bool onlyMoves = isa<spirv::LoadOp, spirv::StoreOp, spirv::FConvertOp,
                         spirv::SConvertOp, spirv::UConvertOp>(op);
    for (Type type :
         llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes()))
      if (type.isIntOrFloat() && !(onlyMoves && storedTypes.contains(type)))
        requireScalar(type, StorageClass::Function);
  });
  llvm::SetVector<spirv::Extension> extensions;
  for (Capability capability : capabilities)
    if (std::optional<spirv::Extension> extension = getExtension(capability))
      extensions.insert(*extension);
  module.setVceTripleAttr(spirv::VerCapExtAttr::get(
      spirv::Version::V_1_3, capabilities.getArrayRef(),
      extensions.getArrayRef(), module.getContext()));
}
