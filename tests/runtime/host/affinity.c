/* The affinity mask. This program interposes on the two system calls for it. */
#include "harness/discovery.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static atomic_int changes;
static atomic_bool refuses_changes;
static bool pretends_large_kernel;

int sched_setaffinity(pid_t thread, size_t size, const cpu_set_t *mask) {
  ++changes;
  if (refuses_changes) {
    errno = EPERM;
    return -1;
  }
  return (int)syscall(SYS_sched_setaffinity, thread, size, mask);
}

/* ThreadSanitizer calls this before it can handle instrumented code. */
__attribute__((no_sanitize("thread"))) int sched_getaffinity(pid_t thread, size_t size,
                                                             cpu_set_t *mask) {
  if (pretends_large_kernel && size < CPU_ALLOC_SIZE(4096)) {
    errno = EINVAL;
    return -1;
  }
  CPU_ZERO_S(size, mask);
  if (!pretends_large_kernel) {
    return syscall(SYS_sched_getaffinity, thread, size, mask) < 0 ? -1 : 0;
  }
  CPU_SET_S(3, size, mask);
  CPU_SET_S(1500, size, mask);
  CPU_SET_S(2047, size, mask);
  return 0;
}

static void discovery_stays_inside_the_mask(void **state) {
  (void)state;
  skip_unless(usable_cpu_count() >= 2, "two CPUs");
  const uint32_t cpu = last_usable_cpu();
  pin_to(cpu);
  const cpudev_device root = the_root();
  uint32_t cpus[2];
  assert_int_equal(LIST(root, CPU_SET, cpus), 1);
  assert_int_equal(changes, 1);
  assert_int_equal(cpus[0], cpu);
  assert_int_equal(U32(root, MAX_COMPUTE_UNITS), 1);
  assert_int_equal(U32(root, COMPUTE_UNITS_LIMIT), CPUDEV_THREAD_LIMIT_AFFINITY);
}

static void *discover_while_pinned(void *unused) {
  pin_to(last_usable_cpu());
  cpudev_platform_get(0, NULL, &(uint32_t){0});
  return unused;
}

static void the_main_threads_mask_counts_whoever_asks(void **state) {
  (void)state;
  skip_unless(usable_cpu_count() >= 2, "two CPUs");
  pthread_t thread;
  assert_int_equal(pthread_create(&thread, NULL, discover_while_pinned, NULL), 0);
  pthread_join(thread, NULL);
  assert_int_equal(U32(the_root(), NUM_HW_THREADS), usable_cpu_count());
  assert_int_not_equal(U32(the_root(), COMPUTE_UNITS_LIMIT), CPUDEV_THREAD_LIMIT_ONETBB);
}

static void a_main_thread_that_openmp_pinned_is_explained(void **state) {
  (void)state;
  skip_unless(usable_cpu_count() >= 2, "two CPUs");
  setenv("OMP_PROC_BIND", "true", 1);
  skip_exit_handlers(); /* libgomp never frees its list of places. */
  skip_unless(dlopen("libgomp.so.1", RTLD_NOW) != NULL && usable_cpu_count() == 1, "libgomp");
  const char *reason = TEXT(the_root(), COMPUTE_UNITS_REASON);
  assert_contains(reason, "OMP_PROC_BIND is set");
  assert_contains(reason, "sched_setaffinity");
}

static void openmp_is_not_blamed_when_it_does_not_bind(void **state) {
  (void)state;
  skip_unless(usable_cpu_count() >= 2, "two CPUs");
  setenv("OMP_PROC_BIND", "FALSE", 1);
  setenv("OMP_PLACES", "cores", 1);
  pin_to(last_usable_cpu());
  assert_null(strstr(TEXT(the_root(), COMPUTE_UNITS_REASON), "OMP"));
}

static void a_mask_may_pass_1024_cpus(void **state) {
  (void)state;
  pretends_large_kernel = true;
  setenv("HWLOC_THISSYSTEM", "1", 1);
  const cpudev_device root = synthetic_root("package:8 core:128 pu:2");
  assert_true(U32(root, IS_THIS_SYSTEM));
  assert_string_equal(cpus_of(root), "3,1500,2047");
  assert_int_equal(U32(root, NUM_PACKAGES), 3);
}

static void a_described_machine_ignores_the_mask(void **state) {
  (void)state;
  pin_to(last_usable_cpu());
  assert_int_equal(U32(synthetic_root("core:8 pu:2"), MAX_COMPUTE_UNITS), 16);
}

static int32_t count_calls(void *calls, uint64_t begin, uint64_t end) {
  (void)begin, (void)end;
  ++*(atomic_int *)calls;
  return 0;
}

static void work_that_cannot_be_bound_fails_unrun(void **state) {
  (void)state;
  skip_unless(U32(the_root(), PARTITION_MAX_SUB_DEVICES) >= 2, "two CPUs");
  cpudev_device part;
  assert_ok(split(the_root(), CPUDEV_PARTITION_EQUALLY, 1, 1, &part, NULL));
  atomic_int calls = 0;
  refuses_changes = true;
  assert_fails(cpudev_parallel_for(part, 100, 1, count_calls, &calls), CPUDEV_ERROR_SYSTEM,
               "cannot move a thread");
  assert_int_equal(calls, 0);
  refuses_changes = false;
  assert_ok(cpudev_parallel_for(part, 100, 1, count_calls, &calls));
  assert_ok(cpudev_device_release(part));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(discovery_stays_inside_the_mask),
      cmocka_unit_test(the_main_threads_mask_counts_whoever_asks),
      cmocka_unit_test(a_main_thread_that_openmp_pinned_is_explained),
      cmocka_unit_test(openmp_is_not_blamed_when_it_does_not_bind),
      cmocka_unit_test(a_mask_may_pass_1024_cpus),
      cmocka_unit_test(a_described_machine_ignores_the_mask),
      cmocka_unit_test(work_that_cannot_be_bound_fails_unrun),
  };
  return run_in_new_processes(tests);
}
