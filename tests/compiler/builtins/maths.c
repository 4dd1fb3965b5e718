/* Sweeps every maths function against its reference. Given a number of samples as its argument, it
 * takes that many more, tries every mode on every target, and prints the worst errors. */
#include <stdlib.h>

#include "compiler/builtins/maths_samples.h"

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

/* A way to build and launch. */
typedef struct {
  const char *options;
  bool flushes;
  /* What the options let a program assume, and so what is not tested. */
  bool finite_only, ignores_zero_sign;
  /* Unless samples are asked for, it is tried on the best target alone, or not at all. */
  enum { EVERY_TARGET, BEST_TARGET, ON_REQUEST } reach;
} maths_mode;

/* Neighbours with the same options share a build. */
static const maths_mode modes[] = {
    {"", false, false, false, EVERY_TARGET},
    {"", true, false, false, EVERY_TARGET},
    {"-cl-fast-relaxed-math", false, true, true, EVERY_TARGET},
    {"-cl-fast-relaxed-math", true, true, true, EVERY_TARGET},
    {"-cl-unsafe-math-optimizations --no-vectorize", false, false, true, BEST_TARGET},
    {"-cl-unsafe-math-optimizations --no-vectorize", true, false, true, BEST_TARGET},
    {"-cl-unsafe-math-optimizations", false, false, true, ON_REQUEST},
    {"-cl-unsafe-math-optimizations", true, false, true, ON_REQUEST},
    {"-cl-fast-relaxed-math --no-vectorize", false, true, true, ON_REQUEST},
    {"-cl-fast-relaxed-math --no-vectorize", true, true, true, ON_REQUEST},
    {"-cl-finite-math-only -cl-mad-enable", false, true, false, ON_REQUEST},
    {"-cl-finite-math-only -cl-mad-enable", true, true, false, ON_REQUEST},
};

static precision floats = {"float", true, FLT_MANT_DIG, FLT_MAX_EXP, COUNT_OF(functions)};
static precision doubles = {"double", false, DBL_MANT_DIG, DBL_MAX_EXP, DOUBLE_FUNCTION_COUNT};

