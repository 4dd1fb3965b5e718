/* Where work runs, on this host. */
#include "harness/discovery.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { ITEMS = 16, MOST_CPUS = 8192 };

static struct {
  int cpu;
  uint32_t worker;
} seen[ITEMS];

static int32_t record(void *unused, uint64_t begin, uint64_t end) {
  (void)unused;
  for (uint64_t i = begin; i < end; ++i) {
    usleep(200);
    seen[i].cpu = sched_getcpu();
    seen[i].worker = cpudev_worker_index();
  }
  return 0;
}

static void check_stays_on_its_cpus(cpudev_device device) {
  static uint32_t cpus[MOST_CPUS];
  const size_t count = LIST(device, CPU_SET, cpus);
  const uint32_t callers_cpus = usable_cpu_count();
  assert_ok(cpudev_parallel_for(device, ITEMS, 1, record, NULL));
  assert_int_equal(usable_cpu_count(), callers_cpus);
  for (size_t i = 0; i < ITEMS; ++i) {
    size_t position = 0;
    while (position < count && cpus[position] != (uint32_t)seen[i].cpu) {
      ++position;
    }
    assert_in_range(position, 0, count - 1);
    assert_in_range(seen[i].worker, 0, U32(device, MAX_COMPUTE_UNITS) - 1);
  }
}

static void each_part_runs_on_its_own_cpus(void **state) {
  (void)state;
  const uint32_t units = U32(the_root(), PARTITION_MAX_SUB_DEVICES);
  skip_unless(units >= 2, "two CPUs");
  cpudev_device parts[2];
  assert_ok(split(the_root(), CPUDEV_PARTITION_EQUALLY, units / 2, 2, parts, NULL));
  for (int round = 0; round < 6; ++round) {
    cpudev_device capped = {0};
    assert_ok(cpudev_device_create_capped(parts[round % 2], NULL, &capped));
    check_stays_on_its_cpus(parts[round % 2]);
    check_stays_on_its_cpus(the_root());
    check_stays_on_its_cpus(capped);
    assert_ok(cpudev_device_release(capped));
  }
  assert_ok(cpudev_device_release(parts[0]));
  assert_ok(cpudev_device_release(parts[1]));
}

static void the_root_keeps_to_the_cpus_setting(void **state) {
  (void)state;
  skip_unless(usable_cpu_count() >= 2, "two CPUs");
  char cpu[16];
  snprintf(cpu, sizeof cpu, "%u", last_usable_cpu());
  setenv("CPUDEV_CPUS", cpu, 1);
  assert_string_equal(cpus_of(the_root()), cpu);
  check_stays_on_its_cpus(the_root());
}

static void a_described_machines_parts_run_on_the_hosts_threads(void **state) {
  (void)state;
  cpudev_device parts[2];
  assert_ok(split(synthetic_root("package:2 core:512 pu:2"), CPUDEV_PARTITION_EQUALLY, 1024, 2,
                  parts, NULL));
  assert_ok(cpudev_parallel_for(parts[1], ITEMS, 1, record, NULL));
  for (size_t i = 0; i < ITEMS; ++i) {
    assert_in_range(seen[i].worker, 0, usable_cpu_count() - 1);
  }
  assert_ok(cpudev_device_release(parts[0]));
  assert_ok(cpudev_device_release(parts[1]));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_part_runs_on_its_own_cpus),
      cmocka_unit_test(the_root_keeps_to_the_cpus_setting),
      cmocka_unit_test(a_described_machines_parts_run_on_the_hosts_threads),
  };
  return run_in_new_processes(tests);
}
