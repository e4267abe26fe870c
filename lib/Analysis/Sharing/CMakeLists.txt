add_kernel_library(KernelSharing
  SharedFlow.cpp
  TreeAnalysis.cpp
  WorkgroupDependence.cpp
  LINK KernelHazards KernelUtils)
