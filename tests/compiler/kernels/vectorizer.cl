// Each kernel takes one of the vectorizer's special paths. `out` starts as zeros, and `in` as noise.
#define KERNEL(name) kernel void name(global uint *out, global const uint *in)

#define X ((uint)(get_global_id(0) - get_global_offset(0)))
#define Y ((uint)(get_global_id(1) - get_global_offset(1)))
#define Z ((uint)(get_global_id(2) - get_global_offset(2)))
#define WIDTH ((uint)get_global_size(0))
#define HEIGHT ((uint)get_global_size(1))
#define PLACE ((Z * HEIGHT + Y) * WIDTH + X)

// Adding shows an item that runs twice.
KERNEL(transposed) { out[(Z * WIDTH + X) * HEIGHT + Y] += in[PLACE]; }

KERNEL(transposed_by_groups) {
  out[(Z * WIDTH + X) * HEIGHT + Y] +=
      in[PLACE] + get_local_id(1) + 100 * get_group_id(1) + 10000 * get_local_size(1);
}

KERNEL(narrow_ids) {
  const int narrow = get_global_id(0);
  const long as_signed = narrow;
  const ulong as_unsigned = (uint)narrow;
  out[PLACE] += in[as_signed % 1000 + 1000] + in[as_unsigned % 999] + (as_signed >> 31) +
                (as_unsigned >> 31) * 5 + (narrow < 7);
}

KERNEL(clamped) {
  for (int dx = -2; dx <= (int)(in[0] % 2 + 1); ++dx) {
    out[PLACE] = out[PLACE] * 3 + in[Y * WIDTH + clamp((int)X + dx, 0, (int)WIDTH - 1)];
  }
}

KERNEL(grid_stride) {
  for (size_t i = PLACE; i < 250001; i += WIDTH * HEIGHT * get_global_size(2)) {
    out[i] += in[i] + 1;
  }
}

KERNEL(shared_divisor) {
  const uint divisor = in[Y + 1] >> in[Y] % 31 | 1;
  const uint exact = in[PLACE] / divisor * divisor;
  const int negative = -(int)(divisor >> 1) - 2;
  out[PLACE] = exact / divisor + (exact - 1) / divisor * 3 + (int)in[PLACE] % negative +
               (ushort)in[PLACE] / (ushort)divisor;
}

KERNEL(tickets) {
  // Whatever their order, the shares are apart and leave no gap.
  const uint count = in[PLACE] % 3;
  if (in[PLACE] & 8) {
    const uint first = atomic_add(out, count);
    for (uint i = 0; i < count; ++i) {
      out[4 + first + i] += 1;
    }
  }
  atomic_max(&out[1], in[PLACE]);
  atomic_xor(&out[2], in[PLACE]);
  atomic_min((global int *)&out[3], in[PLACE]);
}

// More counters than can be held back at once.
KERNEL(counted) {
  const uint value = in[PLACE];
  atomic_inc(&out[value % 7]);
  atomic_add(&out[value % 5000], value);
}

KERNEL(counted_and_read) {
  atomic_add(&out[2 * PLACE], in[PLACE]);
  out[2 * PLACE + 1] = out[2 * PLACE + (in[0] == 0)];
}

KERNEL(locked) {
  while (atomic_cmpxchg(out, 0, 1) != 0) {
  }
  *(volatile global uint *)&out[1] += in[PLACE];
  atomic_xchg(out, 0);
}

KERNEL(own_stretch) {
  const size_t length = in[1] != 0 ? 3 : in[0];
  for (size_t i = 0; i < length; ++i) {
    out[PLACE * length + i] += in[PLACE * length + i];
  }
}

KERNEL(divergent_gathers) {
  uint sum = 1;
  for (uint i = in[PLACE] % 100; i < in[PLACE] % 107; ++i) {
    sum = sum * in[i + 200] + in[in[i] & 511];
  }
  out[PLACE] = sum;
}

KERNEL(looked_up_or_zero) {
  const int index = (int)(in[PLACE] % 2000) - 1000;
  uint value = 0;
  if (index >= 0) {
    value = in[index];
  }
  out[PLACE] = value;
}

// Only the inactive lanes after the last item overflow.
KERNEL(clamped_at_the_top) {
  const int base = INT_MAX - (int)(in[0] % 2) - 10;
  const int i = get_local_id(0);
  if (i < 10 + (in[0] == 0)) {
    out[PLACE] = in[min(base + i, INT_MAX - 6) - base];
  }
}

