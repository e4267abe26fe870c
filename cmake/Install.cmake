# The installed tree has the build folder's shape, and finds its parts by
# relative paths, so it can be moved.

include(CMakePackageConfigHelpers)

set_target_properties(KernelCompilerShared PROPERTIES EXPORT_NAME compiler)
set_target_properties(KernelRuntimeShared PROPERTIES EXPORT_NAME runtime)
set_target_properties(kernel-opt kernel-translate kernel-lsp-server PROPERTIES
  INSTALL_RPATH ${LLVM_LIBRARY_DIR})
install(TARGETS kernelc kernel-opt KernelCompilerShared KernelRuntimeShared
  EXPORT kernelc RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(TARGETS kernel-translate kernel-fuzz kernel-lsp-server KernelRuntime
  RUNTIME DESTINATION bin ARCHIVE DESTINATION lib)

install(TARGETS KernelRecordLayer LIBRARY DESTINATION lib)
install(FILES runtime/layer/kernel-record.json DESTINATION share/kernelc/layer)
install(DIRECTORY include/ runtime/include/ ${PROJECT_BINARY_DIR}/include/
  DESTINATION include
  FILES_MATCHING PATTERN *.h PATTERN *.h.inc PATTERN *.td PATTERN CMakeFiles EXCLUDE)
install(DIRECTORY runtime/lisp/ DESTINATION share/common-lisp/source/kernelc
  PATTERN CMakeLists.txt EXCLUDE)
install(FILES README.md DESTINATION share/doc/kernelc)
install(DIRECTORY docs examples DESTINATION share/doc/kernelc
  REGEX "docs/(CMakeLists.txt|pass_examples.py)" EXCLUDE)

install(EXPORT kernelc NAMESPACE kernelc:: FILE kernelcTargets.cmake
  DESTINATION lib/cmake/kernelc)
write_basic_package_version_file(kernelcConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)
install(FILES cmake/kernelcConfig.cmake cmake/EmbedBytes.cmake
  ${PROJECT_BINARY_DIR}/kernelcConfigVersion.cmake
  DESTINATION lib/cmake/kernelc)

function(install_pkg_config library summary)
  configure_file(cmake/library.pc.in ${library}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${library}.pc DESTINATION lib/pkgconfig)
endfunction()
install_pkg_config(kernelc "Compiles GPU kernels to SPIR-V")
install_pkg_config(kernel-runtime "Runs compiled kernels on Vulkan")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The kernelc authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# Vulkan is loaded at run time, and a C++ compiler links executables.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "libvulkan1, mesa-vulkan-drivers | vulkan-icd, g++ | c++-compiler, sbcl, python3")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "glslang-tools, python3-numpy")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, libmlir-22-dev, mlir-22-tools, llvm-22-dev")
include(CPack)
