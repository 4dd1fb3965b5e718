/* kernel.h's loop helpers, called as the library would call them, but over runs of our choosing. */
#include "runtime/program/support.h"

#include <stdlib.h>
#include <string.h>

static void visit(const cpudev_kernel_state *state, uint8_t *visits, uint64_t x, uint64_t y,
                  uint64_t z) {
  const uint64_t ids[] = {x, y, z};
  uint64_t index = 0;
  for (int axis = 2; axis >= 0; --axis) {
    assert_true(ids[axis] - state->global_offset[axis] < state->global_size[axis]);
    index = index * state->global_size[axis] + (ids[axis] - state->global_offset[axis]);
  }
  ++visits[index];
}

CPUDEV_KERNEL(by_item, (uint8_t *, visits)) {
  CPUDEV_FOR_EACH_ITEM (x, y, z) {
    visit(CPUDEV_STATE, visits, x, y, z);
  }
}

CPUDEV_KERNEL(by_group, (uint8_t *, visits)) {
  CPUDEV_FOR_EACH_GROUP (group) {
    for (int axis = 0; axis < 3; ++axis) {
      const uint64_t whole = CPUDEV_STATE->local_size[axis];
      assert_true(group.begin[axis] == CPUDEV_STATE->global_offset[axis] + group.id[axis] * whole);
      assert_in_range(group.end[axis] - group.begin[axis], 1, whole);
    }
    CPUDEV_FOR_EACH_ITEM_IN (group, x, y, z) {
      visit(CPUDEV_STATE, visits, x, y, z);
    }
  }
}

static const uint32_t never = 0;

static cpudev_kernel_state random_launch(uint64_t *seed) {
  cpudev_kernel_state state = {.rank = 1 + next_random(seed) % 3, .cancelled = &never};
  for (uint32_t axis = 0; axis < 3; ++axis) {
    const bool used = axis < state.rank;
    const uint64_t size = used ? 1 + next_random(seed) % 23 : 1;
    const uint64_t offsets[] = {0, UINT64_C(1) << 40, UINT64_MAX - size};
    state.global_size[axis] = size;
    state.global_offset[axis] = used ? offsets[next_random(seed) % 3] : 0;
    state.local_size[axis] = used ? 1 + next_random(seed) % 9 : 1;
    state.group_count[axis] = (size - 1) / state.local_size[axis] + 1;
  }
  return state;
}

static void runs_cover_each_item_once(void **desc) {
  const cpudev_kernel_fn entry = ((const cpudev_kernel_desc *)*desc)->entry;
  static uint8_t visits[23 * 23 * 23];
  _Alignas(16) uint8_t *const arguments = visits;
  uint64_t seed = 1;
  for (int round = 0; round < 300; ++round) {
    cpudev_kernel_state state = random_launch(&seed);
    state.arguments = &arguments;
    memset(visits, 0, sizeof visits);
    const uint64_t groups = state.group_count[0] * state.group_count[1] * state.group_count[2];
    for (uint64_t first = 0, end = 0; first < groups; first = end) {
      end = first + next_random(&seed) % (groups - first + 1);
      assert_int_equal(entry(&state, first, end), 0);
    }
    for (size_t i = 0; i < state.global_size[0] * state.global_size[1] * state.global_size[2];
         ++i) {
      assert_int_equal(visits[i], 1);
    }
  }
}

static void small_groups_join_and_cancelling_stops_the_walk(void **unused) {
  (void)unused;
  uint32_t cancelled = 0;
  for (uint64_t size = 1; size <= 8192; size = size * 2 + size % 3) {
    const cpudev_kernel_state state = {.rank = 1,
                                       .global_size = {size << 40, 1, 1},
                                       .local_size = {size, 1, 1},
                                       .group_count = {UINT64_C(1) << 40, 1, 1},
                                       .cancelled = &cancelled};
    cpudev_group span = cpudev_groups(&state, UINT64_C(1) << 39, UINT64_C(1) << 40);
    cancelled = 0;
    assert_true(cpudev_next_span(&span));
    assert_true(span.begin[0] == size << 39);
    assert_in_range(span.end[0] - span.begin[0], 64 << 10, (128 << 10) - 1);
    cancelled = 1;
    assert_false(cpudev_next_span(&span));
    assert_false(cpudev_next_group(&span));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_prestate(runs_cover_each_item_once, (void *)&by_item_kernel),
      cmocka_unit_test_prestate(runs_cover_each_item_once, (void *)&by_group_kernel),
      cmocka_unit_test(small_groups_join_and_cancelling_stops_the_walk),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
