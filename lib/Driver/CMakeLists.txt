add_kernel_library(KernelDriver
  Bundle.cpp
  Compilation.cpp
  DiagnosticRecorder.cpp
  Diagnostics.cpp
  Explanation.cpp
  Files.cpp
  Host.cpp
  Languages.cpp
  Native.cpp
  Pipelines.cpp
  Recording.cpp
  Registration.cpp
  LINK
  KernelBarriers KernelChecks KernelLegalize KernelPrepare KernelTuning
  KernelClsl KernelMiri KernelSPIRVReader
  KernelFromGPU KernelGPUToSPIRV KernelHostToLLVM KernelTargetSPIRV KernelToGPU
  KernelRuntime)
