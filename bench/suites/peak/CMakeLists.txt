foreach(program fma stream)
  cpudev_add_benchmark(peak_${program} SOURCES ${program}.c LIBRARIES OpenMP::OpenMP_C)
  target_compile_options(bench_program_peak_${program} PRIVATE -march=native -ffp-contract=fast)
endforeach()
