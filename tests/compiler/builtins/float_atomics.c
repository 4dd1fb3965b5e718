/* The atomics of cl_ext_float_atomics. Every sum is exact, so the order does not show. */
#include <math.h>

#include "compiler/builtins/builds.h"
#include "compiler/builtins/half_values.h"

enum { ITEMS = 1000, GROUP = 72, BINS = 2048 };
enum { ADD, SUB, MIN, MAX, OPERATIONS };

static struct {
  union {
    uint16_t halves[BINS];
    float floats[BINS];
    double doubles[BINS];
  } counters[OPERATIONS];
  double operands[ITEMS];
  double seen[OPERATIONS][ITEMS];
  int32_t bins[ITEMS];
  int32_t counts[BINS];
} memory;

/* Sums of `unit` have too many digits for the next narrower type. */
typedef struct {
  const char *name;
  int bits;
  double unit;
} real_type;

static const real_type types[] = {
    {"half", 16, 0.25}, {"float", 32, 1 + 0x1p-12}, {"double", 64, 1 + 0x1p-40}};

static double counter(const real_type *type, int row, int bin) {
  return type->bits == 16   ? half_value(memory.counters[row].halves[bin])
         : type->bits == 32 ? memory.counters[row].floats[bin]
                            : memory.counters[row].doubles[bin];
}

static void set_counter(const real_type *type, int row, int bin, double value) {
  if (type->bits == 16) {
    memory.counters[row].halves[bin] = nearest_half(value);
  } else if (type->bits == 32) {
    memory.counters[row].floats[bin] = (float)value;
  } else {
    memory.counters[row].doubles[bin] = value;
  }
}

static double applied(int operation, double old, double x) {
  const double results[] = {old + x, old - x, fmin(old, x), fmax(old, x)};
  return results[operation];
}

static double start_of(int operation) { return operation < MIN ? 0 : NAN; }

static bool is_same(double one, double other) { return isnan(one) ? isnan(other) : one == other; }

static void run(const kernel_build *build, const char *kernel, const real_type *type) {
  uint64_t seed = 1;
  memset(&memory, 0, sizeof memory);
  for (int i = 0; i < ITEMS; ++i) {
    memory.operands[i] = type->unit * (double)(1 + next_random(&seed) % 3);
    /* These bins share few entries of the table of deferred additions. */
    memory.bins[i] = next_random(&seed) % 4 == 0 ? -1 : (int)(next_random(&seed) % 40 * 256 % 2047);
  }
  for (int operation = 0; operation < OPERATIONS; ++operation) {
    for (int bin = 0; bin < BINS; ++bin) {
      set_counter(type, operation, bin, start_of(operation));
    }
  }
  char name[32];
  snprintf(name, sizeof name, "%s_%s", kernel, type->name);
  run_on_memory(build, name, ITEMS, GROUP, &memory, sizeof memory);
}

static int bin_of(int item, bool has_bins) {
  return has_bins || memory.bins[item] < 0 ? memory.bins[item] : 0;
}

static void check_counters(const real_type *type, int operations, bool has_bins) {
  for (int operation = 0; operation < operations; ++operation) {
    double expected[BINS];
    for (int bin = 0; bin < BINS; ++bin) {
      expected[bin] = start_of(operation);
    }
    for (int i = 0; i < ITEMS; ++i) {
      const int bin = bin_of(i, has_bins);
      if (bin >= 0) {
        expected[bin] = applied(operation, expected[bin], memory.operands[i]);
      }
    }
    for (int bin = 0; bin < BINS; ++bin) {
      if (!is_same(counter(type, operation, bin), expected[bin])) {
        fail_msg("operation %d on a %s leaves %a in bin %d, not %a", operation, type->name,
                 counter(type, operation, bin), bin, expected[bin]);
      }
    }
  }
}

/* What the work-items saw of a counter must chain from its start to its end. Among those that saw
 * one value, any that leave it unchanged come first. */
static void check_chain(const real_type *type, int operation, int bin, bool has_bins) {
  int waiting[ITEMS], count = 0;
  for (int i = 0; i < ITEMS; ++i) {
    waiting[count] = i;
    count += bin_of(i, has_bins) == bin;
  }
  double value = start_of(operation);
  while (count > 0) {
    int next = -1;
    for (int i = 0; i < count; ++i) {
      if (is_same(memory.seen[operation][waiting[i]], value) &&
          (next < 0 || applied(operation, value, memory.operands[waiting[i]]) == value)) {
        next = i;
      }
    }
    if (next < 0) {
      fail_msg("no work-item saw %a in operation %d on a %s", value, operation, type->name);
      return;
    }
    value = applied(operation, value, memory.operands[waiting[next]]);
    waiting[next] = waiting[--count];
  }
}

static void check_type(const kernel_build *build, const real_type *type) {
  for (int has_bins = 0; has_bins < 2; ++has_bins) {
    run(build, has_bins ? "many" : "one", type);
    check_counters(type, OPERATIONS, has_bins);
    run(build, has_bins ? "many_watched" : "one_watched", type);
    check_counters(type, OPERATIONS, has_bins);
    for (int operation = 0; operation < OPERATIONS; ++operation) {
      check_chain(type, operation, has_bins ? 256 : 0, has_bins);
    }
  }
  run(build, "gathered", type);
  check_counters(type, OPERATIONS, false);

  run(build, "sums", type);
  check_counters(type, MIN, true);
  for (int i = 0; i < ITEMS; ++i) {
    if (memory.bins[i] >= 0) {
      --memory.counts[memory.bins[i]];
    }
  }
  assert_memory_equal(memory.counts, (int32_t[BINS]){0}, sizeof memory.counts);

  run(build, "swapped", type);
  for (int i = 0; i < ITEMS; ++i) {
    const double x = memory.operands[i];
    assert_true(memory.seen[0][i] == x && memory.seen[1][i] == -x && counter(type, 0, i) == -x);
  }
}

static void no_update_is_lost(void **state) {
  build_or_skip(*state, BUILTINS_TESTS_DIR "/float_atomics.cl");
  for (size_t type = 0; type < COUNT_OF(types); ++type) {
    check_type(*state, &types[type]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      ON(no_update_is_lost, "native", "--width=16"),
      ON(no_update_is_lost, "x86-64", "--width=4"),
      ON(no_update_is_lost, "x86-64", "-cl-opt-disable"),
      EMULATED(no_update_is_lost, "aarch64", "--width=4", "cortex-a53"),
      EMULATED(no_update_is_lost, "aarch64+atomics+asimdhp", "--no-vectorize", "neoverse-n1"),
  };
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
