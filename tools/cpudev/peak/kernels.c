/* The kernels of cpudev peak. They are built without automatic vectorisation, so that each has the
 * width that its name gives. Most leave one number for each work-item, which the host checks. */
#include "kernels.h"

#include <cpudev/kernel.h>
#include <string.h>

#if defined(__AVX512F__)
#define REGISTER_BYTES 64
#elif defined(__AVX2__)
#define REGISTER_BYTES 32
#else
#define REGISTER_BYTES 16
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types. */

/* Compilers keep a vector that is wider than a register in memory, so it is taken in pieces. */
#define SCALAR(type, bytes) type
#define VECTOR(type, bytes)                                                                        \
  type __attribute__((vector_size((bytes) < REGISTER_BYTES ? (bytes) : REGISTER_BYTES)))

#define EACH_WIDTH(define, ...)                                                                    \
  define(1, SCALAR, __VA_ARGS__) define(2, VECTOR, __VA_ARGS__) define(4, VECTOR, __VA_ARGS__)     \
      define(8, VECTOR, __VA_ARGS__) define(16, VECTOR, __VA_ARGS__)

#define UNROLLED _Pragma("GCC unroll 32")

/* AArch64 can only accumulate into the addend. With integers, that form would fold to a product. */
#define REAL_STEP(x, factor) (x + x * factor)
#define INTEGER_STEP(x, factor) (x * factor + factor)

/* Every lane of every chain starts at 1, which `volatile` hides from the compiler. The result is
 * the value at which they all end. A vector under 16 bytes gets idle lanes, as it does in the CPU;
 * without them, compilers may take it apart. */
#define ARITHMETIC(width, SHAPE, name, type, STEP)                                                 \
  CPUDEV_KERNEL(name##_##width, (float, scale), (double *, results)) {                             \
    typedef SHAPE(type, sizeof(type) * width < 16 ? 16 : sizeof(type) * width) piece;              \
    enum { LANES = sizeof(piece) / sizeof(type), PIECES = (width + LANES - 1) / LANES };           \
    const volatile piece start = (piece){0} + (type)1;                                             \
    const piece factor = (piece){0} + (type)scale;                                                 \
    CPUDEV_FOR_EACH_ITEM (item) {                                                                  \
      type lanes[PIECES * LANES];                                                                  \
      _Pragma("GCC unroll 1") for (size_t part = 0; part < PIECES; ++part) {                       \
        piece x[PEAK_CHAINS];                                                                      \
        UNROLLED for (int i = 0; i < PEAK_CHAINS; ++i) { x[i] = start; }                           \
        _Pragma("GCC unroll 1") for (int step = 0; step < PEAK_STEPS; ++step) {                    \
          UNROLLED for (int i = 0; i < PEAK_CHAINS; ++i) { x[i] = STEP(x[i], factor); }            \
        }                                                                                          \
        piece end = x[0];                                                                          \
        UNROLLED for (int i = 1; i < PEAK_CHAINS; ++i) { end += x[i] - x[0]; }                     \
        memcpy(&lanes[part * LANES], &end, sizeof end);                                            \
      }                                                                                            \
      double total = 0;                                                                            \
      for (int lane = 0; lane < width; ++lane) {                                                   \
        total += (double)lanes[lane];                                                              \
      }                                                                                            \
      results[item] = total / width;                                                               \
    }                                                                                              \
  }

/* Each turn makes four loads in each of four places. Constant distances leave registers free. */
#define ADD_UP(sums, next, turns, gap, advance)                                                    \
  for (size_t turn = 0; turn < turns; ++turn, next += advance) {                                   \
    UNROLLED for (size_t i = 0; i < 16; ++i) { sums[i % 4] += next[i / 4 * (gap) + i % 4]; }       \
  }

/* An item reads one block `passes` times: in order or, if it has PEAK_BLOCK_WORDS, as four streams.
 * Items take the blocks in a ring; with no `blocks`, each worker keeps to its own. Every word holds
 * its index, and the result is the sum of the words' offsets within the block. */
