/* Runs one work-item and forks. Both processes then write their counts. */
#include <cpudev/cpudev.h>

#include <sys/wait.h>
#include <unistd.h>

CPUDEV_DECLARE_VARIANTS(counted);

int main(void) {
  int32_t total = 0;
  int32_t *const address = &total;
  cpudev_platform platform;
  cpudev_device device;
  cpudev_program program;
  cpudev_launch launch = {.struct_size = sizeof launch,
                          .global_size = {1},
                          .packed_arguments = &address,
                          .packed_size = sizeof address};
  if (cpudev_platform_get(1, &platform, NULL) != CPUDEV_SUCCESS ||
      cpudev_device_get(platform, CPUDEV_DEVICE_TYPE_CPU, 1, &device, NULL) != CPUDEV_SUCCESS ||
      cpudev_program_load_linked(device, counted_variants, &program) != CPUDEV_SUCCESS ||
      cpudev_program_get_kernel(program, "count", &launch.kernel) != CPUDEV_SUCCESS ||
      cpudev_device_launch(device, &launch) != CPUDEV_SUCCESS) {
    return 1;
  }
  const pid_t child = fork();
  if (child == 0) {
    return 0;
  }
  int status = 0;
  return waitpid(child, &status, 0) != child || status != 0 || total != 1;
}
