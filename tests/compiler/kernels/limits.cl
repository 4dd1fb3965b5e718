// Kernels that are valid for any arguments and ids, because the work-items that would overflow skip
// the operation. The file is C too, and limits.c runs it as such for the right values.
//
// `ids` has each item's global id again, so a guard that uses it tells the compiler nothing.
// `bytes` may be read at any `int` or `uint`. No item reads what another one writes.
//
// NOLINTBEGIN(misc-unused-parameters,bugprone-implicit-widening-of-multiplication-result): the
// kernels share their parameters, and narrow products are their subject.
#ifdef __OPENCL_VERSION__
#define KERNEL(name)                                                                               \
  kernel void name(global long *out, global const ulong *ids, global const uchar *bytes,           \
                   long first, long second)
#define LOCAL_ARRAY local
#endif

// Further columns of `ids`: whether the id plus `first` fits the type, and FAR plus 0 to 7.
enum { COLUMN = 256, SUM_FITS_int = COLUMN, SUM_FITS_long = 2 * COLUMN, FAR_INDEX = 3 * COLUMN };
#define FAR 1700000000000UL

#define PLACE (get_global_id(0) - get_global_offset(0))
#define OPERANDS(T)                                                                                \
  const T i = (T)get_global_id(0), seen = (T)ids[PLACE], a = (T)first, b = (T)second

#define CAN_ADD(x, y, least, most) ((y) > 0 ? (x) <= (most) - (y) : (x) >= (least) - (y))
#define ADDS_int(x, y) CAN_ADD(x, y, INT_MIN, INT_MAX)
#define ADDS_long(x, y) CAN_ADD(x, y, LONG_MIN, LONG_MAX)
#define IS_INT(x) ((x) >= INT_MIN && (x) <= INT_MAX)

// Each operation for which the order of the lanes matters. `%` and `/` see no zero or -1.
#define USES(x)                                                                                    \
  (long)((ulong)(x) + 3 * (ulong)((x) < b) + 5 * (ulong)((x) >> 9) + 7 * (ulong)((x) / 1000) +     \
         11 * (ulong)((x) % ((b & 1023) + 200)) + 13 * (ulong)((x) < b ? (x) : b) +                \
         17 * (ulong)((x) > b ? (x) : b))

#define SIGNED_KERNELS(T)                                                                          \
  KERNEL(sum_of_##T) {                                                                             \
    OPERANDS(T);                                                                                   \
    if (ADDS_##T(seen, a)) {                                                                       \
      out[PLACE] = USES(i + a);                                                                    \
    }                                                                                              \
  }                                                                                                \
  /* LLVM moves the sum out of its guard, flags and all. */                                        \
  KERNEL(hoisted_comparison_of_##T) {                                                              \
    OPERANDS(T);                                                                                   \
    const bool adds = ids[PLACE + SUM_FITS_##T] != 0;                                              \
    if (adds && i + a < b) {                                                                       \
      out[PLACE] = 1;                                                                              \
    }                                                                                              \
  }

SIGNED_KERNELS(int)
SIGNED_KERNELS(long)

// These types wrap, in active lanes too.
#define WRAPPING_KERNEL(T)                                                                         \
  KERNEL(sum_of_##T) {                                                                             \
    OPERANDS(T);                                                                                   \
    const T sum = (T)((ulong)i + (ulong)a);                                                        \
    if (USES(sum) != 1 && seen != b) {                                                             \
      out[PLACE] = USES(sum);                                                                      \
    }                                                                                              \
  }

WRAPPING_KERNEL(char)
WRAPPING_KERNEL(uchar)
WRAPPING_KERNEL(short)
WRAPPING_KERNEL(ushort)
WRAPPING_KERNEL(uint)
WRAPPING_KERNEL(ulong)

KERNEL(up_from_the_least_int) {
  OPERANDS(int);
  if (IS_INT((long)seen - a)) {
    const int distance = i - a;
    if (distance >= 0) {
      out[PLACE] = INT_MIN + distance;
    }
  }
}

KERNEL(indexed) {
  OPERANDS(int);
  if (ADDS_int(seen, a)) {
    out[PLACE] = bytes[i + a];
  }
}

KERNEL(indexed_backwards) {
  OPERANDS(int);
  if (IS_INT((long)a - seen)) {
    out[PLACE] = bytes[a - i];
  }
}

KERNEL(indexed_by_uint) {
  OPERANDS(uint);
  if (i >= a) {
    out[PLACE] = bytes[i - a] + 256 * bytes[i + b];
  }
}

KERNEL(indexed_by_multiples) {
  OPERANDS(int);
  const long step = (long)seen + a;
  if (IS_INT(step) && IS_INT(3 * step) && IS_INT(3 * step + 2)) {
    const int at = 3 * (i + a);
    out[PLACE] = bytes[at] + 256 * bytes[at + 1] + 65536 * bytes[at + 2];
  }
  if (IS_INT(step) && IS_INT(100 * step)) {
    out[PLACE] += 1000 * bytes[100 * (i + a)] + 100 * (i + a);
  }
}

// The stride itself overflows 32 bits, so that one item at most does not.
KERNEL(long_stride) {
  OPERANDS(int);
  if ((long)seen + a == 0) {
    out[PLACE] = (long)((i + a) * 65536 + (b & 1)) + (i + a) * 65536 * 65537;
  }
}

KERNEL(clamped_index) {
  OPERANDS(int);
  if (ADDS_int(seen, a)) {
    const int sum = i + a;
    out[PLACE] = bytes[sum > b ? b : sum] + 256 * bytes[sum < b ? b : sum] +
                 65536 * bytes[sum == INT_MIN ? 0 : sum < 0 ? -sum : sum];
  }
}

KERNEL(around_a_loop) {
  OPERANDS(int);
  const int step = b % 100;
  const int turns = 2 + (b & 3);
  if (ADDS_int(seen, a) && IS_INT((long)seen + a + turns * step)) {
    int at = i + a;
    for (int turn = 0; turn < turns; ++turn, at += step) {
      out[PLACE] = out[PLACE] * 3 + bytes[at] + at;
    }
  }
}

// Items leave one by one, each just before it would overflow.
KERNEL(up_to_the_greatest_int) {
  OPERANDS(int);
  const int step = 16 + (b & 31);
  if (ADDS_int(seen, a) && (long)seen + a > INT_MAX - 500) {
    for (int at = i + a;; at += step) {
      out[PLACE] += bytes[at] + (long)at;
      if (at > INT_MAX - step) {
        break;
      }
    }
  }
}

// Lanes go round together until one passes the bound. Long steps make some of them wrap on the way,
// and past the bound lies a stretch that no step can miss.
#define STEPPING_KERNEL(name, T, sign, step, comparison, bound)                                    \
  KERNEL(name) {                                                                                   \
    T at = (T)((ulong)first sign get_global_id(0));                                                \
    ulong sum = 0;                                                                                 \
    do {                                                                                           \
      sum = sum * 3 + (ulong)at;                                                                   \
      at = (T)((ulong)at + (ulong)(step));                                                         \
    } while (at comparison (T)(bound));                                                            \
    out[PLACE] = (long)sum;                                                                        \
  }

STEPPING_KERNEL(stepping_up, int, +, 1 << 28, <, (int)second < 1 << 30 ? (int)second : 1 << 30)
STEPPING_KERNEL(stepping_up_to, uint, -, 1 << 28, <=, (uint)second % (3U << 30))
STEPPING_KERNEL(stepping_down, long, -, -(1L << 60), >, second > -(1L << 62) ? second : 0)
STEPPING_KERNEL(stepping_down_to, uint, +, -(1 << 28), >=, (uint)second | 1U << 29)

KERNEL(chosen_index) {
  OPERANDS(int);
  if (ADDS_int(seen, a) && ADDS_int(seen, b)) {
    out[PLACE] = bytes[(first ^ second) & 1 ? i + a : i + b];
  }
}

// Only the code before the first barrier asks for the id.
KERNEL(id_across_barriers) {
  long at = (int)get_global_id(0);
  ulong unsigned_at = (uint)get_global_id(0);
  global long *own = out + get_group_id(0) * get_enqueued_local_size(0) + get_local_id(0);
  for (int turn = 0; turn < 2 + (first & 1); ++turn, at += second & 7, unsigned_at += second & 3) {
    barrier(CLK_LOCAL_MEM_FENCE);
    *own = *own * 3 + at + 5 * (long)unsigned_at;
  }
}

// LLVM makes all items carry the sum, though those in which it overflows never use it.
KERNEL(sum_across_barriers) {
  OPERANDS(int);
  const bool adds = ids[PLACE + SUM_FITS_int] != 0;
  long at = 0;
  for (int turn = 0; turn < 2 + (b & 1); ++turn, at += b & 7) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (adds) {
      out[PLACE] = out[PLACE] * 3 + at + (i + a) + bytes[i + a];
    }
  }
}

