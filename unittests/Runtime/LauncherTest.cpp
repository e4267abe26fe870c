//===- LauncherTest.cpp - Arguments, printing and files -------------------===//

#include "kernel-runtime/Launcher.h"
#include "Fixture.h"

#include <filesystem>
#include <fstream>
#include <unistd.h>

using namespace kernel::runtime;
using namespace kernel::runtime::test;
using namespace std::string_literals;

static std::string buffer(std::string_view element, int stride) {
  return concat(
      R"("kind": "storage_buffer", "type": {"kind": "array", "stride": )",
      stride, R"(, "element": )", element, "}");
}

static std::string scalars(std::string_view kind, int stride = 4) {
  return buffer(concat(R"({"kind": ")", kind, "\"}"), stride);
}

static const std::string vectors = buffer(
    R"({"kind": "vector", "length": 3, "stride": 4, "element": {"kind": "f32"}})",
    16);
static const std::string pairs = buffer(R"({"kind": "struct", "members": [
    {"offset": 0, "type": {"kind": "i32"}}, {"offset": 4, "type": {"kind": "f32"}}]})",
                                        8);
static const std::string image =
    R"("kind": "storage_image", "format": "rgba8")";

namespace {

class LauncherTest : public ValidatedTest {
protected:
  void SetUp() override {
    ValidatedTest::SetUp();
    std::filesystem::create_directory(folder);
    ASSERT_OK(kernelDeviceCreate(nullptr, &device));
  }
  void TearDown() override {
    std::filesystem::remove_all(folder);
    kernelDeviceDestroy(device);
    ValidatedTest::TearDown();
  }

  /// What is printed when `value` is given to a parameter that the kernel does
  /// not touch; or the error.
  std::string echo(const std::string &parameter, const std::string &value,
                   const std::string &savePath = "") {
    std::string bundle = makeBundle(
        makeVariant(),
        concat(R"(, {"name": "x", "access": "read", "set": 0, "binding": 1, )",
               parameter, "}"));
    LaunchOptions options = {
        .groups = Extent{1, 1, 1},
        .arguments = {{"amount", "1"}, {"data", "0"}, {"X", value}},
        .prints = {"x"}};
    if (!savePath.empty())
      options.saves = {{"x", savePath}};
    ::testing::internal::CaptureStdout();
    Status status = runLaunch(bundle, options, device);
    std::string output = ::testing::internal::GetCapturedStdout();
    return status.failed() ? status.message()
                           : output.substr(0, output.size() - 1);
  }

  std::string writeNumPy(char version, const std::string &header,
                         const std::string &data) {
    std::string path = folder + "/in.npy";
    std::ofstream(path, std::ios::binary)
        << "\x93NUMPY" << version << '\0' << static_cast<char>(header.size())
        << std::string(version == 1 ? 1 : 3, '\0') << header << data;
    return "@" + path;
  }

  std::string folder =
      concat(::testing::TempDir(), "kernel-launcher-", getpid());
  KernelDevice device = nullptr;
};

#define EXPECT_HOLDS(text, part)                                               \
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, part, text)

TEST_F(LauncherTest, EachFormOfArgument) {
  EXPECT_EQ(echo(scalars("i32"), "-1,+2, 0x10"), "x: -1 2 16");
  EXPECT_EQ(echo(scalars("u64", 8), "18446744073709551615"),
            "x: 18446744073709551615");
  EXPECT_EQ(echo(scalars("f32"), "2,0.1,1e10,-inf,nan"),
            "x: 2.0 0.1 10000000000.0 -inf NaN");
  EXPECT_EQ(echo(scalars("f16", 2), "0.1,65504"), "x: 0.1 65504.0");
  EXPECT_EQ(echo(scalars("bool"), "1,false"), "x: 1 0");
  EXPECT_EQ(echo(scalars("u32"), "zeros:0"), "x:");
  EXPECT_EQ(echo(vectors, "iota:6"), "x: 0.0 1.0 2.0 3.0 4.0 5.0");
  EXPECT_EQ(echo(pairs, "fill:2:7"), "x: 7 7.0");
  EXPECT_EQ(echo(image, "iota:2x1"), "x: 0 1 2 3 4 5 6 7");
  EXPECT_EQ(echo(image, "1x1:255,0,1,2"), "x: 255 0 1 2");
  // SplitMix64's first output from the seed 0.
  EXPECT_EQ(echo(scalars("u64", 8), "random:1"),
            concat("x: ", 0xe220a8397b1dcdaf));
}

