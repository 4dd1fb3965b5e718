// Each kernel stores one number for each work-item. language.c has what they should be.
// `zero` is 0, but the compiler cannot know.
#define TEST(name) kernel void name(global uint *out, int zero)

// The item's place in its launch, and in its group.
uint item(void) {
  uint index = 0;
  for (int axis = 2; axis >= 0; --axis) {
    index = index * get_global_size(axis) + get_global_id(axis) - get_global_offset(axis);
  }
  return index;
}

uint place(void) {
  return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +
         get_local_id(0);
}

uint group_items(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }

TEST(ids) {
  uint hash = get_work_dim();
  // Axis 3 does not exist, and has the values of an unused one.
  for (int axis = zero; axis < 4; ++axis) {
    hash = hash * 31 + get_global_id(axis);
    hash = hash * 31 + get_local_id(axis);
    hash = hash * 31 + get_group_id(axis);
    hash = hash * 31 + get_local_size(axis);
    hash = hash * 31 + get_num_groups(axis);
  }
  out[item()] = hash;
}

TEST(ids_of_version_3) {
  out[get_global_linear_id()] = get_local_linear_id() * 1000 + get_enqueued_local_size(0);
}

TEST(divergence) {
  uint n = item() + 1;
  if (n % 7 == 0) {
    out[item()] = 1000;
    return;
  }
  uint steps = 0;
  for (; n != 1; ++steps) {
    if (steps == 40) {
      break;
    }
    switch (n % 4) {
    case 0:
      n /= 4;
      continue;
    case 2:
      n /= 2;
      break;
    default:
      n = 3 * n + 1;
    }
  }
  out[item()] = steps;
}

// Two ways into one loop.
TEST(irreducible) {
  uint n = item();
  uint total = 0;
  if (n & 1) {
    goto odd;
  }
even:
  total += 3;
  n /= 2;
odd:
  total += n;
  if (n > 0) {
    goto even;
  }
  out[item()] = total;
}

