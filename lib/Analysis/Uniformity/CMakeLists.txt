add_kernel_library(KernelUniformity
  Dependencies.cpp
  Uniformity.cpp
  LINK KernelDialect)
