include(../harness/Dispatch.cmake)

cpudev_add_dispatch_test(ordering)
cpudev_add_dispatch_test(events)
cpudev_add_dispatch_test(failure)
cpudev_add_dispatch_test(graph)
cpudev_add_dispatch_test(random_graphs)
cpudev_add_dispatch_test(scale WORKERS 1 7)
