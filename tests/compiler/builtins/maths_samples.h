/* Seeded arguments for the maths functions. */
#ifndef CPUDEV_TESTS_BUILTINS_MATHS_SAMPLES_H
#define CPUDEV_TESTS_BUILTINS_MATHS_SAMPLES_H

#include "compiler/builtins/maths_reference.h"
#include "compiler/builtins/support.h"

typedef struct {
  const char *name;
  bool single;
  int digits;
  int max_exponent;
  size_t function_count;
} precision;

/* Doubles hold the values of both precisions. */
typedef struct {
  size_t count;
  double *x, *y, *z;
  int *n;
} samples;

static inline double narrowed(const precision *type, real value) {
  return type->single ? (float)value : (double)value;
}

static inline real random_below(uint64_t *seed, real end) {
  return ldexpl(next_random(seed), -64) * end;
}

static inline int random_int(uint64_t *seed, int least, int greatest) {
  return least + (int)(next_random(seed) % (uint64_t)(greatest - least + 1));
}

static inline double random_value(const precision *type, uint64_t *seed) {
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
static inline size_t add_special_values(const precision *type, samples in) {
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

/* Each exponent, with each sign, in x; y and z are of a like size. Returns the next free index. */
static inline size_t add_every_exponent(const precision *type, samples in, size_t i,
                                        uint64_t *seed) {
  const int least = 3 - type->max_exponent - type->digits;
  for (int exponent = least; exponent < type->max_exponent; ++exponent) {
    for (int sign = -1; sign <= 1; sign += 2, ++i) {
      in.x[i] = narrowed(type, ldexpl(sign * (1 + random_below(seed, 1)), exponent));
      in.y[i] = narrowed(type, ldexpl(random_below(seed, 4) - 2, exponent));
      in.z[i] = narrowed(type, ldexpl(random_below(seed, 4) - 2, exponent));
      in.n[i] = random_int(seed, -12, 12);
    }
  }
  return i;
}

static inline void fill(const precision *type, samples in) {
  uint64_t seed = 1;
  for (size_t i = add_every_exponent(type, in, add_special_values(type, in), &seed); i < in.count;
       ++i) {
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

#endif
