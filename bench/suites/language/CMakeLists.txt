file(GLOB workloads CONFIGURE_DEPENDS workloads/*.cpp)
cpudev_add_benchmark(language SOURCES main.cpp ${workloads} LIBRARIES bench_workloads bench_opencl)
target_compile_definitions(bench_program_language PRIVATE
  SUITE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
