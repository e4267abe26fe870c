# Finds MLIR, and defines how the project's libraries and tools are built on it.

find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR
    "kernelc needs MLIR 22 and found ${LLVM_PACKAGE_VERSION}; set MLIR_DIR.")
endif()
find_package(SPIRV-Tools REQUIRED)

list(APPEND CMAKE_MODULE_PATH ${MLIR_CMAKE_DIR} ${LLVM_CMAKE_DIR})
include(TableGen)
include(AddLLVM)
include(AddMLIR)

# TableGen's output is not ours to lint, so it counts as a system header.
include_directories(${PROJECT_SOURCE_DIR}/include)
include_directories(SYSTEM
  ${PROJECT_BINARY_DIR}/include ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})

# Parsing MLIR's headers is nine tenths of a compile. Of our own headers only
# the dialect's is precompiled: it is a fifth of what remains, and an edit to it
# rebuilds nearly every file in any case.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/Precompiled.cpp CONTENT "")
add_library(KernelPrecompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_precompile_headers(KernelPrecompiled PRIVATE
  <deque>
  <kernel/Dialect/Kernel/IR/KernelOps.h>
  <llvm/ADT/Statistic.h>
  <llvm/ADT/TypeSwitch.h>
  <llvm/IR/ConstantRange.h>
  <llvm/Support/FormatVariadic.h>
  <llvm/Support/JSON.h>
  <llvm/Support/SaveAndRestore.h>
  <llvm/Support/SourceMgr.h>
  <mlir/Dialect/Arith/IR/Arith.h>
  <mlir/Dialect/Func/IR/FuncOps.h>
  <mlir/Dialect/GPU/IR/GPUDialect.h>
  <mlir/Dialect/LLVMIR/LLVMDialect.h>
  <mlir/Dialect/Math/IR/Math.h>
  <mlir/Dialect/SCF/IR/SCF.h>
  <mlir/Dialect/SPIRV/IR/SPIRVOps.h>
  <mlir/Dialect/Vector/IR/VectorOps.h>
  <mlir/IR/DialectImplementation.h>
  <mlir/IR/Matchers.h>
  <mlir/Pass/PassManager.h>
  <mlir/Pass/Pass.h>
  <mlir/Transforms/DialectConversion.h>)
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  # Lets a compiler cache keep the header.
  target_compile_options(KernelPrecompiled PRIVATE
    "SHELL:-Xclang -fno-pch-timestamp")
endif()

# Every tablegen target is a dependency of this one.
add_custom_target(KernelGenerated)
add_dependencies(KernelPrecompiled KernelGenerated)

# kernel_tablegen(FILE.td OUTPUT "FLAGS" [OUTPUT "FLAGS"]...)
function(kernel_tablegen source)
  set(LLVM_TARGET_DEFINITIONS ${source})
  while(ARGN)
    list(POP_FRONT ARGN output flags)
    separate_arguments(flags)
    mlir_tablegen(${output} ${flags})
  endwhile()
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${source})
  string(MAKE_C_IDENTIFIER ${name} name)
  add_custom_target(${name} DEPENDS ${TABLEGEN_OUTPUT})
  add_dependencies(KernelGenerated ${name})
endfunction()

