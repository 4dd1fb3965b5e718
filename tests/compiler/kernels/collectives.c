/* The sub-group and work-group functions that take numbers, on every type. A case's number is
 * 0xFKO: a family, a kind of fold, and an operator or a move. */
#include "groups.h"

enum family { UNIFORM, NON_UNIFORM, CLUSTERED, WORK_GROUP, MOVES, LAST_IN_GROUP, OF_ACTIVE };
enum kind { REDUCE, INCLUSIVE, EXCLUSIVE, INTEL_REDUCE };
enum operation { ADD, MIN, MAX, MUL, AND, OR, XOR, LOGICAL_AND, LOGICAL_OR, LOGICAL_XOR };
enum { MOVE_COUNT = 13 };

/* The kernels turn a float into a long, with saturation, so it behaves as one here. */
typedef struct {
  const char *name;
  int bits;
  bool is_signed, is_float;
  int operators;
} type;

static const type types[] = {
    {"int", 32, true, false, 10},    {"uint", 32, false, false, 7}, {"long", 64, true, false, 7},
    {"ulong", 64, false, false, 7},  {"float", 64, true, true, 4},  {"double", 64, true, true, 4},
    {"char", 8, true, false, 7},     {"uchar", 8, false, false, 7}, {"short", 16, true, false, 7},
    {"ushort", 16, false, false, 7}, {"half", 64, true, true, 4}};

static uint64_t wrapped(const type *t, uint64_t value) {
  const int unused = 64 - t->bits;
  return t->is_signed ? (uint64_t)((int64_t)(value << unused) >> unused)
                      : value << unused >> unused;
}

static uint64_t operand(const type *t, int op, uint32_t seed) {
  if (op >= LOGICAL_AND) {
    return seed % 7 != 0 && (seed & 0x70) != 0;
  }
  if (t->is_float) {
    return op != MUL ? (uint64_t)(seed & 31) - 16 : seed % 23 == 0 ? 2 : seed & 1 ? 1 : -1ULL;
  }
  return wrapped(t, seed * 0x9e3779b97f4a7c15ULL) | (op == MUL);
}

static uint64_t identity(const type *t, int op) {
  const uint64_t lowest = t->is_signed ? 1ULL << (t->bits - 1) : 0;
  const uint64_t identities[] = {0, lowest - 1, lowest, 1, -1ULL, 0, 0, 1, 0, 0};
  return wrapped(t, identities[op]);
}

static uint64_t combine(const type *t, int op, uint64_t a, uint64_t b) {
  const bool is_less = t->is_signed ? (int64_t)a < (int64_t)b : a < b;
  const uint64_t results[] = {a + b, is_less ? a : b, is_less ? b : a, a * b, a & b,
                              a | b, a ^ b,           a & b,           a | b, a ^ b};
  return wrapped(t, results[op]);
}

static bool is_active(uint32_t seed) { return (seed & 0x300) != 0; }

static uint64_t fold(const member *it, const type *t, int family, int kind, int op) {
  const uint32_t *seeds = family == WORK_GROUP ? it->group : it->mates;
  const uint32_t own = family == WORK_GROUP ? it->place : it->lane;
  const uint32_t first = family == CLUSTERED ? own & ~3U : 0;
  const uint32_t end = kind == INCLUSIVE      ? own + 1
                       : kind == EXCLUSIVE    ? own
                       : family == WORK_GROUP ? it->group_items
                       : family == CLUSTERED  ? least(first + 4, it->own_size)
                                              : it->own_size;
  uint64_t result = identity(t, op);
  for (uint32_t index = first; index < end; ++index) {
    if (family == UNIFORM || family == WORK_GROUP || is_active(seeds[index])) {
      result = combine(t, op, result, operand(t, op, seeds[index]));
    }
  }
  return result;
}