// The first items start before the array, and skip those turns.
KERNEL(local_index_across_barriers) {
  LOCAL_ARRAY int table[300];
  const uint own = (uint)get_local_id(0);
  for (int at = 0; own == 0 && at < 300; ++at) {
    table[at] = at * at;
  }
  uint at = own - (uint)(first & 7);
  for (int turn = 0; turn < 2 + (second & 1); ++turn, at += (uint)second & 7) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (at < 300) {
      out[PLACE] = out[PLACE] * 3 + table[at];
    }
  }
}

// The parts of the index are huge, and cancel out.
KERNEL(far_private_index) {
  long squares[8];
  for (int at = 0; at < 8; ++at) {
    squares[at] = at * at + (long)(ids[PLACE] & 255);
  }
  const long *pointer = squares;
  out[PLACE] = pointer[ids[PLACE + FAR_INDEX] - FAR];
}

KERNEL(bounded_by_an_argument) {
  const int own = (int)get_local_id(0);
  out[PLACE] = 1;
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (own <= (int)first) {
    out[PLACE] += 2;
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  if ((uint)own <= (uint)second) {
    out[PLACE] += 4;
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (own < first) {
    out[PLACE] += 8;
  }
}

#define QUOTIENTS(T, x, y)                                                                         \
  ((y) == 0 || (y) == (T)-1 ? 0 : (long)(T)((x) / (y)) + 3L * (T)((x) % (y)))

// Lanes divide in floating point.
KERNEL(quotients) {
  const ulong x = ids[PLACE] + (ulong)first;
  const ulong y = ids[PLACE] % 61 + (ulong)second;
  out[PLACE] = QUOTIENTS(int, (int)x, (int)second) + 5 * QUOTIENTS(uint, (uint)x, (uint)second) +
               7 * QUOTIENTS(int, (int)x, (int)y) + 11 * QUOTIENTS(uint, (uint)x, (uint)y) +
               13 * QUOTIENTS(ushort, (ushort)x, (ushort)second) +
               17 * QUOTIENTS(ushort, (ushort)x, (ushort)y) +
               19 * QUOTIENTS(uchar, (uchar)x, (uchar)y);
}
// NOLINTEND(misc-unused-parameters,bugprone-implicit-widening-of-multiplication-result)
