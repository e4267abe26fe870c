add_kernel_tool(kernelc
  Build.cpp
  Check.cpp
  CommandLine.cpp
  Explain.cpp
  Files.cpp
  Lisp.cpp
  Programs.cpp
  Record.cpp
  Run.cpp
  RunModule.cpp
  Survey.cpp
  Tune.cpp
  kernelc.cpp
  LINK SPIRV-Tools-static KernelDriver)
add_dependencies(kernelc KernelRecordLayer)
