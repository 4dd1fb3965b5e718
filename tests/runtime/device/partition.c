/* Splitting devices, on synthetic machines. */
#include "harness/discovery.h"

static const char two_sockets[] = "package:2 numa:1 l3:2 l2:2 l1d:1 core:1 pu:2";

static cpudev_status split_by_counts(cpudev_device device, const uint32_t *counts, uint32_t size,
                                     cpudev_device *parts) {
  cpudev_partition_property properties[64];
  for (uint32_t i = 0; i < size; ++i) {
    properties[i] = (cpudev_partition_property){CPUDEV_PARTITION_BY_COUNTS, counts[i]};
  }
  const cpudev_partition_request request = {sizeof request, size, properties};
  return cpudev_device_partition(device, &request, size, parts, NULL);
}

static void release_all(const cpudev_device *devices, uint32_t count) {
  for (uint32_t i = 0; i < count; ++i) {
    assert_ok(cpudev_device_release(devices[i]));
  }
}

static void equal_parts_leave_the_rest_unused(void **state) {
  (void)state;
  const cpudev_device root = synthetic_root(two_sockets);
  cpudev_device parts[4] = {{0}};
  uint32_t count = 0;
  assert_ok(split(root, CPUDEV_PARTITION_EQUALLY, 5, 4, parts, &count));
  assert_int_equal(count, 3);
  assert_string_equal(cpus_of(parts[0]), "0-4");
  assert_string_equal(cpus_of(parts[2]), "10-14");
  assert_int_equal(parts[3].id, 0);
  assert_int_equal(U32(parts[1], MAX_COMPUTE_UNITS), 5);
  assert_int_equal(U32(parts[1], COMPUTE_UNITS_LIMIT), CPUDEV_THREAD_LIMIT_PARTITION);
  assert_int_equal(U32(parts[1], NUM_PACKAGES), 2);
  assert_int_equal(U32(parts[1], NUM_CORES), 3);
  assert_int_equal(U64(parts[1], PARENT_DEVICE), root.id);
  release_all(parts, count);
}

static void the_array_may_be_short_or_absent(void **state) {
  (void)state;
  const cpudev_device root = synthetic_root(two_sockets);
  cpudev_device parts[2] = {{0}, {7}};
  uint32_t count = 0;
  assert_ok(split(root, CPUDEV_PARTITION_EQUALLY, 2, 0, NULL, NULL));
  assert_ok(split(root, CPUDEV_PARTITION_EQUALLY, 2, 0, NULL, &count));
  assert_int_equal(count, 8);
  assert_ok(split(root, CPUDEV_PARTITION_EQUALLY, 4, 1, parts, &count));
  assert_int_equal(count, 4);
  assert_string_equal(cpus_of(parts[0]), "0-3");
  assert_int_equal(parts[1].id, 7);
  release_all(parts, 1);
}

static void counts_give_parts_in_their_order(void **state) {
  (void)state;
  cpudev_device parts[3];
  assert_ok(split_by_counts(synthetic_root(two_sockets), (uint32_t[]){3, 1, 12}, 3, parts));
  assert_string_equal(cpus_of(parts[0]), "0-2");
  assert_string_equal(cpus_of(parts[1]), "3");
  assert_string_equal(cpus_of(parts[2]), "4-15");
  cpudev_partition_property request[4];
  assert_int_equal(LIST(parts[1], PARTITION_TYPE, request), 3);
  assert_int_equal(request[2].scheme, CPUDEV_PARTITION_BY_COUNTS);
  assert_int_equal(request[2].value, 12);
  release_all(parts, 3);
}

