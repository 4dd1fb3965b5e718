/* Getting the platform and its devices, counting references, capping, and reading the clock. */
#include "harness/discovery.h"

#include <pthread.h>
#include <time.h>

static void platform_get_checks_its_arguments(void **state) {
  (void)state;
  cpudev_platform platform = {7};
  uint32_t count = 7;
  assert_fails(cpudev_platform_get(0, &platform, &count), CPUDEV_ERROR_INVALID_SIZE, "capacity");
  assert_fails(cpudev_platform_get(0, NULL, NULL), CPUDEV_ERROR_INVALID_VALUE, "both NULL");
  assert_fails(cpudev_platform_get(1, NULL, NULL), CPUDEV_ERROR_INVALID_VALUE, "both NULL");
  assert_fails(cpudev_platform_get(1, NULL, &count), CPUDEV_ERROR_INVALID_NULL_POINTER,
               "platforms");
  assert_int_equal(platform.id, 7);
  assert_int_equal(count, 7);
}

static void there_is_one_platform(void **state) {
  (void)state;
  cpudev_platform platforms[2] = {{0}, {7}};
  uint32_t count = 0;
  assert_ok(cpudev_platform_get(0, NULL, &count));
  assert_int_equal(count, 1);
  assert_ok(cpudev_platform_get(2, platforms, &count));
  assert_int_equal(count, 1);
  assert_int_equal(platforms[0].id, the_platform().id);
  assert_int_equal(platforms[1].id, 7);
}

static void device_get_finds_only_the_cpu(void **state) {
  (void)state;
  for (cpudev_device_type type = CPUDEV_DEVICE_TYPE_DEFAULT; type <= CPUDEV_DEVICE_TYPE_VPU;
       ++type) {
    const bool matches = type == CPUDEV_DEVICE_TYPE_DEFAULT || type == CPUDEV_DEVICE_TYPE_ALL ||
                         type == CPUDEV_DEVICE_TYPE_CPU;
    cpudev_device devices[2] = {{7}, {7}};
    uint32_t count = 7;
    assert_ok(cpudev_device_get(the_platform(), type, 2, devices, &count));
    assert_int_equal(count, matches);
    assert_int_equal(devices[0].id, matches ? the_root().id : 7);
    assert_int_equal(devices[1].id, 7);
    count = 7;
    assert_ok(cpudev_device_get(the_platform(), type, 0, NULL, &count));
    assert_int_equal(count, matches);
  }
}

static void device_get_checks_its_arguments_in_order(void **state) {
  (void)state;
  const cpudev_platform platform = the_platform();
  const cpudev_device_type cpu = CPUDEV_DEVICE_TYPE_CPU;
  cpudev_device device = {7};
  uint32_t count = 7;
  assert_fails(cpudev_device_get((cpudev_platform){0}, 99, 1, NULL, &count),
               CPUDEV_ERROR_INVALID_NULL_HANDLE, "platform");
  assert_fails(cpudev_device_get((cpudev_platform){platform.id + 1}, cpu, 1, &device, &count),
               CPUDEV_ERROR_INVALID_HANDLE, "platform");
  assert_fails(cpudev_device_get((cpudev_platform){the_root().id}, cpu, 1, &device, &count),
               CPUDEV_ERROR_INVALID_HANDLE, "another kind: device");
  assert_fails(cpudev_device_get(platform, 99, 1, NULL, &count), CPUDEV_ERROR_INVALID_ENUMERATION,
               "99");
  assert_fails(cpudev_device_get(platform, 0, 1, &device, &count), CPUDEV_ERROR_INVALID_ENUMERATION,
               "device type");
  assert_fails(cpudev_device_get(platform, cpu, 1, NULL, &count), CPUDEV_ERROR_INVALID_NULL_POINTER,
               "devices");
  assert_fails(cpudev_device_get(platform, cpu, 0, &device, &count), CPUDEV_ERROR_INVALID_SIZE,
               "capacity");
  assert_int_equal(device.id, 7);
  assert_int_equal(count, 7);
  assert_ok(cpudev_device_get(platform, cpu, 0, NULL, NULL));
}

static void no_handle_works_before_discovery(void **state) {
  (void)state;
  assert_fails(cpudev_device_retain((cpudev_device){0}), CPUDEV_ERROR_INVALID_NULL_HANDLE,
               "device");
  assert_fails(cpudev_device_get_timestamps((cpudev_device){0}, NULL, NULL),
               CPUDEV_ERROR_INVALID_NULL_HANDLE, "device");
  assert_fails(cpudev_device_get((cpudev_platform){1}, CPUDEV_DEVICE_TYPE_CPU, 0, NULL, NULL),
               CPUDEV_ERROR_INVALID_HANDLE, "platform");
}

static pthread_barrier_t start_line;

static void *get_root(void *root) {
  cpudev_platform platform = {0};
  pthread_barrier_wait(&start_line);
  cpudev_platform_get(1, &platform, NULL);
  cpudev_device_get(platform, CPUDEV_DEVICE_TYPE_CPU, 1, root, NULL);
  return NULL;
}

static void racing_first_calls_agree(void **state) {
  (void)state;
  pthread_t threads[8];
  cpudev_device roots[COUNT_OF(threads)] = {{0}};
  pthread_barrier_init(&start_line, NULL, COUNT_OF(threads));
  for (size_t i = 0; i < COUNT_OF(threads); ++i) {
    assert_int_equal(pthread_create(&threads[i], NULL, get_root, &roots[i]), 0);
  }
  for (size_t i = 0; i < COUNT_OF(threads); ++i) {
    pthread_join(threads[i], NULL);
    assert_int_equal(roots[i].id, the_root().id);
  }
}

