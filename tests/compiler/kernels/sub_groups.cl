// Sub-groups among the rest of the language. sub_groups.c has what each kernel should store.
#include "groups.cl"

#define SIZE get_max_sub_group_size()
#define COUNT get_sub_group_size()
#define NEXT ((LANE + 1) % COUNT)
#define SUM sub_group_non_uniform_reduce_add

uint fold(uint4 mask) { return mask.x + mask.y * 7 + mask.z * 11 + mask.w * 13; }

TEST(ids) {
  const uint answers[] = {LANE, SIZE, COUNT, get_sub_group_id(), get_num_sub_groups(),
                          get_enqueued_num_sub_groups(), fold(get_sub_group_eq_mask()),
                          fold(get_sub_group_lt_mask()), fold(get_sub_group_le_mask()),
                          fold(get_sub_group_gt_mask()), fold(get_sub_group_ge_mask())};
  out[ITEM] = answers[which];
}

TEST(votes) {
  const uint s = seed();
  const uint all = (sub_group_all(s % 11) != 0) + 2 * (sub_group_any(s % 11 == 1) != 0) +
                   4 * (work_group_all(s % 101) != 0) + 8 * (work_group_any(s % 101 == 1) != 0);
  if (s & 3) {
    const uint4 m = sub_group_ballot(s & 16);
    const uint answers[] = {all,
                            fold(m),
                            sub_group_elect() != 0,
                            sub_group_non_uniform_all(s % 11) != 0,
                            sub_group_non_uniform_any(s % 11 == 1) != 0,
                            sub_group_inverse_ballot(m) != 0,
                            sub_group_ballot_bit_extract(m, 2) != 0,
                            sub_group_ballot_bit_count(~m),
                            sub_group_ballot_inclusive_scan(m),
                            sub_group_ballot_exclusive_scan(m),
                            sub_group_ballot_find_lsb(m | (uint4)(8, 0, 0, 0)),
                            sub_group_ballot_find_msb(m | (uint4)(1, 0, ~0, ~0))};
    out[ITEM] = answers[which];
  }
}

TEST(broadcasts) {
  const uint s = seed();
  uint first;
  if (LANE == 0) {
    first = s * 3;
  }
  uint sum = sub_group_broadcast(first, 0) + work_group_broadcast(s, 0, 0, 0);
  sum += get_work_dim() == 1 ? work_group_broadcast(s, get_local_size(0) - 1)
         : get_work_dim() == 2
             ? work_group_broadcast(s, get_local_size(0) - 1, get_local_size(1) - 1)
             : work_group_broadcast(s, get_local_size(0) - 1, get_local_size(1) - 1,
                                    get_local_size(2) - 1);
  out[ITEM] = sum;
}

// Each of these sums the seeds of the work-items whose two lowest bits are the same.

TEST(matches_and_breaks) {
  const uint s = seed();
  for (;;) {
    if (s % 4 == sub_group_broadcast_first(s % 4)) {
      out[ITEM] = SUM(s);
      break;
    }
  }
}

TEST(continues_or_breaks) {
  const uint s = seed();
  for (;;) {
    if (s % 4 != sub_group_broadcast_first(s % 4)) {
      continue;
    }
    out[ITEM] = SUM(s);
    break;
  }
}

TEST(continues_or_returns) {
  const uint s = seed();
  while (true) {
    if (s % 4 != sub_group_broadcast_first(s % 4)) {
      continue;
    }
    out[ITEM] = SUM(s);
    return;
  }
}

TEST(matches_in_a_scope) {
  const uint s = seed();
  uint sum;
  for (;;) {
    const uint key = sub_group_broadcast_first(s % 4);
    if (s % 4 == key) {
      sum = SUM(s);
      break;
    }
  }
  out[ITEM] = sum;
}

bool try_match(uint s, uint *sum) {
  if (s % 4 != sub_group_broadcast_first(s % 4)) {
    return false;
  }
  *sum = SUM(s);
  return true;
}

TEST(matches_in_a_helper) {
  uint sum;
  while (!try_match(seed(), &sum)) {
  }
  out[ITEM] = sum;
}

TEST(matches_until_done) {
  const uint s = seed();
  bool done = false;
  while (!done) {
    if (s % 4 == sub_group_broadcast_first(s % 4)) {
      out[ITEM] = SUM(s);
      done = true;
      continue;
    }
  }
}

