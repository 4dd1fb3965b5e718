/* app [STEM]: runs the best of the linked variants, or of the files STEM.TARGET.so, and prints its
 * target. */
#include <stdio.h>
#include <stdlib.h>

#include <cpudev/cpudev.h>

enum { COUNT = 100000 };

CPUDEV_DECLARE_VARIANTS(blur);

static void check(cpudev_status status) {
  if (status != CPUDEV_SUCCESS) {
    fprintf(stderr, "%s\n", cpudev_error_message());
    exit(EXIT_FAILURE);
  }
}

int main(int argc, char **argv) {
  cpudev_platform platform;
  cpudev_device device;
  cpudev_program program;
  check(cpudev_platform_get(1, &platform, NULL));
  check(cpudev_device_get(platform, CPUDEV_DEVICE_TYPE_CPU, 1, &device, NULL));
  check(argc > 1 ? cpudev_program_load_variants(device, argv[1], &program)
                 : cpudev_program_load_linked(device, blur_variants, &program));

  static float ramp[COUNT + 2];
  static float blurred[COUNT];
  for (int i = 0; i < COUNT + 2; ++i) {
    ramp[i] = (float)i;
  }
  const char *target = NULL;
  const float *in = ramp;
  float *out = blurred;
  const char **target_address = &target;
  const cpudev_argument arguments[] = {CPUDEV_ARGUMENT(in), CPUDEV_ARGUMENT(out),
                                       CPUDEV_ARGUMENT(target_address)};
  cpudev_launch launch = {.struct_size = sizeof launch,
                          .global_size = {COUNT},
                          .arguments = arguments,
                          .argument_count = sizeof arguments / sizeof *arguments};
  check(cpudev_program_get_kernel(program, "blur", &launch.kernel));
  check(cpudev_device_launch(device, &launch));

  for (int i = 0; i < COUNT; ++i) {
    if (blurred[i] != ramp[i + 1]) {
      fprintf(stderr, "element %d is %g\n", i, blurred[i]);
      return EXIT_FAILURE;
    }
  }
  puts(target);
  check(cpudev_kernel_release(launch.kernel));
  check(cpudev_program_release(program));
  return EXIT_SUCCESS;
}
