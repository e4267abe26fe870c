add_kernel_library(KernelToGPU
  GPUToKernel.cpp
  KernelToGPU.cpp
  LINK KernelDialect)
