#include "harness/axpby.h"

#include <float.h>
#include <inttypes.h>

#include "harness/measure.h"

/* Keeps the description, x and y on cache lines of their own, at different offsets in a page. */
enum { GAP_FLOATS = 256 };

axpby *axpby_create(uint64_t count) {
  axpby *data = bench_allocate(2 * (GAP_FLOATS + count) * sizeof(float));
  float *x = (float *)data + GAP_FLOATS;
  float *y = x + count + GAP_FLOATS;
  for (uint64_t i = 0; i < count; ++i) {
    x[i] = 1;
    y[i] = 0;
  }
  *data = (axpby){.x = x, .y = y, .a = 1, .b = 1, .count = count};
  return data;
}

int32_t axpby_range(void *user, uint64_t begin, uint64_t end) {
  const axpby data = *(const axpby *)user;
  const float *restrict x = data.x;
  float *restrict y = data.y;
  for (uint64_t i = begin; i < end; ++i) {
    y[i] = data.a * x[i] + data.b * y[i];
  }
  return 0;
}

void axpby_check(const axpby *data, uint64_t passes) {
  /* Adding one to a float changes nothing from here on. */
  const uint64_t ceiling = UINT64_C(1) << FLT_MANT_DIG;
  const float expected = (float)(passes < ceiling ? passes : ceiling);
  for (uint64_t i = 0; i < data->count; ++i) {
    if (data->y[i] != expected) {
      bench_fail("item %" PRIu64 " was done %.0f times, not %" PRIu64, i, data->y[i], passes);
    }
  }
}