TEST(matches_and_returns) {
  const uint s = seed();
  for (uint high = 0; high < 2 + which; ++high) {
    for (uint low = 0; low < 2; ++low) {
      if (s % 4 == 2 * high + low) {
        out[ITEM] = SUM(s);
        return;
      }
    }
  }
}

TEST(matches_in_a_switch) {
  const uint s = seed();
  uint sum = 0;
  switch (s % 4) {
  case 0: sum = SUM(s); break;
  case 1: sum = SUM(s); break;
  case 2: sum = SUM(s); break;
  default: sum = SUM(s);
  }
  out[ITEM] = sum;
}

// Each of these sums the seeds of the whole sub-group.

TEST(meets_after_a_loop) {
  const uint s = seed();
  for (uint i = which;; ++i) {
    if (sub_group_non_uniform_any(i > 9) || i == s % 4) {
      break;
    }
  }
  out[ITEM] = sub_group_reduce_add(s);
}

TEST(meets_after_continuing) {
  const uint s = seed();
  while (true) {
    if (s % 4 != sub_group_broadcast_first(s % 4)) {
      continue;
    }
    break;
  }
  out[ITEM] = sub_group_reduce_add(s);
}

TEST(sums_what_it_loads) {
  local uint seeds[128];
  seeds[PLACE] = seed();
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint loaded = seeds[PLACE];
  seeds[PLACE] = 0;
  out[ITEM] = sub_group_reduce_add(loaded);
}

TEST(passes_through_local_memory) {
  local uint ring[128];
  uint passed = seed(), sum = 0;
  for (uint step = 0; step < COUNT; ++step) {
    ring[PLACE] = passed;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    sum += passed = ring[PLACE - LANE + NEXT];
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[ITEM] = sum;
}

void pass_on(global uint *restrict cells, uint own, uint next) {
  const uint passed = cells[next];
  sub_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_sub_group);
  cells[own] = passed;
  sub_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
}

TEST(passes_through_global_memory) {
  const uint own = ITEM, next = sub_group_shuffle(own, NEXT);
  uint sum = 0;
  out[own] = seed();
  sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
  for (uint step = 0; step < COUNT; ++step) {
    pass_on(out, own, next);
    sum += out[own];
  }
  out[own] = sum;
}

// The loop would be buffered, and the loads joined, if they could pass the barrier.
TEST(walks_rows) {
  local uint rows[128][67];
  local uint *own = rows[PLACE], *next = rows[PLACE - LANE + NEXT];
  const uint s = seed();
  own[0] = own[1] = 0;
  for (uint i = 0; i < COUNT; ++i) {
    own[i + 2] = 0;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    const uint before = next[i + 1];
    own[i + 2] = before + s;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    own[0] = next[i + 2];
  }
  out[ITEM] = own[0];
}

TEST(adds_atomically) {
  const uint leader = sub_group_broadcast((uint)ITEM, 0);
  atomic_add(out + leader, seed());
  sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
  const uint sum = out[leader];
  sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
  out[ITEM] = sum;
}

TEST(retries) {
  volatile global uint *cell = out + sub_group_broadcast((uint)ITEM, 0);
  uint old, seen = *cell, failures = 0;
  do {
    old = seen;
    failures += SUM(1U);
  } while ((seen = atomic_cmpxchg(cell, old, old + seed())) != old);
  sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
  const uint sum = *cell;
  sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
  out[ITEM] = failures < COUNT ? 0 : sum;
}

