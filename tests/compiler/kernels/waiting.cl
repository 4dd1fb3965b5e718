// `sync` and `out` start as zeros. Each item of a WAITS kernel waits for those before it, or for a
// lock, and so leaves its place in the order in `out`. The FREE kernels end in any order.
#define PARAMETERS global int *sync, global int *out, global const int *count, int zero, int one
#define WAITS(name) kernel void name(PARAMETERS)
#define FREE(name) kernel void name(PARAMETERS)

#define X ((int)get_global_id(0))
#define Y ((int)get_global_id(1))
#define WIDTH ((int)get_global_size(0))
#define ME (Y * WIDTH + X)
#define ITEMS (WIDTH * (int)get_global_size(1))
#define ATOMIC(pointer) ((volatile global atomic_int *)(pointer))
// Plain accesses, which only the kernel's own locking protects.
#define TAKE_TURN() (out[ME] = sync[1]++)

#define LOCKED(name, is_taken, release)                                                            \
  WAITS(name) {                                                                                    \
    while (is_taken) {                                                                             \
    }                                                                                              \
    TAKE_TURN();                                                                                   \
    release;                                                                                       \
  }

LOCKED(by_exchange, atomic_xchg(sync, 1), atomic_xchg(sync, 0))
LOCKED(by_compare, atomic_cmpxchg(sync, 0, 1), atomic_dec(sync))
LOCKED(by_or, atomic_or(sync, 1) & 1, atomic_and(sync, 0))
LOCKED(by_and, atomic_and(sync, 0) != ME, atomic_xchg(sync, ME + 1))
LOCKED(by_max, atomic_max(sync, 1) > 0, atomic_min(sync, 0))
LOCKED(by_increment, atomic_inc(sync) > 0, atomic_xchg(sync, 0))
LOCKED(by_decrement, atomic_dec(sync) < 0, atomic_xchg(sync, 0))
LOCKED(by_flag, atomic_flag_test_and_set((global atomic_flag *)sync),
       atomic_flag_clear((global atomic_flag *)sync))
LOCKED(by_load, atomic_load(ATOMIC(sync)) < ME, atomic_fetch_add(ATOMIC(sync), 1))
LOCKED(by_volatile, *(volatile global int *)sync != ME, atomic_inc(sync))
LOCKED(by_adding_nothing, atomic_add(sync, zero) < ME, atomic_inc(sync))
LOCKED(by_fence, (mem_fence(CLK_GLOBAL_MEM_FENCE), *sync != ME), *sync = ME + 1)
LOCKED(by_a_plain_store, atomic_add(sync, zero) < ME,
       (mem_fence(CLK_GLOBAL_MEM_FENCE), *sync = ME + 1))

// Each item's flag is the word that its neighbour polls.
WAITS(by_a_flag_each) {
  global int *flag = &sync[8 + ME];
  while (ME != 0 && atomic_add(flag - 1, zero) < 1) {
  }
  TAKE_TURN();
  atomic_xchg(flag, 1);
}

WAITS(semaphore) {
  while (atomic_inc(sync) >= 1) {
    atomic_dec(sync);
  }
  TAKE_TURN();
  atomic_dec(sync);
}

// Looks like a work queue, but puts each ticket back.
WAITS(ticket_put_back) {
  while (atomic_inc(sync) < ME) {
    atomic_dec(&sync[zero]);
  }
  TAKE_TURN();
}

WAITS(semaphore_by_compare) {
  int holders;
  do {
    holders = atomic_load(ATOMIC(sync));
  } while (holders > 0 || atomic_cmpxchg(sync, holders, holders + 1) != holders);
  TAKE_TURN();
  atomic_dec(sync);
}

WAITS(through_branches) {
  int tries = 0;
  for (int left = 1; left > 0; ++tries) {
    if (atomic_add(sync, 2) < 2) {
      left -= 1 + zero;
      out[ME] = tries;
    } else {
      atomic_sub(sync, 2);
    }
  }
  TAKE_TURN();
  atomic_sub(sync, 2);
}

WAITS(through_an_array) {
  int seen[4] = {-1, -1, -1, -1};
  while (seen[zero & 3] < ME) {
    seen[(2 * zero) & 3] = atomic_add(sync, zero);
  }
  TAKE_TURN();
  atomic_inc(sync);
}

WAITS(through_a_buffer) {
  do {
    out[ME] = atomic_add(sync, zero);
  } while (out[ME + zero] < ME);
  atomic_inc(sync);
}

// These two stay calls. They reach a buffer by a pointer that is not among their arguments.
typedef struct {
  global int *words;
  int at, count;
} span;

__attribute__((noinline)) int sum_of(const span *from) {
  int sum = 0;
  for (int i = 0; i < from->count; ++i) {
    sum += from->words[from->at + i];
  }
  return sum;
}

__attribute__((noinline)) void fill(const span *to, int value) {
  for (int i = 0; i < to->count; ++i) {
    to->words[to->at + i] = value;
  }
}

WAITS(polled_in_a_subroutine) {
  const span turn = {sync, zero, one};
  while (mem_fence(CLK_GLOBAL_MEM_FENCE), sum_of(&turn) != ME) {
  }
  TAKE_TURN();
  *sync = ME + 1;
}

