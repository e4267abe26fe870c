//===- DeviceTest.cpp - Buffers, images and launches on Vulkan ------------===//

#include "Fixture.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <spirv-tools/libspirv.hpp>
#include <utility>
#include <volk.h>

using namespace kernel::runtime;
using namespace kernel::runtime::test;

using Words = std::vector<uint32_t>;

static Words iota(size_t count) {
  Words words(count);
  std::iota(words.begin(), words.end(), 0);
  return words;
}

static Status launch(KernelFunction add, KernelBuffer data, uint32_t amount,
                     uint32_t groups) {
  KernelArgument arguments[] = {{.value = {&amount, sizeof(amount)}},
                                {.buffer = data}};
  return kernelLaunch(add, groups, 1, 1, arguments, 2);
}

static Status load(KernelDevice device, const std::string &bundle,
                   KernelFunction &add) {
  KernelProgram program = nullptr;
  KERNEL_TRY(
      kernelProgramLoad(device, {bundle.data(), bundle.size()}, &program));
  return kernelProgramFind(program, "ADD", &add);
}

namespace {

/// Each test runs on the device as it is, and disguised as a discrete GPU.
class DeviceTest : public ValidatedTest,
                   public ::testing::WithParamInterface<bool> {
protected:
  void SetUp() override {
    ValidatedTest::SetUp();
    driver.isSmallDiscreteGpu = GetParam();
    ASSERT_OK(kernelDeviceCreate(nullptr, &device));
    ASSERT_OK(load(device, makeBundle(makeVariant()), add));
  }
  void TearDown() override {
    kernelDeviceDestroy(device);
    ValidatedTest::TearDown();
  }

  KernelBuffer upload(const Words &words) {
    KernelBuffer buffer = nullptr;
    EXPECT_TRUE(succeeds(
        kernelBufferCreate(device, 4 * words.size(), words.data(), &buffer)));
    return buffer;
  }
  Words download(KernelBuffer buffer) {
    Words words(kernelBufferGetSize(buffer) / 4);
    EXPECT_TRUE(
        succeeds(kernelBufferRead(buffer, 0, 4 * words.size(), words.data())));
    return words;
  }
  Status launchVariants(const std::string &variants) {
    KERNEL_TRY(load(device, makeBundle(variants), add));
    return launch(add, upload({0}), 1, 1);
  }

  KernelDevice device = nullptr;
  KernelFunction add = nullptr;
};

INSTANTIATE_TEST_SUITE_P(Runtime, DeviceTest, ::testing::Bool());

TEST_P(DeviceTest, WorkBehavesAsIfInOrder) {
  KernelBuffer data = upload({1, 2, 3}), copy = upload({9, 9, 9});
  uint32_t word = 100;
  ASSERT_OK(launch(add, data, 10, 3));
  ASSERT_OK(kernelBufferCopy(data, 0, copy, 4, 8));
  ASSERT_OK(kernelBufferWrite(data, 4, 4, &word));
  ASSERT_OK(launch(add, data, 5, 2));
  EXPECT_EQ(download(data), (Words{16, 105, 13}));
  EXPECT_EQ(download(copy), (Words{9, 11, 12}));
  ASSERT_OK(launch(add, data, 5, 2));
  ASSERT_OK(kernelBufferZero(data));
  EXPECT_EQ(download(data), (Words{0, 0, 0}));
}

TEST_P(DeviceTest, OnlyAVariantThatNeedsItsCountsWaitsForThem) {
  uint32_t amount = 1;
  KernelBuffer data = upload({0, 0, 0}), counts = upload({1, 1, 1});
  auto countSubmissions = [&](const std::string &variants) {
    EXPECT_TRUE(succeeds(
        load(device, makeBundle(variants, "", 1, /*takesGrid=*/false), add)));
    EXPECT_TRUE(succeeds(kernelDeviceWait(device)));
    driver.calls.clear();
    KernelArgument arguments[] = {{.value = {&amount, sizeof(amount)}},
                                  {.buffer = data}};
    EXPECT_TRUE(succeeds(launch(add, counts, 1, 1)));
    EXPECT_TRUE(succeeds(kernelLaunchIndirect(add, counts, 0, arguments, 2)));
    return driver.calls["vkQueueSubmit"];
  };
  std::string plain = makeVariant(R"("dispatch": {},)");
  std::string choosy =
      makeVariant(R"("dispatch": {}, "assumes": {"min_workgroup_total": 9},)");
  EXPECT_EQ(countSubmissions(choosy + "," + plain), 0U);
  EXPECT_EQ(download(data), (Words{1, 1, 0}));
  EXPECT_GT(countSubmissions(makeVariant()), 0U);
  EXPECT_EQ(download(data), (Words{2, 2, 1}));
}

TEST_P(DeviceTest, OnlyDependentLaunchesGetABarrier) {
  KernelBuffer first = upload({0}), second = upload({0});
  ASSERT_OK(kernelDeviceWait(device));
  driver.calls.clear();
  ASSERT_OK(launch(add, first, 1, 1));
  ASSERT_OK(launch(add, second, 1, 1));
  EXPECT_EQ(driver.calls["vkCmdPipelineBarrier"], 0U);
  ASSERT_OK(launch(add, first, 1, 1));
  EXPECT_EQ(driver.calls["vkCmdPipelineBarrier"], 1U);
}

TEST_P(DeviceTest, ManyLaunchesShareSubmissionsAndSets) {
  KernelBuffer data = upload({0});
  for (uint32_t amount = 1; amount <= 3000; ++amount)
    ASSERT_OK(launch(add, data, amount, 1));
  EXPECT_EQ(download(data), Words{3000 * 3001 / 2});
  // The first few are small, until the launches are known to be quick.
  EXPECT_LT(driver.calls["vkQueueSubmit"], 100U);
  EXPECT_LE(driver.calls["vkAllocateDescriptorSets"],
            driver.calls["vkQueueSubmit"]);
}

TEST_P(DeviceTest, SlowLaunchesDoNotShareASubmission) {
  driver.workgroupTime = std::chrono::milliseconds(40);
  KernelBuffer data = upload({0});
  for (int round = 0; round < 16; ++round)
    ASSERT_OK(launch(add, data, 1, 1));
  EXPECT_EQ(download(data), Words{16});
  const std::vector<uint64_t> &submitted = driver.submittedWorkgroups;
  EXPECT_LE(std::ranges::max(submitted), 4U);
  EXPECT_LE(submitted.back(), 2U);
}

TEST_P(DeviceTest, AVariantWhoseHiddenBuffersDoNotFitIsPassedOver) {
  for (std::string_view keys :
       {R"("dispatch": {"loop_status_set": 99},)",
        R"("assumes": {"scratch": {"set": 99, "bytes": 4}},)",
        R"("assumes": {"scratch": {"set": 2, "bytes": 4000000000}},
           "workgroup_size": [8, 1, 1],)"})
    ASSERT_OK(launchVariants(
        makeVariant(concat(keys, R"("entry_point": "absent",)")) + "," +
        makeVariant()));
}

TEST_P(DeviceTest, ALaunchIsCutToFitItsScratch) {
  // No device gives scratch more than 1 GiB, which is room for ten of these.
  ASSERT_OK(
      load(device,
           makeBundle(makeVariant(
               R"("assumes": {"scratch": {"set": 2, "bytes": 100000000}},)")),
           add));
  KernelBuffer data = upload(Words(11));
  ASSERT_OK(launch(add, data, 7, 11));
  EXPECT_EQ(download(data), Words(11, 7));
  EXPECT_GT(driver.calls["vkCmdDispatch"], 1U);
}

TEST_P(DeviceTest, FullSubgroupsAreRequiredWhereTheyFit) {
  uint32_t size = kernelDeviceGetProperties(device)->subgroupSize;
  for (auto [wants, invocations, isRequired] :
       {std::tuple("full_subgroups", 2 * size, true),
        std::tuple("full_subgroups", size + 1, false),
        std::tuple("moonlight", 2 * size, false)}) {
    std::string variant = makeVariant(concat(R"("wants": [")", wants,
                                             R"("], "workgroup_size": [)",
                                             invocations, ", 1, 1],"));
    ASSERT_OK(load(device, makeBundle(variant, "", invocations), add));
    ASSERT_OK(launch(add, upload({}), 1, 1));
    ASSERT_OK(kernelDeviceWait(device));
    EXPECT_EQ(driver.requiresFullSubgroups, isRequired);
  }
}

