cpudev_add_benchmark(transfer SOURCES transfer.c LIBRARIES cpudev::cpudev OpenMP::OpenMP_C)
