//===- Layout.cpp - Describe kernels to a host ----------------------------===//

#include "kernel/Target/SPIRV/Layout.h"
#include "kernel/Dialect/Kernel/IR/Foreign.h"
#include "kernel/Dialect/Kernel/IR/Preconditions.h"
#include "kernel/Dialect/Kernel/IR/Subgroups.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace mlir;
using namespace mlir::kernel;
using llvm::json::OStream;

constexpr int layoutVersion = 1;

static bool usesFloats(FuncOp kernel) {
  WalkResult result = kernel.walk([](Operation *op) {
    return llvm::any_of(op->getResultTypes(), llvm::IsaPred<FloatType>)
               ? WalkResult::interrupt()
               : WalkResult::advance();
  });
  return result.wasInterrupted();
}

static std::optional<uint64_t> getNumber(FuncOp kernel, StringRef name) {
  auto number = kernel->getAttrOfType<IntegerAttr>(name);
  return number ? std::optional(number.getValue().getZExtValue())
                : std::nullopt;
}

static std::string getScalarName(Type type) {
  if (type.isInteger(1))
    return "bool";
  const char *kind = isa<FloatType>(type)       ? "f"
                     : type.isUnsignedInteger() ? "u"
                                                : "i";
  return kind + std::to_string(type.getIntOrFloatBitWidth());
}

/// As in "16x16x32 i8 i8 i32".
static std::string getProductName(FragmentMultiplyOp product) {
  auto getName = [](FragmentType fragment, bool isSigned) {
    std::string name = getScalarName(fragment.getElement());
    return isSigned || name[0] != 'i' ? name : "u" + name.substr(1);
  };
  FragmentType lhs = product.getLhs().getType(), sum = product.getType();
  return llvm::formatv(
      "{0}x{1}x{2} {3} {4} {5}", sum.getRows(), sum.getColumns(),
      lhs.getColumns(), getName(lhs, product.getSignedLhs()),
      getName(product.getRhs().getType(), product.getSignedRhs()),
      getName(sum, product.getSignedLhs() || product.getSignedRhs()));
}

VariantLayout::VariantLayout(StringRef name, FuncOp code)
    : name(name), sharedBytes(getSharedBytes(code)),
      hasGridConstants(code.getGridConstants()),
      wantsFullSubgroups(usesSubgroups(code)),
      wantsFloatControls(usesFloats(code)),
      preconditions(getStatedPreconditions(code)), output(code) {
  llvm::copy(code.getWorkgroupSize(), workgroupSize.begin());
  subgroupSize = getNumber(code, subgroupSizeAttrName);
  vendorId = getNumber(code, vendorIdAttrName);
  minWorkgroupTotal = getNumber(code, minWorkgroupTotalAttrName);
  isForCappedLoops = code->hasAttr(cappedLoopsAttrName);
  for (Space space : {Space::Storage, Space::Image})
    for (BlockArgument parameter : getInPlaceParameters(code, space))
      needsDistinctBuffers |= !code.getArgAttr(parameter.getArgNumber(),
                                               FuncOp::overlapGroupAttrName);
  if (auto counts =
          code->getAttrOfType<DenseI32ArrayAttr>(minWorkgroupsAttrName))
    llvm::copy(counts.asArrayRef(), minWorkgroups.emplace().begin());
  code.walk([&](FragmentMultiplyOp product) {
    if (std::string name = getProductName(product);
        !llvm::is_contained(matrixProducts, name))
      matrixProducts.push_back(name);
  });
  if (code.getMerge())
    llvm::copy(*code.getMerge(), merge.begin());
  for (auto [index, type] : llvm::enumerate(code.getArgumentTypes())) {
    if (code.getArgAttr(index, loopStatusAttrName))
      loopStatusSet = code.getParameterSet(index);
    if (!code.getArgAttr(index, scratchAttrName))
      continue;
    scratchSet = code.getParameterSet(index);
    scratchBytes =
        TypeLayout(cast<RefType>(type).getElement(), Space::Storage).stride;
  }
}