TEST_F(LauncherTest, ABadArgumentIsNamed) {
  EXPECT_HOLDS(echo(scalars("u32"), "1,-1"),
               "--arg X: scalar 1: -1 does not fit u32");
  EXPECT_HOLDS(echo(scalars("i32"), "1.5"), "1.5 does not fit i32");
  EXPECT_HOLDS(echo(scalars("f32"), "1e39"), "beyond the range of f32");
  EXPECT_HOLDS(echo(scalars("f32"), "1,,2"), "'' is not a number");
  EXPECT_HOLDS(echo(vectors, "zeros:4"), "a multiple of 3, and got 4");
  EXPECT_HOLDS(echo(vectors, "ones:3"), "expected numbers, zeros:N");
  EXPECT_HOLDS(echo(vectors, "iota:3000000000000"), "and the device allows");
  EXPECT_HOLDS(echo(vectors, "@" + folder + "/absent"), "cannot read");
  EXPECT_HOLDS(echo(image, "zeros:4"), "WxH");
  EXPECT_TRUE(
      fails(runLaunch(makeBundle(makeVariant()), {.groups = Extent{1, 1, 1}}),
            KERNEL_STATUS_USAGE,
            "missing the argument 'amount', which takes one u32"));
}

TEST_F(LauncherTest, NumPyFilesOfEveryKindAreRead) {
  std::string matrix =
      "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }";
  std::string columns = "\0\1\0\4\0\2\0\5\0\3\xff\xfa"s;
  for (char version : {1, 2, 3})
    EXPECT_EQ(echo(scalars("i32"), writeNumPy(version, matrix, columns)),
              "x: 1 2 3 4 5 -6");
  EXPECT_HOLDS(echo(scalars("u32"), writeNumPy(1, matrix, columns)),
               "-6 does not fit");
  EXPECT_HOLDS(echo(scalars("i32"), writeNumPy(1, matrix, "\0\1"s)),
               "cut short");
  EXPECT_HOLDS(echo(scalars("i32"), writeNumPy(4, matrix, columns)),
               "version 4");
  EXPECT_EQ(echo(scalars("f32"),
                 writeNumPy(
                     1, "{'descr': '<f8', 'fortran_order': False, 'shape': ()}",
                     "\0\0\0\0\0\0\xf8\x3f"s)),
            "x: 1.5");
  EXPECT_HOLDS(
      echo(scalars("f32"),
           writeNumPy(
               1, "{'descr': '<c8', 'fortran_order': False, 'shape': ()}", "")),
      "'<c8'");
}

TEST_F(LauncherTest, WhatIsSavedReadsBack) {
  for (const std::string &path : {folder + "/out.npy", folder + "/out.bin"}) {
    for (const std::string &parameter :
         {scalars("bool"), scalars("f16", 2), vectors, pairs}) {
      std::string printed = echo(parameter, "random:6:1", path);
      EXPECT_EQ(printed.substr(0, 3), "x: ");
      EXPECT_EQ(echo(parameter, "@" + path), printed);
    }
  }
  std::string printed = echo(image, "iota:2x3", folder + "/out.npy");
  EXPECT_EQ(echo(image, "@" + folder + "/out.npy"), printed);
  EXPECT_EQ(std::filesystem::file_size(folder + "/out.npy"), 128U + 24);
  EXPECT_HOLDS(echo(image, "iota:2x3", folder + "/absent/out.npy"),
               "cannot write");
}

TEST_F(LauncherTest, ABenchmarkPrintsTheResultOfOneLaunch) {
  std::string bundle = makeBundle(makeVariant());
  const char *words[] = {"add",      "--groups=2",        "--arg",
                         "amount=5", "--arg=data=iota:3", "--print",
                         "data",     "--benchmark",       "3"};
  ::testing::internal::CaptureStdout();
  int status = kernelLauncherMain({bundle.data(), bundle.size()},
                                  std::size(words), words);
  std::string printed = ::testing::internal::GetCapturedStdout();
  EXPECT_HOLDS(printed, "data: 5 6 2\nadd: median ");
  EXPECT_HOLDS(printed, "); the first launch took ");
  EXPECT_EQ(status, 0);
}

} // namespace
