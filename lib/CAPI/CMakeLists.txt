add_kernel_library(KernelCAPI
  Compiler.cpp
  Handle.cpp
  Interpreter.cpp
  Study.cpp
  LINK KernelDriver)
target_compile_definitions(KernelCAPI PRIVATE KERNEL_VERSION="${PROJECT_VERSION}")

# With the statuses, a program that only compiles needs no other library.
add_c_library(KernelCompilerShared kernelc KernelCAPI
  kernelCompil* kernelInterpreter* kernelStatus*)
target_link_libraries(KernelCompilerShared PRIVATE KernelStaticMLIR)
