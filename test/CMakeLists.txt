find_program(KERNEL_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${KERNEL_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR})
add_subdirectory(Runtime)
