/* Devices to and from hwloc's cpusets. */
#include "harness/discovery.h"

#include <hwloc.h>

static const cpudev_native_kind kind = CPUDEV_NATIVE_HWLOC_CPUSET;

static cpudev_status from_list(const char *cpus, const cpudev_device_options *options,
                               cpudev_device *device) {
  hwloc_bitmap_t set = hwloc_bitmap_alloc();
  hwloc_bitmap_list_sscanf(set, cpus);
  const cpudev_status status = cpudev_device_create_with_native_handle(
      the_platform(), kind, (uintptr_t)set, options, device);
  hwloc_bitmap_free(set);
  return status;
}

static void the_roots_set_gives_the_root(void **state) {
  (void)state;
  uintptr_t native = 0;
  cpudev_device device = {0};
  assert_ok(cpudev_device_get_native_handle(the_root(), kind, &native));
  assert_ok(cpudev_device_create_with_native_handle(the_platform(), kind, native, NULL, &device));
  assert_int_equal(device.id, the_root().id);

  const cpudev_device_options options = {sizeof options, .max_threads = 1};
  assert_ok(
      cpudev_device_create_with_native_handle(the_platform(), kind, native, &options, &device));
  assert_int_not_equal(device.id, the_root().id);
  assert_int_equal(U32(device, MAX_COMPUTE_UNITS), 1);
  assert_ok(cpudev_device_release(device));
}

static void any_subset_makes_a_round_trip(void **state) {
  (void)state;
  const cpudev_device root = synthetic_root("package:4 core:256 pu:2");
  const cpudev_device_options options = {sizeof options, .max_threads = 3};
  cpudev_device device = {0};
  assert_ok(from_list("1,64-65,2047", &options, &device));
  assert_string_equal(cpus_of(device), "1,64-65,2047");
  assert_int_equal(U32(device, MAX_COMPUTE_UNITS), 3);
  assert_int_equal(U32(device, NUM_CORES), 3);
  assert_int_equal(U32(device, NUM_PACKAGES), 2);
  assert_int_equal(U64(device, PARENT_DEVICE), root.id);

  union {
    uintptr_t number;
    hwloc_const_cpuset_t set;
  } native = {0};
  char list[32];
  assert_ok(cpudev_device_get_native_handle(device, kind, &native.number));
  hwloc_bitmap_list_snprintf(list, sizeof list, native.set);
  assert_string_equal(list, "1,64-65,2047");
  assert_ok(cpudev_device_release(device));
}

static void bad_arguments_are_refused(void **state) {
  (void)state;
  const cpudev_device root = synthetic_root("pu:4");
  const cpudev_platform platform = the_platform();
  uintptr_t native = 0;
  cpudev_device device = {7};
  assert_fails(cpudev_device_get_native_handle((cpudev_device){0}, kind, &native),
               CPUDEV_ERROR_INVALID_NULL_HANDLE, "device");
  assert_fails(cpudev_device_get_native_handle(root, 9, &native), CPUDEV_ERROR_INVALID_ENUMERATION,
               "9");
  assert_fails(cpudev_device_get_native_handle(root, kind, NULL), CPUDEV_ERROR_INVALID_NULL_POINTER,
               "native");
  assert_ok(cpudev_device_get_native_handle(root, kind, &native));
  assert_fails(cpudev_device_create_with_native_handle(platform, 9, native, NULL, &device),
               CPUDEV_ERROR_INVALID_ENUMERATION, "9");
  assert_fails(cpudev_device_create_with_native_handle(platform, kind, 0, NULL, &device),
               CPUDEV_ERROR_INVALID_NULL_POINTER, "native");
  assert_fails(cpudev_device_create_with_native_handle(platform, kind, native, NULL, NULL),
               CPUDEV_ERROR_INVALID_NULL_POINTER, "device");
  assert_fails(from_list("", NULL, &device), CPUDEV_ERROR_INVALID_VALUE, "CPUs 0-3");
  assert_fails(from_list("3-4", NULL, &device), CPUDEV_ERROR_INVALID_VALUE, "\"3-4\"");
  assert_fails(from_list("0-", NULL, &device), CPUDEV_ERROR_INVALID_VALUE, "\"0-\"");
  assert_int_equal(device.id, 7);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_roots_set_gives_the_root),
      cmocka_unit_test(any_subset_makes_a_round_trip),
      cmocka_unit_test(bad_arguments_are_refused),
  };
  return run_in_new_processes(tests);
}
