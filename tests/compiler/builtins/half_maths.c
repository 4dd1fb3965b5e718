/* Operators and built-ins of half, with every half as the first argument. An emulator gets fewer.
 */
#include "compiler/builtins/builds.h"
#include "compiler/builtins/half_values.h"
#include "compiler/builtins/maths_reference.h"

static real next_half(real x, real y) {
  if (isunordered(x, y) || x == y) {
    return isunordered(x, y) ? NAN : y;
  }
  return x == 0 ? copysignl(0x1p-24L, y)
                : half_value((uint16_t)(nearest_half(x) + ((x < y) == (x > 0) ? 1 : -1)));
}

static real half_fract(real x) {
  const real part = fract_of(x, false);
  return part > 1 - 0x1p-11L ? 1 - 0x1p-11L : part;
}

/* As MATHS_FUNCTIONS. A test gives 1 for a scalar and -1 for a vector. */
#define HALF_FUNCTIONS(F)                                                                          \
  F(sum, ROUNDED, "x + y", x + y)                                                                  \
  F(difference, ROUNDED, "x - y", x - y)                                                           \
  F(product, ROUNDED, "x * y", (x) * (y))                                                          \
  F(negation, 0, "-x", -x)                                                                         \
  F(less, 0, "abs(x < y)", x < y)                                                                  \
  F(unequal, 0, "abs(x != y)", x != y)                                                             \
  F(choice, 0, "x >= y ? z : x", x >= y ? z : x)                                                   \
  F(half_nextafter, 0, "nextafter(x, y)", next_half(x, y))                                         \
  F(half_fract, ROUNDED, "fract(x, &w)", half_fract(x))                                            \
  F(half_lgamma, 16, "lgamma(x)", lgammal(x))                                                      \
  F(nan, 0, "nan(AS_BITS(x))", NAN)                                                                \
  F(step, 0, "step(y, x)", !(x < y))                                                               \
  F(clamp, 0, "isnan(x) ? x : clamp(x, -1.5h, 7.0h)", x < -1.5L ? -1.5L : x > 7 ? 7 : x)           \
  F(min, 0, "isunordered(x, y) ? x : min(x, y)", y < x ? y : x)                                    \
  F(max, 0, "isunordered(x, y) ? x : max(x, y)", y > x ? y : x)                                    \
  F(isequal, 0, "TRUE * isequal(x, y)", x == y)                                                    \
  F(isnotequal, 0, "TRUE * isnotequal(x, y)", x != y)                                              \
  F(isgreater, 0, "TRUE * isgreater(x, y)", x > y)                                                 \
  F(isgreaterequal, 0, "TRUE * isgreaterequal(x, y)", x >= y)                                      \
  F(isless, 0, "TRUE * isless(x, y)", x < y)                                                       \
  F(islessequal, 0, "TRUE * islessequal(x, y)", x <= y)                                            \
  F(islessgreater, 0, "TRUE * islessgreater(x, y)", islessgreater(x, y))                           \
  F(isordered, 0, "TRUE * isordered(x, y)", !isunordered(x, y))                                    \
  F(isfinite, 0, "TRUE * isfinite(x)", isfinite(x) != 0)                                           \
  F(isinf, 0, "TRUE * isinf(x)", isinf(x) != 0)                                                    \
  F(isnormal, 0, "TRUE * isnormal(x)", isfinite(x) && fabsl(x) >= 0x1p-14L)                        \
  F(signbit, 0, "TRUE * signbit(x)", signbit(x) != 0)                                              \
  F(distance, 2, "distance(VECTOR, (half3)(y, 0, 0))", length_of(x - y, y, z))

#define DEFINE_REFERENCE(name, limit, code, reference)                                             \
  static real exact_##name(real x, real y, real z, int n, bool single) {                           \
    (void)x, (void)y, (void)z, (void)n, (void)single;                                              \
    return reference;                                                                              \
  }
MATHS_FUNCTIONS(DEFINE_REFERENCE)
HALF_FUNCTIONS(DEFINE_REFERENCE)

#define ROW(name, limit, code, reference) {#name, limit, code, exact_##name},
static const struct {
  const char *name;
  double limit;
  const char *code;
  real (*exact)(real x, real y, real z, int n, bool single);
} functions[] = {MATHS_FUNCTIONS(ROW) HALF_FUNCTIONS(ROW)};
enum { FUNCTIONS = COUNT_OF(functions) };

static struct {
  int32_t n[HALVES];
  uint16_t x[HALVES], y[HALVES], z[HALVES];
  /* A row for each function, as long as the samples that are tried. */
  uint16_t results[FUNCTIONS * HALVES];
} memory;

/* Both are the correctly rounded result, unless the exact one is within a hair of a tie. */
static uint16_t allowed[FUNCTIONS][HALVES][2];

static bool is_named(size_t function, const char *names) {
  char word[32];
  snprintf(word, sizeof word, " %s ", functions[function].name);
  return strstr(names, word) != NULL;
}

/* These round more than once, or have references for wider types. */
static bool is_for_half(size_t function) {
  return !is_named(function, " fract lgamma nextafter over_root reciprocal_root ");
}

