/* Copies, fills and prefetches, as blocking calls, as commands and in graphs. */
#include "runtime/memory/fixture.h"

enum { MARGIN = 128, ROUNDS = 150 };

/* As likely to stay on one thread as to be shared, and sometimes past the caches. */
static size_t random_size(uint64_t *seed) {
  const size_t limits[] = {200, 70 << 10, 300 << 10, 1200 << 10};
  const size_t limit = limits[next_random(seed) % COUNT_OF(limits)];
  return next_random(seed) % limit;
}

static void copies_match_memcpy(void **state) {
  (void)state;
  const cpudev_queue queue = memory_queue((cpudev_graph){0});
  uint64_t seed = 2;
  for (int round = 0; round < ROUNDS; ++round) {
    const size_t size = random_size(&seed);
    unsigned char *source = random_bytes(size + MARGIN, &seed);
    unsigned char *actual = random_bytes(size + MARGIN, &seed);
    unsigned char *expected = copy_of(actual, size + MARGIN);
    const size_t to = next_random(&seed) % MARGIN;
    const size_t from = next_random(&seed) % MARGIN;
    memcpy(expected + to, source + from, size);
    if (round % 2 == 0) {
      assert_ok(cpudev_device_copy(memory_device(), actual + to, source + from, size));
    } else {
      assert_ok(cpudev_queue_copy(queue, actual + to, source + from, size, 0, NULL, NULL));
      assert_ok(cpudev_queue_finish(queue));
    }
    assert_int_equal(memcmp(actual, expected, size + MARGIN), 0);
    free(source);
    free(actual);
    free(expected);
  }
  assert_ok(cpudev_queue_release(queue));
}

static void fills_repeat_any_pattern(void **state) {
  (void)state;
  const size_t pattern_sizes[] = {1, 2, 3, 4, 12, 16, 17, 128, 1000, 8192, 9001, 200003};
  const cpudev_queue queue = memory_queue((cpudev_graph){0});
  uint64_t seed = 3;
  for (int round = 0; round < ROUNDS; ++round) {
    const size_t pattern_size = pattern_sizes[next_random(&seed) % COUNT_OF(pattern_sizes)];
    const size_t size = random_size(&seed) / pattern_size * pattern_size;
    unsigned char *pattern = random_bytes(pattern_size, &seed);
    if (round % 3 == 0) {
      /* All alike, or all but the last. */
      memset(pattern, 7, pattern_size - next_random(&seed) % 2);
    }
    unsigned char *actual = random_bytes(size + MARGIN, &seed);
    unsigned char *expected = copy_of(actual, size + MARGIN);
    const size_t to = next_random(&seed) % MARGIN;
    for (size_t i = 0; i < size; ++i) {
      expected[to + i] = pattern[i % pattern_size];
    }
    if (round % 2 == 0) {
      assert_ok(cpudev_device_fill(memory_device(), actual + to, pattern, pattern_size, size));
    } else {
      assert_ok(cpudev_queue_fill(queue, actual + to, pattern, pattern_size, size, 0, NULL, NULL));
      assert_ok(cpudev_queue_finish(queue));
    }
    assert_int_equal(memcmp(actual, expected, size + MARGIN), 0);
    free(pattern);
    free(actual);
    free(expected);
  }
  assert_ok(cpudev_queue_release(queue));
}

static void a_pattern_may_lie_in_the_destination(void **state) {
  (void)state;
  char text[] = "..abc....";
  assert_ok(cpudev_device_fill(memory_device(), text, text + 2, 3, 9));
  assert_string_equal(text, "abcabcabc");
}

static void a_graph_replays_transfers_on_new_data(void **state) {
  (void)state;
  enum { SIZE = 300000 };
  static char input[SIZE];
  static char output[2 * SIZE];
  char corner[4];
  char pattern[] = "abc";
  const cpudev_rect rect = {
      .struct_size = sizeof rect, .rank = 2, .row_size = 2, .rows = 2, .source_row_pitch = SIZE};
  cpudev_graph graph;
  assert_ok(cpudev_graph_create(&graph));
  const cpudev_queue recorder = memory_queue(graph);
  assert_ok(cpudev_queue_prefetch(recorder, input, SIZE, 0, NULL, NULL));
  assert_ok(cpudev_queue_copy(recorder, output, input, SIZE, 0, NULL, NULL));
  assert_ok(cpudev_queue_fill(recorder, output + SIZE, pattern, 3, SIZE, 0, NULL, NULL));
  assert_ok(cpudev_queue_copy_rect(recorder, corner, output, &rect, 0, NULL, NULL));
  assert_ok(cpudev_graph_finalize(graph));
  memset(pattern, '!', 3);
  assert_int_equal(output[SIZE], 0);

  const cpudev_queue queue = memory_queue((cpudev_graph){0});
  for (int digit = '1'; digit <= '3'; ++digit) {
    memset(input, digit, SIZE);
    memset(output, 0, sizeof output);
    assert_ok(cpudev_queue_replay(queue, graph, 0, NULL, NULL));
    assert_ok(cpudev_queue_finish(queue));
    assert_int_equal(memcmp(output, input, SIZE), 0);
    assert_memory_equal(output + sizeof output - 3, "abc", 3);
    assert_memory_equal(corner, ((char[]){digit, digit, 'a', 'b'}), 4);
  }
  assert_ok(cpudev_queue_release(queue));
  assert_ok(cpudev_queue_release(recorder));
  assert_ok(cpudev_graph_release(graph));
}

