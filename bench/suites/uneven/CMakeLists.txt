cpudev_add_benchmark(uneven SOURCES uneven.c EACH_RUNTIME)
cpudev_add_benchmark(skewed SOURCES skewed.c EACH_RUNTIME)
