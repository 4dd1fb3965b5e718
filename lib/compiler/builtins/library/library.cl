// The built-ins that are algorithms, for scalars. generate_elementwise.cpp derives the vector
// overloads.
//
// They are inlined and then vectorized across work-items, so they keep no tables, and choose
// between values and not between paths, except to skip something rare.
#include "prelude.cl"

#define BITS 8
#define T char
#define U uchar
#define WIDE short
#include "integer.cl"
#define BITS 8
#define T uchar
#define U uchar
#define WIDE ushort
#include "integer.cl"
#define BITS 16
#define T short
#define U ushort
#define WIDE int
#include "integer.cl"
#define BITS 16
#define T ushort
#define U ushort
#define WIDE uint
#include "integer.cl"
#define BITS 32
#define T int
#define U uint
#define WIDE long
#include "integer.cl"
#define BITS 32
#define T uint
#define U uint
#define WIDE ulong
#include "integer.cl"
#define BITS 64
#define T ulong
#define U ulong
#include "integer.cl"
#define BITS 64
#define T long
#define U ulong
#include "integer.cl"

#include "coefficients.cl"

// Double comes first, since a few float functions are worked out in it.
#define BITS 64
#include "real.cl"
#define BITS 32
#include "real.cl"

#include "copy.cl"
#include "half.cl"
#include "native.cl"
#include "printf.cl"

// It needs the variadic functions that printf.cl enables.
#include "assert.cl"
