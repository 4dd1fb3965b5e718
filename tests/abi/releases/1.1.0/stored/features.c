/* features run KERNEL-LIBRARY      runs a build of features.cl
 * features faults KERNEL-LIBRARY   fails unless a checked build of faults.cl reports each fault */
#include "expected.h"

#include <cpudev/dispatch.h>

#define OK(call) expect_success(call, __LINE__)

static cpudev_dispatch where;

static void expect_success(cpudev_status status, int line) {
  expect(status == CPUDEV_SUCCESS, cpudev_error_message(), __FILE__, line);
}

static cpudev_status launch(const char *name, uint64_t columns, uint64_t rows,
                            const cpudev_argument *arguments, uint32_t count) {
  where.global_size[0] = where.local_size[0] = columns;
  where.global_size[1] = where.local_size[1] = rows;
  return cpudev_dispatch_kernel(&where, name, arguments, count);
}

static void variables_keep_their_values(void) {
  void *total = NULL;
  size_t size = 0;
  OK(launch("count", 1, 1, NULL, 0));
  OK(launch("count", 1, 1, NULL, 0));
  OK(cpudev_program_get_variable(where.program, "total", &total, &size));
  EXPECT(size == sizeof(int32_t) && *(int32_t *)total == 14);
}

static void sub_groups_have_their_size(void) {
  const int32_t *const to_values = values;
  const cpudev_argument argument = {&to_values, sizeof(void *)};
  fill_values();
  OK(launch("sum", 16, 1, &argument, 1));
  for (int i = 0; i < 16; ++i) {
    EXPECT(values[i] == (i < 8 ? 120028 : 120092));
  }

  cpudev_kernel sum;
  uint32_t size = 0;
  OK(cpudev_program_get_kernel(where.program, "sum", &sum));
  OK(cpudev_kernel_get_info(sum, CPUDEV_KERNEL_INFO_SUB_GROUP_SIZE, sizeof size, &size, NULL));
  OK(cpudev_kernel_release(sum));
  EXPECT(size == 8);
}

static void images_have_their_layout(void) {
  enum {
    order_r = 0x10B0,
    unorm_int8 = 0x10D2,
    type_float = 0x10DE,
    clamp_to_edge = 2,
    nearest = 16
  };
  uint8_t from[2][4] = {{0, 255, 0, 7}, {0, 0, 255, 7}};
  float to[2][3] = {{0}};
  const struct {
    void *pixels;
    uint64_t row_pitch, slice_pitch;
    uint32_t size[3];
    uint16_t order, type;
  } source = {from, sizeof *from, sizeof from, {3, 2, 1}, order_r, unorm_int8},
    target = {to, sizeof *to, sizeof to, {3, 2, 1}, order_r, type_float};
  const uint64_t sampler = clamp_to_edge | nearest;
  const cpudev_argument arguments[] = {CPUDEV_ARGUMENT(source), CPUDEV_ARGUMENT(sampler),
                                       CPUDEV_ARGUMENT(target)};
  OK(launch("shift", 3, 2, arguments, 3));
  const float expected[2][3] = {{1, 0, 0}, {0, 1, 1}};
  for (int i = 0; i < 6; ++i) {
    EXPECT(to[i / 3][i % 3] == expected[i / 3][i % 3]);
  }
}

/* The report must name the check, and quote the source. */
static void expect_fault(const char *kernel, const char *check, const char *source) {
  int32_t pair[2] = {0, 0};
  const cpudev_extent extent = {pair, sizeof pair, 0, 0};
  const cpudev_argument argument = CPUDEV_ARGUMENT(extent);
  EXPECT(launch(kernel, 2, 1, &argument, 1) == CPUDEV_ERROR_KERNEL_FAILED);
  const char *report = cpudev_error_message();
  expect(strstr(report, check) != NULL && strstr(report, source) != NULL, report, __FILE__,
         __LINE__);
}

int main(int argc, char **argv) {
  EXPECT(argc == 3);
  cpudev_platform platform;
  OK(cpudev_platform_get(1, &platform, NULL));
  OK(cpudev_device_get(platform, CPUDEV_DEVICE_TYPE_CPU, 1, &where.device, NULL));
  OK(cpudev_program_load_file(where.device, argv[2], &where.program));
  if (strcmp(argv[1], "run") == 0) {
    variables_keep_their_values();
    sub_groups_have_their_size();
    images_have_their_layout();
  } else {
    expect_fault("overrun", "bounds", "[get_global_id(0) + 1]");
    expect_fault("race", "races", "values[0] =");
    expect_fault("diverge", "barriers", "barrier(");
    expect_fault("guess", "uninit", "unset[");
  }
  return EXIT_SUCCESS;
}
