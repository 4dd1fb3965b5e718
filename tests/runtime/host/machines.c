/* Machines that we do not own: synthetic ones, and real ones that the hwloc project captured. */
#include "harness/discovery.h"

#include <stdlib.h>
#include <unistd.h>

#define CAPTURED(name) captured_root(MACHINES_DIR "/" name ".xml")

static cpudev_device captured_root(const char *path) {
  skip_unless(access(path, R_OK) == 0, path);
  setenv("HWLOC_XMLFILE", path, 1);
  return the_root();
}

static uint32_t count_caches(cpudev_device device, uint32_t level) {
  static cpudev_cache caches[8192];
  uint32_t count = 0;
  for (size_t i = LIST(device, CACHES, caches); i-- > 0;) {
    count += caches[i].level == level;
  }
  return count;
}

static void check_shape(cpudev_device device, uint32_t packages, uint32_t nodes, uint32_t l3_caches,
                        uint32_t cores, uint32_t threads) {
  cpudev_numa_node records[64];
  assert_false(U32(device, IS_THIS_SYSTEM));
  assert_int_equal(U32(device, NUM_PACKAGES), packages);
  assert_int_equal(LIST(device, NUMA_NODES, records), nodes);
  assert_int_equal(count_caches(device, 3), l3_caches);
  assert_int_equal(U32(device, NUM_CORES), cores);
  assert_int_equal(U32(device, NUM_HW_THREADS), threads);
  assert_int_equal(U32(device, MAX_COMPUTE_UNITS), threads);
}

/* The parts last until the process ends. */
static const cpudev_device *parts_of(cpudev_device device, cpudev_partition_scheme scheme,
                                     uint32_t value, uint32_t expected) {
  static cpudev_device parts[2048];
  uint32_t count = 0;
  assert_ok(split(device, scheme, value, COUNT_OF(parts), parts, &count));
  assert_int_equal(count, expected);
  return parts;
}

static const cpudev_device *domains_of(cpudev_device device, cpudev_affinity_domain domain,
                                       uint32_t expected) {
  return parts_of(device, CPUDEV_PARTITION_BY_AFFINITY_DOMAIN, domain, expected);
}

static void hybrid_laptop(void **state) {
  (void)state;
  const cpudev_device root = CAPTURED("hybrid-laptop");
  check_shape(root, 1, 1, 1, 14, 20);
  assert_string_equal(TEXT(root, NAME), "13th Gen Intel(R) Core(TM) i7-1370P");
  assert_string_equal(TEXT(root, MICROARCHITECTURE), "Raptor Lake");
  assert_int_equal(U32(root, VENDOR_ID), 0x8086);
  assert_int_equal(U32(root, MAX_CLOCK_FREQUENCY), 5000);
  cpudev_core_kind kinds[3];
  cpudev_partition_scheme schemes[4];
  assert_int_equal(LIST(root, CORE_KINDS, kinds), 2);
  assert_memory_equal(kinds, ((cpudev_core_kind[]){{0, 8, 3900}, {1, 12, 5000}}),
                      2 * sizeof kinds[0]);
  assert_int_equal(LIST(root, SUPPORTED_PARTITIONS, schemes), 4);

  const cpudev_device *parts = parts_of(root, CPUDEV_PARTITION_BY_CORE_KIND, 0, 2);
  assert_string_equal(cpus_of(parts[0]), "12-19");
  assert_int_equal(U32(parts[0], THREADS_PER_CORE), 1);
  assert_int_equal(U32(parts[0], MAX_CLOCK_FREQUENCY), 3900);
  assert_int_equal(U32(parts[1], THREADS_PER_CORE), 2);
  assert_int_equal(LIST(parts[1], CORE_KINDS, kinds), 1);
  assert_int_equal(kinds[0].efficiency, 1);
  assert_string_equal(cpus_of(domains_of(parts[0], CPUDEV_AFFINITY_DOMAIN_L2_CACHE, 2)[1]),
                      "16-19");
}

static void two_sockets_with_interleaved_numbers(void **state) {
  (void)state;
  const cpudev_device root = CAPTURED("two-socket-smt");
  check_shape(root, 2, 2, 2, 16, 32);
  uint64_t distances[5];
  assert_int_equal(LIST(root, NUMA_DISTANCES, distances), 4);
  assert_memory_equal(distances, ((uint64_t[]){10, 21, 21, 10}), 4 * sizeof distances[0]);
  const cpudev_device socket = domains_of(root, CPUDEV_AFFINITY_DOMAIN_NUMA, 2)[1];
  check_shape(socket, 1, 1, 1, 8, 16);
  assert_int_equal(U64(socket, GLOBAL_MEM_CACHE_SIZE), 11 << 20);
  const cpudev_device *pairs = parts_of(root, CPUDEV_PARTITION_EQUALLY, 2, 16);
  assert_string_equal(cpus_of(pairs[0]), "0,16");
  assert_int_equal(U32(pairs[15], NUM_CORES), 1);
}

static void arm_server(void **state) {
  (void)state;
  const cpudev_device root = CAPTURED("arm-server");
  check_shape(root, 2, 4, 4, 128, 128);
  assert_unsupported(root, NAME);
  assert_int_equal(U32(root, MAX_CLOCK_FREQUENCY), 0);
  assert_string_equal(cpus_of(domains_of(root, CPUDEV_AFFINITY_DOMAIN_L3_CACHE, 4)[3]), "96-127");
  uint64_t values[5];
  assert_int_equal(LIST(root, HUGE_PAGE_SIZES, values), 4);
  assert_int_equal(values[0], 64 << 10);
  assert_int_equal(LIST(parts_of(root, CPUDEV_PARTITION_EQUALLY, 40, 3)[1], NUMA_DISTANCES, values),
                   4);
  assert_memory_equal(values, ((uint64_t[]){10, 25, 25, 10}), 4 * sizeof values[0]);
}

