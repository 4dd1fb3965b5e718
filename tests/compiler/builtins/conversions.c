/* Every conversion, with and without saturation and in every rounding, and those of half. A long
 * double holds any value of any of the types. */
#include <math.h>

#include "compiler/builtins/scalar_types.h"

typedef long double real;

static const char *const roundings[] = {"", "_rte", "_rtz", "_rtp", "_rtn"};
static real (*const round_as[])(real) = {rintl, rintl, truncl, ceill, floorl};

enum { SAMPLES = 1024, ROUNDINGS = COUNT_OF(roundings), HALVES = 1 << 16 };

typedef struct {
  int digits;
  int max_exponent;
} format;

static const format half_format = {11, 16};

static format format_of(const scalar_type *type) {
  return type->bits == 32 ? (format){24, 128} : (format){53, 1024};
}

static real rounded_to(format to, real value, size_t rounding) {
  if (value == 0 || !isfinite(value)) {
    return value;
  }
  const int unit = (int)fmax(ilogbl(value), 2 - to.max_exponent) + 1 - to.digits;
  const real result = ldexpl(round_as[rounding](ldexpl(value, -unit)), unit);
  const real greatest = ldexpl(1 - ldexpl(1, -to.digits), to.max_exponent);
  const bool goes_outward = round_as[rounding](copysignl(0.75L, value)) != 0;
  return fabsl(result) <= greatest ? result : copysignl(goes_outward ? INFINITY : greatest, value);
}

static bool is_same(real one, real other) {
  return isnan(one) ? isnan(other) : one == other && !signbit(one) == !signbit(other);
}

/* Floats travel as doubles. */
typedef union {
  uint64_t integer;
  double real;
} carrier;

static real value_of(const scalar_type *type, carrier carried) {
  return !type->is_real     ? (real)wrapped(type, carried.integer)
         : type->bits == 32 ? (float)carried.real
                            : carried.real;
}

static double random_real(uint64_t *seed) {
  static const double specials[] = {0,      INFINITY,       NAN,  0.5, 1e-40, 1e-46,
                                    1e-310, 0x1.ffffffp127, 1e300};
  const double whole = (double)(int64_t)random_integer(seed);
  const double values[] = {whole,
                           (double)random_integer(seed),
                           whole + 0.5,
                           whole / 4,
                           ldexp(whole, -(int)(next_random(seed) % 64)),
                           specials[next_random(seed) % COUNT_OF(specials)]};
  return values[next_random(seed) % COUNT_OF(values)] * (next_random(seed) % 2 ? 1 : -1);
}

/* Each target type has a row for each rounding, and then as many with saturation. */
enum { VARIANTS = 2 * ROUNDINGS, ROWS = SCALAR_TYPES * VARIANTS };

typedef struct {
  const scalar_type *to;
  bool saturates;
  size_t rounding;
} conversion;

static conversion conversion_in(size_t row) {
  return (conversion){&scalar_types[row / VARIANTS], row % VARIANTS >= ROUNDINGS, row % ROUNDINGS};
}

/* Between integers a rounding changes nothing, so one of them stands for all. */
static bool is_tested(const scalar_type *from, conversion each) {
  return each.to->is_real ? !each.saturates : from->is_real || each.rounding == 3;
}

static void write_conversions(const char *count, const char *last_element) {
  FILE *source = create_source();
  for (const scalar_type *from = scalar_types; from < scalar_types + SCALAR_TYPES; ++from) {
    fprintf(source,
            "kernel void from_%s(global %s *in, global ulong *out) {\n"
            "  size_t i = get_global_id(0);\n"
            "  %s%s x = 0;\n"
            "  x%s = in[i];\n",
            from->name, from->is_real ? "double" : "ulong", from->name, count, last_element);
    for (size_t row = 0; row < ROWS; ++row) {
      const conversion each = conversion_in(row);
      if (is_tested(from, each)) {
        fprintf(source, "  out[%zu + i] = as_ulong((%s)convert_%s%s%s%s(x)%s);\n", row * SAMPLES,
                each.to->is_real ? "double" : "ulong", each.to->name, count,
                each.saturates ? "_sat" : "", roundings[each.rounding], last_element);
      }
    }
    fputs("}\n", source);
  }
  fclose(source);
}

static bool is_right(const scalar_type *from, conversion each, real value, real result) {
  if (each.to->is_real) {
    return is_same(result, rounded_to(format_of(each.to), value, each.rounding));
  }
  const real whole = each.rounding == 0 ? truncl(value) : round_as[each.rounding](value);
  const real limited = fminl(fmaxl(whole, (real)least_of(each.to)), (real)greatest_of(each.to));
  if (each.saturates) {
    return result == (isnan(value) ? 0 : limited);
  }
  /* Any result will do for a real that is out of range. */
  return from->is_real ? whole != limited || result == whole
                       : result == (real)wrapped(each.to, (uint64_t)(wide)value);
}

