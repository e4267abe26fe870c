add_kernel_library(KernelRaces
  Proof.cpp
  Races.cpp
  Remedy.cpp
  Replay.cpp
  ReplayMemory.cpp
  Witness.cpp
  LINK KernelHazards)
