add_kernel_tool(kernel-fuzz
  Generator.cpp
  Judge.cpp
  Sample.cpp
  kernel-fuzz.cpp
  LINK KernelDriver KernelInterpreter)
