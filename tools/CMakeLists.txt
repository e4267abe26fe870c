add_compile_definitions(KERNEL_VERSION="${PROJECT_VERSION}")
add_subdirectory(kernel-fuzz)
add_subdirectory(kernel-lsp-server)
add_subdirectory(kernel-opt)
add_subdirectory(kernel-translate)
add_subdirectory(kernelc)

# A tool in Python is a folder of modules under share/, and a script in bin/ that
# calls its main module. The build tree links to the sources.
# The system's own Python has the system's NumPy.
find_program(KERNEL_PYTHON python3 HINTS /usr/bin REQUIRED)
set(shared ${PROJECT_BINARY_DIR}/share/kernelc)
file(MAKE_DIRECTORY ${shared})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/bench ${shared}/bench SYMBOLIC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/bench DESTINATION share/kernelc)
foreach(name kernel-bench kernel-judge)
  string(REPLACE - _ module ${name})
  configure_file(${PROJECT_SOURCE_DIR}/cmake/python-tool.py.in
    ${PROJECT_BINARY_DIR}/bin/${name} @ONLY FILE_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${shared}/${name} SYMBOLIC)
  install(PROGRAMS ${PROJECT_BINARY_DIR}/bin/${name} DESTINATION bin)
  install(DIRECTORY ${name} DESTINATION share/kernelc)
endforeach()
