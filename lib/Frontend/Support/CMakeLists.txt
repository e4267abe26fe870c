add_kernel_library(KernelFrontendSupport
  Geometry.cpp
  Import.cpp
  SourceIndex.cpp
  Words.cpp
  HEADERS Frontend/Geometry.h Frontend/Import.h Frontend/Limits.h
    Frontend/SourceIndex.h Frontend/Words.h
  LINK KernelDialect)
