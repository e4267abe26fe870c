add_kernel_library(KernelGPUToSPIRV
  Arithmetic.cpp
  Contraction.cpp
  ControlFlow.cpp
  Elementary.cpp
  Floats.cpp
  Fragments.cpp
  GPUToSPIRV.cpp
  Globals.cpp
  KernelOps.cpp
  MemoryModel.cpp
  NarrowIntegers.cpp
  Number.cpp
  Prints.cpp
  HEADERS Conversion/Passes.h
  LINK KernelUtils)
