//===- Layout.h - What a kernel takes, and how it is run --------*- C++ -*-===//
//
// The parsed form of the JSON that docs/layout.md describes, and of bundles.
//
//===----------------------------------------------------------------------===//

#ifndef KERNEL_RUNTIME_LAYOUT_H
#define KERNEL_RUNTIME_LAYOUT_H

#include "kernel-runtime/Status.h"

#include <array>
#include <optional>
#include <variant>
#include <vector>

namespace kernel::runtime {

using Extent = std::array<uint32_t, 3>;

/// What every device has room for.
constexpr uint32_t maxPushConstantBytes = 128;
/// What most have, and a kernel from another compiler may ask for.
constexpr uint32_t maxForeignPushConstantBytes = 256;

enum class ScalarKind {
  Bool,
  I32,
  U32,
  I64,
  U64,
  F16,
  F32,
  F64,
  U8,
  I8,
  U16,
  I16
};
constexpr size_t scalarKindCount = static_cast<size_t>(ScalarKind::I16) + 1;

unsigned getByteSize(ScalarKind kind);
std::string_view getName(ScalarKind kind);

/// A scalar, a sequence (vector, matrix or array) or a struct.
struct DataType {
  enum class Kind { Scalar, Sequence, Struct };
  Kind kind = Kind::Scalar;
  ScalarKind scalar = ScalarKind::U32;
  /// Of a sequence; absent if the bound range decides it.
  std::optional<uint64_t> length;
  uint64_t stride = 0;
  /// A sequence's one element type, or a struct's members.
  std::vector<DataType> children;
  /// Of a member, within its struct.
  uint64_t offset = 0;
  /// The bytes up to the end of the last scalar, and the number of scalars.
  /// Both are 0 for a sequence without a length.
  uint64_t extent = 0;
  uint64_t scalarCount = 0;

  /// Whether it is such a sequence, or a struct that ends in one.
  bool isRuntimeSized() const {
    return kind == Kind::Struct ? children.back().isRuntimeSized()
                                : kind == Kind::Sequence && !length;
  }
};

struct ImageFormatInfo {
  std::string_view name;
  ScalarKind channel;
  unsigned channelCount;
  unsigned texelBytes;
};
const ImageFormatInfo &getInfo(KernelImageFormat format);

/// Another name for a parameter, and the type that a buffer has under it.
struct Alias {
  std::string name;
  std::optional<DataType> type;
};

struct Parameter {
  enum class Kind { Uniform, Buffer, Image };
  std::string name;
  Kind kind = Kind::Uniform;
  uint32_t set = 0;
  uint32_t binding = 0;
  /// Of a uniform, within its block.
  uint32_t offset = 0;
  bool isWritable = false;
  /// Of a uniform or a buffer.
  DataType type;
  KernelImageFormat format = KERNEL_IMAGE_RGBA32F;
  /// Such a uniform has an offset among the push constants, and no block.
  bool isPushConstant = false;
  /// The kernel declares it, and never touches it.
  bool isUnused = false;
  std::vector<Alias> aliases = {};
  /// Parameters that have the same one may be the same memory.
  std::optional<std::string> overlapGroup = {};
};

struct UniformBlock {
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t size = 0;
};

/// A buffer that the runtime binds, for private arrays.
struct Scratch {
  uint32_t set = 0;
  /// For each invocation.
  uint64_t bytes = 0;
};

/// A buffer that the runtime binds, for what the kernel prints.
struct Output {
  /// Each part is text, or says how to show the record's next value.
  using Format = std::vector<std::variant<std::string, ScalarKind>>;

  uint32_t set = 0;
  std::vector<Format> formats;
};

/// An expression over unbounded integers, in which a test is 0 or 1.
struct Claim {
  /// The leaves come first.
  enum class Kind {
    Constant,
    Scalar,
    Length,
    WorkgroupCount,
    SubgroupSize,
    Add,
    Sub,
    Mul,
    FloorDiv,
    FloorMod,
    Div,
    Rem,
    Min,
    Max,
    Shift,
    Select,
    Less,
    AtMost,
    Equal,
    PowerOfTwo,
    And,
    Or,
    Not
  };

  Kind kind = Kind::Constant;
  std::vector<Claim> operands;
  /// Of a leaf: its value, position or axis, and how the user writes it.
  int64_t number = 0;
  std::string text;
  /// Of a scalar or a length: its parameter's name, and index.
  std::string parameterName;
  size_t parameter = 0;
  /// Of a scalar: what it is, and where in its parameter's value.
  ScalarKind scalar = ScalarKind::U32;
  uint64_t offset = 0;
};

/// What a launch must satisfy.
struct Precondition {
  std::string text;
  Claim test;
};

struct Variant {
  /// The sets whose binding 1 is a buffer of the runtime's own.
  std::vector<uint32_t> getHiddenSets() const;

  std::string name;
  uint32_t module = 0;
  std::string entryPoint;
  Extent workgroupSize = {1, 1, 1};
  uint64_t sharedBytes = 0;
  /// A set of KernelFeature.
  uint32_t features = 0;
  /// A feature or assumption that this runtime does not know, if any.
  std::string unknownRequirement;
  std::optional<uint32_t> vendorId;
  /// Subgroups must be full, and of this size.
  std::optional<uint32_t> subgroupSize;
  /// The products of cooperative matrices that it makes, by their names.
  std::vector<std::string> matrixProducts;
  Extent minWorkgroups = {0, 0, 0};
  uint64_t minWorkgroupTotal = 0;
  Extent merge = {1, 1, 1};
  std::optional<uint32_t> gridOffset;
  /// It is only for a device with a `loopIterationLimit`.
  bool isForCappedLoops = false;
  std::optional<uint32_t> loopStatusSet;
  std::optional<Scratch> scratch;
  std::optional<Output> output;
  /// What to ask of a device that offers it.
  bool wantsFullSubgroups = false;
  bool wantsFloatControls = false;
  std::vector<Precondition> preconditions;
  /// Nothing written may overlap another argument, even in its group.
  bool needsDistinctBuffers = false;
};

struct KernelLayout {
  /// Of its own push constants, in whole words.
  uint32_t getPushConstantBytes() const;

  std::string name;
  std::string stage;
  Extent workgroupSize = {1, 1, 1};
  std::vector<UniformBlock> uniformBlocks;
  std::vector<Parameter> parameters;
  std::vector<Variant> variants;
};

struct Layout {
  std::vector<KernelLayout> kernels;

  /// Finds a kernel as kernelProgramFind does; an empty name stands for null.
  Status find(std::string_view name, size_t &index) const;
};

Status parseLayout(std::string_view json, Layout &layout);

/// Vulkan's names for a set of KernelFeature, with commas between.
std::string getFeatureNames(uint32_t features);
/// The same, each with the type that it serves, if it serves one.
std::string describeFeatures(uint32_t features);

struct Bundle {
  Layout layout;
  std::vector<std::string> modules;
};

std::string packBundle(std::string_view layout,
                       const std::vector<std::string_view> &modules);
Status unpackBundle(std::string_view bytes, Bundle &bundle);

} // namespace kernel::runtime

#endif // KERNEL_RUNTIME_LAYOUT_H
