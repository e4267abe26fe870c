# Python cannot load libraries that were built with the sanitizers.
if(KERNEL_SANITIZE)
  return()
endif()
add_test(NAME python
  COMMAND ${KERNEL_PYTHON} -B -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python PROPERTIES ENVIRONMENT
  "KERNEL_VALIDATE=1;PYTHONPATH=${PROJECT_BINARY_DIR}/lib/python3/dist-packages")