static StringRef getFeature(spirv::Capability capability) {
  using enum spirv::Capability;
  static constexpr std::pair<spirv::Capability, StringLiteral> features[] = {
      {Int8, "shaderInt8"},
      {Int16, "shaderInt16"},
      {Int64, "shaderInt64"},
      {Float16, "shaderFloat16"},
      {Float64, "shaderFloat64"},
      {StorageBuffer8BitAccess, "storageBuffer8BitAccess"},
      {StorageBuffer16BitAccess, "storageBuffer16BitAccess"},
      {UniformAndStorageBuffer8BitAccess, "uniformAndStorageBuffer8BitAccess"},
      {StorageUniform16, "uniformAndStorageBuffer16BitAccess"},
      {StoragePushConstant8, "storagePushConstant8"},
      {StoragePushConstant16, "storagePushConstant16"},
      {DotProduct, "shaderIntegerDotProduct"},
      {CooperativeMatrixKHR, "cooperativeMatrix"},
      {GroupNonUniform, "subgroupBasic"},
      {GroupNonUniformArithmetic, "subgroupArithmetic"},
      {GroupNonUniformBallot, "subgroupBallot"},
      {GroupNonUniformShuffle, "subgroupShuffle"},
      {GroupNonUniformShuffleRelative, "subgroupShuffleRelative"},
      {GroupNonUniformVote, "subgroupVote"},
      {GroupNonUniformClustered, "subgroupClustered"}};
  for (auto [needing, feature] : features)
    if (needing == capability)
      return feature;
  return "";
}

/// What `op` needs that no capability tells; or nothing.
static StringRef getFeature(Operation *op) {
  if (isa<spirv::GlobalVariableOp>(op) && op->hasAttr(zeroedAttrName))
    return "shaderZeroInitializeWorkgroupMemory";
  if (op->getNumResults() != 1)
    return "";
  StringRef name = op->getName().stripDialect();
  Type type = op->getResult(0).getType();
  if (name.starts_with("GroupNonUniform") &&
      (type.isF16() || type.isInteger(8) || type.isInteger(16) ||
       type.isInteger(64)))
    return "shaderSubgroupExtendedTypes";
  if (!name.contains("Atomic") || type.isInteger(32))
    return "";
  bool isShared =
      cast<spirv::PointerType>(op->getOperand(0).getType()).getStorageClass() ==
      spirv::StorageClass::Workgroup;
  if (type.isF32())
    return isShared ? "shaderSharedFloat32AtomicAdd"
                    : "shaderBufferFloat32AtomicAdd";
  return isShared ? "shaderSharedInt64Atomics" : "shaderBufferInt64Atomics";
}

static bool writesStorage(spirv::ModuleOp module) {
  return llvm::any_of(
      module.getOps<spirv::GlobalVariableOp>(), [](auto global) {
        return global.getBinding() &&
               global.storageClass() != spirv::StorageClass::Uniform &&
               !global->hasAttr("non_writable");
      });
}

SmallVector<StringRef> kernel::getFeatures(spirv::ModuleOp module) {
  llvm::SetVector<StringRef> features;
  for (spirv::Capability capability : module.getVceTriple()->getCapabilities())
    if (StringRef feature = getFeature(capability); !feature.empty())
      features.insert(feature);
  module.walk([&](Operation *op) {
    if (StringRef feature = getFeature(op); !feature.empty())
      features.insert(feature);
    auto entry = dyn_cast<spirv::EntryPointOp>(op);
    if (entry &&
        entry.getExecutionModel() != spirv::ExecutionModel::GLCompute &&
        writesStorage(module))
      features.insert(entry.getExecutionModel() == spirv::ExecutionModel::Vertex
                          ? "vertexPipelineStoresAndAtomics"
                          : "fragmentStoresAndAtomics");
  });
  return llvm::to_vector(features);
}

static void writeType(OStream &json, StringRef key, Type type, Space space) {
  json.attributeObject(key, [&] {
    if (!isComposite(type))
      return json.attribute("kind", getScalarName(type));
    TypeLayout layout(type, space);
    if (auto record = dyn_cast<StructType>(type)) {
      json.attribute("kind", "struct");
      json.attribute("name", record.getName());
      return json.attributeArray("members", [&] {
        for (size_t member : llvm::seq(layout.offsets.size()))
          json.object([&] {
            json.attribute("name", record.getMemberNames()[member].getValue());
            json.attribute("offset", layout.offsets[member]);
            writeType(json, "type", record.getMemberTypes()[member], space);
          });
      });
    }
    json.attribute("kind", isa<VectorType>(type)   ? "vector"
                           : isa<MatrixType>(type) ? "matrix"
                                                   : "array");
    if (!ShapedType::isDynamic(getPartCount(type)))
      json.attribute("length", getPartCount(type));
    json.attribute("stride", layout.stride);
    writeType(json, "element", getPartType(type), space);
  });
}

