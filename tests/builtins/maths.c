/* Sweeps every maths function against its reference. Given a number of samples as its argument, it
 * takes that many and prints the worst errors. */
#include <stdlib.h>

#include "builtins/maths_reference.h"
#include "builtins/support.h"

#define DEFINE_REFERENCE(name, limit, code, reference)                                             \
  static real exact_##name(real x, real y, real z, int n, bool single) {                           \
    (void)y, (void)z, (void)n, (void)single;                                                       \
    return reference;                                                                              \
  }
MATHS_FUNCTIONS(DEFINE_REFERENCE)
FLOAT_FUNCTIONS(DEFINE_REFERENCE)

typedef struct {
  const char *name;
  double limit;
  const char *code;
  real (*exact)(real x, real y, real z, int n, bool single);
} maths_function;

#define ROW(name, limit, code, reference) {#name, limit, code, exact_##name},
static const maths_function functions[] = {MATHS_FUNCTIONS(ROW) FLOAT_FUNCTIONS(ROW)};
enum { DOUBLE_FUNCTION_COUNT = COUNT_OF(((maths_function[]){MATHS_FUNCTIONS(ROW)})) };

typedef struct {
  const char *name;
  bool single;
  int digits;
  int max_exponent;
  size_t function_count;
} precision;

static size_t sample_count = 8192;
static bool prints_errors = false;

/* Doubles carry the values of both precisions to and from the kernels. */
typedef struct {
  double *x, *y, *z;
  int *n;
} samples;

static double narrowed(const precision *type, real value) {
  return type->single ? (float)value : (double)value;
}

static real random_below(uint64_t *seed, real end) { return ldexpl(next_random(seed), -64) * end; }

static int random_int(uint64_t *seed, int least, int greatest) {
  return least + (int)(next_random(seed) % (uint64_t)(greatest - least + 1));
}

static double random_value(const precision *type, uint64_t *seed) {
  const real sign = next_random(seed) % 3 == 0 ? -1 : 1;
  const real fraction = 1 + random_below(seed, 1);
  const real nudge = ldexpl(random_below(seed, 2) - 1, -random_int(seed, 1, type->digits));
  const real magnitudes[] = {
      ldexpl(fraction, random_int(seed, 2 - type->max_exponent - type->digits, type->max_exponent)),
      ldexpl(fraction, random_int(seed, -30, 30)),
      ldexpl(fraction, random_int(seed, -4, 5)),
      random_below(seed, 1),
      random_below(seed, 4),
      random_below(seed, type->max_exponent + type->digits),
      1 + nudge,
      random_int(seed, 0, 400) / 2.0L + (next_random(seed) % 2 ? nudge : 0),
      PI / 4 * random_int(seed, 1, 1 << random_int(seed, 1, 25)),
  };
  return narrowed(type, sign * magnitudes[next_random(seed) % COUNT_OF(magnitudes)]);
}

/* Every pair of special values comes first. */
static size_t add_special_values(const precision *type, samples in) {
  const real greatest = ldexpl(1 - ldexpl(1, -type->digits), type->max_exponent);
  const real least_normal = ldexpl(1, 2 - type->max_exponent);
  const real epsilon = ldexpl(1, 1 - type->digits);
  const real least = least_normal * epsilon;
  const real values[] = {0,
                         INFINITY,
                         NAN,
                         1,
                         2,
                         3,
                         0.5,
                         1.5,
                         2.5,
                         0.25,
                         1 + epsilon,
                         1 - epsilon / 2,
                         0.5 - epsilon / 4,
                         least,
                         3 * least,
                         least_normal,
                         least_normal - least,
                         greatest,
                         1 / epsilon + 1,
                         1 / epsilon - 0.5,
                         2 / epsilon,
                         logl(greatest),
                         logl(greatest) + 0.69,
                         logl(least),
                         log10l(greatest),
                         type->max_exponent};
  static const int integers[] = {0, 1, -1, 2, -2, 3, -3, 127, -150, 1100, -2200, INT_MAX, INT_MIN};
  const size_t count = 2 * COUNT_OF(values);
  for (size_t i = 0; i < count * count; ++i) {
    const size_t first = i / count, second = i % count, third = i % 5 == 0 ? i / 5 % count : 0;
    in.x[i] = narrowed(type, first % 2 ? -values[first / 2] : values[first / 2]);
    in.y[i] = narrowed(type, second % 2 ? -values[second / 2] : values[second / 2]);
    in.z[i] = narrowed(type, values[third / 2]);
    in.n[i] = integers[second % COUNT_OF(integers)];
  }
  return count * count;
}

