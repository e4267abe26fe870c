add_executable(kernel-runtime-tests
  DeviceTest.cpp
  Fixture.cpp
  Interposer.cpp
  LauncherTest.cpp
  LayoutTest.cpp)
target_link_libraries(kernel-runtime-tests
  PRIVATE KernelRuntime KernelVolk SPIRV-Tools-static GTest::gtest_main
          nlohmann_json::nlohmann_json)
add_test(NAME runtime COMMAND kernel-runtime-tests --gtest_brief=1)