TEST_P(DeviceTest, ALaunchBeyondTheLimitIsSplit) {
  KernelBuffer data = upload(Words(8));
  ASSERT_OK(launch(add, data, 7, 7));
  EXPECT_EQ(download(data), (Words{7, 7, 7, 7, 7, 7, 7, 0}));
  EXPECT_EQ(driver.calls["vkCmdDispatch"], GetParam() ? 3U : 1U);
}

TEST_P(DeviceTest, ManyBuffersShareAnAllocation) {
  std::vector<KernelBuffer> buffers;
  for (uint32_t index = 0; index < 10000; ++index)
    buffers.push_back(upload({index}));
  EXPECT_LT(driver.calls["vkAllocateMemory"], 10U);
  for (uint32_t index = 0; index < buffers.size(); index += 1111)
    EXPECT_EQ(download(buffers[index]), Words{index});
}

TEST_P(DeviceTest, DeadBuffersAreReusedOnlyOnceIdle) {
  KernelBuffer dead = upload({1});
  ASSERT_OK(launch(add, dead, 5, 1));
  kernelBufferDestroy(dead);
  EXPECT_EQ(download(upload({7})), Words{7});
  for (int round = 0; round < 8; ++round) {
    ASSERT_OK(kernelBufferCreate(device, 40 << 20, nullptr, &dead));
    ASSERT_OK(launch(add, dead, 5, 1));
    kernelBufferDestroy(dead);
  }
  EXPECT_LT(driver.calls["vkAllocateMemory"], 8U);
}

