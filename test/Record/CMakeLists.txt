find_package(Threads REQUIRED)
add_executable(recorded-application Application.cpp)
target_link_libraries(recorded-application PRIVATE KernelVolk Threads::Threads ${CMAKE_DL_LIBS})
