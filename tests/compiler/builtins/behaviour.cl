// Kernels that check themselves, in one group of ITEMS. Values are built on `zero`, which is read
// from memory so that nothing is worked out at compile time. `memory` starts as zeros too.
#define ITEMS 32

#define PARAMETERS global int *failed_line, global const int *zeros, global void *memory
#define id ((int)get_local_id(0))
#define zero zeros[id]
#define one (float)(zero + 1)

#define CHECK(condition) failed_line[id] = (condition) ? failed_line[id] : __LINE__
#define CHECK_ALL(vector, ...) CHECK(all((vector) == (__VA_ARGS__)))
#define CHECK_NEAR(vector, ...) CHECK(all(fabs((vector) - (__VA_ARGS__)) < 1e-5f))

kernel void common(PARAMETERS) {
  const float4 v = (float4)(-2, 0.25f, 0.5f, 3) * one;
  CHECK_ALL(clamp(v, 0.0f, 1.0f), (float4)(0, 0.25f, 0.5f, 1));
  CHECK(clamp(NAN * one, 2.0f, 3.0f) == 2);
  CHECK_ALL(min(v, 0.3f), (float4)(-2, 0.25f, 0.3f, 0.3f));
  CHECK_ALL(max(v, v.wzyx), (float4)(3, 0.5f, 0.5f, 3));
  CHECK_ALL(mix(v, (float4)2, 0.5f), (float4)(0, 1.125f, 1.25f, 2.5f));
  CHECK_ALL(step(0.5f, v), (float4)(0, 0, 1, 1));
  CHECK_ALL(smoothstep(0.0f, 1.0f, v), (float4)(0, 0.15625f, 0.5f, 1));
  CHECK_ALL(mad(v, v, v), (float4)(2, 0.3125f, 0.75f, 12));
  CHECK_ALL(clamp(convert_int4(v), -1, 2), (int4)(-1, 0, 0, 2));
  CHECK(mul24(zero - 3000, 5000) == -15000000 && mad24(zero + 0xffffffu, 0x101u, 7u) == 0xffff06);
  CHECK(upsample((char)(zero - 1), (uchar)2) == -254 && upsample(zero + 1u, 2u) == 0x100000002);
  CHECK_ALL(upsample((short2)(zero - 1, 1), (ushort2)0x8000), (int2)(-0x8000, 0x18000));
  CHECK(isnan(nan((uint)zero)) && all(isnan(nan((ulong2)(zero, -1)))));
}

kernel void vector_maths(PARAMETERS) {
  const float3 v = (float3)(0.25f, -1.5f, 1e9f) * one;
  CHECK_NEAR(sin(v), (float3)(0.24740396f, -0.99749499f, 0.54584345f));
  CHECK_NEAR(pow(v.xy, (float2)(1.5f, 3)), (float2)(0.125f, -3.375f));
  CHECK_ALL(pown(v.xy, (int2)2), (float2)(0.0625f, 2.25f));
  CHECK_ALL(ldexp(v, 2), 4 * v);
  CHECK_ALL(ldexp(convert_double2(v.xy), (int2)(1, -1)), (double2)(0.5, -0.75));
  CHECK_ALL(ilogb(convert_double3(v)), (int3)(-2, 0, 29));

  local float3 wholes[ITEMS];
  CHECK_ALL(fract(v, &wholes[id]), (float3)(0.25f, 0.5f, 0));
  CHECK_ALL(wholes[id], (float3)(0, -2, 1e9f));
  global int2 *exponents = (global int2 *)memory + id;
  CHECK_ALL(frexp(convert_double2(v.xy), exponents), (double2)(0.5, -0.75));
  CHECK_ALL(*exponents, (int2)(-1, 1));
  int2 quotients;
  CHECK_ALL(remquo((float2)(103, -7) * one, (float2)2, &quotients), (float2)(-1, 1));
  CHECK_ALL(quotients, (int2)(52, -4));
}

kernel void geometric(PARAMETERS) {
  const float4 v = (float4)(1, 2, 2, 4) * one;
  CHECK(dot(v, v.wzyx) == 16 && dot(v.xyz, v.xyz) == 9 && dot(v.xy, v.zw) == 10);
  CHECK_ALL(cross(v, (float4)(3, 5, 7, 9)), (float4)(4, -1, -1, 0));
  CHECK(length(v) == 5 && length(-v.w) == 4 && distance(v.xy, (float2)(4, 6)) == 5);
  CHECK(length(v * 0x1p100f) == 0x5p100f && length(convert_double4(v) * 0x1p-1060) == 0x5p-1060);
  CHECK_NEAR(normalize(v * 0x1p-140f), v / 5);
  CHECK(normalize(-v.y) == -1 && all(isnan(normalize((float2)(INFINITY, NAN) * one))));
  CHECK_NEAR((float2)(fast_length(v), fast_distance(v.xyz, -v.xyz)), (float2)(5, 6));
  CHECK_NEAR(fast_normalize(v), v / 5);
  CHECK_ALL(fast_normalize(v * zero), 0);
}