KERNEL(far_local_index) {
  local uint table[64];
  if (get_local_id(0) == 0 && get_local_id(1) == 0 && get_local_id(2) == 0) {
    for (int i = 0; i < 64; ++i) {
      table[i] = in[i];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const long far = 1700000000000 * (in[PLACE] != 0) + in[PLACE] % 64;
  out[PLACE] = table[far - 1700000000000];
}

// One loop, in which items come to the barrier on different turns.
KERNEL(barrier_on_any_turn) {
  uint turn = 0;
  uint meetings = 0;
again:
  if (in[PLACE + ++turn] % 3 != 0) {
    goto again;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[PLACE] = out[PLACE] * 31 + turn;
  if (++meetings < 2 + in[0] % 2) {
    goto again;
  }
}

// The first items' indices wrap. They carry pointers far past the array, and never use them.
KERNEL(pointer_across_barriers) {
  local uint table[128];
  const uint own = get_local_id(0);
  if (own == 0 && get_local_id(1) == 0 && get_local_id(2) == 0) {
    for (int i = 0; i < 128; ++i) {
      table[i] = in[i];
    }
  }
  // This keeps the code before the first barrier scalar, so that each item works out its own.
  uint sum = 1;
  for (uint i = in[PLACE] % 100; i < in[PLACE] % 107; ++i) {
    sum = sum * in[i + 200] + in[in[i] & 511];
  }
  out[PLACE] = sum;
  const uint skipped = 1 + get_work_dim();
  local const uint *next = table + (own - skipped);
  for (uint turn = 0; turn < 2 + in[0] % 2; ++turn, next += skipped) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own >= skipped && own < 100) {
      out[PLACE] = out[PLACE] * 3 + *next;
    }
  }
}

// Short elements that lie apart make masks of a hundred lanes and more.
KERNEL(spaced_halves) {
  if (PLACE < 30000 && (in[PLACE] & 1)) {
    const float3 value = convert_float3((uint3)(in[PLACE] % 1000, X % 100, Y % 100));
    vstore_half3(value, 0, (global half *)out + 8 * (size_t)PLACE);
    vstore2((ushort2)(X, Y), 0, (global ushort *)out + 8 * (size_t)PLACE + 4);
  }
}

// Axis 0 is the row, so the lanes go along another.
KERNEL(by_columns) { out[(Z * WIDTH + X) * HEIGHT + Y] += in[(Z * WIDTH + X) * HEIGHT + Y] + X; }

KERNEL(by_depth) {
  const size_t place = (Y * WIDTH + X) * (uint)get_global_size(2) + Z;
  out[place] += in[place] * get_local_id(2) + get_group_id(0) + 100 * get_num_groups(2);
}

KERNEL(by_columns_with_barrier) {
  local uint shared[1024];
  const size_t place = (Z * WIDTH + X) * HEIGHT + Y;
  const size_t column = (get_local_id(2) * get_local_size(0) + get_local_id(0)) * get_local_size(1);
  const bool fits = get_local_size(0) * get_local_size(1) * get_local_size(2) <= 1024;
  const uint own = in[place];
  if (fits) {
    shared[column + get_local_id(1)] = own;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[place] += own + (fits ? shared[column + get_local_size(1) - 1 - get_local_id(1)] : 0);
}

constant ushort squares[] = {0, 1, 4, 9, 16, 25, 36, 49, 64, 81, 100};

// The tables move with the row, so that some cross a page.
KERNEL(small_tables) {
  global const uint *words = in + 5 * Y;
  global const uchar *bytes = (global const uchar *)words + 1;
  const uint key = in[PLACE];
  out[PLACE] += bytes[key & 15] + 3 * bytes[key >> 24] + 5 * bytes[key % 50] + words[key & 7] +
                7 * words[key >> 8 & 31] + 11 * words[key >> 16 & 255] + squares[key % 11] +
                13 * ((global const ushort *)words)[key % 70];
}

// The patterns that cover a block, at any alignment and under a mask, and some that do not.
KERNEL(permuted) {
  const uint flips[] = {0, 1, 6, 15, 21};
  for (uint turn = 0; turn < 5 + in[0] % 2; ++turn) {
    const uint partner = (X ^ flips[turn % 5]) + turn;
    out[PLACE] += in[partner] + 3 * in[(X ^ turn) & 0x1FB];
    if (in[PLACE] >> turn & 1) {
      out[PLACE] += 5 * in[partner + 3];
    }
  }
}

KERNEL(permuted_stores) {
  const uint flip = Y % 32;
  if ((X | 31) < WIDTH && (Y % 3 == 0 || in[PLACE] % 4 != 0)) {
    out[PLACE - X + (X ^ flip)] = in[PLACE];
  }
}

// Its table is shorter than the index's range.
KERNEL(short_table) {
  const uint key = out[PLACE] & 63;
  if (key < 5) {
    out[PLACE] = in[key] + ((global const uchar *)in)[key];
  }
}

KERNEL(adjacent_loads) {
  const int at = in[PLACE] % 50000 + 4;
  global const uchar *bytes = (global const uchar *)in;
  global const ushort *shorts = (global const ushort *)in + 6 * (size_t)PLACE;
  out[PLACE] += in[at + 1] + 3 * in[at - 1] + 5 * in[at] + 7 * in[at + 2] + 11 * in[at + 3] +
                bytes[at] + 13 * bytes[at + 1] + 17 * bytes[at + 2] + 19 * bytes[at + 3] +
                23 * bytes[at + 5] + shorts[1] + 29 * shorts[0] + 31 * shorts[2];
}

// Loads and stores of the same bytes come between those that could be joined.
KERNEL(adjacent_stores) {
  if (PLACE < 20000) {
    const uint key = in[PLACE];
    global uchar *own = (global uchar *)out + 48 * (size_t)PLACE + key % 5;
    for (int i = 0; i < 9; ++i) {
      own[i] = key >> i;
    }
    own[9] = own[key % 9] + 1;
    own[10] = own[key % 10] + 1;
    const uchar before = own[2];
    own[key >> 8 & 3] = 7;
    own[11] = before + own[3];
  }
}

// The rows' lengths are not multiples of the unrolling, and some are zero.
KERNEL(own_rows) {
  const int length = in[Y] % 23;
  const int row = in[PLACE] % 100000;
  global const uchar *bytes = (global const uchar *)in + row;
  uint hash = 1;
  for (int i = 0; i < length; ++i) {
    hash = hash * 31 ^ in[row + i] ^ in[i];
  }
  for (size_t i = 1; i < length; ++i) {
    hash = hash * 33 ^ bytes[i];
  }
  out[PLACE] += hash;
}

KERNEL(long_vectors) {
  if (PLACE < 16000) {
    const uint16 v = vload16(PLACE, in);
    const uchar16 b = convert_uchar16(v);
    uint16 mixed = (uint16)(v.odd * v.even.s10325476, v.lo + v.hi.s76543210);
    // Without a loop, scalar code would be quicker on targets with short registers.
    for (uint turn = 0; turn < in[0] % 3; ++turn) {
      mixed = mixed * 3 + turn;
    }
    vstore16(mixed.sfedcba9876543210 + mixed.s3 * b.s9 + mul_hi(v.s1, v.s2) +
                 (uint)mul_hi((int)v.s4, (int)v.s5),
             PLACE, out);
  }
}

// With AVX-512, each could become one masked vpternlog.
KERNEL(chosen_bits) {
  const uint x = in[PLACE] & 0xbfffffff, y = in[PLACE + 1] & 0xbfffffff, z = in[PLACE + 2];
  const uint with_sign = as_uint(copysign(as_float(x), as_float(y)));
  out[PLACE] = (z > 0x50000000 ? with_sign : y) * 3 + (z & 4 ? bitselect(x, z, 0x0f0f1234U) : x);
}

__attribute__((noinline)) uint part_of(uint bits, uint index) {
  __builtin_assume(index < 4);
  return __builtin_expect(index == 0, 0) ? bits % 7 : bits >> 8 * index & 255;
}

// Each assumption is false in the lanes that do not come to it.
KERNEL(assumes_and_expects) {
  const uint bits = in[PLACE], index = bits >> 29;
  uint sum = 0;
  if (__builtin_expect(index * index < 10, 1)) {
    __builtin_assume(index < 4);
    sum = part_of(bits, index) + index % 4;
  }
  for (uint left = index; __builtin_expect(left != 0, 0); --left) {
    __builtin_assume(left - 1 < 7);
    sum += (bits >> left) / left;
  }
  out[PLACE] = sum + (index < 4 ? 0 : 1000) + __builtin_expect(index, 2);
}

// Runs of work-items set the same flag. In some runs one sets another, or none.
KERNEL(flags) {
  const uint noise = in[PLACE];
  const uint run = (in[PLACE / 50] & 0xFFFF) + (noise % 61 == 0 ? 0x10000 : 0);
  out[run] = 1;
  if (noise % 37 != 0) {
    out[(run ^ noise % 59 / 58) / 2 + 0x20000] = WIDTH;
  }
}

KERNEL(array_of_vectors) {
  uint3 terms[6] = {0};
  const uint count = in[0] % 3 + 3;
  terms[0] = (uint3)(in[PLACE], X, in[PLACE] >> 7);
  for (uint i = 1; i < count; ++i) {
    if (terms[i - 1].x % 5 != 0) {
      terms[i] = terms[i - 1].yzx * (uint3)(X, i, in[PLACE]) + terms[i - 1].zxy;
    }
    terms[i].y += X;
  }
  for (uint i = 0; i <= count; ++i) {
    out[PLACE] = out[PLACE] * 3 + (terms[i].x ^ terms[i].y) + terms[i].z;
  }
}
