include_guard(GLOBAL)

pkg_check_modules(TEST_TBB REQUIRED IMPORTED_TARGET GLOBAL tbb)

add_library(cpudev_dispatch_harness STATIC
  ${CMAKE_CURRENT_LIST_DIR}/dispatch.cpp ${CMAKE_CURRENT_LIST_DIR}/process.cpp)
target_link_libraries(cpudev_dispatch_harness PUBLIC cpudev_test_harness cpudev PkgConfig::TEST_TBB)

# cpudev_add_dispatch_test(<name> [WORKERS <count>...] [SOURCES <file>...] [NOT_IN <stage>...])
#
# Builds <name>.cpp of the current folder, and registers it as <folder>_<name>.<count> for each
# number of workers. Two cores hide faults, so by default there are up to 64.
function(cpudev_add_dispatch_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "WORKERS;SOURCES;NOT_IN")
  if(NOT arg_WORKERS)
    set(arg_WORKERS 1 2 3 7 64)
  endif()
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  set(program test_${folder}_${name})
  add_executable(${program} ${name}.cpp ${arg_SOURCES})
  target_link_libraries(${program} PRIVATE cpudev_dispatch_harness)
  # Optimising a test takes longer than running it.
  target_compile_options(${program} PRIVATE -O0)
  foreach(count IN LISTS arg_WORKERS)
    cpudev_register_test(${folder}_${name}.${count} COMMAND ${program} ${count} NOT_IN ${arg_NOT_IN})
  endforeach()
endfunction()
