add_subdirectory(Dialect/Kernel/IR)
