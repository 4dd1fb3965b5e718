// For each type, kernels whose work-items update counters. float_atomics.c has the same struct.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define ITEMS 1000
#define BINS 2048
#define RELAXED memory_order_relaxed

// Every array has room for doubles.
typedef struct {
  double counters[4][BINS];
  double operands[ITEMS];
  double seen[4][ITEMS];
  int bins[ITEMS];
  int counts[BINS];
} Memory;

// A work-item whose bin is negative updates nothing.
#define KERNEL(T, name, bin, ...)                                                                  \
  kernel void name##_##T(global Memory *m) {                                                       \
    typedef atomic_##T Atomic;                                                                     \
    const int id = get_global_id(0), at = bin;                                                     \
    const T x = m->operands[id];                                                                   \
    __VA_ARGS__                                                                                    \
  }
#define COUNTER(row) ((global Atomic *)m->counters[row] + at)
#define UPDATE(row, how) atomic_fetch_##how##_explicit(COUNTER(row), x, RELAXED)

#define BLIND                                                                                      \
  if (m->bins[id] >= 0) {                                                                          \
    UPDATE(0, add), UPDATE(1, sub), UPDATE(2, min), UPDATE(3, max);                                \
  }
#define WATCHED                                                                                    \
  if (m->bins[id] >= 0) {                                                                          \
    m->seen[0][id] = atomic_fetch_add(COUNTER(0), x);                                              \
    m->seen[1][id] = UPDATE(1, sub);                                                               \
    m->seen[2][id] = UPDATE(2, min);                                                               \
    m->seen[3][id] = atomic_fetch_max(COUNTER(3), x);                                              \
  }

// Integer and floating-point sums evict each other from the table of deferred additions.
#define SUMS                                                                                       \
  if (at >= 0) {                                                                                   \
    UPDATE(0, add), UPDATE(1, sub);                                                                \
    atomic_inc(m->counts + at);                                                                    \
  }

// The group gathers in local memory, in one counter and in several.
#define GATHERED                                                                                \
  local Atomic own[4];                                                                             \
  if (get_local_id(0) == 0) {                                                                      \
    atomic_store(own, 0), atomic_store(own + 1, 0), atomic_exchange(own + 2, NAN);                 \
    atomic_store_explicit(own + 3, NAN, RELAXED, memory_scope_work_group);                         \
  }                                                                                                \
  barrier(CLK_LOCAL_MEM_FENCE);                                                                    \
  if (m->bins[id] >= 0) {                                                                          \
    atomic_fetch_add(own + id % 2, x);                                                             \
    atomic_fetch_add(own + 1 - id % 2, x);                                                         \
    atomic_fetch_min(own + 2, x);                                                                  \
    atomic_fetch_max(own + 3, x);                                                                  \
  }                                                                                                \
  barrier(CLK_LOCAL_MEM_FENCE);                                                                    \
  if (get_local_id(0) == 0) {                                                                      \
    atomic_fetch_add(COUNTER(0), atomic_load(own));                                                \
    atomic_fetch_sub(COUNTER(1), atomic_exchange(own + 1, 0));                                     \
    atomic_fetch_min(COUNTER(2), atomic_load(own + 2));                                            \
    atomic_fetch_max(COUNTER(3), atomic_load(own + 3));                                            \
  }

#define SWAPPED                                                                                    \
  atomic_store(COUNTER(0), x);                                                                     \
  m->seen[0][id] = atomic_exchange(COUNTER(0), -x);                                                \
  m->seen[1][id] = atomic_load(COUNTER(0));

#define KERNELS(T)                                                                                 \
  KERNEL(T, one, 0, BLIND)                                                                         \
  KERNEL(T, many, m->bins[id], BLIND)                                                              \
  KERNEL(T, one_watched, 0, WATCHED)                                                               \
  KERNEL(T, many_watched, m->bins[id], WATCHED)                                                    \
  KERNEL(T, sums, m->bins[id], SUMS)                                                               \
  KERNEL(T, gathered, 0, GATHERED)                                                              \
  KERNEL(T, swapped, id, SWAPPED)

KERNELS(half)
KERNELS(float)
KERNELS(double)
