/* Counts bytes with a kernel in OpenCL C. It is compiled ahead of time and linked in, so the
 * program runs where no compiler is installed. */
#include "../example.h"

enum { BINS = 256, GROUP_SIZE = 64, GROUPS_PER_UNIT = 8 };

CPUDEV_DECLARE_VARIANTS(histogram_kernels);

int main(void) {
  const cpudev_device device = cpu_device();
  cpudev_program program;
  cpudev_kernel kernel;
  check(cpudev_program_load_linked(device, histogram_kernels_variants, &program));
  check(cpudev_program_get_kernel(program, "histogram", &kernel));

  const uint64_t size = 3000017;
  uint8_t *bytes = allocate(size, 1);
  uint32_t expected[BINS] = {0};
  for (uint64_t i = 0; i < size; ++i) {
    bytes[i] = (uint8_t)(i * i / 1000);
    ++expected[bytes[i]];
  }

  uint32_t *totals = allocate(BINS, sizeof *totals);
  const cpudev_argument arguments[] = {CPUDEV_ARGUMENT(bytes), CPUDEV_ARGUMENT(size),
                                       CPUDEV_ARGUMENT(totals)};
  const uint64_t groups = (uint64_t)compute_units(device) * GROUPS_PER_UNIT;
  const cpudev_launch launch = {.struct_size = sizeof launch,
                                .kernel = kernel,
                                .global_size = {groups * GROUP_SIZE},
                                .local_size = {GROUP_SIZE},
                                .arguments = arguments,
                                .argument_count = sizeof arguments / sizeof *arguments};
  const double start = now_ms(device);
  check(cpudev_device_launch(device, &launch));
  printf("Counted %.1f MB in %.2f ms\n", (double)size / 1e6, now_ms(device) - start);

  int errors = 0;
  for (int bin = 0; bin < BINS; ++bin) {
    errors += totals[bin] != expected[bin];
  }
  printf("%d counts differ from a plain loop's\n", errors);
  free(bytes);
  free(totals);
  check(cpudev_kernel_release(kernel));
  check(cpudev_program_release(program));
  return errors == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
