/* Conversions of every half to each type, and of each type to half, in every rounding. */
#include <math.h>

#include "compiler/builtins/builds.h"
#include "compiler/builtins/half_values.h"
#include "compiler/builtins/scalar_types.h"

static const char *const roundings[] = {"", "_rte", "_rtz", "_rtp", "_rtn"};
static double (*const to_whole[])(double) = {trunc, rint, trunc, ceil, floor};
enum { ROUNDINGS = COUNT_OF(roundings), BATCH = 2048 };

/* Floats travel as doubles. The kernel has the same struct. */
static struct {
  uint64_t integers[BATCH];
  double reals[BATCH];
  uint16_t halves[BATCH];
  double widened[2][BATCH];
  uint64_t wholes[INTEGER_TYPES][2][ROUNDINGS][BATCH];
  uint16_t rounded[SCALAR_TYPES][ROUNDINGS][BATCH];
} memory;

/* With a `count`, each number is the last element of a vector. */
static void write_kernel(const char *count, const char *last) {
  FILE *source = create_source();
  fprintf(source,
          "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
          "#define N %d\n"
          "typedef struct { ulong integers[N]; double reals[N]; half halves[N];\n"
          "  double widened[2][N]; ulong wholes[8][2][5][N]; half rounded[10][5][N]; } Memory;\n"
          "kernel void k(global Memory *m) {\n"
          "  size_t i = get_global_id(0);\n"
          "  half%s x = m->halves[0];\n"
          "  x%s = m->halves[i];\n"
          "  m->widened[0][i] = convert_float%s(x)%s;\n"
          "  m->widened[1][i] = convert_double%s_rtz(x)%s;\n",
          BATCH, count, last, count, last, count, last);
  for (int type = 0; type < SCALAR_TYPES; ++type) {
    const char *name = scalar_types[type].name;
    const char *array = type < INTEGER_TYPES ? "integers" : "reals";
    fprintf(source, "  %s%s from_%s = (%s)m->%s[0];\n  from_%s%s = m->%s[i];\n", name, count, name,
            name, array, name, last, array);
    for (int rounding = 0; rounding < ROUNDINGS; ++rounding) {
      fprintf(source, "  m->rounded[%d][%d][i] = convert_half%s%s(from_%s)%s;\n", type, rounding,
              count, roundings[rounding], name, last);
      for (int saturates = 0; saturates < 2 && type < INTEGER_TYPES; ++saturates) {
        fprintf(source, "  m->wholes[%d][%d][%d][i] = convert_%s%s%s%s(x)%s;\n", type, saturates,
                rounding, name, count, saturates ? "_sat" : "", roundings[rounding], last);
      }
    }
  }
  fputs("}\n", source);
  fclose(source);
}

/* On or a hair from a half, or the middle between two; now and then, far out of range. */
static double near_half(uint16_t bits, uint64_t *seed) {
  static const double factors[] = {1,           1 + 0x1p-23, 1 - 0x1p-23, 1 + 0x1p-40,
                                   1 - 0x1p-40, 1e-40,       1e50};
  const double low = half_value(bits);
  const double high = (bits & ~HALF_SIGN) == 0x7bff ? copysign(65536, low) : half_value(bits + 1);
  return (next_random(seed) % 2 ? low : (low + high) / 2) *
         factors[next_random(seed) % COUNT_OF(factors)];
}

static void check_rounded(int type, size_t i) {
  const scalar_type *from = &scalar_types[type];
  const long double value = !from->is_real     ? (long double)wrapped(from, memory.integers[i])
                            : from->bits == 32 ? (float)memory.reals[i]
                                               : memory.reals[i];
  const uint16_t nearest = nearest_half(value);
  const long double excess = fabs(half_value(nearest)) - fabsl(value);
  const uint16_t inner = nearest - (excess > 0), outer = nearest + (excess < 0);
  const uint16_t expected[] = {nearest, nearest, inner, value > 0 ? outer : inner,
                               value > 0 ? inner : outer};
  for (int rounding = 0; rounding < ROUNDINGS; ++rounding) {
    if (!is_same_half(memory.rounded[type][rounding][i], expected[rounding])) {
      fail_msg("convert_half%s of the %s %La is %#x", roundings[rounding], from->name, value,
               memory.rounded[type][rounding][i]);
    }
  }
}

static void check_from_half(size_t i) {
  const double value = half_value(memory.halves[i]);
  assert_true(is_same_half(nearest_half(memory.widened[0][i]), memory.halves[i]));
  assert_true(isnan(value) ? isnan(memory.widened[1][i])
                           : memory.widened[0][i] == value && memory.widened[1][i] == value);
  for (int rounding = 0; rounding < ROUNDINGS; ++rounding) {
    const wide whole = isnan(value) ? 0 : (wide)fmin(fmax(to_whole[rounding](value), -1e30), 1e30);
    for (int type = 0; type < INTEGER_TYPES; ++type) {
      const wide limited = saturated(&scalar_types[type], whole);
      /* Without saturation, any result will do for a number that is out of range. */
      const bool is_open = isnan(value) || limited != whole;
      if (memory.wholes[type][1][rounding][i] != (uint64_t)limited ||
          (!is_open && memory.wholes[type][0][rounding][i] != (uint64_t)limited)) {
        fail_msg("convert_%s%s of %a is wrong", scalar_types[type].name, roundings[rounding],
                 value);
      }
    }
  }
}

static void check_conversions(const kernel_build *build) {
  build_or_skip(build, SOURCE);
  uint64_t seed = 1;
  for (unsigned first = 0; first < (build->emulated_cpu != NULL ? BATCH : HALVES); first += BATCH) {
    for (unsigned i = 0; i < BATCH; ++i) {
      memory.halves[i] = nth_half(first + i);
      memory.reals[i] = near_half(memory.halves[i], &seed);
      memory.integers[i] = random_integer(&seed);
    }
    run_on_memory(build, "k", BATCH, 64, &memory, sizeof memory);
    for (size_t i = 0; i < BATCH; ++i) {
      check_from_half(i);
      for (int type = 0; type < SCALAR_TYPES; ++type) {
        check_rounded(type, i);
      }
    }
  }
}

static void scalars(void **state) {
  write_kernel("", "");
  check_conversions(*state);
}

static void vectors(void **state) {
  write_kernel("3", ".z");
  check_conversions(*state);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      ON(scalars, "native", "-O2"),
      ON(scalars, "x86-64", "--width=4"),
      ON(vectors, "x86-64-v3", "-cl-opt-disable"),
      EMULATED(vectors, "aarch64", "-cl-opt-disable", "cortex-a53"),
      EMULATED(scalars, "aarch64+asimdhp", "--width=8", "neoverse-n1"),
      EMULATED(vectors, "aarch64+asimdhp", "-cl-opt-disable", "neoverse-n1"),
  };
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
