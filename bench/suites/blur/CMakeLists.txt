find_package(PNG REQUIRED)
set(example ${PROJECT_SOURCE_DIR}/examples/blur)

add_library(bench_blur_common STATIC measure_blur.c ${example}/image.c ${example}/reference.c)
target_include_directories(bench_blur_common PUBLIC ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(bench_blur_common PUBLIC PNG::PNG bench_harness)

cpudev_add_kernels(bench_blur_kernels LINKED SOURCES ${example}/kernels.c)
cpudev_add_benchmark(blur_cpudev SOURCES kernel.c
  LIBRARIES bench_blur_common bench_blur_kernels cpudev::cpudev)

# Both get -O3, as the kernel does: at a distribution's -O2, GCC 12 would not vectorise the loops.
foreach(build baseline native)
  cpudev_add_benchmark(blur_${build} SOURCES openmp.c LIBRARIES bench_blur_common OpenMP::OpenMP_C)
endforeach()
target_compile_options(bench_program_blur_native PRIVATE -march=native)
