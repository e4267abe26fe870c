add_kernel_library(KernelSymbolic
  LoopView.cpp
  Ranges.cpp
  Spelling.cpp
  Term.cpp
  Trace.cpp
  TraceIds.cpp
  TraceLoops.cpp
  TracePreconditions.cpp
  TraceRecurrences.cpp
  TraceTickets.cpp
  LINK KernelUniformity)
