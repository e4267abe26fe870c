add_kernel_library(KernelUtils
  Branches.cpp
  Clearing.cpp
  Combiners.cpp
  Fences.cpp
  FloatAtomics.cpp
  Ids.cpp
  LINK KernelDialect)
