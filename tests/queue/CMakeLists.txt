include(../harness/Dispatch.cmake)

cpudev_add_dispatch_test(ordering)
cpudev_add_dispatch_test(events)
cpudev_add_dispatch_test(failure)
