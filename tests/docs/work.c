/* The fragments of memory.md, queues.md and graphs.md. */
#include "root.h"

enum { count = 1000, width = 8, height = 5 };

static void memory_is_allocated_filled_and_freed(void **state) {
  const cpudev_device node_device = root_device();
  const size_t bytes = 4096;
#include "allocate.inc"
  assert_no_call_failed();
}

static void a_column_is_copied(void **state) {
  const cpudev_device device = root_device();
  float matrix[width * height];
  for (int i = 0; i < width * height; ++i) {
    matrix[i] = (float)i;
  }
#include "copy_column.inc"
  for (int i = 0; i < width * height; ++i) {
    assert_int_equal(matrix[i], i % width == 0 ? i + width - 2 : i);
  }
}

#include "free_later.inc"

static void memory_is_freed_after_its_last_use(void **state) {
  void *memory;
  size_t size;
  cpudev_event last_use;
  assert_ok(cpudev_memory_allocate(root_device(), 1, NULL, &memory));
  assert_ok(cpudev_user_event_create(&last_use));
  assert_ok(free_after(last_use, memory));
  assert_ok(cpudev_memory_get_info(memory, CPUDEV_MEMORY_INFO_SIZE, 0, NULL, &size));
  assert_ok(cpudev_user_event_signal(last_use, CPUDEV_SUCCESS, NULL));
  assert_fails(cpudev_memory_free(memory), CPUDEV_ERROR_NOT_FOUND, NULL);
}

static cpudev_queue new_queue(void) {
  cpudev_queue queue;
  assert_ok(cpudev_queue_create(root_device(), NULL, &queue));
  return queue;
}

static int32_t move(void *user, uint64_t begin, uint64_t end) {
  for (uint64_t i = begin; i < end; ++i) {
    ((int *)user)[i] += 1;
  }
  return 0;
}

static int32_t bounce(void *user, uint64_t begin, uint64_t end) {
  for (uint64_t i = begin; i < end; ++i) {
    ((int *)user)[i] %= 7;
  }
  return 0;
}

static void a_graph_is_replayed(void **state) {
  const cpudev_device device = root_device();
  const cpudev_queue queue = new_queue();
  int particles[count] = {0};
#include "record.inc"
  assert_ok(result);
  assert_int_equal(particles[count - 1], 1000 % 7);
}

static cpudev_status status_of_loading;
static int saved_sample;

static cpudev_status load(int *samples) {
  samples[0] = 41;
  return status_of_loading;
}

static int32_t save(void *samples) {
  saved_sample = *(int *)samples;
  return 0;
}

static cpudev_status load_filter_and_save(void) {
  const cpudev_queue compute = new_queue();
  const cpudev_queue output = new_queue();
  const cpudev_range_fn filter = move;
  int samples[count] = {0};
#include "wait_lists.inc"
  return result;
}

static void wait_lists_order_commands_and_pass_failure_on(void **state) {
  status_of_loading = CPUDEV_ERROR_SYSTEM;
  assert_fails(load_filter_and_save(), CPUDEV_ERROR_DEPENDENCY_FAILED, "could not be read");
  assert_int_equal(saved_sample, 0);
  status_of_loading = CPUDEV_SUCCESS;
  assert_ok(load_filter_and_save());
  assert_int_equal(saved_sample, 42);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(memory_is_allocated_filled_and_freed),
      cmocka_unit_test(a_column_is_copied),
      cmocka_unit_test(memory_is_freed_after_its_last_use),
      cmocka_unit_test(a_graph_is_replayed),
      cmocka_unit_test(wait_lists_order_commands_and_pass_failure_on),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
