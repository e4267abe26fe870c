add_kernel_library(KernelChecks
  CheckRaces.cpp
  CheckUniformity.cpp
  InPlace.cpp
  MarkUniformLoads.cpp
  PrintHazards.cpp
  PrintMeetings.cpp
  PrintTrace.cpp
  PrintUniformity.cpp
  HEADERS Transforms/Passes.h
  LINK KernelRaces KernelUtils)
