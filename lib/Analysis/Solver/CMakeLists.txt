add_kernel_library(KernelSolver
  Elimination.cpp
  Enumerator.cpp
  Linear.cpp
  Problem.cpp
  Products.cpp
  Search.cpp
  Solver.cpp
  TranslateBits.cpp
  Translator.cpp
  LINK KernelSymbolic)