TEST_P(DeviceTest, ATransferMayOutgrowTheStagingRing) {
  Words words = iota(9'000'001);
  EXPECT_TRUE(download(upload(words)) == words);
  EXPECT_EQ(driver.calls["vkInvalidateMappedMemoryRanges"] != 0, GetParam());
  EXPECT_EQ(driver.calls["vkFlushMappedMemoryRanges"] != 0, GetParam());
}

TEST_P(DeviceTest, AnEmptyBufferHasNoElements) {
  KernelBuffer empty = upload({}), neighbour = upload({4});
  ASSERT_OK(launch(add, empty, 1, 100));
  EXPECT_EQ(download(neighbour), Words{4});
}

TEST_P(DeviceTest, ImagesStartAtZeroAndKeepTheirTexels) {
  KernelImage image = nullptr;
  Words texels = iota(1500 * 1500), seen(texels.size(), 1);
  ASSERT_OK(kernelImageCreate(device, KERNEL_IMAGE_R32UI, 1500, 1500, nullptr,
                              &image));
  ASSERT_OK(kernelImageRead(image, 4 * seen.size(), seen.data()));
  EXPECT_TRUE(seen == Words(seen.size()));
  ASSERT_OK(kernelImageWrite(image, 4 * texels.size(), texels.data()));
  ASSERT_OK(kernelImageRead(image, 4 * seen.size(), seen.data()));
  EXPECT_TRUE(seen == texels);
  EXPECT_TRUE(fails(kernelImageRead(image, 4, seen.data()), KERNEL_STATUS_USAGE,
                    "not 4"));
}

TEST_P(DeviceTest, TheFirstVariantThatSuitsRuns) {
  for (std::string_view keys :
       {R"("assumes": {"vendor_id": 1},)", R"("assumes": {"moon": "full"},)",
        R"("assumes": {"min_workgroups": [2, 0, 0]},)",
        R"("features": ["telepathy"],)"}) {
    // Were the first chosen, its entry point would be missed.
    std::string unfit =
        makeVariant(concat(keys, R"("entry_point": "absent",)"));
    ASSERT_OK(launchVariants(unfit + "," + makeVariant()));
  }
  EXPECT_TRUE(fails(launchVariants(makeVariant(R"("entry_point": "absent",)")),
                    KERNEL_STATUS_USAGE, "no compute entry point 'absent'"));
}

