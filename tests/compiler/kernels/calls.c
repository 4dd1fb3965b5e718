/* Arguments reach kernels and the functions that stay calls, whose code grows with the source. */
#include <stdio.h>
#include <sys/stat.h>

#include "compiler/kernels/support.h"

enum { ITEMS = 44, GROUP = 22 };

/* Both languages can compile this text. */
#define FOUR(text) text text text text
#define SHARED_CODE(...)                                                                           \
  __VA_ARGS__                                                                                      \
  static const char shared_code[] = "#define FOUR(text) text text text text\n" #__VA_ARGS__;

// clang-format off
SHARED_CODE(
  typedef struct { unsigned long sum; unsigned words[5]; unsigned char bytes[3]; } sponge;

  __attribute__((noinline)) static void absorb(sponge *s, const unsigned *from, unsigned count) {
    for (unsigned i = 0; i < count; ++i) {
      s->words[i] = s->words[i] * 31 + from[i];
      s->bytes[s->words[i] % 3] += (unsigned char)i + 1;
      s->sum = s->sum * 0x100000001b3UL + s->words[i] + s->bytes[1];
    }
  }

  __attribute__((noinline)) static sponge merged(sponge one, sponge other) {
    if (one.sum % 4 == 1) {
      return other;
    }
    absorb(&one, other.words, other.sum % 6);
    absorb(&other, other.words, 5);
    one.sum += other.sum;
    return one;
  }

  static unsigned aligned(unsigned high, unsigned low, unsigned bytes) {
    switch (bytes % 5) {
      case 0: return low;
      case 1: case 2: return high << 24 | low >> 8;
      case 3: return high << 16;
      default: return high ^ 9;
    }
  }

  static sponge first_half(unsigned id) {
    sponge s = {id, {1, 2, 3, 4, id}, {0}};
    for (unsigned round = 0; round < id % 4; ++round) {
      s = merged(s, s);
    }
    return s;
  }

  static unsigned long second_half(sponge *s, unsigned neighbour) {
    FOUR(FOUR(neighbour += aligned(neighbour, 77, neighbour);
              neighbour += aligned(5, neighbour, neighbour >> 3);))
    absorb(s, &neighbour, 1);
    return s->sum + s->bytes[0] + s->bytes[2];
  })
// clang-format on

static const char kernel_code[] =
    "kernel void k(global ulong *out) {"
    "  local uint sums[22];"
    "  sponge s = first_half(get_global_id(0));"
    "  sums[get_local_id(0)] = s.sum;"
    "  barrier(CLK_LOCAL_MEM_FENCE);"
    "  out[get_global_id(0)] = second_half(&s, sums[21 - get_local_id(0)]);"
    "}";

static void launch_with(const char *library, const cpudev_argument *arguments, uint32_t count) {
  const cpudev_launch launch = {.struct_size = sizeof launch,
                                .kernel = load_kernel(library, "k"),
                                .rank = 1,
                                .global_size = {ITEMS},
                                .local_size = {GROUP},
                                .arguments = arguments,
                                .argument_count = count};
  assert_ok(cpudev_device_launch(the_device(), &launch));
  assert_ok(cpudev_kernel_release(launch.kernel));
}

static void launch_k(const char *library, uint64_t *out) {
  const cpudev_argument arguments[] = {CPUDEV_ARGUMENT(out)};
  launch_with(library, arguments, COUNT_OF(arguments));
}

static void structs_pass_through_calls_and_barriers(void **state) {
  (void)state;
  static const char *const options[] = {"-g", "--width=4", "--no-vectorize", "-cl-opt-disable"};
  char source[sizeof shared_code + sizeof kernel_code];
  snprintf(source, sizeof source, "%s%s", shared_code, kernel_code);
  for (size_t index = 0; index < COUNT_OF(options); ++index) {
    char library[32];
    snprintf(library, sizeof library, "sponge%zu.so", index);
    assert_quiet(CC_TEXT(source, options[index], "-o", library));
    uint64_t out[ITEMS];
    launch_k(library, out);
    for (unsigned id = 0; id < ITEMS; ++id) {
      sponge own = first_half(id);
      const sponge neighbour = first_half(id / GROUP * GROUP + GROUP - 1 - id % GROUP);
      assert_int_equal(out[id], second_half(&own, (unsigned)neighbour.sum));
    }
  }
}

/* Each level calls the one below twice, down to `lowest`, which is the body of f0. */
static long size_with_levels(const char *lowest, int levels, const char *library) {
  char source[8192];
  size_t length =
      (size_t)snprintf(source, sizeof source, "ulong f0(global ulong *p, ulong x) { %s }", lowest);
  for (int level = 1; level <= levels; ++level) {
    length += (size_t)snprintf(
        source + length, sizeof source - length,
        "ulong f%d(global ulong *p, ulong x) { return f%d(p, f%d(p, x) ^ x >> 3); }", level,
        level - 1, level - 1);
  }
  snprintf(source + length, sizeof source - length,
           "kernel void k(global ulong *out) { out[get_global_id(0)] = f%d(out, 1); }", levels);
  assert_quiet(CC_TEXT(source, "-o", library));
  struct stat file;
  assert_int_equal(stat(library, &file), 0);
  return file.st_size;
}

