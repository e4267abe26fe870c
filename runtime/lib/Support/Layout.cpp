//===- Layout.cpp - Read and check a layout -------------------------------===//
//
// A layout may come from anywhere, and the rest of the runtime indexes memory
// by it, so every offset and size is checked here.
//
//===----------------------------------------------------------------------===//

#include "kernel-runtime/Layout.h"

#include "Support/Preconditions.h"
#include "Support/Text.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

using namespace kernel;
using namespace kernel::runtime;
// With no exceptions it aborts where it would throw, so each value is asked for
// its type before it is taken.
using Json = nlohmann::json;

namespace {
struct Named {
  std::string_view name;
};
struct FeatureInfo {
  std::string_view name;
  std::string_view types = {};
};
struct ScalarInfo {
  std::string_view name;
  unsigned bytes;
};
} // namespace

static constexpr uint32_t layoutVersion = 1;

// Each table is in the order of its enum.
static constexpr std::array<ScalarInfo, scalarKindCount> scalars = {
    {{"bool", 4},
     {"i32", 4},
     {"u32", 4},
     {"i64", 8},
     {"u64", 8},
     {"f16", 2},
     {"f32", 4},
     {"f64", 8},
     {"u8", 1},
     {"i8", 1},
     {"u16", 2},
     {"i16", 2}}};
static constexpr std::array<ImageFormatInfo, 5> formats = {
    {{"rgba32f", ScalarKind::F32, 4, 16},
     {"r32f", ScalarKind::F32, 1, 4},
     {"rgba8", ScalarKind::U8, 4, 4},
     {"r32ui", ScalarKind::U32, 1, 4},
     {"r32i", ScalarKind::I32, 1, 4}}};
static constexpr std::array<Named, 3> parameterKinds = {
    {{"uniform"}, {"storage_buffer"}, {"storage_image"}}};
static constexpr std::array<Named, 2> accesses = {{{"read"}, {"read_write"}}};
static constexpr std::array<FeatureInfo, 26> featureNames = {
    {{"shaderZeroInitializeWorkgroupMemory"},
     {"shaderInt64", "int64 and uint64"},
     {"shaderFloat64", "double, or f64"},
     {"shaderFloat16", "half, or f16"},
     {"storageBuffer16BitAccess", "half, int16 and uint16 in buffers"},
     {"uniformAndStorageBuffer16BitAccess",
      "half, int16 and uint16 in uniforms"},
     {"shaderSubgroupExtendedTypes"},
     {"subgroupBasic"},
     {"subgroupArithmetic"},
     {"subgroupBallot"},
     {"subgroupShuffle"},
     {"subgroupShuffleRelative"},
     {"shaderBufferInt64Atomics"},
     {"shaderSharedInt64Atomics"},
     {"shaderInt8", "int8 and uint8"},
     {"shaderInt16", "int16 and uint16"},
     {"storageBuffer8BitAccess", "int8 and uint8 in buffers"},
     {"uniformAndStorageBuffer8BitAccess", "int8 and uint8 in uniforms"},
     {"storagePushConstant8", "int8 and uint8 in push constants"},
     {"storagePushConstant16", "half, int16 and uint16 in push constants"},
     {"subgroupVote"},
     {"shaderIntegerDotProduct"},
     {"shaderBufferFloat32AtomicAdd"},
     {"shaderSharedFloat32AtomicAdd"},
     {"subgroupClustered"},
     {"cooperativeMatrix"}}};
static_assert(KERNEL_FEATURE_ALL == (1 << featureNames.size()) - 1);

unsigned runtime::getByteSize(ScalarKind kind) {
  return scalars[static_cast<size_t>(kind)].bytes;
}

std::string_view runtime::getName(ScalarKind kind) {
  return scalars[static_cast<size_t>(kind)].name;
}

const ImageFormatInfo &runtime::getInfo(KernelImageFormat format) {
  return formats[format];
}

