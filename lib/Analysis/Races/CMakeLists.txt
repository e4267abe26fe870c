add_kernel_library(KernelRaces
  Races.cpp
  Replay.cpp
  ReplayMemory.cpp
  Witness.cpp
  LINK KernelHazards)
