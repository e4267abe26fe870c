//===- Fixture.h - A kernel and a device for the runtime's tests ----------===//

#ifndef KERNEL_UNITTESTS_RUNTIME_FIXTURE_H
#define KERNEL_UNITTESTS_RUNTIME_FIXTURE_H

#include "Interposer.h"
#include "kernel-runtime/Layout.h"

#include <gtest/gtest.h>

namespace kernel::runtime::test {

/// A bundle of the kernel `add`, whose workgroups have `invocations`. With `i`
/// as the workgroup, each does `data[i] += amount` if `data` is that long.
/// `variants` is the JSON of its variants; `extra` is that of more parameters,
/// each after a comma.
std::string makeBundle(std::string_view variants, std::string_view extra = "",
                       uint32_t invocations = 1, bool takesGrid = true);

/// The JSON of a variant that takes the grid. `keys`, each followed by a comma,
/// add to its own or replace them.
std::string makeVariant(std::string_view keys = "");

::testing::AssertionResult succeeds(Status status);
::testing::AssertionResult fails(Status status, KernelStatusCode code,
                                 std::string_view text);

/// Turns on validation, and fails the test if anything reaches stderr, which is
/// where messages about leaks go.
class ValidatedTest : public ::testing::Test {
protected:
  void SetUp() override;
  void TearDown() override;

  Interposer &driver = Interposer::reset();
};

} // namespace kernel::runtime::test

#define ASSERT_OK(call) ASSERT_TRUE(::kernel::runtime::test::succeeds(call))

#endif // KERNEL_UNITTESTS_RUNTIME_FIXTURE_H