static std::string listFeatures(uint32_t features, bool withTypes) {
  std::string list;
  for (size_t bit = 0; bit < featureNames.size(); ++bit) {
    if (!(features >> bit & 1))
      continue;
    auto [name, types] = featureNames[bit];
    list += concat(list.empty() ? "" : ", ", name);
    if (withTypes && !types.empty())
      list += concat(" (for ", types, ")");
  }
  return list;
}

std::string runtime::getFeatureNames(uint32_t features) {
  return listFeatures(features, /*withTypes=*/false);
}

std::string runtime::describeFeatures(uint32_t features) {
  return listFeatures(features, /*withTypes=*/true);
}

/// Null unless `object` is an object with such a member.
static const Json *findMember(const Json &object, std::string_view key) {
  auto member = object.find(key);
  return member == object.end() ? nullptr : &*member;
}

// One overload of `read` for each thing that a layout holds.
static Status read(const Json &json, DataType &type);
static Status read(const Json &json, Alias &alias);
static Status read(const Json &json, Parameter &parameter);
static Status read(const Json &json, UniformBlock &block);
static Status read(const Json &json, Scratch &scratch);
static Status read(const Json &json, Output::Format::value_type &part);
static Status read(const Json &json, Output &output);
static Status read(const Json &json, Variant &variant);
static Status read(const Json &json, KernelLayout &kernel);

static Status read(const Json &json, std::string &text) {
  if (!json.is_string())
    return usageError("expected a string");
  text = json.get<std::string>();
  return {};
}

static Status read(const Json &json, bool &truth) {
  if (!json.is_boolean())
    return usageError("expected true or false");
  truth = json.get<bool>();
  return {};
}

template <std::unsigned_integral Integer>
static Status read(const Json &json, Integer &number) {
  if (!json.is_number_unsigned() ||
      !std::in_range<Integer>(json.get<uint64_t>()))
    return usageError("expected a whole number of ", 8 * sizeof(Integer),
                      " bits");
  number = json.get<Integer>();
  return {};
}

static Status read(const Json &json, Extent &extent) {
  if (!json.is_array() || json.size() != extent.size())
    return usageError("expected three numbers");
  for (size_t axis = 0; axis < extent.size(); ++axis)
    KERNEL_TRY(read(json[axis], extent[axis]));
  return {};
}

template <typename T>
static Status read(const Json &json, std::optional<T> &value) {
  return read(json, value.emplace());
}

template <typename T>
static Status read(const Json &json, std::vector<T> &values) {
  if (!json.is_array())
    return usageError("expected an array");
  for (const Json &child : json)
    KERNEL_TRY(read(child, values.emplace_back()));
  return {};
}

template <typename T>
static Status readOptional(const Json &object, std::string_view key, T &value) {
  const Json *member = findMember(object, key);
  return member ? read(*member, value).within(key) : Status();
}

template <typename T>
static Status readKey(const Json &object, std::string_view key, T &value) {
  if (!findMember(object, key))
    return usageError("the key \"", key, "\" is missing");
  return readOptional(object, key, value);
}

/// Reads a name, and gives its position in `table`.
template <typename Table, typename Enum>
static Status readChoice(const Json &object, std::string_view key,
                         const Table &table, Enum &choice) {
  std::string name;
  KERNEL_TRY(readKey(object, key, name));
  std::optional<size_t> index = findByName(table, name);
  if (!index)
    return usageError("unknown ", key, " \"", name, "\"");
  choice = static_cast<Enum>(*index);
  return {};
}

/// Far beyond any device's buffers, and far from overflowing.
static constexpr uint64_t maxTypeBytes = uint64_t{1} << 48;