TEST(takes_a_lock) {
  local uint locks[32], sums[32];
  const uint id = get_sub_group_id(), s = seed();
  locks[id] = sums[id] = 0;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  for (uint part = 0; part < 2 + which; ++part) {
    const bool takes_part = s % 2 == part;
    if (takes_part) {
      while (atomic_cmpxchg(locks + id, 0, 1) != 0) {
      }
    }
    mem_fence(CLK_LOCAL_MEM_FENCE);
    if (takes_part) {
      sums[id] += s;
      mem_fence(CLK_LOCAL_MEM_FENCE);
      atomic_xchg(locks + id, 0);
    }
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[ITEM] = sums[id];
}

// Gives `s`.
__attribute__((noinline)) uint scramble(uint *values, uint s) {
  for (uint i = 0; i < 8; ++i) {
    values[(i + s) % 8] = s * (i + 1) + PLACE;
  }
  return values[(s + 2) % 8] - values[(s + 1) % 8];
}

TEST(calls_a_subroutine) {
  uint values[8] = {0};
  out[ITEM] = sub_group_reduce_add(scramble(values, seed()));
}

TEST(has_a_large_array) {
  uint large[20000];
  const uint s = seed(), at = s % 19999 + which;
  large[at] = s;
  large[at + 1] = sub_group_reduce_add(large[s % 19999]);
  out[ITEM] = large[s % 19999 + 1];
}

// A token goes from the last sub-group to the first, twice, with a private array and values live.
#define TAKE_TURNS(wait)                                                                           \
  local atomic_uint turn;                                                                          \
  atomic_init(&turn, 0);                                                                           \
  barrier(CLK_LOCAL_MEM_FENCE);                                                                    \
  const uint s = seed(), count = get_num_sub_groups();                                             \
  uint parts[5] = {0}, sum = 0;                                                                    \
  parts[s % 4] = s / 2;                                                                            \
  parts[s % 4 + 1] = s - s / 2;                                                                    \
  for (uint round = 0; round < 2 + which; ++round) {                                               \
    const uint own = (round + 1) * count - 1 - get_sub_group_id();                                 \
    wait;                                                                                          \
    sum += sub_group_reduce_add(parts[s % 4 + round]);                                             \
    if (LANE == 0) {                                                                               \
      atomic_store(&turn, own + 1);                                                                \
    }                                                                                              \
  }                                                                                                \
  out[ITEM] = sum

TEST(waits_alone) { TAKE_TURNS(if (LANE == 0) while (atomic_load(&turn) != own)); }
TEST(waits_together) { TAKE_TURNS(while (sub_group_any(atomic_load(&turn) != own))); }

// The rest have results of their own.

TEST(returns_early) {
  const uint s = seed();
  if (s % 4 == 0) {
    return;
  }
  const uint before = SUM(s);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[ITEM] = before + SUM(s);
}

TEST(narrows) {
  if (PLACE < 6) {
    out[ITEM] = SUM(seed());
  }
}

// The group's sum, over and over, by way of the sums of its sub-groups.
TEST(loops_with_barriers) {
  local uint sums[32];
  uint value = seed();
  for (int round = 0; round < 2 + which; ++round) {
    const uint own = sub_group_reduce_add(value);
    if (sub_group_elect()) {
      sums[get_sub_group_id()] = own;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_sub_group_id() == 0) {
      uint part = 0;
      for (uint i = LANE; i < get_num_sub_groups(); i += COUNT) {
        part += sums[i];
      }
      const uint total = sub_group_reduce_add(part);
      if (LANE == 0) {
        sums[0] = total;
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    value += sums[0] + own - work_group_reduce_add(value) * 3;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[ITEM] = value;
}

// Only a launch of one axis, with whole sub-groups, has blocks to move.
#define BLOCKS(T, suffix, n)                                                                       \
  {                                                                                                \
    global T *start = (global T *)(out + ITEM - LANE);                                             \
    intel_sub_group_block_write##suffix##n(start, as_##T##n(s));                                   \
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE);                                                       \
    right &= start[LANE + SIZE] == as_##T##n(s).s1;                                                \
    right &= as_uint(intel_sub_group_block_read##suffix##n(start)) == s;                           \
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE);                                                       \
  }

TEST(moves_blocks) {
  const uint s = seed();
  bool right = true;
  if (GROUP_ITEMS == 128) {
    BLOCKS(uchar, _uc, 4)
    BLOCKS(ushort, _us, 2)
    intel_sub_group_block_write(out + ITEM - LANE, s);
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
    right &= out[ITEM] == s && intel_sub_group_block_read_ui(out + ITEM - LANE) == s;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (get_sub_group_id() == 0) {
      global ulong *start = (global ulong *)(out + ITEM - LANE);
      intel_sub_group_block_write_ul(start, s * 0x100000001UL);
      sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
      right &= start[LANE] == s * 0x100000001UL;
      right &= intel_sub_group_block_read_ul(start) == s * 0x100000001UL;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
  out[ITEM] = right;
}
