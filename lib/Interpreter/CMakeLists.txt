add_kernel_library(KernelInterpreter
  BankConflicts.cpp
  Clock.cpp
  Collectives.cpp
  Device.cpp
  Fragments.cpp
  Functions.cpp
  Invocation.cpp
  Launch.cpp
  Ordering.cpp
  Program.cpp
  Reporter.cpp
  Shadow.cpp
  Workgroup.cpp
  LINK KernelDialect KernelRuntime)
