add_library(bench_sum STATIC sum.c)
target_compile_options(bench_sum PRIVATE -march=native -ffast-math)
set_target_properties(bench_sum PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
target_link_libraries(bench_sum PUBLIC bench_harness)

cpudev_add_benchmark(reduce_cpudev SOURCES main.c cpudev.c LIBRARIES bench_sum cpudev::cpudev)
cpudev_add_benchmark(reduce_openmp SOURCES main.c openmp.c LIBRARIES bench_sum OpenMP::OpenMP_C)
foreach(name tbb tbb_deterministic)
  cpudev_add_benchmark(reduce_${name} SOURCES main.c tbb.cpp LIBRARIES bench_sum PkgConfig::TBB)
  string(REPLACE tbb parallel function ${name})
  target_compile_definitions(bench_program_reduce_${name} PRIVATE REDUCE=${function}_reduce)
endforeach()
# rayon is in the Rust suite's program.
add_dependencies(bench_reduce bench_commands)
