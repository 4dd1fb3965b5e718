cpudev_add_benchmark(scaling SOURCES scaling.c LIBRARIES bench_axpby EACH_RUNTIME)
# The short launches and the reduction are other suites' programs.
add_dependencies(bench_scaling
  bench_launch bench_program_reduce_cpudev bench_program_reduce_openmp bench_program_reduce_tbb)
