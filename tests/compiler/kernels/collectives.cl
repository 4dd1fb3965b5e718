// Every collective function, on every type. collectives.c says what the cases mean.
#include "groups.cl"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// Floats hold small integers, so that no order of operations rounds.
#define IS_FLOAT(T) ((T)0.5f != 0)
#define NUMBER(T, x) (IS_FLOAT(T) ? convert_long_sat(x) : (long)(x))
#define OPERANDS(T)                                                                                \
  const uint s = seed();                                                                           \
  const T x = IS_FLOAT(T) ? (T)((int)(s & 31) - 16) : (T)(s * 0x9e3779b97f4a7c15UL);               \
  const T factor = IS_FLOAT(T) ? (T)(s % 23 == 0 ? 2 : s & 1 ? 1 : -1) : (T)((long)x | 1);         \
  const int truth = s % 7 == 0 ? 0 : s & 0x70;                                                     \
  long result = 0
#define CASE(T, number, call)                                                                      \
  {                                                                                                \
    const T got = call;                                                                            \
    result = which == (number) ? NUMBER(T, got) : result;                                          \
  }
#define FINISH out[ITEM] = (uint)result + (uint)((ulong)result >> 32) * 7

#define BASIC(T, base, f, ...)                                                                     \
  CASE(T, base + 0, f##add(x __VA_ARGS__))                                                         \
  CASE(T, base + 1, f##min(x __VA_ARGS__))                                                         \
  CASE(T, base + 2, f##max(x __VA_ARGS__))
#define FLOAT(T, base, f, ...)                                                                     \
  BASIC(T, base, f, __VA_ARGS__) CASE(T, base + 3, f##mul(factor __VA_ARGS__))
#define INTEGER(T, base, f, ...)                                                                   \
  FLOAT(T, base, f, __VA_ARGS__)                                                                   \
  CASE(T, base + 4, f##and(x __VA_ARGS__))                                                         \
  CASE(T, base + 5, f##or(x __VA_ARGS__))                                                          \
  CASE(T, base + 6, f##xor(x __VA_ARGS__))
#define INT(T, base, f, ...)                                                                       \
  INTEGER(T, base, f, __VA_ARGS__)                                                                 \
  CASE(T, base + 7, f##logical_and(truth __VA_ARGS__) != 0)                                        \
  CASE(T, base + 8, f##logical_or(truth __VA_ARGS__) != 0)                                         \
  CASE(T, base + 9, f##logical_xor(truth __VA_ARGS__) != 0)
#define FOLDS(T, operators, base, f)                                                               \
  operators(T, base + 0x00, f##reduce_, )                                                          \
  operators(T, base + 0x10, f##scan_inclusive_, )                                                  \
  operators(T, base + 0x20, f##scan_exclusive_, )

#ifdef WORK_GROUPS

#define KERNELS(T, operators)                                                                      \
  TEST(of_##T) {                                                                                   \
    OPERANDS(T);                                                                                   \
    FOLDS(T, operators, 0x300, work_group_)                                                        \
    CASE(T, 0x500, work_group_broadcast(x, get_local_size(0) - 1, get_local_size(1) - 1,           \
                                        get_local_size(2) - 1))                                    \
    FINISH;                                                                                        \
  }

#else

// A move's result counts only if it comes from a work-item of the sub-group.
#define MOVE(T, number, source, call)                                                              \
  {                                                                                                \
    const T got = call;                                                                            \
    result = which == 0x400 + number && (source) < count ? NUMBER(T, got) : result;                \
  }

#define KERNELS(T, operators)                                                                      \
  TEST(of_##T) {                                                                                   \
    OPERANDS(T);                                                                                   \
    const uint count = get_sub_group_size(), size = get_max_sub_group_size(), i = LANE;            \
    const uint any = s / 8 % count, down = i + s % 4, up = i - s % 4;                              \
    FOLDS(T, BASIC, 0x000, sub_group_)                                                             \
    MOVE(T, 0, 0, sub_group_broadcast(x, count - 1))                                               \
    MOVE(T, 1, any, sub_group_shuffle(x, any))                                                     \
    MOVE(T, 2, i ^ 3, sub_group_shuffle_xor(x, 3))                                                 \
    MOVE(T, 3, down, sub_group_shuffle_down(x, s % 4))                                             \
    MOVE(T, 4, up, sub_group_shuffle_up(x, s % 4))                                                 \
    MOVE(T, 5, (i - 3) % size, sub_group_rotate(x, -3))                                            \
    MOVE(T, 6, (i & ~3) + (i + 1) % 4, sub_group_clustered_rotate(x, 1, 4))                        \
    MOVE(T, 7, 0, sub_group_non_uniform_broadcast((T##3)(factor, factor, x), count - 1).z)         \
    MOVE(T, 8, any, intel_sub_group_shuffle((T##2)(factor, x), any).y)                             \
    MOVE(T, 9, i ^ 3, intel_sub_group_shuffle_xor(x, 3))                                           \
    MOVE(T, 10, down % size, intel_sub_group_shuffle_down(x, factor, s % 4))                       \
    MOVE(T, 11, up % size, intel_sub_group_shuffle_up(factor, x, s % 4))                           \
    MOVE(T, 12, 0, intel_sub_group_broadcast(x, count - 1))                                        \
    CASE(T, 0x030, intel_sub_group_reduce_add(x))                                                  \
    if (s & 0x300) {                                                                               \
      FOLDS(T, operators, 0x100, sub_group_non_uniform_)                                           \
      operators(T, 0x200, sub_group_clustered_reduce_, , 4)                                        \
      CASE(T, 0x600, sub_group_broadcast_first(x))                                                 \
      CASE(T, 0x601, sub_group_non_uniform_all_equal((T)(s % 9 == 0)) != 0)                        \
    }                                                                                              \
    FINISH;                                                                                        \
  }

KERNELS(char, INTEGER)
KERNELS(uchar, INTEGER)
KERNELS(short, INTEGER)
KERNELS(ushort, INTEGER)

#endif

KERNELS(int, INT)
KERNELS(uint, INTEGER)
KERNELS(long, INTEGER)
KERNELS(ulong, INTEGER)
KERNELS(float, FLOAT)
KERNELS(double, FLOAT)
KERNELS(half, FLOAT)
