cpudev_add_benchmark(launch SOURCES launch.c LIBRARIES bench_axpby EACH_RUNTIME)
