add_kernel_library(KernelTuning
  FlattenBranches.cpp
  ForwardShared.cpp
  LocalTerms.cpp
  MergeCost.cpp
  MergeEmission.cpp
  MergePreparation.cpp
  MergeWorkgroups.cpp
  Profile.cpp
  ReplaceTrees.cpp
  ReuseLoads.cpp
  SpreadBanks.cpp
  WidenLoads.cpp
  HEADERS Transforms/Passes.h
  LINK KernelExplain KernelScalar KernelSharing)
