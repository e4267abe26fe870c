# The op and pass references. A test compares the pages here with these.

# kernel_reference(PAGE TITLE PARTS FILE.td "FLAGS" [FILE.td "FLAGS"]...)
function(kernel_reference page title)
  cmake_parse_arguments(ARG "" "" "PARTS" ${ARGN})
  set(parts)
  while(ARG_PARTS)
    list(POP_FRONT ARG_PARTS source flags)
    separate_arguments(flags)
    string(MAKE_C_IDENTIFIER ${source} part)
    set(LLVM_TARGET_DEFINITIONS ${PROJECT_SOURCE_DIR}/include/kernel/${source})
    mlir_tablegen(${part}.md ${flags})
    list(APPEND parts ${CMAKE_CURRENT_BINARY_DIR}/${part}.md)
  endwhile()
  add_custom_command(OUTPUT ${page}
    COMMAND ${CMAKE_COMMAND} -DPAGE=${page} -DTITLE=${title} "-DPARTS=${parts}"
      -P ${PROJECT_SOURCE_DIR}/cmake/JoinReference.cmake
    DEPENDS ${parts} ${PROJECT_SOURCE_DIR}/cmake/JoinReference.cmake
    VERBATIM)
endfunction()

kernel_reference(ops.md Ops PARTS
  Dialect/Kernel/IR/KernelOps.td "-gen-dialect-doc -dialect=kernel"
  Dialect/Host/HostOps.td "-gen-dialect-doc -dialect=host")
add_custom_target(kernel-ops-reference ALL DEPENDS ops.md)

file(GLOB_RECURSE pass_files RELATIVE ${PROJECT_SOURCE_DIR}/include/kernel
  ${PROJECT_SOURCE_DIR}/include/kernel/*/Passes.td)
list(SORT pass_files ORDER DESCENDING)
list(TRANSFORM pass_files APPEND ";-gen-pass-doc")
kernel_reference(pass-descriptions.md Passes PARTS ${pass_files})

# Each pass's example is a case of its lit test, run through kernel-opt.
set(tests ${PROJECT_SOURCE_DIR}/test)
set(script ${CMAKE_CURRENT_SOURCE_DIR}/pass_examples.py)
file(GLOB_RECURSE ir_tests CONFIGURE_DEPENDS ${tests}/*.mlir)
add_custom_command(OUTPUT passes.md
  COMMAND ${KERNEL_PYTHON} ${script} pass-descriptions.md -o passes.md
    --kernel-opt $<TARGET_FILE:kernel-opt> --tests ${tests}
  DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/pass-descriptions.md ${script} ${ir_tests}
    kernel-opt
  VERBATIM)
# Without the tests, it is built only when asked for.
if(KERNEL_BUILD_TESTS)
  set(in_default_build ALL)
endif()
add_custom_target(kernel-passes-reference ${in_default_build}
  DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/passes.md)