static void fill(const precision *type, samples in) {
  uint64_t seed = 1;
  for (size_t i = add_special_values(type, in); i < sample_count; ++i) {
    in.x[i] = random_value(type, &seed);
    in.y[i] = random_value(type, &seed);
    in.z[i] = random_value(type, &seed);
    in.n[i] = random_int(&seed, -12, 12);
    /* A power is hardest where its result is huge or tiny. */
    const real power =
        (random_below(&seed, 2.2L) - 1.2L) * type->max_exponent / log2l(fabs(in.x[i]));
    if (i % 3 == 0 && fabsl(power) < INT_MAX) {
      in.y[i] = narrowed(type, power);
      in.n[i] = (int)power;
    }
  }
}

/* In units in the last place. */
static double error_of(const precision *type, real result, real exact) {
  if (isnan(result) || isnan(exact)) {
    return isnan(result) && isnan(exact) ? 0 : INFINITY;
  }
  if (isinf(exact) || exact == 0 || !signbit(result) != !signbit(exact)) {
    return result == exact && !signbit(result) == !signbit(exact) ? 0 : INFINITY;
  }
  if (isinf(result)) {
    result = copysignl(fmaxl(ldexpl(1, type->max_exponent), fabsl(exact)), result);
  }
  const int exponent = (int)fmax(ilogbl(exact), 2 - type->max_exponent);
  return (double)ldexpl(fabsl(result - exact), type->digits - 1 - exponent);
}

/* At these the specification prescribes results such as 1 and 0.75, and allows no error. */
static bool is_edge(double x) { return x == 0 || isinf(x); }

/* One kernel builds much sooner than a hundred. */
static void write_kernel(const precision *type) {
  FILE *source = create_source();
  fprintf(source, "#define T %s\n#define VECTOR (%s3)(x, y, z)\n", type->name, type->name);
  fputs("kernel void k(global long *function, global double *xs, global double *ys,\n"
        "              global double *zs, global int *ns, global double *out) {\n"
        "  size_t i = get_global_id(0);\n"
        "  T x = xs[i], y = ys[i], z = zs[i], w, result = 0;\n"
        "  int n = ns[i], m;\n"
        "  switch (*function) {\n",
        source);
  for (size_t i = 0; i < type->function_count; ++i) {
    fprintf(source, "  case %zu: result = %s; break;\n", i, functions[i].code);
  }
  fputs("  }\n  out[i] = result;\n}\n", source);
  fclose(source);
}

/* Returns the index of the worst sample, and its error in `worst`. */
static size_t find_worst(const precision *type, const maths_function *function, samples in,
                         const double *results, const real *exact, double *worst) {
  const bool takes_y = strstr(function->code, "x, y") != NULL;
  const bool has_edges = strncmp(function->name, "native", 6) != 0;
  size_t at = 0;
  *worst = 0;
  for (size_t i = 0; i < sample_count; ++i) {
    double error = error_of(type, results[i], exact[i]);
    const bool prescribed = has_edges && (is_edge(in.x[i]) || (takes_y && is_edge(in.y[i]))) &&
                            exact[i] * 4 == rintl(exact[i] * 4) && fabsl(exact[i]) <= 2;
    if (prescribed && error != 0) {
      error = INFINITY;
    }
    if (error > *worst) {
      *worst = error;
      at = i;
    }
  }
  return at;
}

