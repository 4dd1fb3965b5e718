cpudev_add_benchmark(traced SOURCES traced.c LIBRARIES bench_commands)
