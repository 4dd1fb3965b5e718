if(NOT TARGET cpudev_cc OR CMAKE_CROSSCOMPILING)
  set_property(GLOBAL APPEND PROPERTY cpudev_absent_helpers cc)
  return()
endif()

add_library(cpudev_test_cc STATIC support.c)
target_link_libraries(cpudev_test_cc PUBLIC cpudev_test_harness)
target_compile_definitions(cpudev_test_cc PUBLIC
  COMPILER="$<TARGET_FILE:cpudev_cc>" CC_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
add_dependencies(cpudev_test_cc cpudev_cc)
