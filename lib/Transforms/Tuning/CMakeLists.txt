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

file(READ nvidia.mlir text)
file(CONFIGURE OUTPUT nvidia.mlir.inc CONTENT "R\"mlir(@text@)mlir\"" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS nvidia.mlir)
target_include_directories(KernelTuning SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
