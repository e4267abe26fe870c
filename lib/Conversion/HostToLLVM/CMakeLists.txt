add_kernel_library(KernelHostToLLVM
  DeviceOps.cpp
  HostToLLVM.cpp
  Lowering.cpp
  ObjectOps.cpp
  LINK KernelHostDialect KernelRuntime)
