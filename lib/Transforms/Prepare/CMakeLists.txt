add_kernel_library(KernelPrepare
  ClearVariables.cpp
  CompleteBarriers.cpp
  EmulateInstructions.cpp
  ExpandChecks.cpp
  FlattenWorkgroup.cpp
  HideResults.cpp
  HideWideCounters.cpp
  SpillVariables.cpp
  StoreZeros.cpp
  SuitLavapipe.cpp
  TieSubgroups.cpp
  HEADERS Transforms/Passes.h
  LINK KernelScalar KernelSymbolic KernelUtils)
