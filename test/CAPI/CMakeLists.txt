find_package(Threads REQUIRED)
foreach(name compiler launch study)
  add_executable(kernel-${name}-tests ${name}.c)
  target_link_libraries(kernel-${name}-tests
    PRIVATE KernelCompilerShared KernelRuntimeShared Threads::Threads)
  add_test(NAME ${name} COMMAND kernel-${name}-tests)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT KERNEL_VALIDATE=1)
endforeach()
