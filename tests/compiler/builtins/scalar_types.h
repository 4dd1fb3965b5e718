/* OpenCL's scalar types, whose values the tests carry as 64 bits. */
#ifndef CPUDEV_TESTS_BUILTINS_SCALAR_TYPES_H
#define CPUDEV_TESTS_BUILTINS_SCALAR_TYPES_H

#include "compiler/builtins/support.h"

typedef __int128 wide;

typedef struct {
  const char *name;
  int bits;
  bool is_signed;
  bool is_real;
} scalar_type;

enum { INTEGER_TYPES = 8, SCALAR_TYPES = 10 };

static const scalar_type scalar_types[SCALAR_TYPES] = {
    {"char", 8, true, false},     {"uchar", 8, false, false},  {"short", 16, true, false},
    {"ushort", 16, false, false}, {"int", 32, true, false},    {"uint", 32, false, false},
    {"long", 64, true, false},    {"ulong", 64, false, false}, {"float", 32, true, true},
    {"double", 64, true, true}};

static inline wide greatest_of(const scalar_type *type) {
  return ((wide)1 << (type->bits - type->is_signed)) - 1;
}

static inline wide least_of(const scalar_type *type) {
  return type->is_signed ? -greatest_of(type) - 1 : 0;
}

static inline wide wrapped(const scalar_type *type, uint64_t bits) {
  const wide value = bits & (UINT64_MAX >> (64 - type->bits));
  return value > greatest_of(type) ? value - ((wide)1 << type->bits) : value;
}

static inline wide saturated(const scalar_type *type, wide value) {
  return value < least_of(type)      ? least_of(type)
         : value > greatest_of(type) ? greatest_of(type)
                                     : value;
}

/* Often next to a power of two, where the limits of the types are. */
static inline uint64_t random_integer(uint64_t *seed) {
  static const int limits[] = {0, 7, 8, 15, 16, 24, 31, 32, 53, 63};
  const uint64_t kind = next_random(seed) % 3;
  const uint64_t magnitude = kind == 0
                                 ? (UINT64_C(1) << limits[next_random(seed) % COUNT_OF(limits)]) +
                                       next_random(seed) % 5 - 2
                                 : next_random(seed) >> (kind == 1 ? 0 : next_random(seed) % 64);
  return next_random(seed) % 2 ? magnitude : -magnitude;
}

#endif
