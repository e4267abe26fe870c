# add_c_library(TARGET FILE_NAME ARCHIVE PATTERN...)
#
# A shared library of all of ARCHIVE that exports only the names that match a
# PATTERN, so that it can live beside a Vulkan driver's own LLVM.
function(add_c_library target file_name archive)
  set(script ${CMAKE_CURRENT_BINARY_DIR}/${target}.map)
  file(CONFIGURE OUTPUT ${script} CONTENT "{ global: ${ARGN}; local: *; };\n")
  set(empty ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
  file(CONFIGURE OUTPUT ${empty} CONTENT "")
  add_library(${target} SHARED ${empty} $<TARGET_OBJECTS:${archive}>)
  target_link_libraries(${target} PRIVATE ${archive})
  target_link_options(${target} PRIVATE
    LINKER:--version-script=${script} LINKER:--gc-sections
    $<$<NOT:$<BOOL:${KERNEL_SANITIZE}>>:LINKER:--no-undefined>)
  target_include_directories(${target} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/runtime/include>
    $<INSTALL_INTERFACE:include>)
  # A wheel takes it as it is built, so it must name no folder of this machine.
  set_target_properties(${target} PROPERTIES
    SKIP_BUILD_RPATH ON
    OUTPUT_NAME ${file_name}
    SOVERSION ${PROJECT_VERSION_MAJOR}
    LINK_DEPENDS ${script})
endfunction()
