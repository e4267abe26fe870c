//===- LayoutTest.cpp - Layouts, bundles and numbers ----------------------===//

#include "Fixture.h"
#include "kernel-runtime/Numbers.h"

#include <cmath>

using namespace kernel::runtime;
using namespace kernel::runtime::test;

TEST(Layout, ABundleCutAnywhereIsRefused) {
  std::string bytes = makeBundle(makeVariant());
  Bundle bundle;
  ASSERT_OK(unpackBundle(bytes, bundle));
  for (size_t size = 0; size < bytes.size(); ++size)
    ASSERT_TRUE(unpackBundle(bytes.substr(0, size), bundle).failed()) << size;
}

TEST(Layout, FaultsAreNamed) {
  auto unpack = [](std::string_view parameter) {
    Bundle bundle;
    return unpackBundle(
        makeBundle(makeVariant(), concat(R"(, {"name": "\u00e9", "set": 1, )",
                                         parameter, "}")),
        bundle);
  };
  EXPECT_TRUE(fails(unpack(R"("binding": 0, "kind": "uniform", "offset": 12,
      "type": {"kind": "f64"})"),
                    KERNEL_STATUS_USAGE, "'\u00e9' lies in no uniform block"));
  EXPECT_TRUE(
      fails(unpack(R"("binding": 1, "kind": "storage_image", "access": "read",
      "format": "r32f")"),
            KERNEL_STATUS_USAGE, "set 1, binding 1 is used twice"));
  EXPECT_TRUE(fails(unpack(R"("binding": -1, "kind": "uniform")"),
                    KERNEL_STATUS_USAGE, "binding: expected a whole number"));
  Layout layout;
  EXPECT_TRUE(fails(
      parseLayout(R"({"format": "kernelc-layout", "version": 2})", layout),
      KERNEL_STATUS_USAGE, "version 2"));
  EXPECT_TRUE(fails(parseLayout(std::string(100000, '['), layout),
                    KERNEL_STATUS_USAGE, "nesting"));
}

TEST(Numbers, EveryHalfReadsBack) {
  for (uint32_t bits = 0; bits <= 0xffff; ++bits) {
    if (std::isnan(halfToFloat(bits)))
      continue;
    std::string text;
    appendHalf(text, bits);
    ASSERT_EQ(roundToHalf(std::stod(text)), bits) << text;
  }
}

TEST(Numbers, HalvesRoundToEven) {
  EXPECT_EQ(halfToFloat(roundToHalf(2049)), 2048);
  EXPECT_EQ(halfToFloat(roundToHalf(2051)), 2052);
  EXPECT_EQ(halfToFloat(roundToHalf(65520)), INFINITY);
}