static void gaps_in_node_numbers(void **state) {
  (void)state;
  const cpudev_device root = CAPTURED("sparse-numa");
  check_shape(root, 4, 8, 8, 48, 48);
  const uint32_t numbers[] = {0, 1, 2, 33, 34, 45, 72, 73};
  const cpudev_device *parts = domains_of(root, CPUDEV_AFFINITY_DOMAIN_NUMA, 8);
  for (size_t i = 0; i < COUNT_OF(numbers); ++i) {
    cpudev_numa_node nodes[2];
    assert_int_equal(LIST(parts[i], NUMA_NODES, nodes), 1);
    assert_int_equal(nodes[0].os_index, numbers[i]);
    assert_int_equal(nodes[0].cpu_count, 6);
  }
}

static void gaps_in_cpu_numbers(void **state) {
  (void)state;
  const cpudev_device root = CAPTURED("offline-cpus");
  check_shape(root, 4, 1, 4, 7, 12);
  assert_string_equal(cpus_of(root), "0-1,3-4,6-12,15");
  assert_int_equal(U32(root, COMPUTE_UNITS_LIMIT), CPUDEV_THREAD_LIMIT_NONE);
  const cpudev_device *parts = domains_of(root, CPUDEV_AFFINITY_DOMAIN_NEXT_PARTITIONABLE, 4);
  uint32_t units = 0;
  for (int i = 0; i < 4; ++i) {
    units += U32(parts[i], MAX_COMPUTE_UNITS);
  }
  assert_int_equal(units, 12);
}

static void a_board_without_cache_data(void **state) {
  (void)state;
  const cpudev_device root = CAPTURED("bare-arm-board");
  check_shape(root, 1, 1, 0, 2, 2);
  assert_unsupported(root, GLOBAL_MEM_CACHE_SIZE);
  assert_int_equal(U32(root, VENDOR_ID), 0x13b5);
  assert_int_equal(U32(root, PARTITION_AFFINITY_DOMAIN), 0);
  cpudev_core_kind kinds[2];
  assert_int_equal(LIST(root, CORE_KINDS, kinds), 1);
  assert_int_equal(kinds[0].cpu_count, 2);
}

static void one_cpu(void **state) {
  (void)state;
  check_shape(synthetic_root("package:1 l3:1 core:1 pu:1"), 1, 1, 1, 1, 1);
}

static void five_bare_cpus_invent_nothing(void **state) {
  (void)state;
  const cpudev_device root = synthetic_root("pu:5");
  assert_int_equal(U32(root, MAX_COMPUTE_UNITS), 5);
  assert_unsupported(root, NAME);
  assert_unsupported(root, DEVICE_ID);
  assert_unsupported(root, NUM_PACKAGES);
  assert_unsupported(root, NUM_CORES);
  assert_unsupported(root, THREADS_PER_CORE);
  assert_unsupported(root, GLOBAL_MEM_CACHE_SIZE);
  assert_unsupported(root, GLOBAL_MEM_FREE);
  assert_int_equal(U32(root, MAX_CLOCK_FREQUENCY), 0);
  assert_int_equal(U32(root, GLOBAL_MEM_CACHELINE_SIZE), 64);
  cpudev_cpu cpus[6];
  assert_int_equal(LIST(root, CPUS, cpus), 5);
  assert_int_equal(cpus[4].core, CPUDEV_NO_INDEX);
  assert_string_equal(cpus_of(parts_of(root, CPUDEV_PARTITION_EQUALLY, 2, 2)[1]), "2-3");
}

static void two_thousand_cpus(void **state) {
  (void)state;
  const cpudev_device root = synthetic_root("package:8 numa:2 l3:4 l2:16 core:1 pu:2");
  check_shape(root, 8, 16, 64, 1024, 2048);
  assert_string_equal(cpus_of(root), "0-2047");
  assert_string_equal(cpus_of(parts_of(root, CPUDEV_PARTITION_EQUALLY, 1, 2048)[2047]), "2047");
  check_shape(domains_of(root, CPUDEV_AFFINITY_DOMAIN_L3_CACHE, 64)[63], 1, 1, 1, 16, 32);
}

static void cpus_with_several_local_nodes(void **state) {
  (void)state;
  const cpudev_device root = synthetic_root("[numa] package:2 [numa] [numa] core:2 pu:1");
  cpudev_numa_node nodes[6];
  assert_int_equal(LIST(root, NUMA_NODES, nodes), 5);
  const cpudev_device package = domains_of(root, CPUDEV_AFFINITY_DOMAIN_NUMA, 2)[1];
  assert_string_equal(cpus_of(package), "2-3");
  assert_int_equal(LIST(package, NUMA_NODES, nodes), 3);
  assert_int_equal(nodes[0].cpu_count + nodes[1].cpu_count + nodes[2].cpu_count, 6);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(hybrid_laptop),
      cmocka_unit_test(two_sockets_with_interleaved_numbers),
      cmocka_unit_test(arm_server),
      cmocka_unit_test(gaps_in_node_numbers),
      cmocka_unit_test(gaps_in_cpu_numbers),
      cmocka_unit_test(a_board_without_cache_data),
      cmocka_unit_test(one_cpu),
      cmocka_unit_test(five_bare_cpus_invent_nothing),
      cmocka_unit_test(two_thousand_cpus),
      cmocka_unit_test(cpus_with_several_local_nodes),
  };
  return run_in_new_processes(tests);
}