static void a_failed_dependency_leaves_memory_alone(void **state) {
  (void)state;
  const cpudev_queue queue = memory_queue((cpudev_graph){0});
  char text[] = "old";
  cpudev_event gate;
  assert_ok(cpudev_user_event_create(&gate));
  assert_ok(cpudev_queue_copy(queue, text, "new", 3, 1, &gate, NULL));
  assert_ok(cpudev_queue_fill(queue, text, "x", 1, 3, 1, &gate, NULL));
  assert_ok(cpudev_user_event_signal(gate, CPUDEV_ERROR_SYSTEM, "no input"));
  assert_fails(cpudev_queue_finish(queue), CPUDEV_ERROR_DEPENDENCY_FAILED, "");
  assert_string_equal(text, "old");
  assert_ok(cpudev_event_release(gate));
  assert_ok(cpudev_queue_release(queue));
}

static void a_prefetch_takes_any_range_that_fits(void **state) {
  (void)state;
  const cpudev_queue queue = memory_queue((cpudev_graph){0});
  assert_ok(cpudev_queue_prefetch(queue, NULL, 0, 0, NULL, NULL));
  assert_ok(cpudev_queue_prefetch(queue, at_address(1), 1 << 20, 0, NULL, NULL));
  assert_fails(cpudev_queue_prefetch(queue, at_address(UINTPTR_MAX - 4), 10, 0, NULL, NULL),
               CPUDEV_ERROR_INVALID_RANGE, "overflow");
  assert_ok(cpudev_queue_finish(queue));
  assert_ok(cpudev_queue_release(queue));
}

static void bad_transfers_are_refused(void **state) {
  (void)state;
  const cpudev_device device = memory_device();
  char text[] = "abcdefgh";
  void *top = at_address(UINTPTR_MAX - 2);
  assert_fails(cpudev_device_copy(device, text, text + 3, 4), CPUDEV_ERROR_INVALID_VALUE,
               "overlap");
  assert_fails(cpudev_device_copy(device, text + 3, text, 4), CPUDEV_ERROR_INVALID_VALUE,
               "3 apart");
  assert_fails(cpudev_device_copy(device, text, text, 1), CPUDEV_ERROR_INVALID_VALUE, "overlap");
  assert_fails(cpudev_device_copy(device, top, text, 4), CPUDEV_ERROR_INVALID_RANGE, "destination");
  assert_fails(cpudev_device_copy(device, text, top, 4), CPUDEV_ERROR_INVALID_RANGE, "source");
  assert_fails(cpudev_device_copy(device, NULL, text, 4), CPUDEV_ERROR_INVALID_NULL_POINTER,
               "destination");
  assert_fails(cpudev_device_copy(device, text, NULL, 4), CPUDEV_ERROR_INVALID_NULL_POINTER,
               "source");
  assert_fails(cpudev_device_copy((cpudev_device){0}, text, "x", 1),
               CPUDEV_ERROR_INVALID_NULL_HANDLE, "");
  assert_fails(cpudev_device_fill((cpudev_device){0}, text, "x", 1, 1),
               CPUDEV_ERROR_INVALID_NULL_HANDLE, "");
  assert_fails(cpudev_device_fill(device, text, "x", 1, SIZE_MAX), CPUDEV_ERROR_INVALID_RANGE,
               "overflow");
  assert_fails(cpudev_device_fill(device, top, "x", 1, 4), CPUDEV_ERROR_INVALID_RANGE, "overflow");
  assert_fails(cpudev_device_fill(device, text, "xyz", 3, 8), CPUDEV_ERROR_INVALID_SIZE,
               "multiple");
  assert_fails(cpudev_device_fill(device, text, "x", 0, 8), CPUDEV_ERROR_INVALID_SIZE,
               "pattern_size");
  assert_fails(cpudev_device_fill(device, text, NULL, 1, 8), CPUDEV_ERROR_INVALID_NULL_POINTER,
               "pattern");
  assert_string_equal(text, "abcdefgh");

  assert_ok(cpudev_device_copy(device, NULL, NULL, 0));
  assert_ok(cpudev_device_fill(device, NULL, "x", 1, 0));
  assert_ok(cpudev_device_copy(device, text + 4, text, 4));
  assert_string_equal(text, "abcdabcd");
}

int main(void) {
  setenv("HWLOC_SYNTHETIC", SMALL_CACHES, 1);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(copies_match_memcpy),
      cmocka_unit_test(fills_repeat_any_pattern),
      cmocka_unit_test(a_pattern_may_lie_in_the_destination),
      cmocka_unit_test(a_graph_replays_transfers_on_new_data),
      cmocka_unit_test(a_failed_dependency_leaves_memory_alone),
      cmocka_unit_test(a_prefetch_takes_any_range_that_fits),
      cmocka_unit_test(bad_transfers_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