static void sweep(const precision *type) {
  const samples in = {calloc(sample_count, sizeof(double)), calloc(sample_count, sizeof(double)),
                      calloc(sample_count, sizeof(double)), calloc(sample_count, sizeof(int))};
  double *results = calloc(sample_count, sizeof *results);
  real *exact = calloc(sample_count, sizeof *exact);
  fill(type, in);

  write_kernel(type);
  const char *targets[MOST_TARGETS];
  cpudev_program programs[MOST_TARGETS];
  const size_t target_count = distinct_targets(targets);
  for (size_t t = 0; t < target_count; ++t) {
    programs[t] = build_for(targets[t], SOURCE, NULL);
  }

  int failures = 0;
  for (const maths_function *each = functions; each < functions + type->function_count; ++each) {
    for (size_t i = 0; i < sample_count; ++i) {
      exact[i] = each->exact(in.x[i], in.y[i], in.z[i], in.n[i], type->single);
    }
    for (size_t t = 0; t < target_count; ++t) {
      const int64_t index = each - functions;
      RUN_KERNEL(programs[t], "k", sample_count, 0, &index, in.x, in.y, in.z, in.n, results);
      double worst;
      const size_t at = find_worst(type, each, in, results, exact, &worst);
      failures += worst > each->limit;
      if (worst > each->limit || prints_errors) {
        printf("%s %s on %s: %.2f ULP of %g%s, with x=%a y=%a z=%a n=%d: %a for %La\n", type->name,
               each->name, targets[t], worst, each->limit, worst > each->limit ? " (OVER)" : "",
               in.x[at], in.y[at], in.z[at], in.n[at], results[at], exact[at]);
      }
    }
  }

  for (size_t t = 0; t < target_count; ++t) {
    assert_ok(cpudev_program_release(programs[t]));
  }
  free(in.x), free(in.y), free(in.z), free(in.n), free(results), free(exact);
  assert_int_equal(failures, 0);
}

static void floats_are_within_their_limits(void **state) {
  (void)state;
  sweep(&(precision){"float", true, FLT_MANT_DIG, FLT_MAX_EXP, COUNT_OF(functions)});
}

static void doubles_are_within_their_limits(void **state) {
  (void)state;
  sweep(&(precision){"double", false, DBL_MANT_DIG, DBL_MAX_EXP, DOUBLE_FUNCTION_COUNT});
}

/* In wide code some registers take another way, so each value comes to each place in turn. Every
 * float from 1 to 4 stands for all that differ from it by a power of 4. */
static void wide_square_roots_are_correctly_rounded(void **state) {
  (void)state;
  enum { COUNT = 1 << 16, WIDTH = 64, REGISTER = 16 };
  static union {
    uint32_t bits;
    float value;
  } in[COUNT + WIDTH];
  static float roots[COUNT];
  const char *targets[MOST_TARGETS];
  write_text(SOURCE, "kernel void k(global float *in, global float *out) {\n"
                     "  out[get_global_id(0)] = sqrt(in[get_global_id(0)]);\n"
                     "}\n");
  cpudev_program program = build_for(targets[distinct_targets(targets) - 1], SOURCE, "--width=64");
  for (uint32_t batch = 0; batch <= (1 << 24) / COUNT; ++batch) {
    for (uint32_t i = 0; i < COUNT + WIDTH; ++i) {
      /* The first batch has every exponent, with zeros, infinities and NaNs. */
      in[i].bits = batch == 0 ? i << 16 | i % 2 : 0x3f800000 + (batch - 1) * COUNT + i;
    }
    for (size_t first = 0; first < WIDTH; first += REGISTER) {
      RUN_KERNEL(program, "k", COUNT, 1024, in + first, roots);
      for (size_t i = 0; i < COUNT; ++i) {
        const float x = in[first + i].value;
        if (!(x >= 0) ? !isnan(roots[i])
                      : roots[i] != sqrtf(x) || !signbit(roots[i]) != !signbit(x)) {
          fail_msg("sqrt(%a) is %a", x, roots[i]);
        }
      }
    }
  }
  assert_ok(cpudev_program_release(program));
}

int main(int count, char **arguments) {
  if (count > 1) {
    sample_count += strtoul(arguments[1], NULL, 0);
    prints_errors = true;
  }
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(floats_are_within_their_limits),
      cmocka_unit_test(doubles_are_within_their_limits),
      cmocka_unit_test(wide_square_roots_are_correctly_rounded),
  };
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
