/* Halves as the host's compiler converts them. */
#ifndef CPUDEV_TESTS_BUILTINS_HALF_VALUES_H
#define CPUDEV_TESTS_BUILTINS_HALF_VALUES_H

#include <stdbool.h>
#include <stdint.h>

enum { HALVES = 1 << 16, HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00 };

typedef union {
  _Float16 value;
  uint16_t bits;
} half_number;

static inline double half_value(uint16_t bits) { return (double)(half_number){.bits = bits}.value; }

static inline uint16_t nearest_half(long double value) {
  return (half_number){.value = (_Float16)value}.bits;
}

static inline bool is_nan_half(uint16_t bits) { return (bits & ~HALF_SIGN) > HALF_INFINITY; }

static inline bool is_same_half(uint16_t one, uint16_t other) {
  return one == other || (is_nan_half(one) && is_nan_half(other));
}

/* Every half once, in an order whose first few thousand have each sign and exponent. */
static inline uint16_t nth_half(unsigned index) {
  unsigned bits = 0;
  for (int place = 0; place < 16; ++place) {
    bits = bits << 1 | (index >> place & 1);
  }
  return (uint16_t)bits;
}

#endif
