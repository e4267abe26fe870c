cmake_minimum_required(VERSION 3.25)
project(GreedyBarriers LANGUAGES C CXX)

find_package(kernelc REQUIRED)
find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)

# A plugin links to nothing: kernel-opt has all that it calls.
add_library(GreedyBarriers MODULE GreedyBarriers.cpp)
target_compile_features(GreedyBarriers PRIVATE cxx_std_20)
target_include_directories(GreedyBarriers SYSTEM PRIVATE
  ${kernelc_INCLUDE_DIR} ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})
