# Checks that LIBRARY exports exactly the functions that HEADERS declare, and needs no LLVM.
cmake_minimum_required(VERSION 3.25)

file(GLOB headers ${HEADERS}/*.h)
foreach(header IN LISTS headers)
  file(READ ${header} text)
  string(REGEX MATCHALL "\nCPUDEV_API [^(]*" declarations "${text}")
  list(TRANSFORM declarations REPLACE ".*[ *\n]" "")
  list(APPEND declared ${declarations})
endforeach()

execute_process(COMMAND ${NM} --dynamic --defined-only --format=just-symbols ${LIBRARY}
                OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" exported "${symbols}")
list(FILTER exported EXCLUDE REGEX "^CPUDEV_[0-9.]+")
list(TRANSFORM exported REPLACE "@@CPUDEV_[0-9.]+$" "")

set(missing ${declared})
list(REMOVE_ITEM missing ${exported})
list(REMOVE_ITEM exported ${declared})
if(missing OR exported)
  message(FATAL_ERROR "Declared but not exported: ${missing}\nExported but not declared: ${exported}")
endif()

execute_process(COMMAND ${READELF} --dynamic ${LIBRARY}
                OUTPUT_VARIABLE dynamic COMMAND_ERROR_IS_FATAL ANY)
if(dynamic MATCHES "NEEDED[^\n]*(LLVM|clang-cpp)")
  message(FATAL_ERROR "The library needs LLVM:\n${dynamic}")
endif()