static size_t sample_count = 12000;
static bool is_thorough = false;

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
  fputs("kernel void k(global long *function, global T *xs, global T *ys, global T *zs,\n"
        "              global int *ns, global T *out) {\n"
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

/* One function, as one mode computes it. */
typedef struct {
  const precision *type;
  const maths_mode *mode;
  const maths_function *function;
  double limit;
  bool is_absolute, takes_y, takes_z, has_edges;
} trial;

static trial plan_trial(const precision *type, const maths_mode *mode,
                        const maths_function *function) {
  const bool is_relaxed = mode->ignores_zero_sign;
  trial plan = {.type = type, .mode = mode, .function = function, .limit = function->limit};
  plan.takes_z = strstr(function->code, "VECTOR") || strstr(function->code, "z)");
  plan.takes_y = plan.takes_z || strstr(function->code, " y") || strstr(function->code, "(y");
  plan.has_edges = !is_relaxed && strncmp(function->name, "native", 6) != 0;
  for (const looser_limit *row = looser_limits; row < looser_limits + COUNT_OF(looser_limits);
       ++row) {
    if (strcmp(row->name, function->name) == 0 && type->single &&
        (is_relaxed || !row->only_if_relaxed)) {
      plan.limit = row->limit;
      plan.is_absolute = row->is_absolute;
    }
  }
  return plan;
}

static real least_normal_of(const precision *type) { return type->single ? FLT_MIN : DBL_MIN; }

static double error_in(const trial *plan, real result, real exact) {
  const precision *type = plan->type;
  if (plan->mode->finite_only && !isfinite(narrowed(type, exact))) {
    return 0;
  }
  const real least_normal = least_normal_of(type);
  if (plan->mode->flushes && fabsl(result) < least_normal && fabsl(exact) < 2 * least_normal) {
    /* Zeros and subnormals all stand for each other. */
    result = copysignl(fminl(fabsl(exact), least_normal), exact);
  }
  if (plan->mode->ignores_zero_sign && result == 0) {
    result = copysignl(0, exact);
  }
  if (plan->is_absolute && !isnan(exact) && !isnan(result)) {
    return (double)ldexpl(fabsl(result - exact), type->digits - 1);
  }
  return error_of(type, result, exact);
}

static double error_at(const trial *plan, samples in, size_t i, real result, real exact) {
  const double x = in.x[i], y = plan->takes_y ? in.y[i] : 1, z = plan->takes_z ? in.z[i] : 1;
  if (plan->mode->finite_only && !(isfinite(x) && isfinite(y) && isfinite(z))) {
    return 0;
  }
  double error = error_in(plan, result, exact);
  if (error != 0 && plan->has_edges && (is_edge(x) || (!plan->takes_z && is_edge(y))) &&
      exact * 4 == rintl(exact * 4) && fabsl(exact) <= 2) {
    error = INFINITY;
  }
  /* Each subnormal argument may count as zero, of either sign. */
  for (int choice = 1; plan->mode->flushes && error > plan->limit && choice < 27; ++choice) {
    real arguments[] = {x, y, z};
    for (int k = 0, rest = choice; k < 3; ++k, rest /= 3) {
      if (rest % 3 != 0 && arguments[k] != 0 && fabsl(arguments[k]) < least_normal_of(plan->type)) {
        arguments[k] = rest % 3 == 1 ? 0.0L : -0.0L;
      }
    }
    const real other = plan->function->exact(arguments[0], arguments[1], arguments[2], in.n[i],
                                             plan->type->single);
    error = fmin(error, error_in(plan, result, other));
  }
  return error;
}

/* The values in the kernel's own type: a conversion there would flush them. */
static void *buffer_of(const precision *type, const double *values, size_t count) {
  void *buffer = calloc(count, sizeof(double));
  for (size_t i = 0; i < count; ++i) {
    if (type->single) {
      ((float *)buffer)[i] = (float)values[i];
    } else {
      ((double *)buffer)[i] = values[i];
    }
  }
  return buffer;
}

static double element_of(const precision *type, const void *buffer, size_t i) {
  return type->single ? ((const float *)buffer)[i] : ((const double *)buffer)[i];
}

static bool passes(const trial *plan, const char *target, samples in, const void *results,
                   const real *exact) {
  double worst = 0, worst_result = 0;
  size_t at = 0;
  for (size_t i = 0; i < in.count; ++i) {
    const double result = element_of(plan->type, results, i);
    const double error = error_at(plan, in, i, result, exact[i]);
    if (error > worst) {
      worst = error, worst_result = result, at = i;
    }
  }
  if (worst > plan->limit || is_thorough) {
    printf("%s %s on %s [%s]%s: %.2f ULP of %g%s, with x=%a y=%a z=%a n=%d: %a for %La\n",
           plan->type->name, plan->function->name, target, plan->mode->options,
           plan->mode->flushes ? " flushed" : "", worst, plan->limit,
           worst > plan->limit ? " (OVER)" : "", in.x[at], in.y[at], in.z[at], in.n[at],
           worst_result, exact[at]);
  }
  return worst <= plan->limit;
}

typedef struct {
  const char *target;
  const maths_mode *mode;
  cpudev_program program;
} maths_build;

static size_t build_in_each_mode(maths_build *builds) {
  const char *targets[MOST_TARGETS];
  const size_t target_count = distinct_targets(targets);
  size_t count = 0;
  for (size_t t = 0; t < target_count; ++t) {
    for (const maths_mode *mode = modes; mode < modes + COUNT_OF(modes); ++mode) {
      if (!is_thorough && mode->reach > (t + 1 == target_count ? BEST_TARGET : EVERY_TARGET)) {
        continue;
      }
      builds[count] = (maths_build){targets[t], mode, {0}};
      if (mode > modes && strcmp(mode->options, mode[-1].options) == 0) {
        builds[count].program = builds[count - 1].program;
        assert_ok(cpudev_program_retain(builds[count].program));
      } else {
        builds[count].program = build_for(targets[t], SOURCE, mode->options);
      }
      ++count;
    }
  }
  return count;
}

static void sweep(const precision *type) {
  const samples in = {sample_count, calloc(sample_count, sizeof(double)),
                      calloc(sample_count, sizeof(double)), calloc(sample_count, sizeof(double)),
                      calloc(sample_count, sizeof(int))};
  fill(type, in);
  void *x = buffer_of(type, in.x, in.count), *y = buffer_of(type, in.y, in.count),
       *z = buffer_of(type, in.z, in.count);
  void *results = calloc(sample_count, sizeof(double));
  real *exact = calloc(sample_count, sizeof *exact);

  write_kernel(type);
  maths_build builds[MOST_TARGETS * COUNT_OF(modes)];
  const size_t build_count = build_in_each_mode(builds);

  int failures = 0;
  for (const maths_function *each = functions; each < functions + type->function_count; ++each) {
    for (size_t i = 0; i < sample_count; ++i) {
      exact[i] = each->exact(in.x[i], in.y[i], in.z[i], in.n[i], type->single);
    }
    for (const maths_build *build = builds; build < builds + build_count; ++build) {
      const int64_t index = each - functions;
      run_kernel(build->program, "k", sample_count, 0,
                 build->mode->flushes ? CPUDEV_LAUNCH_FLUSH_TO_ZERO : 0,
                 (const void *[]){&index, x, y, z, in.n, results, NULL});
      const trial plan = plan_trial(type, build->mode, each);
      failures += !passes(&plan, build->target, in, results, exact);
    }
  }

  for (size_t i = 0; i < build_count; ++i) {
    assert_ok(cpudev_program_release(builds[i].program));
  }
  free(in.x), free(in.y), free(in.z), free(in.n);
  free(x), free(y), free(z), free(results), free(exact);
  assert_int_equal(failures, 0);
}

static void floats_are_within_their_limits(void **state) {
  (void)state;
  sweep(&floats);
}

static void doubles_are_within_their_limits(void **state) {
  (void)state;
  sweep(&doubles);
}

/* A divisor that a loop, several divisions or all work-items share has its reciprocal taken. */
static void shared_divisors_may_have_any_size(void **state) {
  const precision *type = *state;
  enum { ITEMS = 32, ROWS = 6 };
  FILE *source = create_source();
  fprintf(source, "#define T %s\n#define HUGE %s\n", type->name,
          type->single ? "0x1.8p127f" : "0x1.8p1023");
  fputs("kernel void k(global T *restrict xs, global T *restrict ys, global T *restrict out) {\n"
        "  size_t i = get_global_id(0), n = get_global_size(0);\n"
        "  out[i] = xs[i] / ys[0];\n"
        "  out[n + i] = xs[i] / HUGE;\n"
        "  out[2 * n + i] = xs[i] / ys[0] + out[2 * n + i] / ys[0];\n"
        "  for (int j = 0; j < 3; ++j) out[(3 + j) * n + i] = xs[(i + j) % n] / ys[i];\n"
        "}\n",
        source);
  fclose(source);
  const real huge = ldexpl(1.5, type->max_exponent - 1);
  const maths_mode plain = {.ignores_zero_sign = true};
  const maths_mode flushing = {.flushes = true, .ignores_zero_sign = true};
  const char *targets[MOST_TARGETS];
  for (size_t t = distinct_targets(targets); t-- > 0;) {
    cpudev_program program = build_for(targets[t], SOURCE, "-cl-fast-relaxed-math");
    uint64_t seed = 1;
    for (int exponent = 3 - type->max_exponent - type->digits; exponent < type->max_exponent;
         ++exponent) {
      double x[ITEMS], y[ITEMS];
      const real divisor = ldexpl(1 + random_below(&seed, 0.9), exponent) * (exponent % 2 ? -1 : 1);
      for (size_t i = 0; i < ITEMS; ++i) {
        x[i] = narrowed(type, ldexpl(random_below(&seed, 3.9) - 1.95, exponent));
        y[i] = narrowed(type, divisor);
      }
      void *xs = buffer_of(type, x, ITEMS), *ys = buffer_of(type, y, ITEMS);
      /* Flushing is tried where it spares the arguments. */
      for (int flushes = 0; flushes <= (exponent > 30 - type->max_exponent); ++flushes) {
        double results[ROWS * ITEMS] = {0};
        const trial plan = {.type = type, .mode = flushes ? &flushing : &plain};
        run_kernel(program, "k", ITEMS, 0, flushes ? CPUDEV_LAUNCH_FLUSH_TO_ZERO : 0,
                   (const void *[]){xs, ys, results, NULL});
        for (size_t i = 0; i < (size_t)ROWS * ITEMS; ++i) {
          const size_t row = i / ITEMS, shift = row > 3 ? row - 3 : 0;
          const real exact = x[(i + shift) % ITEMS] / (row == 1 ? huge : y[0]);
          if (error_in(&plan, element_of(type, results, i), exact) > 2.5) {
            fail_msg("%s on %s: result %zu is %a for %La", type->name, targets[t], i,
                     element_of(type, results, i), exact);
          }
        }
      }
      free(xs), free(ys);
    }
    assert_ok(cpudev_program_release(program));
  }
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
    is_thorough = true;
  }
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(floats_are_within_their_limits),
      cmocka_unit_test(doubles_are_within_their_limits),
      cmocka_unit_test_prestate(shared_divisors_may_have_any_size, &floats),
      cmocka_unit_test_prestate(shared_divisors_may_have_any_size, &doubles),
      cmocka_unit_test(wide_square_roots_are_correctly_rounded),
  };
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
