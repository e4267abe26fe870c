add_kernel_library(KernelCAPI Compiler.cpp LINK KernelDriver)
target_compile_definitions(KernelCAPI PRIVATE KERNEL_VERSION="${PROJECT_VERSION}")

add_c_library(KernelCompilerShared kernelc KernelCAPI
  "kernelCompil*")
target_link_libraries(KernelCompilerShared PRIVATE KernelStaticMLIR)
