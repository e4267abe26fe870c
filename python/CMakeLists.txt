# The package finds the two libraries beside its modules. In the build tree and
# in an installed one they are links; build_backend.py puts copies in a wheel.
set(package lib/python3/dist-packages/kernelc)
file(GLOB modules CONFIGURE_DEPENDS kernelc/*.py kernelc/py.typed)
file(REMOVE_RECURSE ${PROJECT_BINARY_DIR}/${package})
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${package})

foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${PROJECT_BINARY_DIR}/${package}/${name} SYMBOLIC)
endforeach()
install(FILES ${modules} DESTINATION ${package})

foreach(library kernelc kernel-runtime)
  set(name lib${library}.so.${PROJECT_VERSION_MAJOR})
  file(CREATE_LINK ../../../${name} ${PROJECT_BINARY_DIR}/${package}/${name} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/${package}/${name} DESTINATION ${package})
endforeach()
