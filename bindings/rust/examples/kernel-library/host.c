/* host LIBRARY: runs the saxpy of the kernel library in src/lib.rs. */
#include <cpudev/cpudev.h>

#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 100000 };

static void check(cpudev_status status) {
  if (status != CPUDEV_SUCCESS) {
    fprintf(stderr, "host: %s\n", cpudev_error_message());
    exit(EXIT_FAILURE);
  }
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("usage: host LIBRARY\n", stderr);
    return EXIT_FAILURE;
  }
  cpudev_platform platform;
  cpudev_device device;
  cpudev_program program;
  cpudev_kernel saxpy;
  char target[512];
  check(cpudev_platform_get(1, &platform, NULL));
  check(cpudev_device_get(platform, CPUDEV_DEVICE_TYPE_CPU, 1, &device, NULL));
  check(cpudev_program_load_file(device, argv[1], &program));
  check(cpudev_program_get_info(program, CPUDEV_PROGRAM_INFO_TARGET, sizeof target, target, NULL));
  check(cpudev_program_get_kernel(program, "saxpy", &saxpy));

  static float x_values[COUNT];
  static float y_values[COUNT];
  for (int i = 0; i < COUNT; ++i) {
    x_values[i] = (float)i;
    y_values[i] = 1;
  }
  const float a = 2;
  const float *x = x_values;
  float *y = y_values;
  const cpudev_argument arguments[] = {CPUDEV_ARGUMENT(a), CPUDEV_ARGUMENT(x), CPUDEV_ARGUMENT(y)};
  const cpudev_launch launch = {.struct_size = sizeof launch,
                                .kernel = saxpy,
                                .global_size = {COUNT},
                                .arguments = arguments,
                                .argument_count = 3};
  check(cpudev_device_launch(device, &launch));
  check(cpudev_kernel_release(saxpy));
  check(cpudev_program_release(program));

  int wrong = 0;
  for (int i = 0; i < COUNT; ++i) {
    wrong += y[i] != a * x[i] + 1;
  }
  printf("saxpy for %s: %d of %d wrong\n", target, wrong, COUNT);
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
