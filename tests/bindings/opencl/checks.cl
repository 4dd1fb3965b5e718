// Kernels with bugs, and right ones that look alike. checks.c says what each must report.
#define G get_global_id(0)
#define L get_local_id(0)
typedef global int *ints;

kernel void overrun(ints out, int n) {
  if (G <= n) out[G] = 7;
}
kernel void read_at(ints out, ints in, long at) { out[G] = in[at]; }
kernel void write_at(ints out, long at) { out[at] = 7; }
kernel void write_byte_at(global char *out, long at) { *(ints)(out + at) = 7; }
kernel void follow(global ulong *table, long at) { ((ints)table[0])[at] = 7; }
kernel void plane(ints out) { out[get_global_id(1) * 8 + G] = 7; }
kernel void past_local(ints out) {
  local int tile[16];
  tile[L] = 1;
}
kernel void past_local_argument(ints out, local int *tile) { tile[L] = 1; }
kernel void past_private(ints out, int n) {
  int row[4] = {1, 2, 3, 4};
  out[G] = row[n];
}
kernel void past_image(write_only image2d_t picture) {
  write_imagef(picture, (int2)(G, 1), 0.5f);
}

kernel void sum_unguarded(ints out) { out[0] += 1; }
kernel void store_one_value(ints out) { out[0] = 7; }
kernel void store_own_id(ints out) { out[0] = G; }
kernel void neighbouring_bytes(global char *out) { out[G] = G; }
kernel void atomic_and_plain(ints out) {
  if (G == 40) out[1] = out[0];
  else atomic_inc(out);
}
kernel void count_in_group(ints out, int left_out) {
  local int counter;
  if (L == 0) counter = 0;
  if (left_out != 1) barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&counter);
  if (left_out != 2) barrier(CLK_LOCAL_MEM_FENCE);
  out[G] = counter;
  if (left_out != 3) barrier(CLK_LOCAL_MEM_FENCE);
  atomic_dec(&counter);
}
kernel void swap(ints out, int fence) {
  local int tile[32];
  tile[L] = G;
  if (fence == 1) barrier(CLK_LOCAL_MEM_FENCE);
  if (fence == 2) barrier(CLK_GLOBAL_MEM_FENCE);
  out[G] = tile[L ^ 1];
}
kernel void across_groups(ints out) {
  out[G] = G;
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[64 + G] = out[G ^ 32];
}
__attribute__((intel_reqd_sub_group_size(8))) kernel void swap_in_sub_group(ints out, int mask) {
  local int tile[32];
  tile[L] = G;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  out[G] = tile[L ^ mask];
}
#define LOCKED(name, take, give)                                                                   \
  kernel void name(ints out) {                                                                     \
    global atomic_int *lock = (global atomic_int *)out;                                            \
    if (L == 0) {                                                                                  \
      while (atomic_exchange_explicit(lock, 1, take, memory_scope_device) != 0) {}                 \
      out[1] += 1;                                                                                 \
      atomic_store_explicit(lock, 0, give, memory_scope_device);                                   \
    }                                                                                              \
  }
LOCKED(lock, memory_order_acquire, memory_order_release)
LOCKED(lock_without_acquire, memory_order_relaxed, memory_order_release)
LOCKED(lock_without_release, memory_order_acquire, memory_order_relaxed)
kernel void lock_of_every_item(ints out) {
  for (bool is_done = false; !is_done;) {
    if (atomic_cmpxchg(out, 0, 1) == 0) {
      mem_fence(CLK_GLOBAL_MEM_FENCE);
      out[1] += 1;
      mem_fence(CLK_GLOBAL_MEM_FENCE);
      atomic_xchg(out, 0);
      is_done = true;
    }
  }
}
kernel void add_by_swapping(ints out) {
  int expected, found = out[1];
  do {
    expected = found;
    found = atomic_cmpxchg(out + 1, expected, expected + 1);
  } while (found != expected);
}
kernel void add_beside_a_swap(ints out) {
  out[2 + G] = out[1];
  atomic_cmpxchg(out + 1, G, G + 1);
}
kernel void last_group_sums(ints out) {
  local int is_last;
  out[2 + G] = 1;
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (L == 0) is_last = atomic_inc(out) == get_num_groups(0) - 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (is_last) {
    int sum = 0;
    for (size_t i = L; i < get_global_size(0); i += get_local_size(0)) sum += out[2 + i];
    sum = work_group_reduce_add(sum);
    if (L == 0) out[0] = 0, out[1] = sum;
  }
}
kernel void last_group_sums_as_in_sycl(ints out) {
  local int is_last;
  const int part = work_group_reduce_add(1);
  if (L == 0) {
    out[2 + get_group_id(0)] = part;
    is_last = atomic_fetch_add_explicit((global atomic_int *)out, 1, memory_order_acq_rel,
                                        memory_scope_device) == get_num_groups(0) - 1;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (is_last) out[1] = work_group_reduce_add(L < get_num_groups(0) ? out[2 + L] : 0);
}
kernel void meet(ints out) {
  barrier(CLK_LOCAL_MEM_FENCE);
  out[G] = sub_group_reduce_add(1);
}

kernel void some_wait(ints out) {
  if (L < 10) barrier(CLK_LOCAL_MEM_FENCE);
}
kernel void wait_apart(ints out) {
  if (L < 10) {
    out[G] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
  } else {
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}
kernel void some_reduce(ints out) {
  if (L != 3) out[G] = work_group_reduce_add(1);
}
__attribute__((intel_reqd_sub_group_size(8))) kernel void some_lanes_reduce(ints out) {
  if (L != 11) out[G] = sub_group_reduce_add(1);
}

kernel void branch_on(ints out, ints in) {
  if (in[G] > 0) out[G] = 1;
}
kernel void unwritten_local(ints out) {
  local int tile[32];
  if (L != 5 || get_group_id(0) == 0) tile[L] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[G] = tile[L] + 1;
}
kernel void unwritten_array(ints out, int n) {
  int row[4];
  for (int i = 0; i < n; ++i) row[i] = i;
  out[G] = row[L % 4] + 1;
}
kernel void half_a_vector(ints out, int n) {
  float4 angles;
  angles.lo = n;
  const float4 sines = sin(angles);
  out[G] = 100 * sines.y;
  if (n == 0 && __builtin_expect(sines.z > 0, 0)) out[G] = atomic_inc(out + G);
}
kernel void unwritten_scalar(ints out, int n) {
  int sum;
  for (int i = 0; i < n; ++i) sum += i;
  out[G] = sum;
}
