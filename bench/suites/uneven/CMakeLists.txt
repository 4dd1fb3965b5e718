cpudev_add_benchmark(uneven SOURCES uneven.c EACH_RUNTIME)
