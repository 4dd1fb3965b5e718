include(../harness/Dispatch.cmake)

cpudev_add_dispatch_test(parallel_for)
cpudev_add_dispatch_test(launch)
cpudev_add_dispatch_test(placement WORKERS 2 7)
cpudev_add_dispatch_test(handles WORKERS 3)

cpudev_add_dispatch_test(limits WORKERS 1)
# Some limits take gigabytes to reach, so the test also reads the library's own table.
target_include_directories(test_exec_limits PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_compile_definitions(test_exec_limits
  PRIVATE LIMITS_PAGE="${PROJECT_SOURCE_DIR}/docs/limits.md")
