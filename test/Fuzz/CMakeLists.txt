# Every build compiles the targets, so that they stay whole. Only one that
# is instrumented for libFuzzer links them.
function(add_fuzzer name source)
  add_kernel_library(${name}-main ${source} LINK ${ARGN})
  if(KERNEL_FUZZERS)
    add_executable(${name} $<TARGET_OBJECTS:${name}-main>)
    target_link_libraries(${name} PRIVATE ${ARGN} KernelStaticMLIR)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  endif()
endfunction()

add_fuzzer(fuzz-miri FuzzSource.cpp KernelDriver SPIRV-Tools-static)
target_compile_definitions(fuzz-miri-main PRIVATE FUZZED_FILE="input.mi")
add_fuzzer(fuzz-clsl FuzzSource.cpp KernelDriver SPIRV-Tools-static)
target_compile_definitions(fuzz-clsl-main PRIVATE FUZZED_FILE="input.lisp")
add_fuzzer(fuzz-spirv FuzzSPIRV.cpp KernelDriver SPIRV-Tools-static)
add_fuzzer(fuzz-npy FuzzNumPy.cpp KernelRuntime)
target_include_directories(fuzz-npy-main PRIVATE ${PROJECT_SOURCE_DIR}/runtime/lib)
