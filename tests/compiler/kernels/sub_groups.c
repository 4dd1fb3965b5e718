/* Sub-groups among the rest of the language: ids, votes, control flow, memory and atomics. */
#include "groups.h"

#define EXPECTED(name) static uint32_t name(const member *it, int32_t which, const void *data)
#define OWN_SEED (it->mates[it->lane])

static uint32_t fold(uint64_t mask) { return (uint32_t)mask + (uint32_t)(mask >> 32) * 7; }
static uint64_t below(uint32_t lane) { return lane == 64 ? -1ULL : (1ULL << lane) - 1; }

/* The lanes whose seed, modulo `divisor`, is `rest`. */
static uint64_t lanes_with(const member *it, uint32_t divisor, uint32_t rest) {
  uint64_t lanes = 0;
  for (uint32_t lane = 0; lane < it->own_size; ++lane) {
    lanes |= (uint64_t)(it->mates[lane] % divisor == rest) << lane;
  }
  return lanes;
}

static uint32_t sum_of(const member *it, uint64_t lanes) {
  uint32_t sum = 0;
  for (uint32_t lane = 0; lane < it->own_size; ++lane) {
    sum += lanes >> lane & 1 ? it->mates[lane] : 0;
  }
  return sum;
}

static bool group_has(const member *it, uint32_t rest) {
  bool found = false;
  for (uint32_t place = 0; place < it->group_items; ++place) {
    found |= it->group[place] % 101 == rest;
  }
  return found;
}

EXPECTED(ids) {
  (void)data;
  const uint64_t all = below(it->size), lower = below(it->lane), own = 1ULL << it->lane;
  const uint32_t answers[] = {it->lane,
                              it->size,
                              it->own_size,
                              it->place / it->size,
                              (it->group_items - 1) / it->size + 1,
                              (it->enqueued_items - 1) / it->size + 1,
                              fold(own),
                              fold(lower),
                              fold(lower | own),
                              fold(all & ~lower & ~own),
                              fold(all & ~lower)};
  return answers[which];
}

EXPECTED(votes) {
  (void)data;
  const uint64_t active = below(it->own_size) & ~lanes_with(it, 4, 0);
  uint64_t ballot = 0;
  for (uint32_t rest = 16; rest < 32; ++rest) {
    ballot |= active & lanes_with(it, 32, rest);
  }
  const uint32_t answers[] = {!lanes_with(it, 11, 0) + 2U * !!lanes_with(it, 11, 1) +
                                  4U * !group_has(it, 0) + 8U * group_has(it, 1),
                              fold(ballot),
                              (active & below(it->lane)) == 0,
                              (active & lanes_with(it, 11, 0)) == 0,
                              (active & lanes_with(it, 11, 1)) != 0,
                              ballot >> it->lane & 1,
                              ballot >> 2 & 1,
                              it->size - __builtin_popcountll(ballot),
                              __builtin_popcountll(ballot & below(it->lane + 1)),
                              __builtin_popcountll(ballot & below(it->lane)),
                              __builtin_ctzll(ballot | 8),
                              63 - __builtin_clzll(ballot | 1)};
  return active >> it->lane & 1 ? answers[which] : 0;
}

EXPECTED(broadcasts) {
  (void)which, (void)data;
  return it->mates[0] * 3 + it->group[0] + it->group[it->group_items - 1];
}

EXPECTED(matches) {
  (void)which, (void)data;
  return sum_of(it, lanes_with(it, 4, OWN_SEED % 4));
}

EXPECTED(sum) {
  (void)which, (void)data;
  return sum_of(it, -1ULL);
}

EXPECTED(returns_early) {
  (void)which, (void)data;
  return OWN_SEED % 4 == 0 ? 0 : 2 * sum_of(it, ~lanes_with(it, 4, 0));
}

EXPECTED(narrows) {
  (void)which, (void)data;
  return it->place < 6 ? sum_of(it, below(6 - (it->place - it->lane))) : 0;
}

EXPECTED(loops_with_barriers) {
  (void)which, (void)data;
  uint32_t values[MOST_ITEMS];
  memcpy(values, it->group, it->group_items * sizeof *values);
  for (int round = 0; round < 2; ++round) {
    uint32_t sums[MOST_ITEMS] = {0}, total = 0;
    for (uint32_t place = 0; place < it->group_items; ++place) {
      sums[place / it->size] += values[place];
      total += values[place];
    }
    for (uint32_t place = 0; place < it->group_items; ++place) {
      values[place] += sums[place / it->size] - 2 * total;
    }
  }
  return values[it->place];
}

EXPECTED(is_right) {
  (void)it, (void)which, (void)data;
  return true;
}

