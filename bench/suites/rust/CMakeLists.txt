cpudev_add_benchmark(rust_in_c SOURCES in_c.c LIBRARIES bench_commands bench_sum)
