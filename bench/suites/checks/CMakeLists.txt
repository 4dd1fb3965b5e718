cpudev_add_benchmark(small_kernels SOURCES main.cpp LIBRARIES bench_workloads bench_opencl)
target_compile_definitions(bench_program_small_kernels PRIVATE
  KERNEL_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/../kernels/cl")
add_dependencies(bench_checks bench_program_kernels)
