add_kernel_library(KernelGPUToSPIRV
  Arithmetic.cpp
  ControlFlow.cpp
  GPUToSPIRV.cpp
  Globals.cpp
  KernelOps.cpp
  LINK KernelDialect)
