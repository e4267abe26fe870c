# What `find_package(kernelc)` gives:
#
#   kernelc::compiler, kernelc::runtime    the two C libraries
#   kernelc::kernelc, kernelc::kernel-opt  the tools
#   kernelc_INCLUDE_DIR                    the dialect's headers, for a plugin
#   kernelc_embed()                        compiles kernels at build time

include(${CMAKE_CURRENT_LIST_DIR}/kernelcTargets.cmake)
get_filename_component(kernelc_INCLUDE_DIR
  ${CMAKE_CURRENT_LIST_DIR}/../../../include ABSOLUTE)

# kernelc_embed(TARGET NAME SOURCE [FLAG...])
#
# Compiles the kernels of SOURCE, with kernelc's FLAGs. TARGET can then include
# "NAME.h", which defines their bundle as `static const KernelBytes NAME`.
function(kernelc_embed target name source)
  get_filename_component(source ${source} ABSOLUTE)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}.kernels)
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(OUTPUT ${folder}/${name}.h
    COMMAND kernelc::kernelc build ${source} ${ARGN} --emit=bundle
      -o ${folder}/${name}.bundle
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DFOLDER=${folder}
      -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/EmbedBytes.cmake
    DEPENDS ${source} kernelc::kernelc
    VERBATIM)
  target_sources(${target} PRIVATE ${folder}/${name}.h)
  target_include_directories(${target} PRIVATE ${folder})
  target_link_libraries(${target} PRIVATE kernelc::runtime)
endfunction()
