add_kernel_library(KernelExplain
  Explanation.cpp
  Page.cpp
  Remarks.cpp
  Text.cpp
  LINK KernelRaces)
