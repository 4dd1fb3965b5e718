/* A Gaussian blur of one row, in plain C for the compiler to vectorise. */
#ifndef BLUR_ROW_H
#define BLUR_ROW_H

#include <string.h>

#include "image.h"

enum {
  BLUR_RADIUS = 8,
  BLUR_WEIGHT_SUM = 256,
  /* Pixels done at a time: few enough for the sums between the two passes to stay in L1. */
  BLUR_SPAN = 512
};

/* From the centre outwards. */
static const int blur_weights[BLUR_RADIUS + 1] = {32, 30, 26, 21, 15, 10, 6, 3, 1};

/* Pixels beyond an edge repeat the one on it. */
static inline ptrdiff_t clamp_index(ptrdiff_t index, ptrdiff_t size) {
  return index < 0 ? 0 : index < size ? index : size - 1;
}

/* `rows` points to the centre one of the rows in reach. */
static inline void blur_down(const uint16_t *const *rows, ptrdiff_t first, ptrdiff_t count,
                             float *restrict sums) {
  for (ptrdiff_t i = 0; i < count; ++i) {
    float sum = (float)blur_weights[0] * (float)rows[0][first + i];
    for (int tap = 1; tap <= BLUR_RADIUS; ++tap) {
      sum += (float)blur_weights[tap] * (float)(rows[-tap][first + i] + rows[tap][first + i]);
    }
    sums[i] = sum;
  }
}

static inline void blur_across(const float *restrict sums, ptrdiff_t count,
                               uint16_t *restrict output) {
  for (ptrdiff_t i = 0; i < count; ++i) {
    float sum = (float)blur_weights[0] * sums[i];
    for (ptrdiff_t tap = 1; tap <= BLUR_RADIUS; ++tap) {
      sum += (float)blur_weights[tap] * (sums[i - tap * CHANNELS] + sums[i + tap * CHANNELS]);
    }
    output[i] = (uint16_t)(int32_t)(sum * (1.0F / (BLUR_WEIGHT_SUM * BLUR_WEIGHT_SUM)) + 0.5F);
  }
}

static inline void blur_row(const uint16_t *input, uint16_t *output, ptrdiff_t width,
                            ptrdiff_t height, ptrdiff_t y) {
  const uint16_t *rows[2 * BLUR_RADIUS + 1];
  for (int tap = -BLUR_RADIUS; tap <= BLUR_RADIUS; ++tap) {
    rows[BLUR_RADIUS + tap] = input + clamp_index(y + tap, height) * width * CHANNELS;
  }

  _Alignas(64) float sums[(BLUR_SPAN + 2 * BLUR_RADIUS) * CHANNELS];
  for (ptrdiff_t x = 0; x < width; x += BLUR_SPAN) {
    /* The sums are for pixels `origin` to `limit`, of which `first` to `last` are in the image. */
    const ptrdiff_t span = width - x < BLUR_SPAN ? width - x : BLUR_SPAN;
    const ptrdiff_t origin = x - BLUR_RADIUS;
    const ptrdiff_t limit = x + span + BLUR_RADIUS;
    const ptrdiff_t first = clamp_index(origin, width);
    const ptrdiff_t last = clamp_index(limit - 1, width);

    blur_down(rows + BLUR_RADIUS, first * CHANNELS, (last + 1 - first) * CHANNELS,
              &sums[(first - origin) * CHANNELS]);
    for (ptrdiff_t pixel = origin; pixel < first; ++pixel) {
      memcpy(&sums[(pixel - origin) * CHANNELS], &sums[(first - origin) * CHANNELS],
             sizeof(float[CHANNELS]));
    }
    for (ptrdiff_t pixel = last + 1; pixel < limit; ++pixel) {
      memcpy(&sums[(pixel - origin) * CHANNELS], &sums[(last - origin) * CHANNELS],
             sizeof(float[CHANNELS]));
    }
    blur_across(&sums[(x - origin) * CHANNELS], span * CHANNELS,
                output + (y * width + x) * CHANNELS);
  }
}

#endif
