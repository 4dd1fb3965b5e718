cpudev_add_benchmark(opencl_replay SOURCES replay.c extension.c LIBRARIES bench_opencl)
