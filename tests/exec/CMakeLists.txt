include(../harness/Dispatch.cmake)

cpudev_add_dispatch_test(parallel_for)
