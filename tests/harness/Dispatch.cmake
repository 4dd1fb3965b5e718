include_guard(GLOBAL)

pkg_check_modules(TEST_TBB REQUIRED IMPORTED_TARGET GLOBAL ${CPUDEV_TBB_MODULE})

add_library(cpudev_dispatch_harness STATIC
  ${CMAKE_CURRENT_LIST_DIR}/dispatch.cpp ${CMAKE_CURRENT_LIST_DIR}/process.cpp)
target_link_libraries(cpudev_dispatch_harness PUBLIC cpudev_test_harness cpudev PkgConfig::TEST_TBB)

# cpudev_add_dispatch_test(<name> SOURCES <file>... WORKERS <count>... [LIBRARIES <library>...]
#                          [NOT_IN <stage>...])
#
# Builds test_<name>, and registers it as <name>.<count> for each number of workers.
function(cpudev_add_dispatch_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;WORKERS;LIBRARIES;NOT_IN")
  add_executable(test_${name} ${arg_SOURCES})
  target_link_libraries(test_${name} PRIVATE cpudev_dispatch_harness ${arg_LIBRARIES})
  # Optimising a test takes longer than running it.
  target_compile_options(test_${name} PRIVATE -O0)
  foreach(count IN LISTS arg_WORKERS)
    cpudev_register_test(${name}.${count} COMMAND test_${name} ${count} NOT_IN ${arg_NOT_IN})
  endforeach()
endfunction()
