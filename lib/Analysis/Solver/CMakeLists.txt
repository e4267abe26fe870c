add_kernel_library(KernelSolver
  Elimination.cpp
  Enumerator.cpp
  Formula.cpp
  Solver.cpp
  LINK KernelSymbolic)
