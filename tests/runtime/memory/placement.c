/* Which nodes an allocation chooses, on a described machine with gaps in its node numbers. */
#include "runtime/memory/fixture.h"

typedef struct {
  uint32_t numbers[4];
  size_t count;
} nodes;

static nodes nodes_chosen(cpudev_device device, cpudev_memory_placement placement, uint32_t node) {
  const cpudev_memory_options options = {
      .struct_size = sizeof options, .placement = placement, .numa_node = node};
  void *memory = NULL;
  assert_ok(cpudev_memory_allocate(device, 10000, &options, &memory));
  memset(memory, 1, 10000);
  cpudev_memory_placement told = 0;
  assert_ok(cpudev_memory_get_info(memory, CPUDEV_MEMORY_INFO_PLACEMENT, sizeof told, &told, NULL));
  assert_int_equal(told, placement);
  nodes chosen;
  assert_ok(cpudev_memory_get_info(memory, CPUDEV_MEMORY_INFO_NUMA_NODES, sizeof chosen.numbers,
                                   chosen.numbers, &chosen.count));
  chosen.count /= sizeof(uint32_t);
  assert_ok(cpudev_memory_free(memory));
  return chosen;
}

static const uint32_t node_numbers[] = {0, 2, 70};

static void the_root_interleaves_over_all_nodes(void **state) {
  (void)state;
  const nodes chosen = nodes_chosen(memory_device(), CPUDEV_PLACEMENT_INTERLEAVED, 0);
  assert_int_equal(chosen.count, COUNT_OF(node_numbers));
  assert_memory_equal(chosen.numbers, node_numbers, sizeof node_numbers);
}

static void a_part_has_its_own_node_and_may_name_another(void **state) {
  (void)state;
  const cpudev_partition_property by_node = {CPUDEV_PARTITION_BY_AFFINITY_DOMAIN,
                                             CPUDEV_AFFINITY_DOMAIN_NUMA};
  const cpudev_partition_request request = {sizeof request, 1, &by_node};
  cpudev_device parts[COUNT_OF(node_numbers)];
  assert_ok(cpudev_device_partition(memory_device(), &request, COUNT_OF(parts), parts, NULL));
  for (size_t i = 0; i < COUNT_OF(parts); ++i) {
    const nodes local = nodes_chosen(parts[i], CPUDEV_PLACEMENT_LOCAL, 0);
    assert_int_equal(local.count, 1);
    assert_int_equal(local.numbers[0], node_numbers[i]);
    assert_int_equal(nodes_chosen(parts[i], CPUDEV_PLACEMENT_NODE, 70).numbers[0], 70);
    assert_ok(cpudev_device_release(parts[i]));
  }
}

static void a_missing_node_is_refused_with_the_choices(void **state) {
  (void)state;
  const cpudev_memory_options options = {
      .struct_size = sizeof options, .placement = CPUDEV_PLACEMENT_NODE, .numa_node = 1};
  void *memory = NULL;
  assert_fails(cpudev_memory_allocate(memory_device(), 1, &options, &memory),
               CPUDEV_ERROR_INVALID_VALUE, "0, 2, 70");
}

int main(void) {
  setenv("HWLOC_SYNTHETIC", "node:3(indexes=0,2,70) core:2 pu:1", 1);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_root_interleaves_over_all_nodes),
      cmocka_unit_test(a_part_has_its_own_node_and_may_name_another),
      cmocka_unit_test(a_missing_node_is_refused_with_the_choices),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
