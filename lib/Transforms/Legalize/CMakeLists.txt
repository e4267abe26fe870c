add_kernel_library(KernelLegalize
  BuildSSA.cpp
  CheckOps.cpp
  Demote.cpp
  GroupExits.cpp
  Inline.cpp
  Slots.cpp
  SplitComposites.cpp
  HEADERS Transforms/Passes.h
  LINK KernelDialect)
