find_path(KERNEL_SPIRV_INCLUDE_DIR spirv/unified1/spirv.hpp11
  HINTS $ENV{VULKAN_SDK}/include REQUIRED)

add_kernel_library(KernelSPIRVReader
  Accesses.cpp
  Arithmetic.cpp
  Binary.cpp
  Composites.cpp
  Constants.cpp
  ControlFlow.cpp
  Disassembly.cpp
  Emitter.cpp
  Fragments.cpp
  Glslang.cpp
  Images.cpp
  Import.cpp
  Interface.cpp
  Library.cpp
  Locator.cpp
  Matrices.cpp
  Memory.cpp
  Module.cpp
  Parameters.cpp
  Subgroups.cpp
  Synchronization.cpp
  Types.cpp
  Unmodelled.cpp
  HEADERS Frontend/SPIRV.h
  LINK KernelFrontendSupport)
target_include_directories(KernelSPIRVReader SYSTEM PRIVATE ${KERNEL_SPIRV_INCLUDE_DIR})
target_link_libraries(KernelSPIRVReader PRIVATE SPIRV-Tools-static)
