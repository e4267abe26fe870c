find_package(GTest REQUIRED)

add_kernel_tool(kernel-solver-tests Analysis/Solver/SolverTest.cpp
  LINK KernelSolver GTest::gtest_main)
add_test(NAME solver COMMAND kernel-solver-tests --gtest_brief=1)

add_subdirectory(Runtime)

# The script reads Ninja's records, so its test needs Ninja.
if(CMAKE_GENERATOR STREQUAL "Ninja")
  add_test(NAME affected
    COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/Tools/affected_test.py)
  set_tests_properties(affected PROPERTIES ENVIRONMENT CC=${CMAKE_C_COMPILER})
endif()
