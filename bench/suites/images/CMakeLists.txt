cpudev_add_benchmark(images SOURCES main.cpp LIBRARIES bench_workloads bench_opencl)
target_compile_definitions(bench_program_images PRIVATE SUITE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
