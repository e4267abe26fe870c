add_kernel_library(KernelSymbolic
  LoopView.cpp
  Term.cpp
  Trace.cpp
  TraceLoops.cpp
  LINK KernelUniformity)
