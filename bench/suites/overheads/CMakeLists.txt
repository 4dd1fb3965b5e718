cpudev_add_benchmark(opencl_first_build SOURCES first_build.c LIBRARIES bench_opencl m)
cpudev_add_benchmark(opencl_enqueue SOURCES enqueue.c LIBRARIES bench_opencl)
cpudev_add_benchmark(opencl_listing SOURCES listing.c)
add_dependencies(bench_overheads bench_submit)