#define READ(width, SHAPE, name)                                                                   \
  CPUDEV_KERNEL(name##_##width, (const uint32_t *, data), (uint64_t, words), (uint64_t, blocks),   \
                (uint64_t, first_block), (uint64_t, passes), (uint32_t, in_streams),               \
                (double *, results)) {                                                             \
    typedef SHAPE(uint32_t, sizeof(uint32_t) * width) piece;                                       \
    const size_t turns = words * sizeof(uint32_t) / sizeof(piece) / 16;                            \
    CPUDEV_FOR_EACH_ITEM (item) {                                                                  \
      const uint64_t first =                                                                       \
          words * (blocks != 0 ? (first_block + item) % blocks : CPUDEV_STATE->worker_index);      \
      piece sums[4] = {0};                                                                         \
      for (uint64_t pass = 0; pass < passes; ++pass) {                                             \
        const piece *next = (const piece *)(data + first);                                         \
        if (in_streams) {                                                                          \
          ADD_UP(sums, next, turns, PEAK_BLOCK_WORDS * sizeof(uint32_t) / sizeof(piece) / 4, 4)    \
        } else {                                                                                   \
          ADD_UP(sums, next, turns, 4, 16)                                                         \
        }                                                                                          \
        __asm__ volatile("" ::: "memory"); /* Each pass must load afresh. */                       \
      }                                                                                            \
      const piece sum = sums[0] + sums[1] + sums[2] + sums[3];                                     \
      uint32_t lanes[width] = {0};                                                                 \
      memcpy(lanes, &sum, sizeof sum);                                                             \
      uint32_t total = 0;                                                                          \
      for (int lane = 0; lane < width; ++lane) {                                                   \
        total += lanes[lane];                                                                      \
      }                                                                                            \
      results[item] = (uint32_t)(total - first * words * passes);                                  \
    }                                                                                              \
  }

#define ADDRESS(width, SHAPE, name) &name##_##width##_kernel,

/* NOLINTEND(bugprone-macro-parentheses) */

/* NOLINTBEGIN(bugprone-sizeof-expression,bugprone-branch-clone): some pieces are one scalar. */
EACH_WIDTH(ARITHMETIC, float, float, REAL_STEP)
EACH_WIDTH(ARITHMETIC, double, double, REAL_STEP)
EACH_WIDTH(ARITHMETIC, int, uint32_t, INTEGER_STEP)
EACH_WIDTH(READ, read)

#if defined(__AVX512FP16__) || defined(__ARM_FEATURE_FP16_VECTOR_ARITHMETIC)
EACH_WIDTH(ARITHMETIC, half, _Float16, REAL_STEP)
ARITHMETIC(32, VECTOR, half, _Float16, REAL_STEP)
#define HALF_KERNELS EACH_WIDTH(ADDRESS, half) ADDRESS(32, VECTOR, half)
#else
#define HALF_KERNELS
#endif

/* 256 bits are enough to saturate memory, and with 512 the triad is slower on some Xeons. */
typedef VECTOR(uint32_t, 32) triad_piece;
/* NOLINTEND(bugprone-sizeof-expression,bugprone-branch-clone) */

/* STREAM's triad, over the three thirds of `data`. Items take their blocks in a ring. */
CPUDEV_KERNEL(triad, (uint32_t *, data), (uint64_t, words), (uint64_t, blocks),
              (uint64_t, first_block)) {
  const size_t count = words * sizeof(uint32_t) / sizeof(triad_piece);
  CPUDEV_FOR_EACH_ITEM (item) {
    triad_piece *a = (triad_piece *)data + (first_block + item) % blocks * count;
    const triad_piece *b = a + blocks * count;
    const triad_piece *c = b + blocks * count;
    for (size_t i = 0; i < count; ++i) {
      a[i] = b[i] + PEAK_TRIAD_FACTOR * c[i];
    }
  }
}

/* Gives each word its index. */
CPUDEV_KERNEL(number, (uint32_t *, data), (uint64_t, words)) {
  CPUDEV_FOR_EACH_ITEM (item) {
    for (uint64_t i = item * words; i < (item + 1) * words; ++i) {
      data[i] = (uint32_t)i;
    }
  }
}

CPUDEV_KERNEL(mark, (double *, results)) {
  CPUDEV_FOR_EACH_ITEM (item) {
    results[item] = 1;
  }
}

#define KERNELS_BY_WIDTH                                                                           \
  EACH_WIDTH(ADDRESS, float)                                                                       \
  EACH_WIDTH(ADDRESS, double) EACH_WIDTH(ADDRESS, int) EACH_WIDTH(ADDRESS, read) HALF_KERNELS

CPUDEV_LIBRARY(&triad_kernel, &number_kernel, &mark_kernel, KERNELS_BY_WIDTH)
