/* The environment variables. */
#include "harness/discovery.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void check_refused(const char *name, const char *value, const char *text) {
  cpudev_platform platform = {7};
  setenv(name, value, 1);
  assert_fails(cpudev_platform_get(1, &platform, NULL), CPUDEV_ERROR_INVALID_SETTING, name);
  assert_contains(cpudev_error_message(), text);
  assert_int_equal(platform.id, 7);
  unsetenv(name);
}

static void a_bad_value_fails_discovery_until_it_is_mended(void **state) {
  (void)state;
  const char *const numbers[] = {"0",  "-1",  "4097", "two",
                                 "2x", "1.5", "1 2",  "99999999999999999999"};
  for (size_t i = 0; i < COUNT_OF(numbers); ++i) {
    check_refused("CPUDEV_NUM_THREADS", numbers[i], "from 1 to 4096");
  }
  const char *const lists[] = {"a",     "1-",  "-1",    "3-1",     "0,", ",",
                               "0-1-2", "0:2", "0-3:0", "0-3:1:1", "0 1"};
  for (size_t i = 0; i < COUNT_OF(lists); ++i) {
    check_refused("CPUDEV_CPUS", lists[i], "such as 0-3");
  }
  check_refused("CPUDEV_CPUS", "4294967296", "none of the CPUs");
  check_refused("CPUDEV_SPIN_US", "1000001", "\"1000001\"");
  check_refused("CPUDEV_SUB_GROUP_SIZE", "12", "4, 8, 16, 32 or 64");
  check_refused("CPUDEV_MAX_ISA", "pentium9", "pentium9");
  check_refused("HWLOC_SYNTHETIC", "many cores", "many cores");
  check_refused("HWLOC_XMLFILE", "/no such/file.xml", "No such file");
  assert_true(U32(the_root(), IS_THIS_SYSTEM));
}

static void a_file_that_is_no_topology_is_named(void **state) {
  (void)state;
  char path[] = "not a topology XXXXXX";
  const int file = mkstemp(path);
  assert_true(dprintf(file, "plain text\n") > 0);
  close(file);
  check_refused("HWLOC_XMLFILE", path, "not a topology that hwloc");
  unlink(path);
}

static void empty_means_unset(void **state) {
  (void)state;
  setenv("CPUDEV_NUM_THREADS", "", 1);
  setenv("CPUDEV_CPUS", " ", 1);
  setenv("CPUDEV_MAX_ISA", "", 1);
  setenv("CPUDEV_SPIN_US", "\r\n", 1);
  setenv("HWLOC_XMLFILE", "", 1);
  setenv("HWLOC_SYNTHETIC", "", 1);
  assert_int_equal(U32(the_root(), NUM_HW_THREADS), usable_cpu_count());
  assert_int_equal(U32(the_root(), SPIN_TIME), 50);
}

static void values_are_trimmed_and_read_once(void **state) {
  (void)state;
  setenv("CPUDEV_NUM_THREADS", " 1\r", 1);
  setenv("CPUDEV_SPIN_US", "0", 1);
  the_platform();
  setenv("CPUDEV_NUM_THREADS", "bad", 1);
  const cpudev_device root = the_root();
  assert_int_equal(U32(root, MAX_COMPUTE_UNITS), 1);
  assert_int_equal(U32(root, COMPUTE_UNITS_LIMIT), CPUDEV_THREAD_LIMIT_NUM_THREADS_SETTING);
  assert_int_equal(U32(root, NUM_HW_THREADS), usable_cpu_count());
  assert_int_equal(U32(root, SPIN_TIME), 0);
}

static void more_threads_than_cpus_are_not_claimed(void **state) {
  (void)state;
  setenv("CPUDEV_NUM_THREADS", "4096", 1);
  assert_in_range(U32(the_root(), MAX_COMPUTE_UNITS), 1, usable_cpu_count());
  assert_int_not_equal(U32(the_root(), COMPUTE_UNITS_LIMIT),
                       CPUDEV_THREAD_LIMIT_NUM_THREADS_SETTING);
}

static void a_cpu_list_only_narrows(void **state) {
  (void)state;
  setenv("CPUDEV_CPUS", "12-999:2, 1 - 3,2,7", 1);
  const cpudev_device root = synthetic_root("core:8 pu:2");
  assert_string_equal(cpus_of(root), "1-3,7,12,14");
  assert_int_equal(U32(root, MAX_COMPUTE_UNITS), 6);
  assert_int_equal(U32(root, COMPUTE_UNITS_LIMIT), CPUDEV_THREAD_LIMIT_CPUS_SETTING);
  assert_contains(TEXT(root, COMPUTE_UNITS_REASON), "6 of the machine's 16");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_bad_value_fails_discovery_until_it_is_mended),
      cmocka_unit_test(a_file_that_is_no_topology_is_named),
      cmocka_unit_test(empty_means_unset),
      cmocka_unit_test(values_are_trimmed_and_read_once),
      cmocka_unit_test(more_threads_than_cpus_are_not_claimed),
      cmocka_unit_test(a_cpu_list_only_narrows),
  };
  return run_in_new_processes(tests);
}
