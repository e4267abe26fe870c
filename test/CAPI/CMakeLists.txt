find_package(Threads REQUIRED)
add_executable(kernel-compiler-tests compiler.c)
target_link_libraries(kernel-compiler-tests
  PRIVATE KernelCompilerShared KernelRuntimeShared Threads::Threads)
add_test(NAME compiler COMMAND kernel-compiler-tests)
set_tests_properties(compiler PROPERTIES ENVIRONMENT KERNEL_VALIDATE=1)
