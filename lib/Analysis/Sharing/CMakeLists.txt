add_kernel_library(KernelSharing
  IndexRules.cpp
  IndexTerms.cpp
  Matches.cpp
  SharedFlow.cpp
  TreeAnalysis.cpp
  TreeFinder.cpp
  WorkgroupDependence.cpp
  LINK KernelHazards KernelUtils)
