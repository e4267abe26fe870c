# From the bottom up: a library can link, and so include, only those before it.
add_subdirectory(Dialect/Kernel/IR)
add_subdirectory(Dialect/Kernel/Utils)
add_subdirectory(Dialect/Host)

add_subdirectory(Analysis/Uniformity)
add_subdirectory(Analysis/Symbolic)
add_subdirectory(Analysis/Solver)
add_subdirectory(Analysis/Hazards)
add_subdirectory(Analysis/Races)
add_subdirectory(Analysis/Sharing)
add_subdirectory(Explain)

add_subdirectory(Transforms/Legalize)
add_subdirectory(Transforms/Checks)
add_subdirectory(Transforms/Scalar)
add_subdirectory(Transforms/Barriers)
add_subdirectory(Transforms/Tuning)
add_subdirectory(Transforms/Prepare)

add_subdirectory(Frontend/Support)
add_subdirectory(Frontend/Clsl)
add_subdirectory(Frontend/Miri)
add_subdirectory(Frontend/SPIRV)

add_subdirectory(Target/SPIRV)
add_subdirectory(Conversion/KernelToGPU)
add_subdirectory(Conversion/GPUToKernel)
add_subdirectory(Conversion/GPUToSPIRV)
add_subdirectory(Conversion/HostToLLVM)
add_subdirectory(Interpreter)

add_subdirectory(Driver)
add_subdirectory(CAPI)
