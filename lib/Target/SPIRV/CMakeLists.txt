add_kernel_library(KernelTargetSPIRV
  Layout.cpp
  Serialize.cpp
  LINK KernelDialect)