static void next_partitionable_descends_one_domain_at_a_time(void **state) {
  (void)state;
  const cpudev_affinity_domain domains[] = {CPUDEV_AFFINITY_DOMAIN_NUMA,
                                            CPUDEV_AFFINITY_DOMAIN_L3_CACHE,
                                            CPUDEV_AFFINITY_DOMAIN_L2_CACHE};
  const char *const last_cpus[] = {"8-15", "12-15", "14-15"};
  cpudev_device device = synthetic_root(two_sockets);
  for (size_t i = 0; i < COUNT_OF(domains); ++i) {
    cpudev_device parts[2];
    uint32_t count = 0;
    cpudev_partition_property request[2];
    assert_int_equal(U32(device, PARTITION_AFFINITY_DOMAIN) & (2 * domains[i] - 1), domains[i]);
    assert_ok(split(device, CPUDEV_PARTITION_BY_AFFINITY_DOMAIN,
                    CPUDEV_AFFINITY_DOMAIN_NEXT_PARTITIONABLE, 2, parts, &count));
    assert_int_equal(count, 2);
    assert_string_equal(cpus_of(parts[1]), last_cpus[i]);
    assert_int_equal(U64(parts[1], PARENT_DEVICE), device.id);
    assert_int_equal(LIST(parts[1], PARTITION_TYPE, request), 1);
    assert_int_equal(request[0].value, domains[i]);
    release_all((cpudev_device[]){device, parts[0]}, 2);
    device = parts[1];
  }
  cpudev_partition_scheme schemes[4];
  assert_int_equal(U32(device, PARTITION_AFFINITY_DOMAIN), 0);
  assert_int_equal(LIST(device, SUPPORTED_PARTITIONS, schemes), 2);
  assert_fails(split(device, CPUDEV_PARTITION_BY_AFFINITY_DOMAIN,
                     CPUDEV_AFFINITY_DOMAIN_NEXT_PARTITIONABLE, 0, NULL, NULL),
               CPUDEV_ERROR_DEVICE_PARTITION_FAILED, "any affinity domain");
  release_all(&device, 1);
}

static void a_cap_spreads_the_parts_over_cores(void **state) {
  (void)state;
  const cpudev_device_options options = {sizeof options, .max_threads = 4};
  cpudev_device devices[3];
  assert_ok(cpudev_device_create_capped(synthetic_root(two_sockets), &options, &devices[2]));
  assert_int_equal(U32(devices[2], PARTITION_MAX_SUB_DEVICES), 4);
  assert_ok(split(devices[2], CPUDEV_PARTITION_EQUALLY, 2, 2, devices, NULL));
  assert_string_equal(cpus_of(devices[0]), "0,2");
  assert_string_equal(cpus_of(devices[1]), "4,6");
  release_all(devices, 2);
  assert_ok(split(devices[2], CPUDEV_PARTITION_BY_AFFINITY_DOMAIN, CPUDEV_AFFINITY_DOMAIN_NUMA, 2,
                  devices, NULL));
  assert_string_equal(cpus_of(devices[1]), "8-15");
  assert_int_equal(U32(devices[1], MAX_COMPUTE_UNITS), 4);
  release_all(devices, 3);
}

static void an_impossible_split_says_what_would_work(void **state) {
  (void)state;
  const cpudev_device root = synthetic_root(two_sockets);
  const cpudev_status failed = CPUDEV_ERROR_DEVICE_PARTITION_FAILED;
  const cpudev_status bad_count = CPUDEV_ERROR_INVALID_DEVICE_PARTITION_COUNT;
  cpudev_device parts[2] = {{7}, {7}};
  uint32_t count = 7;
  assert_fails(split(root, CPUDEV_PARTITION_EQUALLY, 17, 2, parts, &count), failed,
               "16 compute units in all");
  assert_fails(split(root, CPUDEV_PARTITION_BY_CORE_KIND, 0, 2, parts, &count), failed,
               "or by NUMA node, or by L3 cache");
  assert_fails(split(root, CPUDEV_PARTITION_BY_AFFINITY_DOMAIN, CPUDEV_AFFINITY_DOMAIN_L4_CACHE, 2,
                     parts, &count),
               failed, "not split by L4 cache");
  assert_fails(split(root, CPUDEV_PARTITION_EQUALLY, 0, 2, parts, &count), bad_count, "0 compute");
  assert_fails(split_by_counts(root, (uint32_t[]){4, 0}, 2, parts), bad_count, "0 compute");
  assert_fails(split_by_counts(root, (uint32_t[]){8, 9}, 2, parts), bad_count, "add up to 17");
  assert_fails(split_by_counts(root, (uint32_t[]){UINT32_MAX, 2}, 2, parts), bad_count,
               "4294967297");
  assert_int_equal(parts[0].id, 7);
  assert_int_equal(count, 7);
}

