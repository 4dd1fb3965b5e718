/* Kernels that are built with --check, in a process without CPUDEV_CHECK, and their extents. */
#include "compiler/kernels/support.h"

#include <stdlib.h>

static const char source[] =
    "kernel void fill(global int *out) { out[get_global_id(0)] = 7; }\n"
    "kernel void follow(global ulong *table, long at) { ((global int *)*table)[at] = 7; }\n"
    "kernel void test(global int *value) { if (*value > 0) *value = 1; }\n";

/* It is older than the first checked kernel. */
static int *early;

static int set_up(void **state) {
  const int status = enter_scratch_folder(state);
  assert_ok(cpudev_memory_allocate(the_device(), 400, NULL, (void **)&early));
  assert_quiet(CC_TEXT(source, "--check=bounds", "-o", "bounds.so"));
  assert_quiet(CC_TEXT(source, "--check", "-o", "all.so"));
  assert_quiet(CC_TEXT(source, "-o", "unchecked.so"));
  return status;
}

static cpudev_status run(const char *library, const char *name, uint64_t items,
                         cpudev_launch launch) {
  launch.struct_size = sizeof launch;
  launch.kernel = load_kernel(library, name);
  launch.global_size[0] = items;
  const cpudev_status status = cpudev_device_launch(the_device(), &launch);
  cpudev_kernel_release(launch.kernel);
  return status;
}

#define WITH(...)                                                                                  \
  ((cpudev_launch){.arguments = (cpudev_argument[]){__VA_ARGS__},                                  \
                   .argument_count = COUNT_OF(((cpudev_argument[]){__VA_ARGS__}))})
#define assert_reports(call, text) assert_fails(call, CPUDEV_ERROR_KERNEL_FAILED, text)

static cpudev_status follow(const int *pointer, int64_t at) {
  const uint64_t address = (uintptr_t)pointer;
  const uint64_t *table = &address;
  return run("./bounds.so", "follow", 1, WITH(CPUDEV_ARGUMENT(table), CPUDEV_ARGUMENT(at)));
}

static void allocations_have_extents(void **state) {
  (void)state;
  assert_int_equal(cpudev_checks_enabled(), 0);
  assert_ok(run("./bounds.so", "fill", 100, WITH(CPUDEV_ARGUMENT(early))));
  /* Several threads find faults, and the lowest work-item is named. */
  assert_reports(run("./bounds.so", "fill", 200100, WITH(CPUDEV_ARGUMENT(early))),
                 "global id (100)");
  assert_has(cpudev_error_message(), "'out' of 400 bytes, at offset 400\n  200000 times");
  assert_ok(cpudev_memory_free(early));
  assert_reports(follow(early, 0), "use after free");
  assert_fails(cpudev_memory_free(early), CPUDEV_ERROR_NOT_FOUND, "freed already");
}

static void an_argument_may_be_an_extent(void **state) {
  (void)state;
  int values[8] = {0};
  cpudev_extent part = {values + 2, 16, 0, 0};
  assert_ok(run("./bounds.so", "fill", 4, WITH(CPUDEV_ARGUMENT(part))));
  assert_reports(run("./bounds.so", "fill", 5, WITH(CPUDEV_ARGUMENT(part))), "of 16 bytes");
  assert_true(values[1] == 0 && values[5] == 7 && values[6] == 0);
  assert_ok(run("./unchecked.so", "fill", 5, WITH(CPUDEV_ARGUMENT(part))));
  assert_int_equal(values[6], 7);

  struct {
    int *out;
    cpudev_extent extent;
  } packed = {values + 1, {values, 16, 0, 0}};
  const cpudev_launch launch = {.packed_arguments = &packed, .packed_size = sizeof packed};
  assert_ok(run("./bounds.so", "fill", 3, launch));
  assert_reports(run("./bounds.so", "fill", 4, launch), "at offset 16");
  packed.extent.start = NULL;
  assert_ok(run("./bounds.so", "fill", 7, launch));

  part.flags = CPUDEV_EXTENT_READ_ONLY;
  assert_reports(run("./bounds.so", "fill", 1, WITH(CPUDEV_ARGUMENT(part))), "read-only");
  part.flags = CPUDEV_EXTENT_UNDEFINED;
  assert_fails(run("./bounds.so", "fill", 1, WITH(CPUDEV_ARGUMENT(part))),
               CPUDEV_ERROR_INVALID_ARGUMENTS, "an extent for 'out'");
}

