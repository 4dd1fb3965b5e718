/* What discovery must not do to its host. This program interposes on the calls in question. */
#include "harness/discovery.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdlib.h>

static int environment_changes;
static int driver_calls;

int setenv(const char *name, const char *value, int overwrite) {
  (void)name, (void)value, (void)overwrite;
  ++environment_changes;
  return 0;
}

int putenv(char *assignment) { return setenv(assignment, "", 1); }

int32_t clGetPlatformIDs(void) {
  ++driver_calls;
  return -1;
}

void *XOpenDisplay(void) {
  ++driver_calls;
  return NULL;
}

static size_t thread_count(void) {
  glob_t threads;
  skip_unless(glob("/proc/self/task/*", 0, NULL, &threads) == 0, "procfs");
  const size_t count = threads.gl_pathc;
  globfree(&threads);
  return count;
}

static void queries_start_no_thread_and_print_nothing(void **state) {
  (void)state;
  const size_t threads = thread_count();
  assert_int_equal(bytes_printed_by_discovery(), 0);
  const cpudev_query *queries = NULL;
  uint32_t count = 0;
  assert_ok(cpudev_device_list_queries(&queries, &count));
  for (uint32_t i = 0; i < count; ++i) {
    cpudev_device_get_info(the_root(), queries[i].id, 0, NULL, &(size_t){0});
  }
  assert_int_equal(thread_count(), threads);
  assert_int_equal(environment_changes, 0);
}

static void hwlocs_plugins_enter_no_driver(void **state) {
  (void)state;
  cpus_of(the_root());
  skip_unless(dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_NOLOAD) != NULL, "hwloc's plug-ins");
  assert_int_equal(driver_calls, 0);
  assert_int_equal(environment_changes, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(queries_start_no_thread_and_print_nothing),
      cmocka_unit_test(hwlocs_plugins_enter_no_driver),
  };
  return run_in_new_processes(tests);
}
