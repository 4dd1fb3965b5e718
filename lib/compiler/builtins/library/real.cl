// Every function of the floating-point type T that has BITS bits. U holds those bits.

#if BITS == 32
#define T float
#define U uint
#define PICK(for_float, for_double) for_float
#else
#define T double
#define U ulong
#define PICK(for_float, for_double) for_double
#endif

#define FRACTION_BITS PICK(23, 52)
#define BIAS PICK(127, 1023)
#define SIGN_BIT ((U)1 << (BITS - 1))
#define LEAST_NORMAL PICK(FLT_MIN, DBL_MIN)
#define EPSILON PICK(FLT_EPSILON, DBL_EPSILON)

// Adding this rounds a small number to an integer, which is then in the low bits of the sum.
#define ROUNDER PICK(0x1.8p23f, 0x1.8p52)

// The polynomial of that name in coefficients.cl.
#define POLYNOMIAL(name, x)                                                                        \
  ({                                                                                               \
    const T coefficients[] = {PASTE(name##_, BITS)};                                               \
    horner(x, coefficients, sizeof coefficients / sizeof(T));                                      \
  })

// The scalar form of one of SLEEF's functions; external.cpp knows the others.
#define SLEEF(name, accuracy) PICK(Sleef_##name##f1_##accuracy##purec, Sleef_##name##d1_##accuracy##purec)

// Declares a function that is one x86 instruction; emit-instructions puts that in its place.
#define INSTRUCTION(name, ...)                                                                     \
  CONST __attribute__((overloadable)) T name(__VA_ARGS__) __asm("cpudev.x86." #name PICK(".ps", ".pd"))

#include "basic.cl"

#include "exponent.cl"
#include "remainder.cl"
#include "root.cl"

#include "exponential.cl"
#include "logarithm.cl"

#include "geometric.cl"
#include "inverse_trigonometric.cl"
#include "power.cl"
#include "trigonometric.cl"

#include "special.cl"

#undef BITS
#undef T
#undef U
#undef PICK
