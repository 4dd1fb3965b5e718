cpudev_add_benchmark(spaced SOURCES spaced.c LIBRARIES bench_axpby EACH_RUNTIME)
