#include "reference.h"

#include <stdlib.h>

#include "../example.h"
#include "blur_row.h"

void blur_plainly(image input, image output) {
  const ptrdiff_t stride = (ptrdiff_t)input.width * CHANNELS;
  const uint32_t divisor = BLUR_WEIGHT_SUM * BLUR_WEIGHT_SUM;
  uint32_t *sums = allocate(stride, sizeof *sums);
  for (ptrdiff_t y = 0; y < (ptrdiff_t)input.height; ++y) {
    for (ptrdiff_t i = 0; i < stride; ++i) {
      sums[i] = 0;
      for (int tap = -BLUR_RADIUS; tap <= BLUR_RADIUS; ++tap) {
        const ptrdiff_t row = clamp_index(y + tap, input.height);
        sums[i] += blur_weights[abs(tap)] * input.samples[row * stride + i];
      }
    }
    for (ptrdiff_t i = 0; i < stride; ++i) {
      uint32_t sum = divisor / 2;
      for (int tap = -BLUR_RADIUS; tap <= BLUR_RADIUS; ++tap) {
        const ptrdiff_t x = clamp_index(i / CHANNELS + tap, input.width);
        sum += blur_weights[abs(tap)] * sums[x * CHANNELS + i % CHANNELS];
      }
      output.samples[y * stride + i] = (uint16_t)(sum / divisor);
    }
  }
  free(sums);
}

size_t count_wrong_samples(image actual, image expected) {
  size_t wrong = 0;
  for (size_t i = 0; i < image_samples(actual); ++i) {
    wrong += abs(actual.samples[i] - expected.samples[i]) > 1;
  }
  return wrong;
}
