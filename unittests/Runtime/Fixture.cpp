//===- Fixture.cpp - A kernel and a device for the runtime's tests --------===//

#include "Fixture.h"

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <spirv-tools/libspirv.hpp>

using namespace kernel::runtime;

static constexpr const char *addKernel = R"(
  OpCapability Shader
  OpMemoryModel Logical GLSL450
  OpEntryPoint GLCompute %add "add" %workgroup
  OpExecutionMode %add LocalSize 1 1 1
  OpDecorate %workgroup BuiltIn WorkgroupId
  OpDecorate %words ArrayStride 4
  OpDecorate %Data Block
  OpMemberDecorate %Data 0 Offset 0
  OpDecorate %Word Block
  OpMemberDecorate %Word 0 Offset 0
  OpDecorate %amount DescriptorSet 1
  OpDecorate %amount Binding 0
  OpDecorate %data DescriptorSet 1
  OpDecorate %data Binding 1
  %void = OpTypeVoid
  %signature = OpTypeFunction %void
  %bool = OpTypeBool
  %uint = OpTypeInt 32 0
  %float = OpTypeFloat 32
  %zero = OpConstant %uint 0
  %uvec3 = OpTypeVector %uint 3
  %words = OpTypeRuntimeArray %uint
  %Data = OpTypeStruct %words
  %Word = OpTypeStruct %uint
  %toId = OpTypePointer Input %uvec3
  %toData = OpTypePointer StorageBuffer %Data
  %toElement = OpTypePointer StorageBuffer %uint
  %toUniform = OpTypePointer Uniform %Word
  %toPushed = OpTypePointer PushConstant %Word
  %workgroup = OpVariable %toId Input
  %data = OpVariable %toData StorageBuffer
  %amount = OpVariable %toUniform Uniform
  %grid = OpVariable %toPushed PushConstant
  %add = OpFunction %void None %signature
  %entry = OpLabel
  %id = OpLoad %uvec3 %workgroup
  %x = OpCompositeExtract %uint %id 0
  %pushed = OpLoad %Word %grid
  %first = OpCompositeExtract %uint %pushed 0
  %i = OpIAdd %uint %first %x
  %length = OpArrayLength %uint %data 0
  %inside = OpULessThan %bool %i %length
  OpSelectionMerge %end None
  OpBranchConditional %inside %body %end
  %body = OpLabel
  %block = OpLoad %Word %amount
  %delta = OpCompositeExtract %uint %block 0
  %element = OpAccessChain %toElement %data %zero %i
  %old = OpLoad %uint %element
  %new = OpIAdd %uint %old %delta
  OpStore %element %new
  OpBranch %end
  %end = OpLabel
  OpReturn
  OpFunctionEnd
)";

std::string test::makeVariant(std::string_view keys) {
  nlohmann::json variant = {{"name", "general"},
                            {"entry_point", "add"},
                            {"dispatch", {{"grid_offset", 0}}}};
  // "module" is here so that a key follows the last comma of `keys`.
  variant.update(nlohmann::json::parse(concat("{", keys, R"("module": 0})")));
  return variant.dump();
}

std::string test::makeBundle(std::string_view variants, std::string_view extra,
                             uint32_t invocations, bool takesGrid) {
  std::string text = addKernel;
  std::string_view size = "LocalSize 1";
  text.replace(text.find(size), size.size(), concat("LocalSize ", invocations));
  if (!takesGrid) {
    std::string_view load = "OpLoad %Word %grid";
    text.replace(text.find(load), load.size(),
                 "OpCompositeConstruct %Word %zero");
  }
  std::vector<uint32_t> words;
  EXPECT_TRUE(spvtools::SpirvTools(SPV_ENV_VULKAN_1_1).Assemble(text, &words));
  std::string layout = concat(R"({"format": "kernelc-layout", "version": 1,
    "kernels": [{"name": "add", "stage": "compute",
      "uniform_blocks": [{"set": 1, "binding": 0, "size": 16}],
      "parameters": [
        {"name": "amount", "kind": "uniform", "set": 1, "binding": 0,
         "offset": 0, "type": {"kind": "u32"}},
        {"name": "data", "kind": "storage_buffer", "access": "read_write",
         "set": 1, "binding": 1,
         "type": {"kind": "array", "stride": 4, "element": {"kind": "u32"}}})",
                              extra, R"(], "variants": [)", variants, "]}]}");
  return packBundle(layout, {{reinterpret_cast<const char *>(words.data()),
                              4 * words.size()}});
}

::testing::AssertionResult test::succeeds(Status status) {
  return ::testing::AssertionResult(!status.failed()) << status.message();
}

::testing::AssertionResult test::fails(Status status, KernelStatusCode code,
                                       std::string_view text) {
  bool matches =
      status.code() == code && status.message().find(text) != std::string::npos;
  return ::testing::AssertionResult(matches)
         << "got status " << status.code() << ": " << status.message();
}

void test::ValidatedTest::SetUp() {
  setenv("KERNEL_VALIDATE", "1", /*replace=*/1);
  ::testing::internal::CaptureStderr();
}

void test::ValidatedTest::TearDown() {
  EXPECT_EQ(::testing::internal::GetCapturedStderr().find("error"),
            std::string::npos);
}