static StringRef getKind(Space space, const Binding &binding) {
  if (space == Space::Uniform)
    return binding.isPushConstant ? "push_constant" : "uniform";
  return space == Space::Storage ? "storage_buffer" : "storage_image";
}

static bool isUnused(FuncOp kernel, unsigned index) {
  return llvm::all_of(kernel.getArguments(), [&](BlockArgument each) {
    return each.use_empty() || getBoundParameter(each).getArgNumber() != index;
  });
}

static void writeAliases(OStream &json, DictionaryAttr aliases) {
  json.attributeArray("aliases", [&] {
    for (NamedAttribute alias : aliases)
      json.object([&] {
        json.attribute("name", alias.getName().getValue());
        if (auto type = dyn_cast<TypeAttr>(alias.getValue()))
          writeType(json, "type", type.getValue(), Space::Storage);
      });
  });
}

static void writeParameter(OStream &json, FuncOp kernel, unsigned index,
                           const Binding &binding) {
  auto type = cast<RefType>(kernel.getArgumentTypes()[index]);
  Space space = type.getSpace();
  json.attribute("name", kernel.getParameterName(index));
  json.attribute("kind", getKind(space, binding));
  if (!binding.isPushConstant) {
    json.attribute("set", binding.set);
    json.attribute("binding", binding.binding);
  }
  if (auto group = kernel.getArgAttrOfType<StringAttr>(
          index, FuncOp::overlapGroupAttrName))
    json.attribute("overlap_group", group.getValue());
  else if (llvm::is_contained(getInPlaceParameters(kernel, space),
                              kernel.getArgument(index)))
    json.attribute("overlap_group", getInPlaceGroup(space));
  if (isForeign(kernel) && space != Space::Uniform && isUnused(kernel, index))
    json.attribute("unused", true);
  if (auto aliases = kernel.getArgAttrOfType<DictionaryAttr>(
          index, FuncOp::aliasesAttrName))
    writeAliases(json, aliases);
  if (space == Space::Uniform)
    json.attribute("offset", binding.offset);
  else
    json.attribute("access", type.getReadOnly() ? "read" : "read_write");
  if (auto image = dyn_cast<ImageType>(type.getElement()))
    json.attribute("format", stringifyImageFormat(image.getFormat()));
  else
    writeType(json, "type", type.getElement(), space);
}

static void writeLeaf(OStream &json, FuncOp source, ClaimAttr leaf) {
  ClaimKind kind = leaf.getKind();
  json.attribute("kind", stringifyClaimKind(kind));
  if (StringAttr name = leaf.getParameterName())
    json.attribute("parameter", name.getValue());
  if (kind != ClaimKind::SubgroupSize)
    json.attribute(kind == ClaimKind::Scalar ? "position" : "axis",
                   leaf.getNumber());
  // The user wrote a bool as a test.
  ClaimBuilder builder(source.getContext());
  if (getLeafType(source, leaf).isInteger(1))
    leaf = builder.get(ClaimKind::Less, {builder.getConstant(0), leaf});
  json.attribute("text", spell(source, leaf));
}

static void writeClaim(OStream &json, FuncOp source, ClaimAttr claim) {
  if (claim.getKind() == ClaimKind::Constant)
    return json.value(claim.getNumber());
  if (claim.isLeaf())
    return json.object([&] { writeLeaf(json, source, claim); });
  json.array([&] {
    json.value(stringifyClaimKind(claim.getKind()));
    for (ClaimAttr operand : claim.getOperands())
      writeClaim(json, source, operand);
  });
}

