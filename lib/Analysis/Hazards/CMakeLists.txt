add_kernel_library(KernelHazards
  Conflicts.cpp
  Cover.cpp
  Families.cpp
  HandOvers.cpp
  Hazards.cpp
  Meeting.cpp
  PathScan.cpp
  LINK KernelSolver)