static Status readSequence(const Json &json, DataType &type) {
  type.kind = DataType::Kind::Sequence;
  DataType &element = type.children.emplace_back();
  KERNEL_TRY(readKey(json, "element", element));
  KERNEL_TRY(readKey(json, "stride", type.stride));
  KERNEL_TRY(readOptional(json, "length", type.length));
  if (element.isRuntimeSized())
    return usageError("an element must have a length");
  if (type.stride == 0 || type.stride < element.extent)
    return usageError("a stride of ", type.stride,
                      " cannot separate elements of ", element.extent,
                      " bytes");
  uint64_t length = type.length.value_or(0);
  if (std::max<uint64_t>(length, 1) > maxTypeBytes / type.stride)
    return usageError("the type is too large");
  if (length != 0) {
    type.extent = (length - 1) * type.stride + element.extent;
    type.scalarCount = length * element.scalarCount;
  }
  return {};
}

static Status readStruct(const Json &json, DataType &type) {
  type.kind = DataType::Kind::Struct;
  const Json *members = findMember(json, "members");
  if (!members || !members->is_array() || members->empty())
    return usageError("a struct must have members");
  for (const Json &child : *members) {
    DataType &member = type.children.emplace_back();
    KERNEL_TRY(readKey(child, "type", member));
    KERNEL_TRY(readKey(child, "offset", member.offset));
    if (member.isRuntimeSized() &&
        (member.kind == DataType::Kind::Struct || &child != &members->back()))
      return usageError("a member must have a length");
    if (member.offset < type.extent || member.offset > maxTypeBytes)
      return usageError("a member cannot be at offset ", member.offset);
    type.extent = member.offset + member.extent;
    type.scalarCount += member.scalarCount;
  }
  return {};
}

static Status read(const Json &json, DataType &type) {
  std::string kind;
  KERNEL_TRY(readKey(json, "kind", kind));
  if (kind == "vector" || kind == "matrix" || kind == "array")
    return readSequence(json, type);
  if (kind == "struct")
    return readStruct(json, type);
  KERNEL_TRY(readChoice(json, "kind", scalars, type.scalar));
  type.extent = getByteSize(type.scalar);
  type.scalarCount = 1;
  return {};
}

static Status read(const Json &json, Alias &alias) {
  KERNEL_TRY(readKey(json, "name", alias.name));
  return readOptional(json, "type", alias.type);
}

static Status readPushConstant(const Json &json, Parameter &parameter) {
  parameter.isPushConstant = true;
  KERNEL_TRY(readKey(json, "offset", parameter.offset));
  KERNEL_TRY(readKey(json, "type", parameter.type));
  if (parameter.type.isRuntimeSized() ||
      parameter.offset + parameter.type.extent > maxForeignPushConstantBytes)
    return usageError("'", parameter.name, "' does not fit in ",
                      maxForeignPushConstantBytes, " bytes of push constants");
  return {};
}

static Status read(const Json &json, Parameter &parameter) {
  KERNEL_TRY(readKey(json, "name", parameter.name));
  KERNEL_TRY(readOptional(json, "aliases", parameter.aliases));
  KERNEL_TRY(readOptional(json, "unused", parameter.isUnused));
  KERNEL_TRY(readOptional(json, "overlap_group", parameter.overlapGroup));
  std::string kind;
  KERNEL_TRY(readKey(json, "kind", kind));
  if (kind == "push_constant")
    return readPushConstant(json, parameter);
  KERNEL_TRY(readChoice(json, "kind", parameterKinds, parameter.kind));
  KERNEL_TRY(readKey(json, "set", parameter.set));
  KERNEL_TRY(readKey(json, "binding", parameter.binding));
  if (parameter.kind == Parameter::Kind::Uniform)
    KERNEL_TRY(readKey(json, "offset", parameter.offset));
  else
    KERNEL_TRY(readChoice(json, "access", accesses, parameter.isWritable));
  if (parameter.kind == Parameter::Kind::Image)
    return readChoice(json, "format", formats, parameter.format);
  return readKey(json, "type", parameter.type);
}