static std::string asUTF8(StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

static void writePrecondition(OStream &json, FuncOp source,
                              PreconditionAttr stated) {
  std::string text = stated.getText().empty() ? spell(source, stated.getClaim())
                                              : stated.getText().str();
  json.attribute("text", asUTF8(text));
  // On one line, since indenting a tree would spread it over pages.
  json.attributeBegin("test");
  json.rawValue([&](raw_ostream &stream) {
    OStream line(stream);
    writeClaim(line, source, stated.getClaim());
  });
  json.attributeEnd();
}

/// Those of the source hold whatever a pass did to the variant's.
static void writePreconditions(OStream &json, FuncOp source,
                               const VariantLayout &variant) {
  llvm::SetVector<PreconditionAttr> preconditions;
  preconditions.insert_range(getStatedPreconditions(source));
  preconditions.insert_range(variant.preconditions);
  if (preconditions.empty())
    return;
  json.attributeArray("preconditions", [&] {
    for (PreconditionAttr stated : preconditions)
      json.object([&] { writePrecondition(json, source, stated); });
  });
}

static void writeOutput(OStream &json, const OutputLayout &output) {
  json.attribute("set", output.set);
  json.attributeArray("formats", [&] {
    for (ArrayAttr parts : llvm::make_first_range(output.numbers))
      json.array([&] {
        for (Attribute part : parts) {
          if (auto text = dyn_cast<StringAttr>(part))
            json.value(asUTF8(text));
          else
            json.value(llvm::json::Object{
                {"kind", getScalarName(cast<TypeAttr>(part).getValue())}});
        }
      });
  });
}

static void writeVariant(OStream &json, FuncOp source,
                         const VariantLayout &variant, uint64_t gridOffset) {
  json.attribute("name", variant.name);
  json.attribute("module", variant.module);
  json.attribute("entry_point", source.getName());
  json.attribute("workgroup_size", llvm::json::Array(variant.workgroupSize));
  json.attribute("shared_bytes", variant.sharedBytes);
  json.attribute("features", llvm::json::Array(variant.features));
  json.attributeObject("assumes", [&] {
    if (variant.vendorId)
      json.attribute("vendor_id", *variant.vendorId);
    if (variant.needsDistinctBuffers)
      json.attribute("distinct_buffers", true);
    if (variant.isForCappedLoops)
      json.attribute("capped_loops", true);
    if (variant.subgroupSize)
      json.attribute("subgroup_size", *variant.subgroupSize);
    if (!variant.matrixProducts.empty())
      json.attribute("matrix_products",
                     llvm::json::Array(variant.matrixProducts));
    if (variant.scratchSet)
      json.attribute("scratch",
                     llvm::json::Object{{"set", *variant.scratchSet},
                                        {"bytes", variant.scratchBytes}});
    if (!variant.output.empty())
      json.attributeObject("output",
                           [&] { writeOutput(json, variant.output); });
    if (variant.minWorkgroupTotal)
      json.attribute("min_workgroup_total", *variant.minWorkgroupTotal);
    if (variant.minWorkgroups)
      json.attribute("min_workgroups",
                     llvm::json::Array(*variant.minWorkgroups));
    writePreconditions(json, source, variant);
  });
  json.attributeObject("dispatch", [&] {
    json.attribute("merge", llvm::json::Array(variant.merge));
    if (variant.hasGridConstants)
      json.attribute("grid_offset", gridOffset);
    if (variant.loopStatusSet)
      json.attribute("loop_status_set", *variant.loopStatusSet);
  });
  json.attributeArray("wants", [&] {
    if (variant.wantsFullSubgroups)
      json.value("full_subgroups");
    if (variant.wantsFloatControls)
      json.value("signed_zero_inf_nan_preserve");
  });
}

static void writeKernel(OStream &json, const KernelLayout &kernel) {
  FuncOp source = kernel.source;
  Bindings bindings(source);
  json.attribute("name", source.getName());
  json.attribute("stage", stringifyStage(source.getStage()));
  json.attribute("workgroup_size",
                 llvm::json::Array(source.getWorkgroupSize()));
  json.attributeArray("uniform_blocks", [&] {
    for (const auto &[place, block] : bindings.blocks)
      json.value(llvm::json::Object{{"set", place.first},
                                    {"binding", place.second},
                                    {"size", block.size}});
  });
  json.attributeArray("parameters", [&] {
    for (unsigned index : llvm::seq(source.getNumArguments()))
      if (!isBoundByRuntime(source, index) &&
          !isView(source.getArgument(index)))
        json.object([&] {
          writeParameter(json, source, index, bindings.parameters[index]);
        });
  });
  json.attributeArray("variants", [&] {
    for (const VariantLayout &variant : kernel.variants)
      json.object([&] {
        writeVariant(json, source, variant, bindings.getGridOffset());
      });
  });
}

std::string kernel::writeLayout(ArrayRef<KernelLayout> kernels) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  OStream json(stream, /*IndentSize=*/2);
  json.object([&] {
    json.attribute("format", "kernelc-layout");
    json.attribute("version", layoutVersion);
    json.attributeArray("kernels", [&] {
      for (const KernelLayout &kernel : kernels)
        json.object([&] { writeKernel(json, kernel); });
    });
  });
  stream << '\n';
  return text;
}
