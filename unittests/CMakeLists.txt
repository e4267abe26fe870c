find_package(GTest REQUIRED)

# One program for the compiler, so that MLIR is linked once.
add_kernel_tool(kernel-solver-tests
  Analysis/Solver/EnumeratorTest.cpp
  Analysis/Solver/SearchTest.cpp
  Analysis/Solver/SolverTest.cpp
  Analysis/Symbolic/TermTest.cpp
  Dialect/Kernel/IR/OperatorTest.cpp
  Support/Reference.cpp
  Support/Sampler.cpp
  LINK KernelSolver GTest::gtest_main)
target_include_directories(kernel-solver-tests-main PRIVATE
  . ${PROJECT_SOURCE_DIR}/lib/Analysis/Solver)
add_test(NAME solver COMMAND kernel-solver-tests --gtest_brief=1)

add_subdirectory(Runtime)

# The script reads Ninja's records, so its test needs Ninja.
if(CMAKE_GENERATOR STREQUAL "Ninja")
  add_test(NAME affected
    COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/Tools/affected_test.py)
  set_tests_properties(affected PROPERTIES ENVIRONMENT CC=${CMAKE_C_COMPILER})
endif()
