add_kernel_library(KernelFromGPU
  Collectives.cpp
  GPUToKernel.cpp
  Indices.cpp
  Kernels.cpp
  MemRefAccesses.cpp
  MemRefs.cpp
  Vectors.cpp
  LINK KernelLegalize KernelToGPU)
