/* helpers KERNEL WIDTH HEIGHT GROUP_WIDTH GROUP_HEIGHT: launches on one thread, so that the loop
 * is all that differs. */
#include "harness/device.h"

#include <string.h>

CPUDEV_DECLARE_VARIANTS(bench_helpers_kernels);

static cpudev_device device;

static void run(void *launch, uint64_t repeats) {
  for (uint64_t i = 0; i < repeats; ++i) {
    bench_check(cpudev_device_launch(device, launch));
  }
}

static float expected(const char *kernel, const float *in, uint64_t i,
                      const cpudev_launch *launch) {
  const uint64_t group = launch->local_size[0];
  if (strstr(kernel, "scale") != NULL) {
    return 2 * in[i] + 1;
  }
  if (strstr(kernel, "stencil") != NULL) {
    return in[i] + in[i + 1] + in[i + launch->global_size[0]];
  }
  return 2 * in[i / group * group + (group - 1 - i % group)];
}

int main(int argc, char **argv) {
  const char *kernel = bench_argument(argc, argv, 1);
  const uint64_t width = bench_number_argument(argc, argv, 2);
  const uint64_t height = bench_number_argument(argc, argv, 3);
  const uint64_t items = width * height;
  float *in = bench_allocate((2 * items + width) * sizeof(float));
  float *out = in + items + width;
  for (uint64_t i = 0; i < items + width; ++i) {
    in[i] = (float)(i % 1021);
  }

  const struct {
    const float *in;
    float *out;
    uint64_t width;
  } arguments = {in, out, width};
  cpudev_launch launch = {
      .struct_size = sizeof launch,
      .rank = height > 1 ? 2 : 1,
      .global_size = {width, height},
      .local_size = {bench_number_argument(argc, argv, 4), bench_number_argument(argc, argv, 5)},
      .packed_arguments = &arguments,
      .packed_size = sizeof arguments};
  if (strstr(kernel, "reverse") != NULL) {
    launch.local_memory_size = launch.local_size[0] * sizeof(float);
  }
  const cpudev_device_options one_thread = {.struct_size = sizeof one_thread, .max_threads = 1};
  cpudev_program program;
  bench_check(cpudev_device_create_capped(bench_device(), &one_thread, &device));
  bench_check(cpudev_program_load_linked(device, bench_helpers_kernels_variants, &program));
  bench_check(cpudev_program_get_kernel(program, kernel, &launch.kernel));

  bench_time("time", run, &launch);
  for (uint64_t i = 0; i < items; ++i) {
    if (out[i] != expected(kernel, in, i, &launch)) {
      bench_fail("%s: item %llu is wrong", kernel, (unsigned long long)i);
    }
  }
  return 0;
}