TEST_P(DeviceTest, ALimitIsReportedWithBothNumbers) {
  uint32_t limit = kernelDeviceGetProperties(device)->maxSharedBytes;
  EXPECT_TRUE(fails(
      launchVariants(makeVariant(R"("shared_bytes": 9999999,)")),
      KERNEL_STATUS_FAILURE,
      concat("9999999 bytes of shared memory, and the device allows ", limit)));
  EXPECT_TRUE(
      fails(launchVariants(makeVariant(R"("workgroup_size": [128, 128, 1],)")),
            KERNEL_STATUS_FAILURE, "16384 invocations in a workgroup"));
}

TEST_P(DeviceTest, IllFormedRequestsAreRefused) {
  KernelBuffer data = upload({1, 2});
  uint32_t word = 0;
  EXPECT_TRUE(fails(kernelBufferRead(data, UINT64_MAX, 4, &word),
                    KERNEL_STATUS_USAGE, "do not fit"));
  EXPECT_TRUE(fails(kernelBufferCopy(data, 0, data, 2, 4), KERNEL_STATUS_USAGE,
                    "overlap"));
  EXPECT_TRUE(fails(launch(add, nullptr, 1, 1), KERNEL_STATUS_USAGE,
                    "argument 'data'"));
  EXPECT_TRUE(fails(kernelDeviceWait(nullptr), KERNEL_STATUS_USAGE,
                    "'device' is null"));

  ASSERT_OK(load(device, makeBundle(makeVariant(), R"(, {"name": "other",
      "kind": "storage_buffer", "access": "read", "set": 0, "binding": 1,
      "type": {"kind": "u32"}})"),
                 add));
  KernelArgument arguments[] = {
      {.value = {&word, 4}}, {.buffer = data}, {.buffer = data}};
  EXPECT_TRUE(fails(kernelLaunch(add, 1, 1, 1, arguments, 3),
                    KERNEL_STATUS_FAILURE,
                    "'data' and 'other' are the same memory"));
}

TEST_P(DeviceTest, AValidationMessageFailsTheNextWait) {
  VkDebugUtilsMessengerCallbackDataEXT data = {
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CALLBACK_DATA_EXT,
      .pMessage = "a hazard"};
  vkSubmitDebugUtilsMessageEXT(
      volkGetLoadedInstance(), VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT,
      VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT, &data);
  EXPECT_TRUE(
      fails(kernelDeviceWait(device), KERNEL_STATUS_FAILURE, "a hazard"));
}

/// Each test disguises the driver in its own way, and then opens it.
class DisguiseTest : public DeviceTest {
protected:
  void SetUp() override { ValidatedTest::SetUp(); }
  Status open(std::string_view keys = "") {
    kernelDeviceDestroy(std::exchange(device, nullptr));
    KERNEL_TRY(kernelDeviceCreate(nullptr, &device));
    return load(device, makeBundle(makeVariant(keys)), add);
  }
};

TEST_F(DisguiseTest, BuffersSpillFromASmallDedicatedHeap) {
  driver.dedicatedBytes = 80 << 20;
  ASSERT_OK(open());
  // The second finds that heap full, and the third would never fit it.
  for (uint64_t mebibytes : {48, 48, 96}) {
    KernelBuffer buffer = nullptr;
    uint32_t word = 0;
    ASSERT_OK(kernelBufferCreate(device, mebibytes << 20, nullptr, &buffer));
    ASSERT_OK(launch(add, buffer, 7, 1));
    ASSERT_OK(kernelBufferRead(buffer, 0, sizeof(word), &word));
    EXPECT_EQ(word, 7U);
    EXPECT_EQ(driver.dedicatedBytesTaken, 64U << 20);
  }
}

TEST_F(DisguiseTest, APortabilityDriverIsFoundAndOpened) {
  driver.isPortabilityDriver = true;
  ASSERT_OK(open());
  KernelBuffer data = upload({1});
  ASSERT_OK(launch(add, data, 2, 1));
  EXPECT_EQ(download(data), Words{3});
}

