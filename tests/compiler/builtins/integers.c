/* The integer functions of every type, against arithmetic in 128 bits. */
#include <inttypes.h>

#include "compiler/builtins/scalar_types.h"

static wide lesser(wide x, wide y) { return x < y ? x : y; }
static wide greater(wide x, wide y) { return x > y ? x : y; }

/* The product of two ulongs needs the sign bit too. */
static wide product(wide x, wide y) { return (wide)((unsigned __int128)x * (unsigned __int128)y); }

static wide saturated_mad(const scalar_type *type, wide x, wide y, wide z) {
  const wide sum = (wide)((unsigned __int128)product(x, y) + (unsigned __int128)z);
  return !type->is_signed && sum < 0 ? greatest_of(type) : saturated(type, sum);
}

static int ones_in(wide x, int bits) {
  return bits == 0 ? 0 : (int)(x & 1) + ones_in(x >> 1, bits - 1);
}

static int zeros_from(wide x, int bit, int step, int bits) {
  return bit < 0 || bit == bits || (x >> bit & 1) ? 0 : 1 + zeros_from(x, bit + step, step, bits);
}

static wide rotated(wide x, int count, int bits) {
  const unsigned __int128 shifted = (unsigned __int128)(x & (((wide)1 << bits) - 1)) << count;
  return (wide)(shifted | shifted >> bits);
}

/* F(OpenCL C, reference). Only the type's own bits of the reference count. */
#define FUNCTIONS(F)                                                                               \
  F("abs(x)", greater(x, -x))                                                                      \
  F("abs_diff(x, y)", greater(x - y, y - x))                                                       \
  F("add_sat(x, y)", saturated(type, x + y))                                                       \
  F("sub_sat(x, y)", saturated(type, x - y))                                                       \
  F("hadd(x, y)", (x + y) >> 1)                                                                    \
  F("rhadd(x, y)", (x + y + 1) >> 1)                                                               \
  F("min(x, y)", lesser(x, y))                                                                     \
  F("max(x, y)", greater(x, y))                                                                    \
  F("clamp(x, min(y, z), max(y, z))", lesser(greater(x, lesser(y, z)), greater(y, z)))             \
  F("clz(x)", zeros_from(x, bits - 1, -1, bits))                                                   \
  F("ctz(x)", zeros_from(x, 0, 1, bits))                                                           \
  F("popcount(x)", ones_in(x, bits))                                                               \
  F("rotate(x, y)", rotated(x, (int)(y & (bits - 1)), bits))                                       \
  F("mul_hi(x, y)", product(x, y) >> bits)                                                         \
  F("mad_hi(x, y, z)", (product(x, y) >> bits) + z)                                                \
  F("mad_sat(x, y, z)", saturated_mad(type, x, y, z))                                              \
  F("bitselect(x, y, z)", (x & ~z) | (y & z))

#define CODE(code, reference) code,
#define REFERENCE(code, reference) reference,
static const char *const functions[] = {FUNCTIONS(CODE)};

enum { SAMPLES = 2048, FUNCTION_COUNT = COUNT_OF(functions) };

static void write_kernels(const char *count, const char *last_element) {
  FILE *source = create_source();
  for (const scalar_type *type = scalar_types; type < scalar_types + INTEGER_TYPES; ++type) {
    fprintf(source,
            "kernel void of_%s(global ulong *in, global ulong *out) {\n"
            "  size_t i = get_global_id(0), n = get_global_size(0);\n"
            "  %s%s x = 1, y = 2, z = 3;\n",
            type->name, type->name, count);
    for (int i = 0; i < 3; ++i) {
      fprintf(source, "  %c%s = in[%d * n + i];\n", "xyz"[i], last_element, i);
    }
    for (size_t i = 0; i < FUNCTION_COUNT; ++i) {
      fprintf(source, "  out[%zu * n + i] = %s%s;\n", i, functions[i], last_element);
    }
    fputs("}\n", source);
  }
  fclose(source);
}

static void check_on(const char *target) {
  static uint64_t in[3][SAMPLES];
  static uint64_t out[FUNCTION_COUNT][SAMPLES];
  uint64_t seed = 1;
  for (size_t i = 0; i < (size_t)3 * SAMPLES; ++i) {
    in[i % 3][i / 3] = random_integer(&seed);
  }
  cpudev_program program = build_for(target, SOURCE, NULL);
  for (const scalar_type *type = scalar_types; type < scalar_types + INTEGER_TYPES; ++type) {
    char name[16];
    snprintf(name, sizeof name, "of_%s", type->name);
    RUN_KERNEL(program, name, SAMPLES, 0, in, out);
    for (size_t i = 0; i < SAMPLES; ++i) {
      const wide x = wrapped(type, in[0][i]), y = wrapped(type, in[1][i]),
                 z = wrapped(type, in[2][i]);
      const int bits = type->bits;
      const wide expected[] = {FUNCTIONS(REFERENCE)};
      for (size_t f = 0; f < FUNCTION_COUNT; ++f) {
        if (wrapped(type, out[f][i]) != wrapped(type, (uint64_t)expected[f])) {
          fail_msg("%s of %s on %s is %#" PRIx64 " for %#" PRIx64 ", %#" PRIx64 ", %#" PRIx64,
                   functions[f], type->name, target, out[f][i], in[0][i], in[1][i], in[2][i]);
        }
      }
    }
  }
  assert_ok(cpudev_program_release(program));
}

/* These take the same steps on every target. */
static void scalars_match_wide_arithmetic(void **state) {
  (void)state;
  write_kernels("", "");
  const char *targets[MOST_TARGETS];
  check_on(targets[distinct_targets(targets) - 1]);
}

static void vectors_match_wide_arithmetic(void **state) {
  (void)state;
  write_kernels("3", ".z");
  const char *targets[MOST_TARGETS];
  distinct_targets(targets);
  check_on(targets[0]);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(scalars_match_wide_arithmetic),
      cmocka_unit_test(vectors_match_wide_arithmetic),
  };
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
