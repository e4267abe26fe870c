add_kernel_library(KernelGPUToSPIRV
  Arithmetic.cpp
  Contraction.cpp
  ControlFlow.cpp
  Elementary.cpp
  Floats.cpp
  GPUToSPIRV.cpp
  Globals.cpp
  KernelOps.cpp
  Number.cpp
  NarrowIntegers.cpp
  Prints.cpp
  HEADERS Conversion/Passes.h
  LINK KernelUtils)
