add_kernel_tool(kernelc
  Build.cpp
  Check.cpp
  CommandLine.cpp
  Explain.cpp
  Files.cpp
  Programs.cpp
  Run.cpp
  kernelc.cpp
  LINK KernelDriver KernelInterpreter)