TEST_F(DisguiseTest, LargerLaunchesAreTakenToBeSlower) {
  driver.workgroupTime = std::chrono::microseconds(100);
  ASSERT_OK(open());
  KernelBuffer data = upload({0});
  for (int round = 0; round < 2; ++round) {
    ASSERT_OK(launch(add, data, 1, 1));
    ASSERT_OK(kernelDeviceWait(device));
  }
  for (int round = 0; round < 4; ++round)
    ASSERT_OK(launch(add, data, 1, 1000));
  EXPECT_EQ(download(data), Words{6});
  EXPECT_EQ(std::ranges::max(driver.submittedWorkgroups), 1000U);

  // A uniform may be a count of trips.
  driver.submittedWorkgroups.clear();
  for (int round = 0; round < 2; ++round)
    ASSERT_OK(launch(add, data, 1 << 30, 1));
  EXPECT_EQ(driver.submittedWorkgroups.size(), 1U);
}

TEST_F(DisguiseTest, ATypeThatTheDeviceLacksIsRefusedByName) {
  driver.hasBytes = false;
  ASSERT_OK(open(R"("features": ["shaderInt8", "shaderInt16"],)"));
  EXPECT_TRUE(fails(launch(add, upload({0}), 1, 1), KERNEL_STATUS_FAILURE,
                    "it needs shaderInt8 (for int8 and uint8), which"));
  EXPECT_EQ(driver.calls["vkCreateComputePipelines"], 0U);
}

TEST_F(DisguiseTest, FloatControlsAreAskedOnlyOfADeviceThatHasThem) {
  constexpr std::string_view wants =
      R"("wants": ["signed_zero_inf_nan_preserve"],)";
  for (auto [keys, hasControls] :
       {std::pair(wants, true), std::pair(wants, false),
        std::pair(std::string_view(), true)}) {
    driver.hasFloatControls = hasControls;
    ASSERT_OK(open(keys));
    ASSERT_OK(launch(add, upload({0}), 1, 1));
    ASSERT_OK(kernelDeviceWait(device));
    spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_3);
    std::string text;
    ASSERT_TRUE(tools.Validate(driver.module));
    ASSERT_TRUE(tools.Disassemble(driver.module, &text));
    EXPECT_EQ(text.find("SignedZeroInfNanPreserve 32") != std::string::npos,
              hasControls && !keys.empty());
  }
}

using FaultTest = ValidatedTest;

Status useEverything(KernelDevice &device) {
  KERNEL_TRY(kernelDeviceCreate(nullptr, &device));
  KernelFunction add = nullptr;
  KERNEL_TRY(load(device, makeBundle(makeVariant()), add));
  uint32_t word = 1;
  KernelBuffer data = nullptr;
  KernelImage image = nullptr;
  double milliseconds = 0;
  KERNEL_TRY(kernelBufferCreate(device, 4, &word, &data));
  KERNEL_TRY(
      kernelImageCreate(device, KERNEL_IMAGE_RGBA8, 1, 1, &word, &image));
  KERNEL_TRY(kernelTimerStart(device));
  KERNEL_TRY(launch(add, data, 1, 1));
  KERNEL_TRY(kernelTimerStop(device, &milliseconds));
  KERNEL_TRY(kernelBufferRead(data, 0, 4, &word));
  EXPECT_EQ(word, 2U);
  return {};
}

TEST_F(FaultTest, EachCallMayFail) {
  std::set<std::string> failed;
  for (unsigned call = 1;; ++call) {
    Interposer::reset().failingCall = call;
    driver.isSmallDiscreteGpu = true;
    KernelDevice device = nullptr;
    Status status = useEverything(device);
    kernelDeviceDestroy(device);
    if (driver.failedFunction.empty()) {
      ASSERT_OK(std::move(status));
      break;
    }
    EXPECT_TRUE(fails(std::move(status), KERNEL_STATUS_FAILURE,
                      driver.failedFunction + " failed"));
    failed.insert(driver.failedFunction);
  }
  EXPECT_GE(failed.size(), 31U);
}

TEST_F(FaultTest, AnUnknownDeviceIsNamed) {
  KernelDevice device = nullptr;
  EXPECT_TRUE(fails(kernelDeviceCreate("abacus", &device), KERNEL_STATUS_USAGE,
                    "no device 'abacus'; the devices are 0 ("));
}

} // namespace
