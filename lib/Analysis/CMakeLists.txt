add_kernel_library(KernelAnalysis
  Uniformity.cpp
  LINK KernelDialect)
