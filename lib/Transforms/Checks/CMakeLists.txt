add_kernel_library(KernelChecks
  CheckRaces.cpp
  CheckUniformity.cpp
  MarkUniformLoads.cpp
  PrintHazards.cpp
  PrintUniformity.cpp
  HEADERS Transforms/Passes.h
  LINK KernelRaces KernelUtils)
