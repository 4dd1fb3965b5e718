add_library(bench_job STATIC shape.cpp)
target_link_libraries(bench_job PUBLIC bench_opencl)

cpudev_add_benchmark(kernels LIBRARIES bench_job
  SOURCES main.cpp workloads/algebra.cpp workloads/groups.cpp workloads/images.cpp
          workloads/integers.cpp workloads/maths.cpp)
target_compile_definitions(bench_program_kernels PRIVATE
  KERNEL_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/cl")
set_target_properties(bench_program_kernels PROPERTIES UNITY_BUILD ON)
