/* The topology loads when it is first needed. This program interposes on hwloc's loader. */
#include "harness/discovery.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static atomic_int loads;
static atomic_bool stalls;
static bool runs_out_of_memory;

int hwloc_topology_load(void *topology) {
  const bool is_first = ++loads == 1;
  while (is_first && stalls) {
    usleep(100);
  }
  if (runs_out_of_memory) {
    errno = ENOMEM;
    return -1;
  }
  int (*load)(void *) = NULL;
  *(void **)&load = dlsym(RTLD_NEXT, "hwloc_topology_load");
  return load(topology);
}

/* Where the library does not know the CPU's name, it asks hwloc at once. */
static cpudev_device root_without_topology(void) {
  const cpudev_device root = the_root();
#ifndef __x86_64__
  skip_unless(loads == 0, "a CPU that names itself");
#endif
  return root;
}

static cpudev_status count_cpus(uint32_t *cpus) {
  return cpudev_device_get_info(the_root(), CPUDEV_DEVICE_INFO_NUM_HW_THREADS, sizeof *cpus, cpus,
                                NULL);
}

static void *count_cpus_on_thread(void *cpus) {
  count_cpus(cpus);
  return NULL;
}

static int32_t do_nothing(void *user, uint64_t begin, uint64_t end) {
  (void)user, (void)begin, (void)end;
  return 0;
}

static void launches_need_no_topology(void **state) {
  (void)state;
  const cpudev_device root = root_without_topology();
  cpudev_device capped;
  assert_ok(cpudev_device_create_capped(root, NULL, &capped));
  assert_in_range(U32(capped, MAX_COMPUTE_UNITS), 1, usable_cpu_count());
  assert_ok(cpudev_target_check(capped, TEXT(capped, TARGET)));
  assert_ok(cpudev_parallel_for(capped, 1000, 1, do_nothing, NULL));
  cpudev_prefetch(&capped, sizeof capped);
  assert_int_equal(loads, 0);
  assert_int_equal(U32(capped, NUM_HW_THREADS), usable_cpu_count());
  assert_int_equal(U32(root, NUM_HW_THREADS), usable_cpu_count());
  assert_int_equal(loads, 1);
  assert_ok(cpudev_device_release(capped));
}

static void racing_queries_load_it_once(void **state) {
  (void)state;
  root_without_topology();
  pthread_t threads[4];
  uint32_t cpus[COUNT_OF(threads)] = {0};
  for (size_t i = 0; i < COUNT_OF(threads); ++i) {
    assert_int_equal(pthread_create(&threads[i], NULL, count_cpus_on_thread, &cpus[i]), 0);
  }
  for (size_t i = 0; i < COUNT_OF(threads); ++i) {
    pthread_join(threads[i], NULL);
    assert_int_equal(cpus[i], usable_cpu_count());
  }
  assert_int_equal(loads, 1);
}

static void a_failed_load_is_reported_and_tried_again(void **state) {
  (void)state;
  const cpudev_device root = root_without_topology();
  uint32_t cpus = 0;
  runs_out_of_memory = true;
  assert_fails(count_cpus(&cpus), CPUDEV_ERROR_OUT_OF_MEMORY, "hwloc");
  assert_fails(split(root, CPUDEV_PARTITION_EQUALLY, 1, 0, NULL, NULL), CPUDEV_ERROR_OUT_OF_MEMORY,
               "hwloc");
  runs_out_of_memory = false;
  assert_int_equal(U32(root, NUM_HW_THREADS), usable_cpu_count());
}

static void a_child_forked_during_the_load_makes_its_own(void **state) {
  (void)state;
  root_without_topology();
  stalls = true;
  pthread_t thread;
  uint32_t in_parent = 0;
  assert_int_equal(pthread_create(&thread, NULL, count_cpus_on_thread, &in_parent), 0);
  while (loads == 0) {
    usleep(100);
  }
  const pid_t child = fork();
  if (child == 0) {
    uint32_t in_child = 0;
    _exit(count_cpus(&in_child) == CPUDEV_SUCCESS && in_child == usable_cpu_count() ? 0 : 1);
  }
  stalls = false;
  pthread_join(thread, NULL);
  int status = -1;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_int_equal(status, 0);
  assert_int_equal(in_parent, usable_cpu_count());
}

static void later_changes_leave_the_cpus_as_they_were(void **state) {
  (void)state;
  const cpudev_device root = root_without_topology();
  const uint32_t cpus = usable_cpu_count();
  pin_to(last_usable_cpu());
  setenv("HWLOC_SYNTHETIC", "package:2 core:512 pu:1", 1);
  assert_int_equal(U32(root, NUM_HW_THREADS), cpus);
  assert_unsupported(root, NUM_CORES);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(launches_need_no_topology),
      cmocka_unit_test(racing_queries_load_it_once),
      cmocka_unit_test(a_failed_load_is_reported_and_tried_again),
      cmocka_unit_test(a_child_forked_during_the_load_makes_its_own),
      cmocka_unit_test(later_changes_leave_the_cpus_as_they_were),
  };
  return run_in_new_processes(tests);
}
