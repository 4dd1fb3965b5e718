cpudev_add_benchmark(submit SOURCES submit.c LIBRARIES bench_commands)
cpudev_add_benchmark(empty_region SOURCES empty_region.c LIBRARIES OpenMP::OpenMP_C)