static void the_root_counts_no_references(void **state) {
  (void)state;
  const cpudev_device root = the_root();
  assert_ok(cpudev_device_retain(root));
  assert_int_equal(U32(root, REFERENCE_COUNT), 1);
  for (int i = 0; i < 3; ++i) {
    assert_ok(cpudev_device_release(root));
  }
  assert_int_equal(U32(root, REFERENCE_COUNT), 1);
}

static void a_part_counts_references_and_then_goes_stale(void **state) {
  (void)state;
  const cpudev_device root = synthetic_root("pu:2");
  cpudev_device part = {0};
  assert_ok(split(root, CPUDEV_PARTITION_EQUALLY, 1, 1, &part, NULL));
  assert_int_equal(U32(part, REFERENCE_COUNT), 1);
  assert_ok(cpudev_device_retain(part));
  assert_int_equal(U32(part, REFERENCE_COUNT), 2);
  assert_ok(cpudev_device_release(part));
  assert_int_equal(U32(part, REFERENCE_COUNT), 1);
  assert_ok(cpudev_device_release(part));

  cpudev_device successor = {0};
  assert_ok(split(root, CPUDEV_PARTITION_EQUALLY, 1, 1, &successor, NULL));
  assert_fails(cpudev_device_retain(part), CPUDEV_ERROR_INVALID_HANDLE, "released");
  assert_fails(cpudev_device_release(part), CPUDEV_ERROR_INVALID_HANDLE, "released");
  assert_fails(cpudev_device_get_timestamps(part, NULL, NULL), CPUDEV_ERROR_INVALID_HANDLE,
               "released");
  assert_ok(cpudev_device_release(successor));
}

static void caps_lower_threads_and_set_the_spin_time(void **state) {
  (void)state;
  const cpudev_device root = synthetic_root("core:8 pu:1");
  cpudev_device capped = {0};
  cpudev_device_options options = {sizeof options, .max_threads = 3, .spin_us = 7};
  assert_ok(cpudev_device_create_capped(root, &options, &capped));
  assert_int_equal(U32(capped, MAX_COMPUTE_UNITS), 3);
  assert_int_equal(U32(capped, COMPUTE_UNITS_LIMIT), CPUDEV_THREAD_LIMIT_MAX_THREADS);
  assert_int_equal(U32(capped, SPIN_TIME), 7);
  assert_int_equal(U64(capped, PARENT_DEVICE), root.id);
  assert_string_equal(cpus_of(capped), "0-7");

  cpudev_device again = {0};
  options =
      (cpudev_device_options){sizeof options, .max_threads = 100, .spin_us = CPUDEV_SPIN_NONE};
  assert_ok(cpudev_device_create_capped(capped, &options, &again));
  assert_int_equal(U32(again, MAX_COMPUTE_UNITS), 3);
  assert_int_equal(U32(again, SPIN_TIME), 0);
  assert_ok(cpudev_device_release(again));

  assert_ok(cpudev_device_create_capped(capped, NULL, &again));
  assert_ok(cpudev_device_release(capped));
  assert_int_equal(U32(again, MAX_COMPUTE_UNITS), 3);
  assert_int_equal(U32(again, SPIN_TIME), 7);
  assert_ok(cpudev_device_release(again));
}

static void bad_caps_are_refused(void **state) {
  (void)state;
  cpudev_device capped = {7};
  cpudev_device_options options = {sizeof options, .spin_us = 1000001};
  assert_fails(cpudev_device_create_capped(the_root(), &options, &capped),
               CPUDEV_ERROR_LIMIT_EXCEEDED, "spinning");
  options.struct_size = 0;
  assert_fails(cpudev_device_create_capped(the_root(), &options, &capped),
               CPUDEV_ERROR_INVALID_SIZE, "struct_size");
  assert_fails(cpudev_device_create_capped(the_root(), NULL, NULL),
               CPUDEV_ERROR_INVALID_NULL_POINTER, "capped");
  assert_int_equal(capped.id, 7);
}

static uint64_t monotonic_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static void timestamps_are_one_reading_of_the_monotonic_clock(void **state) {
  (void)state;
  const cpudev_device root = the_root();
  for (int i = 0; i < 1000; ++i) {
    uint64_t device_ns = 0;
    uint64_t host_ns = 0;
    const uint64_t before = monotonic_ns();
    assert_ok(cpudev_device_get_timestamps(root, &device_ns, &host_ns));
    assert_in_range(device_ns, before, monotonic_ns());
    assert_int_equal(device_ns, host_ns);
  }
}

static void either_timestamp_may_be_left_out(void **state) {
  (void)state;
  uint64_t first = 0;
  uint64_t second = 0;
  assert_ok(cpudev_device_get_timestamps(the_root(), &first, NULL));
  assert_ok(cpudev_device_get_timestamps(the_root(), NULL, &second));
  assert_ok(cpudev_device_get_timestamps(the_root(), NULL, NULL));
  assert_in_range(first, 1, second);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(platform_get_checks_its_arguments),
      cmocka_unit_test(there_is_one_platform),
      cmocka_unit_test(device_get_finds_only_the_cpu),
      cmocka_unit_test(device_get_checks_its_arguments_in_order),
      cmocka_unit_test(no_handle_works_before_discovery),
      cmocka_unit_test(racing_first_calls_agree),
      cmocka_unit_test(the_root_counts_no_references),
      cmocka_unit_test(a_part_counts_references_and_then_goes_stale),
      cmocka_unit_test(caps_lower_threads_and_set_the_spin_time),
      cmocka_unit_test(bad_caps_are_refused),
      cmocka_unit_test(timestamps_are_one_reading_of_the_monotonic_clock),
      cmocka_unit_test(either_timestamp_may_be_left_out),
  };
  return run_in_new_processes(tests);
}
