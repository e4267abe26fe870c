# The loader unloads a layer with each instance, and a recording must last.
add_library(KernelRecordLayer MODULE
  BindingHooks.cpp
  Bindings.cpp
  Layer.cpp
  PipelineHooks.cpp
  Recorder.cpp)
target_include_directories(KernelRecordLayer PRIVATE ../lib)
target_precompile_headers(KernelRecordLayer PRIVATE <nlohmann/json.hpp>)
target_link_libraries(KernelRecordLayer PRIVATE
  KernelRuntime KernelVolk nlohmann_json::nlohmann_json)
file(CONFIGURE OUTPUT exports.map
  CONTENT "{ global: kernelRecordNegotiate; local: *; };\n")
target_link_options(KernelRecordLayer PRIVATE LINKER:-z,nodelete LINKER:--gc-sections
  LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map)
set_target_properties(KernelRecordLayer PROPERTIES OUTPUT_NAME kernel-record)

configure_file(kernel-record.json
  ${PROJECT_BINARY_DIR}/share/kernelc/layer/kernel-record.json COPYONLY)
