/* Rectangular copies, against loops that go byte by byte. */
#include "runtime/memory/fixture.h"

/* Half of all gaps are empty, so that rows join. */
static size_t random_gap(uint64_t *seed, size_t most) {
  return next_random(seed) % 2 == 0 ? 0 : next_random(seed) % (most + 1);
}

static cpudev_rect random_rect(uint64_t *seed, size_t most_row_size, size_t most_rows) {
  cpudev_rect rect = {.struct_size = sizeof rect, .rank = 3};
  rect.row_size = 1 + next_random(seed) % most_row_size;
  rect.rows = 1 + next_random(seed) % most_rows;
  rect.slices = 1 + next_random(seed) % 4;
  rect.source_row_pitch = rect.row_size + random_gap(seed, 12);
  rect.source_slice_pitch =
      (rect.rows - 1) * rect.source_row_pitch + rect.row_size + random_gap(seed, 60);
  rect.destination_row_pitch = rect.source_row_pitch;
  rect.destination_slice_pitch = rect.source_slice_pitch;
  if (next_random(seed) % 2 == 0) {
    rect.destination_row_pitch = rect.row_size + random_gap(seed, 12);
    rect.destination_slice_pitch = rect.rows * rect.destination_row_pitch + random_gap(seed, 60);
  }
  return rect;
}

/* Copies between two places in one buffer. Returns whether they overlap. */
static bool check_copy(const cpudev_rect *rect, size_t to, size_t from, uint64_t *seed) {
  const size_t size =
      to + from + rect->slices * (rect->source_slice_pitch + rect->destination_slice_pitch);
  unsigned char *actual = random_bytes(size, seed);
  unsigned char *expected = copy_of(actual, size);
  unsigned char *original = copy_of(actual, size);
  unsigned char *uses = calloc(size, 1);
  bool overlap = false;
  for (size_t row = 0; row < rect->rows * rect->slices; ++row) {
    const size_t y = row % rect->rows;
    const size_t z = row / rect->rows;
    const size_t written = to + y * rect->destination_row_pitch + z * rect->destination_slice_pitch;
    const size_t read = from + y * rect->source_row_pitch + z * rect->source_slice_pitch;
    for (size_t x = 0; x < rect->row_size; ++x) {
      expected[written + x] = actual[read + x];
      overlap |= uses[written + x]++ != 0;
      overlap |= uses[read + x]++ != 0;
    }
  }
  assert_fails(cpudev_device_copy_rect(memory_device(), actual + to, actual + from, rect),
               overlap ? CPUDEV_ERROR_INVALID_VALUE : CPUDEV_SUCCESS, overlap ? "overlap" : "");
  assert_int_equal(memcmp(actual, overlap ? original : expected, size), 0);
  free(actual);
  free(expected);
  free(original);
  free(uses);
  return overlap;
}

static void only_a_shared_byte_is_an_overlap(void **state) {
  (void)state;
  enum { ROUNDS = 6000 };
  uint64_t seed = 4;
  int overlaps = 0;
  for (int round = 0; round < ROUNDS; ++round) {
    const cpudev_rect rect = random_rect(&seed, 5, 5);
    const size_t to = next_random(&seed) % 80;
    const size_t from = next_random(&seed) % 80;
    overlaps += check_copy(&rect, to, from, &seed);
  }
  assert_in_range(overlaps, ROUNDS / 10, ROUNDS * 9 / 10);
}

static void large_boxes_are_copied(void **state) {
  (void)state;
  uint64_t seed = 5;
  const size_t shapes[][2] = {{16, 5000}, {3000, 100}, {150000, 2}};
  for (size_t round = 0; round < 30; ++round) {
    const size_t *most = shapes[round % COUNT_OF(shapes)];
    const cpudev_rect rect = random_rect(&seed, most[0], most[1]);
    assert_false(check_copy(&rect, rect.slices * rect.source_slice_pitch + round, round, &seed));
  }
}

static void zero_pitches_leave_no_gaps(void **state) {
  (void)state;
  const char *source = "ab.cd.ef.gh.";
  char packed[9] = "";
  cpudev_rect rect = {.struct_size = sizeof rect,
                      .rank = 2,
                      .row_size = 2,
                      .rows = 2,
                      .slices = 2,
                      .source_row_pitch = 3};
  assert_ok(cpudev_device_copy_rect(memory_device(), packed, source, &rect));
  assert_string_equal(packed, "abcd");
  rect.rank = 3;
  assert_ok(cpudev_device_copy_rect(memory_device(), packed, source, &rect));
  assert_string_equal(packed, "abcdefgh");
  rect.slices = 0;
  assert_ok(cpudev_device_copy_rect(memory_device(), NULL, NULL, &rect));
}

static void bad_shapes_are_refused(void **state) {
  (void)state;
  const struct {
    cpudev_rect rect;
    const char *text;
  } cases[] = {
      {{.row_size = 1, .rows = 1}, "rank is 0"},
      {{.rank = 2, .row_size = 4, .rows = 2, .source_row_pitch = 3}, "source_row_pitch is 3"},
      {{.rank = 3, .row_size = 4, .rows = 2, .slices = 2, .destination_slice_pitch = 7},
       "destination_slice_pitch is 7"},
      {{.rank = 2, .row_size = 4, .rows = SIZE_MAX / 4 + 2}, "overflow"},
      {{.rank = 2, .row_size = 4, .rows = 2, .source_row_pitch = SIZE_MAX - 8}, "overflow"},
      {{.rank = 3, .row_size = 4, .rows = 4, .slices = SIZE_MAX / 16 + 2}, "overflow"},
  };
  char bytes[64] = "";
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    cpudev_rect rect = cases[i].rect;
    rect.struct_size = sizeof rect;
    assert_fails(cpudev_device_copy_rect(memory_device(), bytes, bytes + 32, &rect),
                 CPUDEV_ERROR_INVALID_RANGE, cases[i].text);
  }
  assert_fails(cpudev_device_copy_rect(memory_device(), bytes, bytes + 32, NULL),
               CPUDEV_ERROR_INVALID_NULL_POINTER, "rect");
}

int main(void) {
  setenv("HWLOC_SYNTHETIC", SMALL_CACHES, 1);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(only_a_shared_byte_is_an_overlap),
      cmocka_unit_test(large_boxes_are_copied),
      cmocka_unit_test(zero_pitches_leave_no_gaps),
      cmocka_unit_test(bad_shapes_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
