add_kernel_library(KernelDriver
  Bundle.cpp
  Choices.cpp
  Compilation.cpp
  DiagnosticRecorder.cpp
  Diagnostics.cpp
  Explanation.cpp
  Files.cpp
  Flags.cpp
  Host.cpp
  Judge.cpp
  Languages.cpp
  Native.cpp
  Outputs.cpp
  Pipelines.cpp
  Recording.cpp
  Registration.cpp
  Request.cpp
  Tuner.cpp
  Tunings.cpp
  Variants.cpp
  LINK
  KernelBarriers KernelChecks KernelLegalize KernelPrepare KernelTuning
  KernelClsl KernelMiri KernelSPIRVReader
  KernelFromGPU KernelGPUToSPIRV KernelHostToLLVM KernelTargetSPIRV KernelToGPU
  KernelInterpreter KernelRuntime)