static void kernels_give(void **state) {
  static const struct {
    const char *kernel;
    uint32_t (*expected)(const member *, int32_t, const void *);
    int count;
  } kernels[] = {{"ids", ids, 11},
                 {"votes", votes, 12},
                 {"broadcasts", broadcasts, 1},
                 {"matches_and_breaks", matches, 1},
                 {"continues_or_breaks", matches, 1},
                 {"continues_or_returns", matches, 1},
                 {"matches_in_a_scope", matches, 1},
                 {"matches_in_a_helper", matches, 1},
                 {"matches_until_done", matches, 1},
                 {"matches_and_returns", matches, 1},
                 {"matches_in_a_switch", matches, 1},
                 {"meets_after_a_loop", sum, 1},
                 {"meets_after_continuing", sum, 1},
                 {"sums_what_it_loads", sum, 1},
                 {"passes_through_local_memory", sum, 1},
                 {"passes_through_global_memory", sum, 1},
                 {"walks_rows", sum, 1},
                 {"adds_atomically", sum, 1},
                 {"retries", sum, 1},
                 {"takes_a_lock", sum, 1},
                 {"waits_alone", sum, 1},
                 {"waits_together", sum, 1},
                 {"calls_a_subroutine", sum, 1},
                 {"has_a_large_array", sum, 1},
                 {"returns_early", returns_early, 1},
                 {"narrows", narrows, 1},
                 {"loops_with_barriers", loops_with_barriers, 1},
                 {"moves_blocks", is_right, 1}};
  group_case cases[64];
  size_t count = 0;
  for (size_t index = 0; index < COUNT_OF(kernels); ++index) {
    for (int which = 0; which < kernels[index].count; ++which) {
      cases[count] = (group_case){"", which, kernels[index].expected, NULL};
      snprintf(cases[count++].kernel, sizeof cases->kernel, "%s", kernels[index].kernel);
    }
  }
  run_groups(CC_TESTS_DIR "/sub_groups.cl", *(group_build *)*state, cases, count);
}

static void waiting_sub_groups_end(void **state) {
  const group_case cases[] = {{"waits", 0, sum, NULL},
                              {"recurses", 0, sum, NULL},
                              {"waits_in_a_recursion", 0, sum, NULL},
                              {"polls", 0, sum, NULL},
                              {"asks_for_the_size", 0, is_right, NULL},
                              {"requires_a_size", 0, is_right, NULL}};
  run_groups(CC_TESTS_DIR "/nested_waits.cl", *(group_build *)*state, cases, COUNT_OF(cases));
}

static const char size_kernel[] = "kernel void k(global int *out) {\n"
                                  "  *out = get_max_sub_group_size() + sub_group_reduce_add(100);\n"
                                  "}";

static void the_compiler_reads_the_setting(void **state) {
  (void)state;
  write_text("k.cl", size_kernel);
  assert_quiet(RUN("env", "CPUDEV_SUB_GROUP_SIZE=8", COMPILER, "k.cl", "-o", "8.so"));
  assert_int_equal(answer_of("8.so"), 108);
  assert_quiet(
      RUN("env", "CPUDEV_SUB_GROUP_SIZE=8", COMPILER, "k.cl", "--sub-group-size=4", "-o", "4.so"));
  assert_int_equal(answer_of("4.so"), 104);
  assert_logs(RUN("env", "CPUDEV_SUB_GROUP_SIZE=12", COMPILER, "k.cl", "-o", "k.so"), 2,
              "CPUDEV_SUB_GROUP_SIZE is \"12\"; it must be 4, 8, 16, 32 or 64");
}

static void what_cannot_run_fails_the_build(void **state) {
  (void)state;
  assert_logs(CC_TEXT(size_kernel, "--sub-group-size=1", "-o", "k.so"), 2, "4, 8, 16, 32 or 64");
  assert_logs(CC_TEXT("__attribute__((intel_reqd_sub_group_size(12))) kernel void k(void) {}", "-o",
                      "k.so"),
              1, "requires sub-groups of 12");
  /* Even a build that would leave its kernels for their launches. */
  assert_logs(CC_TEXT("kernel void k(global int *out) {\n"
                      "  int huge[1 << 24];\n"
                      "  huge[out[0]] = 1;\n"
                      "  *out = sub_group_reduce_add(huge[out[1]]);\n"
                      "}",
                      "--manifest", "--sub-group-size=64", "-o", "k.so"),
              1, "bytes of kernel stack");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      BUILT(kernels_give, 4, "native", "-g", &group_shapes[1]),
      BUILT(kernels_give, 4, "aarch64", "-cl-opt-disable", NULL),
      BUILT(kernels_give, 8, "x86-64", "-O2", NULL),
      BUILT(kernels_give, 16, "native", "-O2", &group_shapes[0]),
      BUILT(kernels_give, 16, "aarch64", "-O2", NULL),
      BUILT(kernels_give, 32, "x86-64-v3", "-cl-opt-disable", NULL),
      BUILT(kernels_give, 32, "aarch64", "-O2", NULL),
      BUILT(kernels_give, 64, "native", "-O2", NULL),
      BUILT(kernels_give, 64, "aarch64", "-cl-opt-disable", NULL),
      BUILT(waiting_sub_groups_end, 8, "native", "-g", NULL),
      BUILT(waiting_sub_groups_end, 32, "aarch64", "-cl-opt-disable", NULL),
      cmocka_unit_test(the_compiler_reads_the_setting),
      cmocka_unit_test(what_cannot_run_fails_the_build),
  };
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
