add_kernel_library(KernelTuning
  AssumeAligned.cpp
  BlockEmitter.cpp
  Coarsen.cpp
  CoarsenCost.cpp
  CoarsenEmission.cpp
  CompleteStores.cpp
  Contraction.cpp
  Dealings.cpp
  FlattenBranches.cpp
  FoldingBuilder.cpp
  ForwardShared.cpp
  GroupTrips.cpp
  HoistLoads.cpp
  InStep.cpp
  KeepRows.cpp
  LocalTerms.cpp
  MatrixBlocks.cpp
  MergeCost.cpp
  MergeEmission.cpp
  MergePreparation.cpp
  MergeWorkgroups.cpp
  Phases.cpp
  Profile.cpp
  ReadAhead.cpp
  RegisterBlocks.cpp
  RemoveTiles.cpp
  ReplaceTrees.cpp
  Reshaping.cpp
  ReuseLoads.cpp
  Runs.cpp
  ShareBytes.cpp
  Speculation.cpp
  SplitStructs.cpp
  SpreadBanks.cpp
  StageTiles.cpp
  TreeEmitter.cpp
  Unstage.cpp
  WidenLoads.cpp
  HEADERS Transforms/Passes.h
  LINK KernelBarriers KernelExplain KernelScalar KernelSharing)

file(READ nvidia.mlir text)
file(CONFIGURE OUTPUT nvidia.mlir.inc CONTENT "R\"mlir(@text@)mlir\"" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS nvidia.mlir)
target_include_directories(KernelTuning SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
