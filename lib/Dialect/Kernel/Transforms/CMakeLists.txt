add_kernel_library(KernelTransforms
  BuildSSA.cpp
  CheckOps.cpp
  CheckRaces.cpp
  CheckUniformity.cpp
  CompleteBarriers.cpp
  Demote.cpp
  ExpandChecks.cpp
  Inline.cpp
  MarkUniformLoads.cpp
  PrintHazards.cpp
  PrintUniformity.cpp
  Simplify.cpp
  Slots.cpp
  SplitComposites.cpp
  StoreZeros.cpp
  LINK KernelAnalysis KernelDialect)
