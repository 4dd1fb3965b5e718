/* The arguments of the kernels in kernels.cl, and what must come of them. */
#ifndef STORED_EXPECTED_H
#define STORED_EXPECTED_H

#include <float.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)

/* The last group is partial. */
enum { item_count = 100, group_size = 32 };

static const struct {
  int32_t bias, padding;
  float sides[2];
} settings = {7, 0, {3, 4}};

static int32_t values[item_count];
/* Half of it is subnormal, and so is flushed to zero. */
static float number = FLT_MIN;

static void expect(int holds, const char *condition, const char *file, int line) {
  if (!holds) {
    fprintf(stderr, "%s:%d: not so: %s\n", file, line, condition);
    exit(EXIT_FAILURE);
  }
}

static void fill_values(void) {
  for (int i = 0; i < item_count; ++i) {
    values[i] = i;
  }
}

static inline void expect_results(void) {
  const int weights[] = {1, 10, 100, 1000}, hypotenuse = 5;
  for (int i = 0; i < item_count; ++i) {
    const int first = i - i % group_size;
    const int end = first + group_size < item_count ? first + group_size : item_count;
    const int opposite = end - 1 - (i - first);
    EXPECT(values[i] == opposite * weights[opposite % 4] + settings.bias + hypotenuse + i * first);
  }
  EXPECT(number == 0);
}

#endif
