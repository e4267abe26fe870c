add_kernel_library(KernelToGPU
  GPUToKernel.cpp
  KernelToGPU.cpp
  UpstreamElimination.cpp
  LINK KernelTransforms)