static uint64_t at_level(int level, uint64_t x, uint64_t id) {
  return level == 0 ? x * 3 + id : at_level(level - 1, at_level(level - 1, x, id) ^ x >> 3, id);
}

static void code_does_not_grow_with_call_paths(void **state) {
  (void)state;
  const char *lowest = "return x * 3 + get_global_id(0);";
  assert_true(size_with_levels(lowest, 32, "deep.so") <
              4 * size_with_levels(lowest, 16, "shallow.so"));
  uint64_t out[ITEMS];
  launch_k("shallow.so", out);
  for (unsigned id = 0; id < ITEMS; ++id) {
    assert_int_equal(out[id], at_level(16, 1, id));
  }
}

/* The lowest level takes a lock in out[ITEMS], and counts its calls in the word after that. */
static void nor_does_code_with_atomics(void **state) {
  (void)state;
  const char *lowest = "global int *lock = (global int *)(p + 44);"
                       "while (atomic_xchg(lock, 1)) {}"
                       "++p[45]; mem_fence(CLK_GLOBAL_MEM_FENCE); atomic_xchg(lock, 0);"
                       "return x * 3 + get_global_id(0);";
  assert_true(size_with_levels(lowest, 32, "deep_lock.so") <
              4 * size_with_levels(lowest, 12, "lock.so"));
  uint64_t out[ITEMS + 2] = {0};
  launch_k("lock.so", out);
  for (unsigned id = 0; id < ITEMS; ++id) {
    assert_int_equal(out[id], at_level(12, 1, id));
  }
  assert_int_equal(out[ITEMS + 1], ITEMS << 12);
}

static void a_retry_loop_passes_a_private_array(void **state) {
  (void)state;
  assert_quiet(
      CC_TEXT("__attribute__((noinline)) uint mix(uint old, const uint *terms, uint count) {"
              "  for (uint i = 0; i < count; ++i) old = old * 31 + terms[i & 7] + (old >> 3);"
              "  return old; }"
              "kernel void k(global ulong *out) {"
              "  uint id = get_global_id(0), terms[8], seen, old = 0;"
              "  for (uint i = 0; i < 8; ++i) terms[i] = id * 77 + i;"
              "  do { seen = old;"
              "       old = atomic_cmpxchg((global uint *)(out + id), seen,"
              "                            mix(seen, terms, get_global_size(0)));"
              "  } while (old != seen); }",
              "--width=8", "-o", "retry.so"));
  uint64_t out[ITEMS] = {0};
  launch_k("retry.so", out);
  for (uint32_t id = 0; id < ITEMS; ++id) {
    uint32_t expected = 0;
    for (uint32_t i = 0; i < ITEMS; ++i) {
      expected = expected * 31 + id * 77 + (i & 7) + (expected >> 3);
    }
    assert_int_equal(out[id], expected);
  }
}

static void a_kernel_reads_hundreds_of_parameters(void **state) {
  (void)state;
  enum { TERMS = 300 };
  static char source[32 * TERMS];
  static uint16_t terms[TERMS];
  static cpudev_argument arguments[TERMS + 1];
  size_t length = (size_t)snprintf(source, sizeof source, "kernel void k(");
  uint64_t expected = 0;
  for (int index = 0; index < TERMS; ++index) {
    length += (size_t)snprintf(source + length, sizeof source - length, "ushort a%d,", index);
    terms[index] = (uint16_t)(index * 211);
    arguments[index] = (cpudev_argument)CPUDEV_ARGUMENT(terms[index]);
    expected = expected * 3 + terms[index];
  }
  length += (size_t)snprintf(source + length, sizeof source - length,
                             "global ulong *out) { ulong x = 0;");
  for (int index = 0; index < TERMS; ++index) {
    length += (size_t)snprintf(source + length, sizeof source - length, "x=x*3+a%d;", index);
  }
  snprintf(source + length, sizeof source - length, "out[get_global_id(0)] = x; }");
  assert_quiet(CC_TEXT(source, "-o", "terms.so"));

  uint64_t results[ITEMS];
  uint64_t *out = results;
  arguments[TERMS] = (cpudev_argument)CPUDEV_ARGUMENT(out);
  launch_with("terms.so", arguments, COUNT_OF(arguments));
  assert_int_equal(results[0], expected);
  assert_int_equal(results[ITEMS - 1], expected);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(structs_pass_through_calls_and_barriers),
      cmocka_unit_test(a_retry_loop_passes_a_private_array),
      cmocka_unit_test(a_kernel_reads_hundreds_of_parameters),
      cmocka_unit_test(code_does_not_grow_with_call_paths),
      cmocka_unit_test(nor_does_code_with_atomics),
  };
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
