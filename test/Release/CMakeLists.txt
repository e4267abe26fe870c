# C programs that see only a release's headers, and run on today's libraries.
set(release ${CMAKE_CURRENT_SOURCE_DIR}/Inputs/7e714a8)

function(add_client name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE KernelCompilerShared KernelRuntimeShared)
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

add_client(current-sizes sizes.c)
add_client(released-sizes sizes.c)
add_client(released-launcher launcher.c)
add_client(released-example ${release}/embedding/at-run-time.c)
foreach(client released-sizes released-launcher released-example)
  target_include_directories(${client} BEFORE PRIVATE ${release}/include)
endforeach()
