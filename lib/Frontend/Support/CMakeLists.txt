add_kernel_library(KernelFrontendSupport
  Geometry.cpp
  Import.cpp
  HEADERS Frontend/Geometry.h Frontend/Import.h Frontend/Limits.h
  LINK KernelDialect)