static void one_cpu_is_indivisible(void **state) {
  (void)state;
  const cpudev_device root = synthetic_root("pu:1");
  cpudev_partition_scheme schemes[4];
  assert_int_equal(LIST(root, SUPPORTED_PARTITIONS, schemes), 0);
  assert_int_equal(U32(root, PARTITION_MAX_SUB_DEVICES), 0);
  assert_int_equal(U32(root, PARTITION_AFFINITY_DOMAIN), 0);
  for (cpudev_partition_scheme scheme = CPUDEV_PARTITION_EQUALLY;
       scheme <= CPUDEV_PARTITION_BY_CORE_KIND; ++scheme) {
    assert_fails(split(root, scheme, scheme != CPUDEV_PARTITION_BY_CORE_KIND, 0, NULL, NULL),
                 CPUDEV_ERROR_DEVICE_PARTITION_FAILED, "cannot be split at all");
  }
}

static void a_malformed_request_is_refused(void **state) {
  (void)state;
  const cpudev_device root = synthetic_root(two_sockets);
  const cpudev_status invalid = CPUDEV_ERROR_INVALID_VALUE;
  const cpudev_status null = CPUDEV_ERROR_INVALID_NULL_POINTER;
  cpudev_device part;
  cpudev_partition_property properties[] = {{CPUDEV_PARTITION_EQUALLY, 2},
                                            {CPUDEV_PARTITION_BY_COUNTS, 2}};
  cpudev_partition_request request = {sizeof request, 1, NULL};
  assert_fails(cpudev_device_partition((cpudev_device){0}, NULL, 0, NULL, NULL),
               CPUDEV_ERROR_INVALID_NULL_HANDLE, "device");
  assert_fails(cpudev_device_partition(root, NULL, 0, NULL, NULL), null, "request");
  assert_fails(cpudev_device_partition(root, &request, 0, NULL, NULL), null, "properties");
  request = (cpudev_partition_request){sizeof request, 0, properties};
  assert_fails(cpudev_device_partition(root, &request, 0, NULL, NULL), invalid, "no properties");
  request.count = 2;
  assert_fails(cpudev_device_partition(root, &request, 0, NULL, NULL), invalid, "mixes");
  properties[1].scheme = CPUDEV_PARTITION_EQUALLY;
  assert_fails(cpudev_device_partition(root, &request, 0, NULL, NULL), invalid, "more than one");
  request.struct_size = 4;
  assert_fails(cpudev_device_partition(root, &request, 0, NULL, NULL), CPUDEV_ERROR_INVALID_SIZE,
               "struct_size");
  assert_fails(split(root, 0, 1, 0, NULL, NULL), invalid, "not a partition scheme");
  assert_fails(split(root, 99, 1, 0, NULL, NULL), invalid, "99");
  assert_fails(split(root, CPUDEV_PARTITION_BY_CORE_KIND, 1, 0, NULL, NULL), invalid, "value 0");
  const cpudev_affinity_domain bad_domains[] = {0, 3, 64};
  for (size_t i = 0; i < COUNT_OF(bad_domains); ++i) {
    assert_fails(split(root, CPUDEV_PARTITION_BY_AFFINITY_DOMAIN, bad_domains[i], 0, NULL, NULL),
                 invalid, "one affinity domain");
  }
  assert_fails(split(root, CPUDEV_PARTITION_EQUALLY, 1, 1, NULL, NULL), null, "parts");
  assert_fails(split(root, CPUDEV_PARTITION_EQUALLY, 1, 0, &part, NULL), CPUDEV_ERROR_INVALID_SIZE,
               "capacity");
}

