add_kernel_library(KernelBarriers
  BarrierChoice.cpp
  DemoteBarriers.cpp
  DoubleBuffer.cpp
  DropZeroing.cpp
  InsertBarriers.cpp
  MoveBarriers.cpp
  Placement.cpp
  RemoveBarriers.cpp
  WeakenBarriers.cpp
  HEADERS Transforms/Passes.h
  LINK KernelExplain KernelSharing)
