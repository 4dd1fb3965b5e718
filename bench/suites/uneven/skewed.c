/* skewed start|middle|end|scattered|moving: of 10,000 items, 40 hold nearly all the work. */
#include <string.h>

#include "harness/measure.h"
#include "runtimes/runtime.h"

enum { ITEMS = 10000, SLOW_ITEMS = 40, SLOW_STEPS = 100000 };

/* The slow items are `stride` apart from `first` on, and move by `drift` after each launch. */
typedef struct {
  const char *name;
  uint32_t first, stride, drift;
} layout;

static const layout layouts[] = {
    {"start", 0, 1, 0},        {"middle", ITEMS / 3, 1, 0}, {"end", ITEMS - SLOW_ITEMS, 1, 0},
    {"scattered", 17, 241, 0}, {"moving", 0, 1, 3571},
};

typedef struct {
  layout slow;
  /* A cache line each, so that a runtime that deals out single items is not held back. */
  struct {
    _Alignas(64) uint64_t visits;
    uint64_t hashes;
  } items[ITEMS];
} problem;

static uint64_t slow_hash(uint64_t hash) {
  for (uint64_t step = 0; step < SLOW_STEPS; ++step) {
    hash = (hash ^ step) * 0x100000001b3U;
  }
  return hash;
}

static int32_t visit(void *user, uint64_t begin, uint64_t end) {
  problem *work = user;
  const layout slow = work->slow;
  for (uint64_t item = begin; item < end; ++item) {
    const uint32_t offset = (uint32_t)item - slow.first;
    ++work->items[item].visits;
    if (offset < SLOW_ITEMS * slow.stride && offset % slow.stride == 0) {
      work->items[item].hashes += slow_hash(offset / slow.stride);
    }
  }
  return 0;
}

static void launch(void *context, uint64_t repeats) {
  problem *work = context;
  for (uint64_t i = 0; i < repeats; ++i) {
    runtime_for_uneven(ITEMS, visit, work);
    work->slow.first = (work->slow.first + work->slow.drift) % (ITEMS - SLOW_ITEMS + 1);
  }
}

static layout find_layout(const char *name) {
  for (size_t i = 0; i < sizeof layouts / sizeof *layouts; ++i) {
    if (strcmp(layouts[i].name, name) == 0) {
      return layouts[i];
    }
  }
  bench_fail("there is no layout '%s'", name);
}

int main(int argc, char **argv) {
  problem *work = bench_allocate(sizeof *work);
  work->slow = find_layout(bench_argument(argc, argv, 1));
  runtime_start();
  const uint64_t passes = bench_time("time", launch, work);

  uint64_t missing = 0;
  for (uint64_t slow = 0; slow < SLOW_ITEMS; ++slow) {
    missing += passes * slow_hash(slow);
  }
  for (unsigned item = 0; item < ITEMS; ++item) {
    missing -= work->items[item].hashes;
    if (work->items[item].visits != passes) {
      bench_fail("item %u did not run once in each launch", item);
    }
  }
  if (missing != 0) {
    bench_fail("the slow items' results are wrong");
  }
  return 0;
}
