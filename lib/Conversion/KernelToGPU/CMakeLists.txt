add_kernel_library(KernelToGPU
  GPUToKernel.cpp
  KernelToGPU.cpp
  UpstreamElimination.cpp
  HEADERS Conversion/Passes.h
  LINK KernelUtils)
