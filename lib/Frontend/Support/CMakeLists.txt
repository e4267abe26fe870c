add_kernel_library(KernelFrontendSupport
  Geometry.cpp
  Import.cpp
  LINK KernelDialect)
