cmake_minimum_required(VERSION 3.25)
project(kernelc
  VERSION 0.1.0
  DESCRIPTION "A compiler for GPU kernels that cooperate"
  LANGUAGES C CXX)

option(KERNEL_WERROR "Treat compiler warnings as errors" OFF)
option(KERNEL_SANITIZE "Build with ASan and UBSan (clang)" OFF)
option(KERNEL_FUZZERS "With KERNEL_SANITIZE, build the libFuzzer targets" OFF)
option(KERNEL_BUILD_TESTS "Build the test suite" ON)

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_compile_options(-Wall -Wextra -Wno-unused-parameter
  -Wno-missing-field-initializers -ffunction-sections -fdata-sections
  $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>
  $<$<BOOL:${KERNEL_WERROR}>:-Werror>)

add_library(KernelSanitizerSettings OBJECT cmake/Sanitizers.cpp)
if(KERNEL_SANITIZE)
  add_compile_options(-fsanitize=address,undefined
    -fno-sanitize=vptr -fno-sanitize-recover=all -gline-tables-only
    $<$<BOOL:${KERNEL_FUZZERS}>:-fsanitize=fuzzer-no-link>)
  add_link_options(-fsanitize=address,undefined -fsanitize-link-c++-runtime)
  link_libraries($<BUILD_INTERFACE:$<TARGET_OBJECTS:KernelSanitizerSettings>>)
endif()

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)

include(AddCLibrary)

find_package(nlohmann_json 3.11 REQUIRED)

# The runtime comes first, so that LLVM's headers are not on its include path.
add_subdirectory(runtime)

include(AddKernel)
add_subdirectory(include/kernel)
include(ReleasedHeaders)
add_subdirectory(lib)
add_subdirectory(tools)
add_subdirectory(python)
add_subdirectory(docs)
include(Install)

if(KERNEL_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
  add_subdirectory(unittests)
endif()
