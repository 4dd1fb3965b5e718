# Fails when the C++ headers do not use a function or enumerator of the C API. The enumerators
# include every query and every status.
cmake_minimum_required(VERSION 3.25)

function(read_code output)
  set(code "")
  foreach(file IN LISTS ARGN)
    file(READ "${file}" text)
    string(APPEND code "${text}")
  endforeach()
  string(REGEX REPLACE "//[^\n]*|/\\*[^*]*\\*+([^/*][^*]*\\*+)*/" " " code "${code}")
  set(${output} "${code}" PARENT_SCOPE)
endfunction()

file(GLOB files "${HEADERS}/*.h")
read_code(c ${files})
file(GLOB files "${HEADERS}/cpp/*.hpp")
read_code(cpp ${files})

string(REGEX MATCHALL "\nCPUDEV_API [^(]*" functions "${c}")
list(TRANSFORM functions REPLACE ".*[^a-z0-9_]" "")
string(REGEX MATCHALL "CPUDEV_[A-Z0-9_]+ = [-0-9(C]" enumerators "${c}")
list(TRANSFORM enumerators REPLACE " = ." "")
if(NOT "cpudev_version" IN_LIST functions OR NOT "CPUDEV_SUCCESS" IN_LIST enumerators)
  message(FATAL_ERROR "The C API was not found in ${HEADERS}")
endif()
# These describe queries, in records that the binding hands on as they are.
list(FILTER enumerators EXCLUDE REGEX "^CPUDEV_(VALUE|UNIT|QUERY)_")

set(missing ${functions} ${enumerators})
string(REGEX MATCHALL "(cpudev|CPUDEV)_[A-Za-z0-9_]+" used "${cpp}")
list(REMOVE_ITEM missing ${used})
if(missing)
  list(JOIN missing "\n  " missing)
  message(FATAL_ERROR "The C++ binding lacks:\n  ${missing}")
endif()