static Status read(const Json &json, UniformBlock &block) {
  KERNEL_TRY(readKey(json, "set", block.set));
  KERNEL_TRY(readKey(json, "binding", block.binding));
  KERNEL_TRY(readKey(json, "size", block.size));
  return block.size ? Status() : usageError("a block may not be empty");
}

static Status read(const Json &json, Scratch &scratch) {
  KERNEL_TRY(readKey(json, "set", scratch.set));
  KERNEL_TRY(readKey(json, "bytes", scratch.bytes));
  if (scratch.bytes == 0 || scratch.bytes > UINT32_MAX)
    return usageError("an invocation cannot have ", scratch.bytes,
                      " bytes of scratch");
  return {};
}

static Status read(const Json &json, Output::Format::value_type &part) {
  if (json.is_string())
    return read(json, part.emplace<std::string>());
  return readChoice(json, "kind", scalars, part.emplace<ScalarKind>());
}

static Status read(const Json &json, Output &output) {
  KERNEL_TRY(readKey(json, "set", output.set));
  return readKey(json, "formats", output.formats);
}

static Status readLeaf(const Json &json, Claim &claim) {
  uint32_t number = 0;
  KERNEL_TRY(readOptional(json, "parameter", claim.parameterName));
  KERNEL_TRY(readOptional(
      json, claim.kind == Claim::Kind::Scalar ? "position" : "axis", number));
  claim.number = number;
  return readKey(json, "text", claim.text);
}

/// A later compiler may know more kinds of claim. One of those is left a
/// constant, and named in `unknown`.
static Status readClaim(const Json &json, Claim &claim, std::string &unknown) {
  if (json.is_number_integer()) {
    if (json.is_number_unsigned() &&
        !std::in_range<int64_t>(json.get<uint64_t>()))
      return usageError("a constant has at most 64 bits, with its sign");
    claim.number = json.get<int64_t>();
    return {};
  }
  bool isOperator = json.is_array() && !json.empty();
  std::string name;
  KERNEL_TRY(isOperator ? read(json.front(), name)
                        : readKey(json, "kind", name));
  std::optional<Claim::Kind> kind = findClaimKind(name);
  if (!kind) {
    unknown = name.empty() ? "a claim of no kind" : name;
    return {};
  }
  claim.kind = *kind;
  size_t count = getOperandCount(claim.kind);
  if (count != (isOperator ? json.size() - 1 : 0))
    return usageError("\"", name, "\" takes ", countOf(count, "operand"));
  for (size_t index = 1; index <= count; ++index)
    KERNEL_TRY(readClaim(json[index], claim.operands.emplace_back(), unknown));
  return count == 0 ? readLeaf(json, claim) : Status();
}

static Status readPreconditions(const Json &json, Variant &variant) {
  if (!json.is_array())
    return usageError("expected an array");
  for (const Json &child : json) {
    Precondition precondition;
    KERNEL_TRY(readKey(child, "text", precondition.text));
    const Json *test = findMember(child, "test");
    if (!test)
      return usageError("the key \"test\" is missing");
    std::string unknown;
    KERNEL_TRY(readClaim(*test, precondition.test, unknown));
    if (unknown.empty())
      variant.preconditions.push_back(std::move(precondition));
    else
      variant.unknownRequirement = unknown;
  }
  return {};
}