enum { CPUS = 48 };

static uint64_t cpu_bits(cpudev_device device) {
  uint32_t cpus[CPUS];
  uint64_t bits = 0;
  for (size_t i = LIST(device, CPU_SET, cpus); i-- > 0;) {
    bits |= UINT64_C(1) << cpus[i];
  }
  return bits;
}

/* Each cache counts exactly the CPUs whose records point to it. */
static void check_records_agree(cpudev_device device) {
  cpudev_cpu cpus[CPUS];
  cpudev_cache caches[CPUS];
  const size_t cache_count = LIST(device, CACHES, caches);
  for (size_t i = LIST(device, CPUS, cpus); i-- > 0;) {
    assert_in_range(cpus[i].core, 0, U32(device, NUM_CORES) - 1);
    assert_int_equal(caches[cpus[i].l2_cache].level, 2);
    assert_int_equal(caches[cpus[i].l3_cache].level, 3);
    assert_in_range(caches[cpus[i].l3_cache].first_cpu, 0, cpus[i].os_index);
    --caches[cpus[i].l2_cache].cpu_count;
    --caches[cpus[i].l3_cache].cpu_count;
  }
  for (size_t i = 0; i < cache_count; ++i) {
    assert_int_equal(caches[i].cpu_count, 0);
  }
}

static void check_random_splits(cpudev_device device, uint64_t *seed) {
  check_records_agree(device);
  cpudev_partition_scheme schemes[4];
  const size_t scheme_count = LIST(device, SUPPORTED_PARTITIONS, schemes);
  if (scheme_count == 0) {
    assert_int_equal(U32(device, MAX_COMPUTE_UNITS), 1);
    return;
  }
  const cpudev_partition_scheme scheme = schemes[next_random(seed) % scheme_count];
  const uint32_t value =
      scheme == CPUDEV_PARTITION_BY_AFFINITY_DOMAIN
          ? CPUDEV_AFFINITY_DOMAIN_NEXT_PARTITIONABLE
          : 1 + (uint32_t)(next_random(seed) % (U32(device, PARTITION_MAX_SUB_DEVICES) - 1));
  cpudev_device parts[CPUS];
  cpudev_device repeats[CPUS];
  uint32_t count = 0;
  assert_ok(split(device, scheme, value, CPUS, parts, &count));
  assert_ok(split(device, scheme, value, CPUS, repeats, NULL));
  uint64_t unused = cpu_bits(device);
  for (uint32_t i = 0; i < count; ++i) {
    const uint64_t bits = cpu_bits(parts[i]);
    assert_int_equal(bits & unused, bits);
    assert_int_equal(cpu_bits(repeats[i]), bits);
    assert_int_equal(U32(parts[i], MAX_COMPUTE_UNITS), __builtin_popcountll(bits));
    unused &= ~bits;
    check_random_splits(parts[i], seed);
  }
  release_all(parts, count);
  release_all(repeats, count);
}

static void nested_parts_are_disjoint_and_repeatable(void **state) {
  (void)state;
  const cpudev_device root =
      synthetic_root("package:2 numa:2 l3:2 l2:3 core:1 pu:2(indexes=2*24:1*2)");
  uint64_t seed = 1;
  for (int i = 0; i < 40; ++i) {
    check_random_splits(root, &seed);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(equal_parts_leave_the_rest_unused),
      cmocka_unit_test(the_array_may_be_short_or_absent),
      cmocka_unit_test(counts_give_parts_in_their_order),
      cmocka_unit_test(next_partitionable_descends_one_domain_at_a_time),
      cmocka_unit_test(a_cap_spreads_the_parts_over_cores),
      cmocka_unit_test(an_impossible_split_says_what_would_work),
      cmocka_unit_test(one_cpu_is_indivisible),
      cmocka_unit_test(a_malformed_request_is_refused),
      cmocka_unit_test(nested_parts_are_disjoint_and_repeatable),
  };
  return run_in_new_processes(tests);
}
