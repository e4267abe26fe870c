add_kernel_library(KernelSymbolic
  LoopView.cpp
  Spelling.cpp
  Term.cpp
  Trace.cpp
  TraceLoops.cpp
  LINK KernelUniformity)