kernel void relational(PARAMETERS) {
  const float4 v = (float4)(NAN, -INFINITY, 1e-40f, 2) * one;
  CHECK_ALL(isnan(v), (int4)(-1, 0, 0, 0));
  CHECK_ALL(isinf(convert_double4(v)), (long4)(0, -1, 0, 0));
  CHECK_ALL(isfinite(v), (int4)(0, 0, -1, -1));
  CHECK_ALL(isnormal(v), (int4)(0, 0, 0, -1));
  CHECK_ALL(signbit(v.yzw), (int3)(-1, 0, 0));
  CHECK(isnan(v.x) == 1 && isinf(v.y) == 1 && signbit((double)v.y) == 1 && isless(v.y, v.z) == 1);

  const float4 other = (float4)(0, 0, 0, 2);
  CHECK_ALL(isequal(v, other), (int4)(0, 0, 0, -1));
  CHECK_ALL(isnotequal(v, other), (int4)(-1, -1, -1, 0));
  CHECK_ALL(isgreater(v, other), (int4)(0, 0, -1, 0));
  CHECK_ALL(isgreaterequal(v, other), (int4)(0, 0, -1, -1));
  CHECK_ALL(isless(v, other), (int4)(0, -1, 0, 0));
  CHECK_ALL(islessequal(v, other), (int4)(0, -1, 0, -1));
  CHECK_ALL(islessgreater(v, other), (int4)(0, -1, -1, 0));
  CHECK_ALL(isordered(other, v), (int4)(0, -1, -1, -1));
  CHECK_ALL(isunordered(other, v), (int4)(-1, 0, 0, 0));
}

kernel void selection(PARAMETERS) {
  const char3 signs = (char3)(1, -128, -1) + (char)zero;
  CHECK(any(signs) == 1 && all(signs) == 0 && all(signs.yz) == 1 && any(signs.x) == 0);
  const short16 one_sign =
      (short16)id == (short16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  CHECK(any(one_sign) == (id < 16) && all(~one_sign.hi) == (id / 8 != 1));
  CHECK(select(1.0f, 2.0f, zero + 1) == 2 && select(1, 2, zero) == 1);
  CHECK_ALL(select((uchar3)1, (uchar3)2, as_uchar3(signs)), (uchar3)(1, 2, 2));
  CHECK(bitselect(3.0 * one, -1.0, -0.0) == -3);

  const int4 v = (int4)(10, 11, 12, 13) + zero;
  CHECK_ALL(shuffle(v, (uint2)(id, 7)), (int2)(10 + id % 4, 13));
  CHECK_ALL(shuffle(v.lo, (uint4)(1, 0, 3, 2)), v.yxyx);
  CHECK_ALL(shuffle2(v, v + 4, (uint2)(id, 12)), (int2)(10 + id % 8, 14));
}

kernel void long_vectors(PARAMETERS) {
  const int8 v = (int8)(0, 1, 2, 3, 4, 5, 6, 7) + zero;
  CHECK((v.s0 == id || v.s1 == id || v.s2 == id || v.s3 == id || v.s4 == id || v.s5 == id ||
         v.s6 == id || v.s7 == id) == (id < 8));
  CHECK((v.s0 < id && v.s1 < id && v.s2 < id && v.s3 < id && v.s4 < id && v.s5 < id && v.s6 < id &&
         v.s7 < id) == (id > 7));
  int8 changed = v;
  changed[id % 8] = -1;
  CHECK_ALL(changed, v | (v == id % 8));
  CHECK_ALL((v * (id + 1) + id) / (id + 1), v);
  const float8 x = convert_float8(v + id);
  CHECK_NEAR(asin(sin(x / 64)), x / 64);
  CHECK_ALL(ldexp(x, id % 4), x * (1 << id % 4));
}

constant short numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};

kernel void loads_and_stores(PARAMETERS) {
  CHECK_ALL(vload3(id % 4, numbers + 1), (short3)(1, 2, 3) + (short)(id % 4 * 3));
  CHECK(vload16(zero, numbers + 1).sf == 16);

  global float *mine = (global float *)memory + 16 * id + 1;
  vstore3((float3)(1, 2, 3), zero + 1, mine);
  CHECK_ALL(vload8(0, mine), (float8)(0, 0, 0, 1, 2, 3, 0, 0));

  global half *halves = (global half *)memory + 1024 + 8 * id;
  vstorea_half3_rtp((float3)(1, 2, 2049), zero + 1, halves);
  vstore_half2((double2)(-1, 0.5), 0, halves + 1);
  CHECK_ALL(vload_half3(1, halves), (float3)(0, 1, 2));
  CHECK_ALL(vloada_half3(1, halves), (float3)(1, 2, 2050));
  CHECK_ALL(vload_half8(0, halves), (float8)(0, -1, 0.5f, 0, 1, 2, 2050, 0));
}

