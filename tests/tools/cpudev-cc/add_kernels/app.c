/* Prints the answers of the kernel in the files at argv[1], and of the one that is linked in. */
#include <cpudev/cpudev.h>
#include <stdio.h>

CPUDEV_DECLARE_VARIANTS(linked);

static int answer_of(cpudev_device device, cpudev_program program) {
  int answer = 0;
  int *out = &answer;
  const cpudev_argument argument = CPUDEV_ARGUMENT(out);
  cpudev_launch launch = {.struct_size = sizeof launch,
                          .global_size = {1},
                          .arguments = &argument,
                          .argument_count = 1};
  if (cpudev_program_get_kernel(program, "answer", &launch.kernel) != CPUDEV_SUCCESS ||
      cpudev_device_launch(device, &launch) != CPUDEV_SUCCESS) {
    puts(cpudev_error_message());
  }
  return answer;
}

int main(int argc, char **argv) {
  cpudev_platform platform;
  cpudev_device device;
  cpudev_program from_files;
  cpudev_program linked;
  if (argc != 2 || cpudev_platform_get(1, &platform, NULL) != CPUDEV_SUCCESS ||
      cpudev_device_get(platform, CPUDEV_DEVICE_TYPE_CPU, 1, &device, NULL) != CPUDEV_SUCCESS ||
      cpudev_program_load_variants(device, argv[1], &from_files) != CPUDEV_SUCCESS ||
      cpudev_program_load_linked(device, linked_variants, &linked) != CPUDEV_SUCCESS) {
    fprintf(stderr, "%s\n", cpudev_error_message());
    return 1;
  }
  printf("%d %d\n", answer_of(device, from_files), answer_of(device, linked));
  return 0;
}