# Fails the build if a file of the library in this folder includes a header that
# is neither its own nor that of a library which it links.
function(kernel_check_includes name headers links)
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/lib ${CMAKE_CURRENT_SOURCE_DIR})
  set(public ${PROJECT_SOURCE_DIR}/include/kernel)
  list(TRANSFORM headers PREPEND ${public}/ OUTPUT_VARIABLE loose)
  file(GLOB files CONFIGURE_DEPENDS *.cpp *.h ${public}/${folder}/*.h ${loose})

  set(visible ${folder} ${headers})
  foreach(link IN LISTS links)
    get_property(more TARGET ${link} PROPERTY KERNEL_VISIBLE)
    list(APPEND visible ${more})
  endforeach()
  list(REMOVE_DUPLICATES visible)
  set_property(TARGET ${name} PROPERTY KERNEL_VISIBLE ${visible})

  set(script ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake)
  add_custom_command(OUTPUT includes.checked
    COMMAND ${CMAKE_COMMAND} -DLIBRARY=${name} "-DFILES=${files}"
      "-DVISIBLE=${visible}" -P ${script}
    COMMAND ${CMAKE_COMMAND} -E touch includes.checked
    DEPENDS ${files} ${script}
    COMMENT "Checking the includes of ${name}"
    VERBATIM)
  target_sources(${name} PRIVATE includes.checked)
endfunction()

# add_kernel_library(NAME SOURCE... [HEADERS HEADER...] [LINK LIBRARY...])
#
# A library of lib/FOLDER has its headers in include/kernel/FOLDER; HEADERS
# names any others. LINK names no MLIR library: each tool picks static or shared
# MLIR for itself.
function(add_kernel_library name)
  cmake_parse_arguments(ARG "" "" "HEADERS;LINK" ${ARGN})
  add_library(${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PUBLIC ${ARG_LINK})
  target_precompile_headers(${name} REUSE_FROM KernelPrecompiled)
  add_dependencies(${name} KernelGenerated)
  set(libraries ${PROJECT_SOURCE_DIR}/lib)
  cmake_path(IS_PREFIX libraries ${CMAKE_CURRENT_SOURCE_DIR} is_layer)
  if(is_layer)
    kernel_check_includes(${name} "${ARG_HEADERS}" "${ARG_LINK}")
  endif()
endfunction()

# KernelStaticMLIR: all of MLIR and LLVM as archives, which starts ten times
# faster than the shared libraries. The imported targets name the shared LLVM
# and MLIR among their dependencies, so those are filtered out.
llvm_map_components_to_libnames(llvm_archives
  support core orcjit native passes perfjitevents frontendopenmp)
get_property(mlir_archives GLOBAL PROPERTY MLIR_ALL_LIBS)
list(APPEND mlir_archives MLIRExecutionEngine MLIRExecutionEngineUtils)
foreach(archive IN LISTS mlir_archives)
  get_target_property(dependencies ${archive} INTERFACE_LINK_LIBRARIES)
  if(dependencies)
    list(FILTER dependencies EXCLUDE REGEX "^(\\$<LINK_ONLY:)?(LLVM|MLIR)>?$")
    set_target_properties(${archive} PROPERTIES
      INTERFACE_LINK_LIBRARIES "${dependencies}")
  endif()
endforeach()
list(FILTER mlir_archives EXCLUDE REGEX "^MLIR(CAPI|Test)")
add_library(KernelStaticMLIR INTERFACE)
target_link_libraries(KernelStaticMLIR INTERFACE ${mlir_archives} ${llvm_archives})
target_link_options(KernelStaticMLIR INTERFACE
  LINKER:--gc-sections LINKER:--as-needed)

# add_kernel_tool(NAME SOURCE... [PLUGINS] LINK LIBRARY...)
#
# A tool that loads PLUGINS shares MLIR with them and exports its symbols. It
# must never run Vulkan: a driver's own LLVM would bind to ours and crash.
function(add_kernel_tool name)
  cmake_parse_arguments(ARG "PLUGINS" "" "LINK" ${ARGN})
  add_kernel_library(${name}-main ${ARG_UNPARSED_ARGUMENTS} LINK ${ARG_LINK})
  add_executable(${name} $<TARGET_OBJECTS:${name}-main>)
  target_link_libraries(${name} PRIVATE ${ARG_LINK})
  if(ARG_PLUGINS)
    target_link_libraries(${name} PRIVATE MLIR LLVM)
    set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON)
  else()
    target_link_libraries(${name} PRIVATE KernelStaticMLIR)
  endif()
endfunction()