static bool is_tried(size_t function, const kernel_build *build, int elements) {
  const char *need_sleef = " cos half_lgamma lgamma_sign sin sincos sincos_cosine tan ";
  return is_for_half(function) && (elements == 1 || !strstr(functions[function].code, "VECTOR")) &&
         (build->emulated_cpu == NULL || !is_named(function, need_sleef));
}

static uint16_t random_half(uint64_t *seed, uint16_t other) {
  /* A product with 1.5 is often a tie, which a tiny addend must break. */
  static const uint16_t specials[] = {0, 1, 0x3c00, 0x3e00, 0x3e00, 0x7bff, HALF_INFINITY, 0x7e00};
  const uint16_t any = (uint16_t)next_random(seed);
  const uint16_t choices[] = {any, any & 0x83ff, (any & 0x8fff) | 0x3800, other ^ (any & 0x8003),
                              specials[any % COUNT_OF(specials)] | (any & HALF_SIGN)};
  const uint16_t chosen = choices[next_random(seed) % COUNT_OF(choices)];
  /* A signalling NaN may or may not count as missing in fmin(). */
  return is_nan_half(chosen) ? chosen | 0x200 : chosen;
}

static int prepare(void **state) {
  uint64_t seed = 1;
  for (unsigned i = 0; i < HALVES; ++i) {
    memory.x[i] = is_nan_half(nth_half(i)) ? nth_half(i) | 0x200 : nth_half(i);
    memory.y[i] = random_half(&seed, memory.x[i]);
    memory.z[i] = random_half(&seed, memory.x[i]);
    memory.n[i] = (int)(next_random(&seed) % (i % 2 ? 9 : 90)) - (i % 2 ? 4 : 45);
    const real x = half_value(memory.x[i]), y = half_value(memory.y[i]);
    const real z = half_value(memory.z[i]);
    for (size_t function = 0; function < FUNCTIONS; ++function) {
      const real exact = functions[function].exact(x, y, z, memory.n[i], false);
      const real hair = functions[function].limit > ROUNDED ? 0x1p-18L : 0;
      allowed[function][i][0] = nearest_half(exact * (1 - hair));
      allowed[function][i][1] = nearest_half(exact * (1 + hair));
    }
  }
  return enter_scratch_folder(state);
}

static void write_kernel(const kernel_build *build, int elements) {
  const char *count = elements == 1 ? "" : "4";
  FILE *source = create_source();
  fprintf(source,
          "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
          "#define T half%s\n#define INT int%s\n#define AS_BITS as_ushort%s\n"
          "#define CONVERT convert_half%s\n#define TRUE (short)%d\n#define N %d\n",
          count, count, count, count, elements == 1 ? 1 : -1, HALVES / elements);
  fputs("#define VECTOR (half3)(x, y, z)\n"
        "kernel void k(global INT *ints) {\n"
        "  size_t i = get_global_id(0), row = get_global_size(0);\n"
        "  global T *halves = (global T *)(ints + N), *out = halves + 3 * N + i;\n"
        "  T x = halves[i], y = halves[N + i], z = halves[2 * N + i], w;\n"
        "  INT n = ints[i], m;\n",
        source);
  for (size_t function = 0; function < FUNCTIONS; ++function) {
    if (is_tried(function, build, elements)) {
      fprintf(source, "  out[%zu * row] = CONVERT(%s);\n", function, functions[function].code);
    }
  }
  fputs("}\n", source);
  fclose(source);
}

static void check_functions(const kernel_build *build, int elements) {
  const size_t samples = build->emulated_cpu != NULL ? HALVES / 32 : HALVES;
  write_kernel(build, elements);
  build_or_skip(build, SOURCE);
  memset(memory.results, 0xaa, sizeof memory.results);
  run_on_memory(build, "k", samples / elements, 64, &memory,
                sizeof memory - sizeof memory.results + FUNCTIONS * samples * sizeof(uint16_t));
  for (size_t function = 0; function < FUNCTIONS; ++function) {
    for (size_t i = is_tried(function, build, elements) ? 0 : samples; i < samples; ++i) {
      const uint16_t result = memory.results[function * samples + i], *right = allowed[function][i];
      if (result != right[0] && !is_same_half(result, right[1])) {
        fail_msg("%s is %#x, not %#x, where x, y and z are %#x, %#x and %#x, and n is %d",
                 functions[function].code, result, right[0], memory.x[i], memory.y[i], memory.z[i],
                 memory.n[i]);
      }
    }
  }
}

static void scalars(void **state) { check_functions(*state, 1); }

static void vectors(void **state) { check_functions(*state, 4); }

int main(void) {
  const struct CMUnitTest tests[] = {
      ON(scalars, "native", "-O2"),
      ON(scalars, "x86-64", "--width=4"),
      ON(scalars, "x86-64-v3", "-cl-opt-disable"),
      ON(vectors, "native", "--no-vectorize"),
      ON(vectors, "x86-64", "-cl-opt-disable"),
      EMULATED(scalars, "aarch64", "--width=4", "cortex-a53"),
      EMULATED(vectors, "aarch64+asimdhp", "--no-vectorize", "neoverse-n1"),
  };
  return cmocka_run_group_tests(tests, prepare, leave_scratch_folder);
}
