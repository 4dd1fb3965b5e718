# Registers the tests of tests/tests.txt, and defines those of its helpers that no folder owns.
include(${CMAKE_CURRENT_LIST_DIR}/Dispatch.cmake)

add_library(cpudev_test_checkout INTERFACE)
target_include_directories(cpudev_test_checkout INTERFACE
  ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR}/lib/runtime)
target_compile_definitions(cpudev_test_checkout INTERFACE
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" MACHINES_DIR="${PROJECT_SOURCE_DIR}/../shared/machines")

add_library(cpudev_test_discovery STATIC harness/discovery.c)
target_link_libraries(cpudev_test_discovery PUBLIC cpudev_test_harness)

add_library(cpudev_test_host_tools INTERFACE)
if(CMAKE_CROSSCOMPILING)
  set_property(GLOBAL APPEND PROPERTY cpudev_absent_helpers host_tools)
endif()

pkg_check_modules(HWLOC REQUIRED IMPORTED_TARGET hwloc)
add_library(cpudev_test_hwloc ALIAS PkgConfig::HWLOC)

add_library(cpudev_test_interposes INTERFACE)
target_link_libraries(cpudev_test_interposes INTERFACE -rdynamic ${CMAKE_DL_LIBS})

find_package(nlohmann_json QUIET)
if(nlohmann_json_FOUND)
  add_library(cpudev_test_json ALIAS nlohmann_json::nlohmann_json)
else()
  message(STATUS "Leaving out the tests that read JSON, since this is missing: nlohmann-json")
  set_property(GLOBAL APPEND PROPERTY cpudev_absent_helpers json)
endif()

function(_cpudev_add_listed_test source)
  if(source MATCHES "${CPUDEV_TESTS_LEFT_OUT}")
    return()
  endif()
  get_property(absent GLOBAL PROPERTY cpudev_absent_helpers)
  foreach(variable IN ITEMS workers not-in internal helpers)
    set(${variable} "")
  endforeach()
  foreach(word IN LISTS ARGN)
    if(word MATCHES "^(workers|not-in)=(.+)")
      string(REPLACE "," ";" ${CMAKE_MATCH_1} ${CMAKE_MATCH_2})
    elseif(word STREQUAL "internal")
      set(internal INTERNAL)
    elseif(word IN_LIST absent)
      return()
    elseif(TARGET cpudev_test_${word})
      list(APPEND helpers cpudev_test_${word})
    else()
      message(FATAL_ERROR "tests/tests.txt: ${source} has the unknown word \"${word}\"")
    endif()
  endforeach()

  string(REGEX REPLACE "^(.*/)?([^/]+)/([^/]+)\\.[a-z]+$" "\\2_\\3" name ${source})
  if(workers)
    cpudev_add_dispatch_test(${name}
      SOURCES ${source} WORKERS ${workers} LIBRARIES ${helpers} NOT_IN ${not-in})
  else()
    cpudev_add_test(${name} ${internal} SOURCES ${source} LIBRARIES ${helpers} NOT_IN ${not-in})
  endif()
endfunction()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS tests.txt)
file(STRINGS tests.txt lines REGEX "^[^#]")
foreach(line IN LISTS lines)
  separate_arguments(words UNIX_COMMAND "${line}")
  _cpudev_add_listed_test(${words})
endforeach()
