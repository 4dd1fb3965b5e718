// Sub-groups wait for one another deep in helpers. The calls double at each level, so the helpers
// stay subroutines. Each adds one to its last argument, and returns the sum.
#include "groups.cl"

uint wait_0(local atomic_uint *turn, uint own, uint *above) {
  while (atomic_load(turn) != own) {
  }
  return ++*above;
}

// The loop is in the caller, and only the load is in the subroutines.
uint poll_0(local atomic_uint *turn, uint own, uint *above) {
  ++*above;
  return atomic_load(turn) == own ? *above : 0;
}

// It passes down a pointer into its own array, and needs the array again after the wait.
#define LEVEL(name, level, below)                                                                  \
  uint name##level(local atomic_uint *turn, uint own, uint *above) {                               \
    uint counts[] = {*above, *above};                                                              \
    uint *count = &counts[own % 2];                                                                \
    const uint result =                                                                            \
        own > 1000 ? name##below(turn, own / 2, above) : name##below(turn, own, count);            \
    *above += *count - counts[1 - own % 2];                                                        \
    return result;                                                                                 \
  }
#define LEVELS(f)                                                                                  \
  LEVEL(f, 1, 0) LEVEL(f, 2, 1) LEVEL(f, 3, 2) LEVEL(f, 4, 3) LEVEL(f, 5, 4) LEVEL(f, 6, 5)        \
  LEVEL(f, 7, 6) LEVEL(f, 8, 7) LEVEL(f, 9, 8) LEVEL(f, 10, 9) LEVEL(f, 11, 10) LEVEL(f, 12, 11)
LEVELS(wait_)
LEVELS(poll_)

// Every level of the recursion calls the helpers.
uint recursive(local atomic_uint *turn, uint own, uint *above) {
  uint less = *above - 1;
  if (*above == 0) {
    return wait_12(turn, own, above);
  }
  const uint result = recursive(turn, own, &less);
  *above = less;
  wait_12(turn, own, above);
  return result + 1;
}

uint wait_at_depth(local atomic_uint *turn, uint own, uint depth) {
  while (depth == 0 && atomic_load(turn) != own) {
  }
  return depth == 0 ? 1 : wait_at_depth(turn, own, depth - 1) ^ depth ^ (depth - 1);
}

// So many paths lead to this recursion that it stays a subroutine too.
uint deep_0(local atomic_uint *turn, uint own, uint *above) {
  return *above = (wait_at_depth(turn, own, *above) ^ 1) + 1;
}
LEVEL(deep_, 1, 0) LEVEL(deep_, 2, 1) LEVEL(deep_, 3, 2)

// The sub-groups take turns from the last to the first.
#define TAKE_TURNS(wait)                                                                           \
  local atomic_uint turn;                                                                          \
  atomic_init(&turn, 0);                                                                           \
  barrier(CLK_LOCAL_MEM_FENCE);                                                                    \
  const uint s = seed(), own = get_num_sub_groups() - 1 - get_sub_group_id();                      \
  uint number = s % 4, result;                                                                     \
  wait;                                                                                            \
  out[ITEM] = sub_group_reduce_add(s + result + number - 2 * (s % 4 + 1));                         \
  if (LANE == 0) {                                                                                 \
    atomic_store(&turn, own + 1);                                                                  \
  }

TEST(waits) { TAKE_TURNS(result = wait_12(&turn, own, &number)) }
TEST(recurses) { TAKE_TURNS(result = recursive(&turn, own, &number)) }
TEST(waits_in_a_recursion) { TAKE_TURNS(result = deep_3(&turn, own, &number)) }
TEST(polls) { TAKE_TURNS(do number = s % 4; while (!(result = poll_12(&turn, own, &number)))) }

// These only know the size of their sub-groups.
#define FIRST_ITEMS_TAKE_TURNS(size)                                                               \
  local atomic_uint turn;                                                                          \
  atomic_init(&turn, 0);                                                                           \
  barrier(CLK_LOCAL_MEM_FENCE);                                                                    \
  if (PLACE % size == 0) {                                                                         \
    while (atomic_load(&turn) != (GROUP_ITEMS - 1) / size - PLACE / size) {                        \
    }                                                                                              \
    atomic_fetch_add(&turn, 1);                                                                    \
  }                                                                                                \
  out[ITEM] = 1

TEST(asks_for_the_size) { FIRST_ITEMS_TAKE_TURNS(get_max_sub_group_size()); }
__attribute__((intel_reqd_sub_group_size(4))) TEST(requires_a_size) { FIRST_ITEMS_TAKE_TURNS(4); }
