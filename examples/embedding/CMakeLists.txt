# A project of its own, which uses an installed kernelc.
cmake_minimum_required(VERSION 3.20)
project(embedding C)

find_package(kernelc REQUIRED)

add_executable(ahead-of-time ahead-of-time.c)
kernelc_embed(ahead-of-time squares squares.mi --threads 4)

add_executable(at-run-time at-run-time.c)
target_link_libraries(at-run-time PRIVATE kernelc::compiler kernelc::runtime)
