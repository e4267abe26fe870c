find_path(KERNEL_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h
  HINTS $ENV{VULKAN_SDK}/include REQUIRED)
find_file(KERNEL_VOLK_SOURCE volk.c
  HINTS $ENV{VULKAN_SDK}/include PATH_SUFFIXES volk Volk REQUIRED)
cmake_path(GET KERNEL_VOLK_SOURCE PARENT_PATH volk_include_dir)

add_library(KernelVolk INTERFACE)
target_include_directories(KernelVolk SYSTEM INTERFACE
  ${KERNEL_VULKAN_INCLUDE_DIR} ${volk_include_dir})

add_library(KernelRuntime STATIC
  host/Buffers.cpp
  host/Objects.cpp
  host/Session.cpp
  lib/Core/Arguments.cpp
  lib/Core/Launch.cpp
  lib/Core/Output.cpp
  lib/Core/Profile.cpp
  lib/Core/Programs.cpp
  lib/Core/Resources.cpp
  lib/Core/Variants.cpp
  lib/Launcher/Argument.cpp
  lib/Launcher/Containers.cpp
  lib/Launcher/Files.cpp
  lib/Launcher/Launcher.cpp
  lib/Launcher/NumPy.cpp
  lib/Launcher/Options.cpp
  lib/Launcher/Rehearsal.cpp
  lib/Support/Bundle.cpp
  lib/Support/Copy.cpp
  lib/Support/Layout.cpp
  lib/Support/Numbers.cpp
  lib/Support/Preconditions.cpp
  lib/Support/Scalars.cpp
  lib/Support/Status.cpp
  lib/Vulkan/Adapter.cpp
  lib/Vulkan/Context.cpp
  lib/Vulkan/Devices.cpp
  lib/Vulkan/Instance.cpp
  lib/Vulkan/Matrices.cpp
  lib/Vulkan/Memory.cpp
  lib/Vulkan/Module.cpp
  lib/Vulkan/Pace.cpp
  lib/Vulkan/Pipeline.cpp
  lib/Vulkan/Stream.cpp
  lib/Vulkan/VulkanDevice.cpp
  ${KERNEL_VOLK_SOURCE})
target_include_directories(KernelRuntime PUBLIC include PRIVATE lib)
# Parsing the standard library is half of a compile here.
target_precompile_headers(KernelRuntime PRIVATE
  <algorithm> <chrono> <cmath> <functional> <map> <memory> <mutex> <optional>
  <span> <string> <unordered_map> <vector>)
set_source_files_properties(${KERNEL_VOLK_SOURCE} PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON)
target_compile_options(KernelRuntime PRIVATE $<$<CONFIG:Release>:-O2>)
target_link_libraries(KernelRuntime PRIVATE
  $<BUILD_INTERFACE:KernelVolk>
  $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
  ${CMAKE_DL_LIBS})

add_c_library(KernelRuntimeShared kernel-runtime KernelRuntime
  kernelBuffer* kernelBundle* kernelDevice* kernelImage* kernelLaunch* kernelListDevices
  kernelPrintDevices kernelProfile* kernelProgram* kernelStatus* kernelTimer*)

add_subdirectory(layer)
add_subdirectory(lisp)
