cpudev_add_benchmark(from_cpp SOURCES from_cpp.cpp LIBRARIES bench_commands)
# The harness is C, where a designated initialiser may leave fields out.
target_compile_options(bench_program_from_cpp PRIVATE -Wno-missing-field-initializers)
