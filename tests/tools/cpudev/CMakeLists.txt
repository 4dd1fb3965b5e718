if(NOT TARGET cpudev_cli)
  set_property(GLOBAL APPEND PROPERTY cpudev_absent_helpers cli)
  return()
endif()

cpudev_add_kernels(cli_kernels SOURCES ../../runtime/program/kernels/sample.c)
get_target_property(stem cli_kernels CPUDEV_STEM)

add_library(cpudev_test_cli STATIC run.c)
target_link_libraries(cpudev_test_cli PUBLIC cpudev_test_harness)
target_compile_definitions(cpudev_test_cli PUBLIC
  COMMAND="$<TARGET_FILE:cpudev_cli>" KERNEL_STEM="${stem}")
add_dependencies(cpudev_test_cli cpudev_cli cli_kernels)
