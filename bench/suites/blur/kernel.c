/* blur_cpudev WIDTH HEIGHT: the example's kernel, in the best variant for this CPU. */
#include "harness/device.h"
#include "measure_blur.h"

CPUDEV_DECLARE_VARIANTS(bench_blur_kernels);

static cpudev_device device;
static cpudev_kernel kernel;

static void blur(image input, image output) {
  const cpudev_argument arguments[] = {CPUDEV_ARGUMENT(input.samples),
                                       CPUDEV_ARGUMENT(output.samples),
                                       CPUDEV_ARGUMENT(input.width), CPUDEV_ARGUMENT(input.height)};
  const cpudev_launch launch = {.struct_size = sizeof launch,
                                .kernel = kernel,
                                .global_size = {input.height},
                                .arguments = arguments,
                                .argument_count = sizeof arguments / sizeof *arguments};
  bench_check(cpudev_device_launch(device, &launch));
}

int main(int argc, char **argv) {
  device = bench_device();
  cpudev_program program;
  bench_check(cpudev_program_load_linked(device, bench_blur_kernels_variants, &program));
  bench_check(cpudev_program_get_kernel(program, "blur", &kernel));
  measure_blur(blur, argc, argv);
  return 0;
}
