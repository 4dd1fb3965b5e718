find_package(OpenMP REQUIRED COMPONENTS CXX)

cpudev_add_benchmark(in_ispc SOURCES main.cpp tasks.cpp
  LIBRARIES bench_workloads ${CMAKE_DL_LIBS} OpenMP::OpenMP_CXX)
# The kernels' libraries call the task system in the program.
set_target_properties(bench_program_in_ispc PROPERTIES ENABLE_EXPORTS ON)
add_dependencies(bench_ispc bench_program_kernels)
