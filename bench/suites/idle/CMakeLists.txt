cpudev_add_benchmark(idle SOURCES idle.c LIBRARIES bench_axpby EACH_RUNTIME)
