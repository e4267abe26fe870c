add_kernel_tool(kernelc
  Build.cpp
  Check.cpp
  CommandLine.cpp
  Explain.cpp
  Files.cpp
  Lisp.cpp
  Programs.cpp
  Run.cpp
  kernelc.cpp
  LINK KernelDriver KernelInterpreter)
