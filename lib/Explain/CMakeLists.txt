add_kernel_library(KernelExplain
  Explanation.cpp
  Page.cpp
  Remarks.cpp
  Text.cpp
  VerdictJSON.cpp
  Verdicts.cpp
  LINK KernelRaces)
