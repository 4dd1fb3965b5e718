/* The fragments of kernels.md. */
#define CPUDEV_LIBRARY_SYMBOL blur_v1
#include "saxpy.inc"

#include "reverse.inc"
#include "root.h"

/* A second build would be the same code here. */
extern const cpudev_library blur_v3 __attribute__((alias("blur_v1")));
#include "variants_by_hand.inc"

static void launch(cpudev_kernel kernel, uint64_t items, const cpudev_argument *arguments,
                   uint32_t count) {
  const cpudev_launch what = {.struct_size = sizeof what,
                              .kernel = kernel,
                              .global_size = {items},
                              .arguments = arguments,
                              .argument_count = count};
  assert_ok(cpudev_device_launch(root_device(), &what));
}

static void a_linked_kernel_is_loaded_and_run(void **state) {
  const cpudev_device device = root_device();
  cpudev_program program;
  cpudev_kernel kernel;
#include "load_linked.inc"
  const float a = 2;
  const float *x = (float[]){1, 2, 3};
  float *y = (float[]){10, 20, 30};
  launch(kernel, 3, (cpudev_argument[]){CPUDEV_ARGUMENT(a), CPUDEV_ARGUMENT(x), CPUDEV_ARGUMENT(y)},
         3);
  assert_memory_equal(y, ((float[]){12, 24, 36}), 3 * sizeof *y);
}

static void each_group_is_reversed(void **state) {
  cpudev_kernel kernel;
  assert_ok(cpudev_kernel_create(&reverse_kernel, NULL, NULL, &kernel));
  float values[300];
  float *data = values;
  for (int i = 0; i < 300; ++i) {
    data[i] = (float)i;
  }
  launch(kernel, 300,
         (cpudev_argument[]){CPUDEV_ARGUMENT(data), CPUDEV_LOCAL_ARGUMENT(256 * sizeof *data)}, 2);
  for (int i = 0; i < 300; ++i) {
    assert_int_equal(data[i], i < 256 ? 255 - i : 299 - (i - 256));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_linked_kernel_is_loaded_and_run),
      cmocka_unit_test(each_group_is_reversed),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
