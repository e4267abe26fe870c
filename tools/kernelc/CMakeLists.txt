add_kernel_tool(kernelc
  Build.cpp
  Check.cpp
  CommandLine.cpp
  Explain.cpp
  Files.cpp
  Lisp.cpp
  Programs.cpp
  Run.cpp
  RunModule.cpp
  kernelc.cpp
  LINK SPIRV-Tools-static KernelDriver KernelInterpreter)
