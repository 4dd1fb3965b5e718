add_library(bench_workloads STATIC shape.cpp workload.cpp workloads/algebra.cpp workloads/groups.cpp
  workloads/images.cpp workloads/integers.cpp workloads/maths.cpp)
target_link_libraries(bench_workloads PUBLIC bench_harness)
set_target_properties(bench_workloads PROPERTIES UNITY_BUILD ON)

cpudev_add_benchmark(kernels SOURCES main.cpp LIBRARIES bench_workloads bench_opencl)
target_compile_definitions(bench_program_kernels PRIVATE
  KERNEL_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/cl")
