cpudev_add_benchmark(footprint SOURCES footprint.c LIBRARIES bench_commands)
