add_kernel_library(KernelSharing
  IndexRules.cpp
  IndexTerms.cpp
  SharedFlow.cpp
  TreeAnalysis.cpp
  WorkgroupDependence.cpp
  LINK KernelHazards KernelUtils)