WAITS(through_a_subroutine) {
  const span own = {out, ME, one};
  do {
    fill(&own, atomic_add(sync, zero));
  } while (out[ME + zero] < ME);
  atomic_inc(sync);
}

// Looks like a counted loop, but moves its own bound.
WAITS(moving_bound) {
  out[ME] = 1;
  for (int i = 0; i < out[ME + zero]; ++i) {
    out[ME] += atomic_add(sync, zero) < ME;
  }
  TAKE_TURN();
  atomic_inc(sync);
}

WAITS(in_the_outer_loop) {
  int sum;
  do {
    sum = 0;
    for (int i = 0; i <= zero; ++i) {
      sum += atomic_add(&sync[i], zero);
    }
  } while (sum < ME);
  TAKE_TURN();
  atomic_inc(sync);
}

WAITS(entered_in_the_middle) {
  int seen = -1;
  if (ME & 1) {
    goto test;
  }
look:
  seen = atomic_add(sync, zero);
test:
  if (seen < ME) {
    goto look;
  }
  TAKE_TURN();
  atomic_inc(sync);
}

WAITS(local_semaphore) {
  local int holders;
  holders = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  while (atomic_inc(&holders) > 0) {
    atomic_dec(&holders);
  }
  out[ME] = atomic_inc(sync);
  atomic_dec(&holders);
}

// In lanes, the odd items would draw all their tickets before or after the even ones.
WAITS(tickets_before_a_barrier) {
  int ticket;
  if (ME & 1) {
    ticket = atomic_inc(&sync[2]);
  } else {
    ticket = -atomic_dec(&sync[3]) + atomic_inc(&sync[2]) - ME / 2;
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  while (atomic_load(ATOMIC(sync)) != ticket) {
  }
  TAKE_TURN();
  atomic_inc(sync);
}

// In lanes, no item would ever be alone.
WAITS(alone_between_barriers) {
  local int left;
  left = get_local_size(0) * get_local_size(1);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (bool is_done = false; left > 0;) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (!is_done) {
      atomic_inc(sync);
      is_done = atomic_add(sync, zero) == 1;
      if (is_done) {
        TAKE_TURN();
        atomic_dec(&left);
      }
      atomic_dec(sync);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
}

// Its memory runs along axis 1.
WAITS(by_columns) {
  global int *column = &sync[8 + X * (int)get_global_size(1) + Y];
  column[0] = column[ITEMS] + column[2 * ITEMS];
  while (atomic_add(sync, zero) < ME) {
  }
  out[ME] = ME + column[0];
  atomic_inc(sync);
}

// Each item finds another value at one address, and keeps it across a barrier.
WAITS(kept_across_a_barrier) {
  while (atomic_xchg(sync, 1)) {
  }
  const int turn = sync[1]++;
  atomic_xchg(sync, 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[ME] = turn;
}

// The same, behind a lock of plain accesses and fences.
WAITS(fenced_and_kept_across_a_barrier) {
  while (mem_fence(CLK_GLOBAL_MEM_FENCE), *sync != ME) {
  }
  const int turn = sync[1]++;
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  *sync = ME + 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[ME] = turn;
}

// Groups hand over to one another.
WAITS(look_back) {
  local int before;
  const int group = get_group_id(1) * get_num_groups(0) + get_group_id(0);
  // Not the first work-item, whose region would run alone whether it waited or not.
  if (get_local_linear_id() == get_local_size(0) * get_local_size(1) - 1) {
    while (atomic_load(ATOMIC(sync)) != group) {
    }
    before = sync[1];
    sync[1] += get_local_size(0) * get_local_size(1);
    atomic_store(ATOMIC(sync), group + 1);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[ME] = before + get_local_linear_id();
}

FREE(work_queue) {
  for (int task; (task = atomic_inc(sync)) < ITEMS;) {
    out[task] = task;
  }
}

FREE(work_queue_in_pairs) {
  for (int task = 2 * atomic_inc(sync); task < ITEMS; task = 2 * atomic_inc(sync)) {
    out[task] = task;
    out[task + 1] = task + 1;
    atomic_max(&sync[1], task);
  }
}

FREE(work_queue_by_argument) {
  for (int task; (task = atomic_add(sync, one)) < ITEMS;) {
    out[task] = task;
  }
}

FREE(appended) {
  if (Y != 0) {
    return;
  }
  for (int i = X; i < *count; i += get_global_size(0)) {
    const int place = atomic_inc(sync);
    out[place] = place;
  }
}

FREE(retried) {
  int seen = *(volatile global int *)sync;
  for (int expected = -1; seen != expected;) {
    expected = seen;
    seen = atomic_cmpxchg(sync, expected, expected + 1);
  }
  out[seen] = seen;
}

FREE(retried_with_floats) {
  volatile global atomic_float *sum = (volatile global atomic_float *)sync;
  float seen = atomic_load(sum);
  while (!atomic_compare_exchange_weak(sum, &seen, seen + 1)) {
  }
  out[(int)seen] = seen;
}
