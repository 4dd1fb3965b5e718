cpudev_add_benchmark(callers SOURCES callers.c LIBRARIES bench_commands)
