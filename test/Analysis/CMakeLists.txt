find_package(GTest REQUIRED)

add_kernel_tool(kernel-solver-tests SolverTest.cpp LINK KernelSolver GTest::gtest_main)
add_test(NAME solver COMMAND kernel-solver-tests --gtest_brief=1)