#define LAST_LANES(type)                                                                           \
  (uint)(((type##2)(x) + (type##2)(0, 1)).y + ((type##3)(x) + (type##3)(0, 1, 2)).z +              \
         ((type##4)(x) * (type##4)(0, 0, 0, 2)).w + ((type##8)((type##4)(1), (type##4)(x))).s7 +   \
         ((type##16)(x) - (type##16)((type##8)(0), (type##8)(1))).hi.odd.w)

TEST(vector_types) {
  const uchar x = item() % 50 + 1;
  out[item()] = LAST_LANES(char) + LAST_LANES(uchar) + LAST_LANES(short) + LAST_LANES(ushort) +
                LAST_LANES(int) + LAST_LANES(uint) + LAST_LANES(long) + LAST_LANES(ulong) +
                LAST_LANES(float) + LAST_LANES(double);
}

TEST(vector_operators) {
  const int i = item();
  int4 v = (int4)(i, i + 1, i + 2, i + 3);
  v.xz = v.wy;
  const int4 chosen = v % 2 == 0 ? v << 33 : -v;
  out[item()] = chosen.x + 3 * chosen.y + 5 * (v > 9).z + as_uchar4(v.w).x + v[i % 4];
}

TEST(wide_numbers) {
  const ulong big = (item() + 1) * 0x100000001b3UL;
  const double fine = 1.0 + item() * 0x1p-40;
  out[item()] = (uint)(big >> 29) + (uint)(big % 1000003) + (uint)((fine - 1.0) * 0x1p41);
}

typedef struct {
  char tag;
  float3 position;
  short counts[3];
} record;

record bump(record r, int by) {
  r.counts[by % 3] += by;
  return r;
}

// Each item changes its own copy of `r`.
kernel void arguments(global uint *out, int zero, char3 small, record r, double16 wide, short last) {
  r.tag += item() % 5;
  r = bump(r, item());
  out[item()] = small.z + r.tag + (int)r.position.z + r.counts[0] + 2 * r.counts[1] +
                3 * r.counts[2] + (int)wide.sf + last;
}

constant short primes[] = {2, 3, 5, 7, 11};
constant char *constant words[] = {"ab", "cd"};

TEST(constants) { out[item()] = primes[item() % 5] + words[item() % 2][1]; }

TEST(calls_a_kernel) {
  constants(out, zero);
  out[item()] += 1;
}

TEST(byte_stores) {
  for (int i = 0; i < 4; ++i) {
    ((global uchar *)out)[item() * 4 + i] = item() + i;
  }
}

// What a division by zero or an overflow gives is unspecified. It must not trap.
TEST(division) {
  const int i = item();
  const int divisor = i % 3 - 1 + zero;
  volatile int4 sink = (int4)(INT_MIN + zero) / (int4)(divisor, zero, zero - 1, 1);
  sink.x = (INT_MIN + zero) % divisor + i / zero + (INT_MIN + zero) / (zero - 1);
  sink.y = (LONG_MIN + zero) / divisor + (ulong)i % zero + (uint)i / (uint)divisor;
  sink.z = ((char2)(CHAR_MIN) / (char2)(divisor)).x + ((short2)(SHRT_MIN) % (short2)(divisor)).y;
  const int quotient = 1000 / divisor;
  out[i] = divisor == 0 ? 7 : quotient;
}

// 12 MiB, which is more than a thread's stack.
// The assumption is false in the lanes that do not come to it.
TEST(hints) {
  const uint digit = (item() + zero) % 10;
  uint result = __builtin_expect(digit, 3);
  if (__builtin_expect(digit * digit < 10, 0)) {
    __builtin_assume(digit < 4);
    result += 100 / (4 - digit);
  }
  out[item()] = result + (digit < 4 ? 0 : 1000);
}

TEST(large_private_array) {
  uint pages[3 << 10][1 << 10];
  for (int i = 0; i < 3 << 10; i += 512) {
    pages[i][zero] = i + item();
  }
  out[item()] = pages[item() % 6 * 512][zero];
}

uint from_next(local uint *shared, uint mine) {
  shared[place()] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint theirs = shared[(place() + 1) % group_items()];
  work_group_barrier(CLK_LOCAL_MEM_FENCE);
  return theirs;
}

TEST(barriers_in_loops) {
  local uint shared[256];
  uint value = place();
  for (int outer = 0; outer < 3 + zero; ++outer) {
    for (int inner = 0; inner <= outer; ++inner) {
      value = from_next(shared, value);
    }
  }
  out[item()] = value;
}

TEST(barriers_in_branches) {
  local uint shared[256];
  const uint kept = item() * 1000;
  uint value = place();
  if (get_group_id(0) % 3 == 0) {
    out[item()] = kept;
    return;
  }
  if (get_group_id(0) % 3 == 1) {
    value = from_next(shared, value);
  } else {
    value = from_next(shared, from_next(shared, value));
  }
  out[item()] = kept + value;
}

TEST(reduction) {
  local uint sums[256];
  sums[place()] = place() * place();
  for (uint step = 128; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (place() < step && place() + step < group_items()) {
      sums[place()] += sums[place() + step];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[item()] = sums[0];
}

TEST(private_memory_across_barriers) {
  uint own[5];
  for (int i = 0; i < 5; ++i) {
    own[i] = item() * i;
  }
  uint *chosen = &own[item() % 5];
  const float4 vector = (float4)(item() + zero) * (float4)(1, 2, 3, 4);
  const bool is_odd = (item() + zero) & 1;
  barrier(CLK_GLOBAL_MEM_FENCE);
  *chosen += 1;
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[item()] = own[item() % 5] + (uint)vector.z + is_odd;
}

TEST(atomics) {
  local uint narrow;
  local ulong wide;
  if (place() == 0) {
    narrow = 0;
    wide = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (place() % 2 == 0) {
    atomic_inc(&narrow);
  }
  atom_add(&wide, 1UL << 40);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[item()] = narrow * 1000 + (wide >> 40);
}

TEST(async_copy) {
  local uint copy[3];
  if (place() == 0) {
    out[item()] = 77;
  }
  local ulong first;
  if (place() == 0) {
    first = item();
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  event_t done = async_work_group_copy(copy + 1, out + first, 1, 0);
  wait_group_events(1, &done);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  out[item()] = copy[1] + place();
}
