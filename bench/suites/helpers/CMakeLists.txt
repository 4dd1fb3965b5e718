cpudev_add_kernels(bench_helpers_kernels LINKED SOURCES kernels.c)
cpudev_add_benchmark(helpers SOURCES helpers.c LIBRARIES bench_helpers_kernels cpudev::cpudev)
