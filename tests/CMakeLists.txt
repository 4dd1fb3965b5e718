pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_library(cpudev_test_harness STATIC harness/harness.c)
target_include_directories(cpudev_test_harness PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(cpudev_test_harness PUBLIC _GNU_SOURCE)
target_link_libraries(cpudev_test_harness PUBLIC PkgConfig::CMOCKA Threads::Threads)

# cpudev_register_test(<name> COMMAND <program> <argument>... [NOT_IN <stage>...])
#
# Registers a test, which exits with 77 to be reported as skipped. NOT_IN names the stages of
# scripts/test in which it cannot work (asan, tsan, aarch64); each becomes a label no-<stage>.
function(cpudev_register_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND;NOT_IN")
  list(TRANSFORM arg_NOT_IN PREPEND no- OUTPUT_VARIABLE labels)
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77 LABELS "${labels}")
endfunction()

# cpudev_add_test(<name> SOURCES <file>... [LIBRARIES <library>...] [INTERNAL] [NOT_IN <stage>...])
#
# Builds the cmocka program test_<name> and registers it as <name>. An INTERNAL test links the
# library's objects, to replay captured input; every other test sees the public API alone.
function(cpudev_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "INTERNAL" "" "SOURCES;LIBRARIES;NOT_IN")
  add_executable(test_${name} ${arg_SOURCES})
  target_link_libraries(test_${name} PRIVATE cpudev_test_harness ${arg_LIBRARIES})
  if(arg_INTERNAL)
    target_link_libraries(test_${name} PRIVATE cpudev_objects)
  else()
    target_link_libraries(test_${name} PRIVATE cpudev)
  endif()
  cpudev_register_test(${name} COMMAND test_${name} NOT_IN ${arg_NOT_IN})
endfunction()

set(CPUDEV_TESTS_LEFT_OUT "^$" CACHE STRING
    "Matches the sources of tests.txt, and the folders (with a final /), that are left out")

file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     */CMakeLists.txt */*/CMakeLists.txt)
# The fuzzers have a build of their own.
list(REMOVE_ITEM suites fuzz/CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  if(NOT "${folder}/" MATCHES "${CPUDEV_TESTS_LEFT_OUT}")
    add_subdirectory(${folder})
  endif()
endforeach()
include(harness/List.cmake)