static Status readRequirements(const Json &json, Variant &variant) {
  std::vector<std::string> features;
  KERNEL_TRY(readOptional(json, "features", features));
  for (const std::string &feature : features) {
    if (std::optional<size_t> bit = findByName(featureNames, feature))
      variant.features |= 1U << *bit;
    else
      variant.unknownRequirement = feature;
  }
  const Json *assumptions = findMember(json, "assumes");
  if (!assumptions)
    return {};
  if (!assumptions->is_object())
    return usageError("assumes: expected an object");
  for (const auto &[key, assumption] : assumptions->items()) {
    if (key == "vendor_id")
      KERNEL_TRY(read(assumption, variant.vendorId));
    else if (key == "capped_loops")
      KERNEL_TRY(read(assumption, variant.isForCappedLoops));
    else if (key == "subgroup_size")
      KERNEL_TRY(read(assumption, variant.subgroupSize));
    else if (key == "matrix_products")
      KERNEL_TRY(read(assumption, variant.matrixProducts));
    else if (key == "scratch")
      KERNEL_TRY(read(assumption, variant.scratch));
    else if (key == "output")
      KERNEL_TRY(read(assumption, variant.output).within(key));
    else if (key == "min_workgroup_total")
      KERNEL_TRY(read(assumption, variant.minWorkgroupTotal));
    else if (key == "min_workgroups")
      KERNEL_TRY(read(assumption, variant.minWorkgroups));
    else if (key == "preconditions")
      KERNEL_TRY(readPreconditions(assumption, variant).within(key));
    else if (key == "distinct_buffers")
      KERNEL_TRY(read(assumption, variant.needsDistinctBuffers));
    else
      variant.unknownRequirement = key;
  }
  return {};
}

/// A variant runs without any of these, so one that is unknown is passed over.
static Status readWants(const Json &json, Variant &variant) {
  std::vector<std::string> wants;
  KERNEL_TRY(readOptional(json, "wants", wants));
  variant.wantsFullSubgroups = std::ranges::count(wants, "full_subgroups") != 0;
  variant.wantsFloatControls =
      std::ranges::count(wants, "signed_zero_inf_nan_preserve") != 0;
  return {};
}

static Status read(const Json &json, Variant &variant) {
  KERNEL_TRY(readKey(json, "name", variant.name));
  KERNEL_TRY(readKey(json, "module", variant.module));
  KERNEL_TRY(readKey(json, "entry_point", variant.entryPoint));
  KERNEL_TRY(readOptional(json, "workgroup_size", variant.workgroupSize));
  KERNEL_TRY(readOptional(json, "shared_bytes", variant.sharedBytes));
  if (const Json *dispatch = findMember(json, "dispatch")) {
    KERNEL_TRY(readOptional(*dispatch, "merge", variant.merge));
    KERNEL_TRY(readOptional(*dispatch, "grid_offset", variant.gridOffset));
    KERNEL_TRY(
        readOptional(*dispatch, "loop_status_set", variant.loopStatusSet));
  }
  if (std::ranges::count(variant.merge, 0U))
    return usageError("\"merge\" may not hold 0");
  uint32_t gridOffset = variant.gridOffset.value_or(0);
  if (gridOffset % 4 != 0 ||
      gridOffset > maxPushConstantBytes - 2 * sizeof(Extent))
    return usageError("the grid cannot be at offset ", gridOffset);
  KERNEL_TRY(readWants(json, variant));
  KERNEL_TRY(readRequirements(json, variant));
  if (variant.scratch && !variant.gridOffset)
    return usageError("\"scratch\" needs \"grid_offset\"");
  return {};
}

std::vector<uint32_t> Variant::getHiddenSets() const {
  std::vector<uint32_t> sets;
  if (scratch)
    sets.push_back(scratch->set);
  if (loopStatusSet)
    sets.push_back(*loopStatusSet);
  if (output)
    sets.push_back(output->set);
  return sets;
}

uint32_t KernelLayout::getPushConstantBytes() const {
  uint64_t end = 0;
  for (const Parameter &parameter : parameters)
    if (parameter.isPushConstant)
      end = std::max(end, parameter.offset + parameter.type.extent);
  return (end + 3) / 4 * 4;
}

static bool liesInBlock(const Parameter &uniform, const UniformBlock &block) {
  return block.set == uniform.set && block.binding == uniform.binding &&
         !uniform.type.isRuntimeSized() &&
         uniform.offset + uniform.type.extent <= block.size;
}

