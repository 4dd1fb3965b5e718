#include "runtimes/runtime.h"

void runtime_start(void) {}

void runtime_for(uint64_t count, runtime_range_fn fn, void *user) { fn(user, 0, count); }

void runtime_for_uneven(uint64_t count, runtime_range_fn fn, void *user) { fn(user, 0, count); }
