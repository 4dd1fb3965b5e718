/* client run KERNEL-LIBRARY   runs a build of kernels.cl
 * client know TARGET...       fails unless the library knows each target */
#include "expected.h"

#include <cpudev/cpudev.h>

#include <string.h>

#define OK(call) expect_success(call, __LINE__)

static void expect_success(cpudev_status status, int line) {
  expect(status == CPUDEV_SUCCESS, cpudev_error_message(), __FILE__, line);
}

static void run(const char *path) {
  cpudev_platform platform;
  cpudev_device device;
  cpudev_program program;
  OK(cpudev_platform_get(1, &platform, NULL));
  OK(cpudev_device_get(platform, CPUDEV_DEVICE_TYPE_CPU, 1, &device, NULL));
  OK(cpudev_program_load_file(device, path, &program));

  const int32_t *const to_values = values;
  const cpudev_argument of_mirror[] = {{&to_values, sizeof(void *)},
                                       CPUDEV_LOCAL_ARGUMENT(group_size * sizeof(int32_t)),
                                       CPUDEV_ARGUMENT(settings)};
  cpudev_launch mirror = {.struct_size = sizeof mirror,
                          .global_size = {item_count},
                          .local_size = {group_size},
                          .arguments = of_mirror,
                          .argument_count = 3};
  fill_values();
  OK(cpudev_program_get_kernel(program, "mirror", &mirror.kernel));
  OK(cpudev_device_launch(device, &mirror));

  const float *const to_number = &number;
  const cpudev_argument of_report = {&to_number, sizeof(void *)};
  cpudev_launch report = {.struct_size = sizeof report,
                          .global_size = {1},
                          .arguments = &of_report,
                          .argument_count = 1,
                          .flags = CPUDEV_LAUNCH_FLUSH_TO_ZERO};
  OK(cpudev_program_get_kernel(program, "report", &report.kernel));
  OK(cpudev_device_launch(device, &report));
  expect_results();

  char name[16];
  uint32_t scalar = 0;
  uint64_t required[3];
  OK(cpudev_kernel_get_parameter_info(mirror.kernel, 1, CPUDEV_PARAMETER_INFO_NAME, sizeof name,
                                      name, NULL));
  OK(cpudev_kernel_get_parameter_info(mirror.kernel, 1, CPUDEV_PARAMETER_INFO_SCALAR, sizeof scalar,
                                      &scalar, NULL));
  OK(cpudev_kernel_get_info(report.kernel, CPUDEV_KERNEL_INFO_REQUIRED_GROUP_SIZE, sizeof required,
                            required, NULL));
  EXPECT(strcmp(name, "tile") == 0 && scalar == CPUDEV_SCALAR_INT32 && required[0] == 1);
}

int main(int argc, char **argv) {
  EXPECT(argc > 2);
  if (strcmp(argv[1], "run") == 0) {
    run(argv[2]);
  } else {
    for (int i = 2; i < argc; ++i) {
      size_t size = 0;
      OK(cpudev_target_get_name(argv[i], 0, NULL, &size));
    }
  }
  return EXIT_SUCCESS;
}