static void added_extents_reach_pointers_in_memory(void **state) {
  (void)state;
  static int values[16];
  assert_ok(cpudev_extent_add(&(cpudev_extent){values, 16, 0, 0}));
  assert_reports(follow(values + 1, 3), "an allocation of 16 bytes, at offset 16");
  /* A pointer to the end may be one to whatever follows. */
  assert_ok(follow(values + 4, 8));
  assert_ok(cpudev_extent_add(&(cpudev_extent){values + 4, 16, 0, 0}));
  assert_ok(follow(values + 4, -4));
  assert_ok(follow(values + 4, 3));
  assert_reports(follow(values + 4, 4), "out-of-bounds");
  assert_reports(follow(values + 3, 1), "out-of-bounds");
  assert_fails(cpudev_extent_add(&(cpudev_extent){values + 7, 8, 0, 0}), CPUDEV_ERROR_INVALID_VALUE,
               "overlaps");
  assert_fails(cpudev_extent_add(&(cpudev_extent){values, 17, 0, 0}), CPUDEV_ERROR_INVALID_VALUE,
               "overlaps");
  assert_ok(cpudev_extent_remove(values));
  assert_ok(cpudev_extent_remove(values + 4));
  assert_ok(follow(values + 1, 3));

  assert_fails(cpudev_extent_remove(values), CPUDEV_ERROR_NOT_FOUND, "no extent");
  assert_fails(cpudev_extent_add(NULL), CPUDEV_ERROR_INVALID_NULL_POINTER, "extent");
  assert_fails(cpudev_extent_add(&(cpudev_extent){values, 0, 0, 0}), CPUDEV_ERROR_INVALID_SIZE,
               "0");
  assert_fails(cpudev_extent_add(&(cpudev_extent){values, SIZE_MAX, 0, 0}),
               CPUDEV_ERROR_INVALID_RANGE, "overflow");
  assert_fails(cpudev_extent_add(&(cpudev_extent){values, 4, 4, 0}),
               CPUDEV_ERROR_INVALID_ENUMERATION, "flags");
}

static void the_host_and_unchecked_kernels_define_memory(void **state) {
  (void)state;
  int value = 0;
  const int *pointer = &value;
  const cpudev_extent undefined = {&value, sizeof value, CPUDEV_EXTENT_UNDEFINED, 0};
  const cpudev_launch launch = WITH(CPUDEV_ARGUMENT(pointer));
  for (int way = 0; way < 3; ++way) {
    assert_ok(cpudev_extent_add(&undefined));
    assert_reports(run("./all.so", "test", 1, launch), "undefined value");
    if (way == 0) {
      cpudev_extent_mark_written(&value, sizeof value);
    } else if (way == 1) {
      assert_ok(cpudev_device_fill(the_device(), &value, "", 1, sizeof value));
    } else {
      assert_ok(run("./unchecked.so", "fill", 1, launch));
    }
    assert_ok(run("./all.so", "test", 1, launch));
  }
  assert_ok(cpudev_extent_remove(&value));
}

static void every_replay_of_a_graph_is_checked(void **state) {
  (void)state;
  int *out = NULL;
  assert_ok(cpudev_memory_allocate(the_device(), 4, NULL, (void **)&out));
  cpudev_launch launch = WITH(CPUDEV_ARGUMENT(out));
  launch.struct_size = sizeof launch;
  launch.kernel = load_kernel("./bounds.so", "fill");
  launch.global_size[0] = 1;
  cpudev_checks checks = 0;
  assert_ok(cpudev_kernel_get_info(launch.kernel, CPUDEV_KERNEL_INFO_CHECKS, sizeof checks, &checks,
                                   NULL));
  assert_int_equal(checks, CPUDEV_CHECKS_BOUNDS);
  cpudev_graph graph;
  cpudev_queue recorder;
  cpudev_queue queue;
  assert_ok(cpudev_graph_create(&graph));
  const cpudev_queue_options options = {sizeof options, .record_into = graph};
  assert_ok(cpudev_queue_create(the_device(), &options, &recorder));
  assert_ok(cpudev_queue_create(the_device(), NULL, &queue));
  for (int i = 0; i < 20; ++i) {
    assert_ok(cpudev_queue_launch(recorder, &launch, 0, NULL, NULL));
  }
  assert_ok(cpudev_graph_finalize(graph));
  for (int i = 0; i < 20; ++i) {
    assert_ok(cpudev_queue_replay(queue, graph, 0, NULL, NULL));
  }
  assert_ok(cpudev_queue_finish(queue));
  assert_ok(cpudev_memory_free(out));
  assert_ok(cpudev_queue_replay(queue, graph, 0, NULL, NULL));
  assert_reports(cpudev_queue_finish(queue), "use after free");
  assert_ok(cpudev_queue_release(queue));
  assert_ok(cpudev_queue_release(recorder));
  assert_ok(cpudev_graph_release(graph));
  assert_ok(cpudev_kernel_release(launch.kernel));
}

int main(void) {
  unsetenv("CPUDEV_CHECK");
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(allocations_have_extents),
      cmocka_unit_test(an_argument_may_be_an_extent),
      cmocka_unit_test(added_extents_reach_pointers_in_memory),
      cmocka_unit_test(the_host_and_unchecked_kernels_define_memory),
      cmocka_unit_test(every_replay_of_a_graph_is_checked),
  };
  return cmocka_run_group_tests(tests, set_up, leave_scratch_folder);
}
