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
}

static Status parseWithPrecondition(std::string_view test, Layout &layout) {
  return parseLayout(concat(R"({"format": "kernelc-layout", "version": 1,
      "kernels": [{"name": "k", "stage": "compute", "parameters": [
        {"name": "n", "kind": "push_constant", "type": {"kind": "i32"},
         "offset": 0}],
        "variants": [{"name": "v", "module": 0, "entry_point": "k",
          "assumes": {"preconditions": [{"text": "t", "test": )",
                            test, "}]}}]}]}"),
                     layout);
}

TEST(Layout, APreconditionReadsOnlyWhatALaunchGives) {
  Layout layout;
  auto parse = [&](std::string_view leaf) {
    return parseWithPrecondition(
        concat(R"(["less", -1, {"text": "x", )", leaf, "}]"), layout);
  };
  ASSERT_OK(parse(R"("kind": "scalar", "parameter": "n")"));
  for (std::string_view leaf :
       {R"("kind": "scalar", "parameter": "n", "position": 1)",
        R"("kind": "scalar", "parameter": "m")",
        R"("kind": "length", "parameter": "n")",
        R"("kind": "workgroup_count", "axis": 3)"})
    EXPECT_TRUE(fails(parse(leaf), KERNEL_STATUS_USAGE, "reads 'x'")) << leaf;
  EXPECT_TRUE(fails(parseWithPrecondition(R"(["less", 1])", layout),
                    KERNEL_STATUS_USAGE, "takes 2 operands"));
}

TEST(Layout, AnUnknownClaimRulesItsVariantOut) {
  Layout layout;
  ASSERT_OK(parseWithPrecondition(R"(["not", ["prime", 7]])", layout));
  EXPECT_EQ(layout.kernels[0].variants[0].unknownRequirement, "prime");
}

TEST(Layout, PushConstantsFitBesideTheGrid) {
  auto parse = [](uint32_t offset, uint32_t gridOffset) {
    Layout layout;
    return parseLayout(concat(R"({"format": "kernelc-layout", "version": 1,
      "kernels": [{"name": "k", "stage": "compute", "parameters": [
        {"name": "p", "kind": "push_constant", "type": {"kind": "f64"},
         "offset": )",
                              offset, R"(}],
        "variants": [{"name": "v", "module": 0, "entry_point": "k",
          "dispatch": {"grid_offset": )",
                              gridOffset, "}}]}]}"),
                       layout);
  };
  ASSERT_OK(parse(8, 16));
  EXPECT_TRUE(fails(parse(8, 12), KERNEL_STATUS_USAGE,
                    "the grid cannot be at offset 12"));
  EXPECT_TRUE(fails(parse(252, 0), KERNEL_STATUS_USAGE,
                    "'p' does not fit in 256 bytes"));
}

static testing::AssertionResult isRefused(std::string_view json,
                                          std::string_view words) {
  Layout layout;
  return fails(parseLayout(json, layout), KERNEL_STATUS_USAGE, words);
}

/// A layout that has something of every kind.
static const std::string everything = R"({
  "format": "kernelc-layout", "version": 1, "kernels": [{
    "name": "k", "stage": "compute", "workgroup_size": [1, 1, 1],
    "uniform_blocks": [{"set": 0, "binding": 0, "size": 16}],
    "parameters": [
      {"name": "u", "kind": "uniform", "set": 0, "binding": 0, "offset": 0,
       "type": {"kind": "struct", "members": [{"offset": 0, "type": {
         "kind": "array", "length": 2, "stride": 4,
         "element": {"kind": "f32"}}}]}},
      {"name": "i", "kind": "storage_image", "set": 0, "binding": 1,
       "access": "read", "format": "r32f"}],
    "variants": [{
      "name": "v", "module": 0, "entry_point": "main", "shared_bytes": 0,
      "features": ["shaderInt64"], "wants": ["full_subgroups"],
      "assumes": {"vendor_id": 1, "capped_loops": true,
                  "scratch": {"set": 1, "bytes": 4}},
      "dispatch": {"merge": [1, 1, 1], "grid_offset": 0}}]}]})";

/// `everything`, with `value` for the first `key`.
static std::string replaceValue(std::string_view key, std::string_view value) {
  std::string json = everything, quoted = concat('"', key, "\":");
  return json.insert(json.find(quoted) + quoted.size(),
                     concat(value, ", \"former\":"));
}

TEST(Layout, MalformedJsonIsRefused) {
  for (size_t size = 0; size < everything.size(); ++size)
    ASSERT_TRUE(isRefused(everything.substr(0, size), "not valid JSON"))
        << size;
  EXPECT_TRUE(isRefused(everything + "x", "not valid JSON"));
  EXPECT_TRUE(isRefused(replaceValue("name", "\"\xFF\""), "not valid JSON"));
}

TEST(Layout, AByteOrderMarkIsPassedOver) {
  Layout layout;
  ASSERT_OK(parseLayout("\xEF\xBB\xBF" + everything, layout));
  EXPECT_EQ(layout.kernels.size(), 1U);
}

TEST(Layout, NumbersMustFit) {
  for (const char *number :
       {"4294967296", "18446744073709551616", "-1", "1.5", "1e3"})
    EXPECT_TRUE(isRefused(replaceValue("size", number),
                          "size: expected a whole number of 32 bits"));
  EXPECT_TRUE(isRefused(replaceValue("length", "18446744073709551615"),
                        "the type is too large"));
  EXPECT_TRUE(isRefused(replaceValue("size", "1e999"), "not valid JSON"));
}

TEST(Layout, ValuesOfTheWrongTypeAreRefused) {
  Layout layout;
  ASSERT_OK(parseLayout(replaceValue("name", R"("other")"), layout));
  EXPECT_EQ(layout.kernels[0].name, "other");
  for (const char *key :
       {"format",         "version",      "kernels",        "name",
        "workgroup_size", "parameters",   "uniform_blocks", "type",
        "members",        "element",      "length",         "access",
        "variants",       "features",     "wants",          "assumes",
        "vendor_id",      "capped_loops", "scratch",        "merge",
        "grid_offset"})
    for (const char *value : {"null", "0.5", "[null]", "[[], {}, 1]"})
      EXPECT_TRUE(isRefused(replaceValue(key, value), "")) << key << value;
  for (const char *document : {"null", "1", "\"format\"", "[]", "{}"})
    EXPECT_TRUE(isRefused(document, "the key \"format\" is missing"));
}

TEST(Layout, NestingIsBounded) {
  auto nestArrays = [](unsigned depth) {
    std::string type;
    for (unsigned level = 0; level < depth; ++level)
      type += R"({"kind": "array", "length": 1, "stride": 4, "element": )";
    return replaceValue(
        "element", concat(type, R"({"kind": "f32"})", std::string(depth, '}')));
  };
  Layout layout;
  ASSERT_OK(parseLayout(nestArrays(1000), layout));
  EXPECT_TRUE(isRefused(nestArrays(100000), "1024 levels of nesting"));
  EXPECT_TRUE(isRefused(std::string(100000, '['), "not valid JSON"));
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