static Status checkBindings(const KernelLayout &kernel) {
  std::set<std::pair<uint32_t, uint32_t>> taken;
  auto take = [&](uint32_t set, uint32_t binding) -> Status {
    if (taken.emplace(set, binding).second)
      return {};
    return usageError("set ", set, ", binding ", binding, " is used twice");
  };
  for (const UniformBlock &block : kernel.uniformBlocks)
    KERNEL_TRY(take(block.set, block.binding));
  for (const Parameter &parameter : kernel.parameters) {
    auto holdsIt = [&](const UniformBlock &block) {
      return liesInBlock(parameter, block);
    };
    if (parameter.kind != Parameter::Kind::Uniform)
      KERNEL_TRY(take(parameter.set, parameter.binding));
    else if (!parameter.isPushConstant &&
             std::ranges::none_of(kernel.uniformBlocks, holdsIt))
      return usageError("'", parameter.name, "' lies in no uniform block");
  }
  for (const Variant &variant : kernel.variants) {
    if (variant.gridOffset &&
        *variant.gridOffset < kernel.getPushConstantBytes())
      return usageError("the grid cannot be at offset ", *variant.gridOffset);
    std::vector<uint32_t> sets = variant.getHiddenSets();
    for (uint32_t set : sets)
      KERNEL_TRY(take(set, 1));
    for (uint32_t set : sets)
      taken.erase({set, 1});
  }
  return {};
}

static Status read(const Json &json, KernelLayout &kernel) {
  KERNEL_TRY(readKey(json, "name", kernel.name));
  KERNEL_TRY(readKey(json, "stage", kernel.stage));
  KERNEL_TRY(readOptional(json, "workgroup_size", kernel.workgroupSize));
  KERNEL_TRY(readOptional(json, "uniform_blocks", kernel.uniformBlocks));
  KERNEL_TRY(readKey(json, "parameters", kernel.parameters));
  KERNEL_TRY(readKey(json, "variants", kernel.variants));
  for (Variant &variant : kernel.variants)
    for (Precondition &precondition : variant.preconditions)
      KERNEL_TRY(resolveLeaves(kernel.parameters, precondition.test));
  return checkBindings(kernel);
}

static bool nestsDeeperThan(const Json &json, unsigned levels) {
  return json.is_structured() &&
         (levels == 0 || std::ranges::any_of(json, [&](const Json &child) {
            return nestsDeeperThan(child, levels - 1);
          }));
}

static Status readDocument(std::string_view text, Layout &layout) {
  // Types are read by recursion.
  constexpr unsigned maxDepth = 1024;
  Json json = Json::parse(text, /*cb=*/nullptr, /*allow_exceptions=*/false);
  if (json.is_discarded())
    return usageError("it is not valid JSON");
  if (nestsDeeperThan(json, maxDepth))
    return usageError("it has more than ", maxDepth, " levels of nesting");
  std::string format;
  KERNEL_TRY(readKey(json, "format", format));
  if (format != "kernelc-layout")
    return usageError("unknown format \"", format, "\"");
  uint32_t version = 0;
  KERNEL_TRY(readKey(json, "version", version));
  if (version > layoutVersion)
    return usageError("it has version ", version,
                      ", and this runtime reads up to version ", layoutVersion);
  return readKey(json, "kernels", layout.kernels);
}

Status runtime::parseLayout(std::string_view json, Layout &layout) {
  layout = {};
  return readDocument(json, layout).within("reading the layout");
}

Status Layout::find(std::string_view name, size_t &index) const {
  if (kernels.empty())
    return usageError("the program has no kernels");
  if (name.empty() && kernels.size() > 1)
    return usageError("the program has several kernels, so name one of ",
                      listNames(kernels));
  std::optional<size_t> found = name.empty() ? 0 : findByName(kernels, name);
  if (!found)
    return usageError("there is no kernel '", name, "'; the program has ",
                      listNames(kernels));
  index = *found;
  return {};
}
