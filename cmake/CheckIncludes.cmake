# Fails if one of FILES, which make up LIBRARY, includes a header of ours that is
# not VISIBLE. That lists folders and headers under include/kernel.
cmake_minimum_required(VERSION 3.25)

foreach(file IN LISTS FILES)
  file(STRINGS ${file} lines REGEX "^ *# *include *[\"<](kernel/|\\.\\./)")
  foreach(line IN LISTS lines)
    # What TableGen makes of a header goes with that header.
    string(REGEX MATCH "[\"<](kernel/)?([^\">]*)" header "${line}")
    string(REGEX REPLACE "\\.inc$" "" header ${CMAKE_MATCH_2})
    cmake_path(GET header PARENT_PATH folder)
    if(NOT folder IN_LIST VISIBLE AND NOT header IN_LIST VISIBLE)
      message(SEND_ERROR
        " ${file} includes ${header}, which is of no library that ${LIBRARY} links")
    endif()
  endforeach()
endforeach()
