# The op and pass references. A test compares the pages here with these.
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
  add_custom_command(OUTPUT ${page}.md
    COMMAND ${CMAKE_COMMAND} -DPAGE=${page}.md -DTITLE=${title} "-DPARTS=${parts}"
      -P ${PROJECT_SOURCE_DIR}/cmake/JoinReference.cmake
    DEPENDS ${parts} ${PROJECT_SOURCE_DIR}/cmake/JoinReference.cmake
    VERBATIM)
  add_custom_target(kernel-${page}-reference ALL DEPENDS ${page}.md)
endfunction()

kernel_reference(ops Ops PARTS
  Dialect/Kernel/IR/KernelOps.td "-gen-dialect-doc -dialect=kernel"
  Dialect/Host/HostOps.td "-gen-dialect-doc -dialect=host")
file(GLOB_RECURSE pass_files RELATIVE ${PROJECT_SOURCE_DIR}/include/kernel
  ${PROJECT_SOURCE_DIR}/include/kernel/*/Passes.td)
list(SORT pass_files ORDER DESCENDING)
list(TRANSFORM pass_files APPEND ";-gen-pass-doc")
kernel_reference(passes Passes PARTS ${pass_files})
