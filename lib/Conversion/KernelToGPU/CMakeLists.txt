add_kernel_library(KernelToGPU
  KernelToGPU.cpp
  UpstreamElimination.cpp
  HEADERS Conversion/Carry.h Conversion/Passes.h
  LINK KernelUtils)
