add_kernel_library(KernelFromGPU
  Collectives.cpp
  GPUToKernel.cpp
  Kernels.cpp
  MemRefAccesses.cpp
  MemRefs.cpp
  Vectors.cpp
  LINK KernelLegalize KernelToGPU)