#define SYNCHRONIZE barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

// `cells` has ten that start as zero.
#define CHECK_ATOMICS(prefix, type, cells)                                                         \
  do {                                                                                             \
    const type value = id - 4;                                                                     \
    const bool is_signed = (type)-1 < 0;                                                           \
    const type ticket = prefix##inc(cells + 0);                                                    \
    prefix##or(cells + 1, (type)1 << ticket);                                                      \
    prefix##add(cells + 2, value);                                                                 \
    prefix##sub(cells + 3, value);                                                                 \
    prefix##dec(cells + 3);                                                                        \
    prefix##min(cells + 4, value);                                                                 \
    prefix##max(cells + 5, value);                                                                 \
    prefix##xor(cells + 6, prefix##xchg(cells + 7, (type)5));                                      \
    prefix##add(cells + 8, (type)(prefix##cmpxchg(cells + 9, (type)0, (type)7) == 0));             \
    SYNCHRONIZE;                                                                                   \
    prefix##and(cells + 9, (type)13);                                                              \
    SYNCHRONIZE;                                                                                   \
    CHECK(cells[0] == ITEMS && cells[1] == (type)0xffffffff && cells[2] == 368 &&                  \
          cells[3] == (type)-400 && cells[4] == (is_signed ? -4 : 0) &&                            \
          cells[5] == (type)(is_signed ? 27 : -1) && cells[6] == 5 && cells[8] == 1 &&             \
          cells[9] == 5);                                                                          \
  } while (false)

kernel void atomics(PARAMETERS) {
  local ulong shared[ITEMS];
  shared[id] = 0;
  SYNCHRONIZE;
  CHECK_ATOMICS(atomic_, int, ((global int *)memory));
  CHECK_ATOMICS(atom_, ulong, ((global ulong *)memory + 16));
  CHECK_ATOMICS(atomic_, uint, ((local uint *)shared));
  CHECK_ATOMICS(atom_, long, ((local long *)shared + 16));
  global float *real = (global float *)memory + 64 + id;
  CHECK(atomic_xchg(real, one) == 0 && *real == 1);
}

#define RELAXED memory_order_relaxed, memory_scope_work_group

kernel void atomics_of_version_3(PARAMETERS) {
  global atomic_int *total = memory;
  global atomic_flag *flag = (global atomic_flag *)memory + 1;
  global atomic_double *sum = (global atomic_double *)memory + 1;
  local atomic_uint least;
  if (id == 0) {
    atomic_init(&least, -1);
  }
  SYNCHRONIZE;
  if (!atomic_flag_test_and_set_explicit(flag, RELAXED)) {
    atomic_fetch_sub_explicit(total, 100, RELAXED);
  }
  atomic_fetch_add_explicit(total, 1, memory_order_acq_rel, memory_scope_work_group);
  atomic_fetch_min_explicit(&least, id + 3, RELAXED);
  double seen = 0;
  while (!atomic_compare_exchange_weak_explicit(sum, &seen, seen + 0.5, memory_order_relaxed, RELAXED)) {
  }
  SYNCHRONIZE;
  CHECK(atomic_load_explicit(total, RELAXED) == ITEMS - 100);
  CHECK(atomic_load_explicit(&least, RELAXED) == 3);
  CHECK(atomic_load_explicit(sum, memory_order_acquire, memory_scope_work_group) == ITEMS / 2);

  global atomic_float *mine = (global atomic_float *)memory + 4 + id;
  atomic_store_explicit(mine, one, memory_order_release, memory_scope_work_group);
  CHECK(atomic_exchange_explicit(mine, 2.0f, RELAXED) == 1);
  atomic_flag_clear_explicit((global atomic_flag *)mine, RELAXED);
  CHECK(!atomic_flag_test_and_set_explicit((global atomic_flag *)mine, RELAXED));
}

kernel void asynchronous_copies(PARAMETERS) {
  global int3 *vectors = memory;
  global short *spread = (global short *)(vectors + ITEMS);
  local int3 copied[ITEMS];
  local short gathered[ITEMS];
  vectors[id] = (int3)(id, 1, 2);
  prefetch(vectors, ITEMS);
  SYNCHRONIZE;

  event_t events[2];
  events[zeros[0]] = async_work_group_copy(copied, vectors, ITEMS, 0);
  events[1] = async_work_group_strided_copy(gathered, (global short *)vectors, ITEMS, 8, events[0]);
  wait_group_events(2, events);
  CHECK_ALL(copied[ITEMS - 1 - id], (int3)(ITEMS - 1 - id, 1, 2));
  CHECK(gathered[id] == id);

  event_t event = async_work_group_strided_copy(spread, gathered, ITEMS, 3, 0);
  wait_group_events(1, &event);
  CHECK(spread[3 * id] == id && spread[3 * id + 1] == 0);
}