static void check_conversions(const char *target) {
  static carrier in[SAMPLES];
  static carrier out[ROWS][SAMPLES];
  cpudev_program program = build_for(target, SOURCE, NULL);
  uint64_t seed = 1;
  for (const scalar_type *from = scalar_types; from < scalar_types + SCALAR_TYPES; ++from) {
    for (size_t i = 0; i < SAMPLES; ++i) {
      in[i] =
          from->is_real ? (carrier){.real = random_real(&seed)} : (carrier){random_integer(&seed)};
    }
    char name[16];
    snprintf(name, sizeof name, "from_%s", from->name);
    RUN_KERNEL(program, name, SAMPLES, 0, in, out);
    for (size_t row = 0; row < ROWS; ++row) {
      const conversion each = conversion_in(row);
      for (size_t i = 0; i < SAMPLES && is_tested(from, each); ++i) {
        const real value = value_of(from, in[i]), result = value_of(each.to, out[row][i]);
        if (!is_right(from, each, value, result)) {
          fail_msg("convert_%s%s%s of the %s %La is %La on %s", each.to->name,
                   each.saturates ? "_sat" : "", roundings[each.rounding], from->name, value,
                   result, target);
        }
      }
    }
  }
  assert_ok(cpudev_program_release(program));
}

static void scalars_convert(void **state) {
  (void)state;
  write_conversions("", "");
  const char *targets[MOST_TARGETS];
  check_conversions(targets[distinct_targets(targets) - 1]);
}

static void vectors_convert(void **state) {
  (void)state;
  write_conversions("2", ".y");
  const char *targets[MOST_TARGETS];
  distinct_targets(targets);
  check_conversions(targets[0]);
}

static real value_of_half(uint16_t bits) {
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  const real magnitude = exponent == 31  ? (fraction != 0 ? NAN : INFINITY)
                         : exponent == 0 ? ldexpl(fraction, -24)
                                         : ldexpl(1024 + fraction, exponent - 25);
  return bits >> 15 ? -magnitude : magnitude;
}

static void write_half_conversions(void) {
  FILE *source = create_source();
  fputs("kernel void load(global half *in, global float *out) {\n"
        "  out[get_global_id(0)] = vload_half(get_global_id(0), in);\n"
        "}\n"
        "kernel void store(global double *in, global half *out) {\n"
        "  size_t i = get_global_id(0);\n",
        source);
  for (size_t row = 0; row < VARIANTS; ++row) {
    fprintf(source, "  vstore_half%s((%s)in[i], i, out + %zu);\n", roundings[row % ROUNDINGS],
            row < ROUNDINGS ? "float" : "double", row * HALVES);
  }
  fputs("}\n", source);
  fclose(source);
}

/* On or a hair from a half, or the middle between two; now and then, anything. */
static double near_half(uint16_t bits, uint64_t *seed) {
  static const double hairs[] = {0, 0x1p-23, -0x1p-23, 0x1p-40, -0x1p-40};
  const real low = value_of_half(bits);
  const real high = (bits & 0x7fff) == 0x7bff ? copysignl(65536, low) : value_of_half(bits + 1);
  const real near = next_random(seed) % 2 ? low : (low + high) / 2;
  return bits % 16 == 5 ? random_real(seed)
                        : (double)(near * (1 + hairs[next_random(seed) % COUNT_OF(hairs)]));
}

static void halves_load_and_store(void **state) {
  (void)state;
  static uint16_t every_half[HALVES];
  static float loaded[HALVES];
  static double values[HALVES];
  static uint16_t stored[VARIANTS][HALVES];
  uint64_t seed = 1;
  for (size_t i = 0; i < HALVES; ++i) {
    every_half[i] = (uint16_t)i;
    values[i] = near_half((uint16_t)i, &seed);
  }
  write_half_conversions();
  const char *targets[MOST_TARGETS];
  for (size_t t = distinct_targets(targets); t-- > 0;) {
    cpudev_program program = build_for(targets[t], SOURCE, NULL);
    RUN_KERNEL(program, "load", HALVES, 0, every_half, loaded);
    RUN_KERNEL(program, "store", HALVES, 0, values, stored);
    assert_ok(cpudev_program_release(program));
    for (size_t i = 0; i < HALVES; ++i) {
      assert_true(is_same(loaded[i], value_of_half(every_half[i])));
      for (size_t row = 0; row < VARIANTS; ++row) {
        const real value = row < ROUNDINGS ? (float)values[i] : values[i];
        if (!is_same(value_of_half(stored[row][i]),
                     rounded_to(half_format, value, row % ROUNDINGS))) {
          fail_msg("vstore_half%s of %La is %#x on %s", roundings[row % ROUNDINGS], value,
                   stored[row][i], targets[t]);
        }
      }
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(scalars_convert),
      cmocka_unit_test(vectors_convert),
      cmocka_unit_test(halves_load_and_store),
  };
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
