add_kernel_library(KernelScalar
  AllowReassociation.cpp
  FuseProducts.cpp
  MergeCommonOps.cpp
  RaiseLoops.cpp
  Simplify.cpp
  UnrollLoops.cpp
  UseRanges.cpp
  HEADERS Transforms/Passes.h
  LINK KernelSolver KernelUtils)