static uint64_t moved(const member *it, const type *t, int move) {
  const uint32_t i = it->lane, seed = it->mates[i], last = it->own_size - 1;
  const uint32_t any = seed / 8 % it->own_size, down = i + seed % 4, up = i - seed % 4;
  const uint32_t sources[MOVE_COUNT] = {last,
                                        any,
                                        i ^ 3,
                                        down,
                                        up,
                                        (i - 3) % it->size,
                                        (i & ~3U) + (i + 1) % 4,
                                        last,
                                        any,
                                        i ^ 3,
                                        down % it->size,
                                        up % it->size,
                                        last};
  const bool is_of_other_operand = (move == 10 && down >= it->size) || (move == 11 && up > i);
  return sources[move] > last
             ? 0
             : operand(t, is_of_other_operand ? MUL : ADD, it->mates[sources[move]]);
}

static uint64_t of_active(const member *it, const type *t, bool asks_if_equal) {
  const uint32_t *first = it->mates;
  while (!is_active(*first)) {
    ++first;
  }
  bool are_equal = true;
  for (const uint32_t *seed = first; seed < it->mates + it->own_size; ++seed) {
    are_equal &= !is_active(*seed) || (*seed % 9 == 0) == (*first % 9 == 0);
  }
  return asks_if_equal ? are_equal : operand(t, ADD, *first);
}

static uint32_t expected(const member *it, int32_t which, const void *data) {
  const int family = which >> 8, kind = which >> 4 & 15, last = which & 15;
  if ((family == NON_UNIFORM || family == CLUSTERED || family == OF_ACTIVE) &&
      !is_active(it->mates[it->lane])) {
    return 0;
  }
  const uint64_t result = family == MOVES       ? moved(it, data, last)
                          : family == OF_ACTIVE ? of_active(it, data, last == 1)
                          : family == LAST_IN_GROUP
                              ? operand(data, ADD, it->group[it->group_items - 1])
                              : fold(it, data, family, kind, last);
  return (uint32_t)result + (uint32_t)(result >> 32) * 7;
}

static group_case cases[1024];
static size_t case_count;

static void add_cases(const type *t, int family, int kinds, int each) {
  for (int index = 0; index < kinds * each; ++index) {
    assert_true(case_count < COUNT_OF(cases));
    group_case *added = &cases[case_count++];
    *added = (group_case){"", family << 8 | index / each << 4 | index % each, expected, t};
    snprintf(added->kernel, sizeof added->kernel, "of_%s", t->name);
  }
}

static void sub_group_functions(void **state) {
  case_count = 0;
  for (const type *t = types; t < types + COUNT_OF(types); ++t) {
    add_cases(t, UNIFORM, 3, 3);
    add_cases(t, UNIFORM, 1, 1);
    cases[case_count - 1].which = INTEL_REDUCE << 4;
    add_cases(t, NON_UNIFORM, 3, t->operators);
    add_cases(t, CLUSTERED, 1, t->operators);
    add_cases(t, MOVES, 1, MOVE_COUNT);
    add_cases(t, OF_ACTIVE, 1, 2);
  }
  run_groups(CC_TESTS_DIR "/collectives.cl", *(group_build *)*state, cases, case_count);
}

static void work_group_functions(void **state) {
  case_count = 0;
  for (const type *t = types; t < types + COUNT_OF(types); ++t) {
    if (t->bits >= 32) {
      add_cases(t, WORK_GROUP, 3, t->operators);
      add_cases(t, LAST_IN_GROUP, 1, 1);
    }
  }
  write_text("work_groups.cl", "#define WORK_GROUPS\n#include \"" CC_TESTS_DIR "/collectives.cl\"");
  run_groups("work_groups.cl", *(group_build *)*state, cases, case_count);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      BUILT(sub_group_functions, 4, "x86-64", "-g", NULL),
      BUILT(sub_group_functions, 8, "aarch64", "-O2", NULL),
      BUILT(sub_group_functions, 16, "native", "-cl-opt-disable", NULL),
      BUILT(sub_group_functions, 32, "x86-64-v3", "-cl-fast-relaxed-math", &group_shapes[0]),
      BUILT(sub_group_functions, 64, "native", "-O2", NULL),
      BUILT(work_group_functions, 16, "native", "-O2", &group_shapes[1]),
      BUILT(work_group_functions, 16, "x86-64", "-cl-opt-disable", NULL),
      BUILT(work_group_functions, 16, "aarch64", "-O2", NULL),
  };
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
