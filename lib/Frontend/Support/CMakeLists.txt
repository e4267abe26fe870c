add_kernel_library(KernelFrontendSupport
  Geometry.cpp
  Import.cpp
  Words.cpp
  HEADERS Frontend/Geometry.h Frontend/Import.h Frontend/Limits.h Frontend/Words.h
  LINK KernelDialect)
