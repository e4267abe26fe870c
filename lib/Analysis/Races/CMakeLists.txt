add_kernel_library(KernelRaces
  Choices.cpp
  Inputs.cpp
  Proof.cpp
  Races.cpp
  Replay.cpp
  ReplayAtomics.cpp
  ReplayFloats.cpp
  ReplayMemory.cpp
  ReplayObstacles.cpp
  ReplayOrder.cpp
  ReplayRaces.cpp
  ReplaySubgroups.cpp
  ReplayValues.cpp
  Report.cpp
  Witness.cpp
  WitnessSearch.cpp
  LINK KernelHazards)
