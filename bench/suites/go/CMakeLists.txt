cpudev_add_benchmark(go_from_c SOURCES peer/from_c.c LIBRARIES bench_axpby cpudev::cpudev)
