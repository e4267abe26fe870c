add_subdirectory(Conversion)
add_subdirectory(Dialect/Host)
add_subdirectory(Dialect/Kernel/IR)
add_subdirectory(Dialect/Kernel/Transforms)
