add_kernel_tool(kernel-fuzz
  Expressions.cpp
  Generator.cpp
  Judge.cpp
  MiriGenerator.cpp
  Sabotage.cpp
  Sample.cpp
  kernel-fuzz.cpp
  LINK KernelDriver KernelInterpreter)
