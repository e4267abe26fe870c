add_kernel_library(KernelAnalysis
  Conflicts.cpp
  Cover.cpp
  Enumerator.cpp
  Formula.cpp
  Hazards.cpp
  Operator.cpp
  PathScan.cpp
  Races.cpp
  Replay.cpp
  ReplayMemory.cpp
  Solver.cpp
  Term.cpp
  Trace.cpp
  TraceLoops.cpp
  Uniformity.cpp
  Witness.cpp
  LINK KernelDialect)
