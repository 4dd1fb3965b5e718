add_library(bench_timing_layer MODULE ../../opencl/timing_layer.cpp)
target_include_directories(bench_timing_layer SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
set_target_properties(bench_timing_layer PROPERTIES
  OUTPUT_NAME timing_layer LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_dependencies(bench_programs bench_timing_layer)
