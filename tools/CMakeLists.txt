add_compile_definitions(KERNEL_VERSION="${PROJECT_VERSION}")
add_subdirectory(kernel-opt)
add_subdirectory(kernel-translate)
add_subdirectory(kernelc)
