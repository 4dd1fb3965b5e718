/* The same job with OpenMP, for comparison. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>

enum { PATHS = 1 << 18, BINS = 8 };
static float prices[PATHS], high[PATHS];

static float uniform(uint32_t *state) {
  *state = *state * 1664525 + 1013904223;
  return (float)((*state >> 8) + 1) * 0x1p-24F;
}

static float simulate(uint32_t path, float start, float volatility) {
  uint32_t state = path * 2654435761U;
  float sum = 0;
  for (int week = 0; week < 52; ++week) {
    const float radius = sqrtf(-2 * logf(uniform(&state)));
    sum += radius * cosf(2 * (float)M_PI * uniform(&state));
  }
  return start * expf(volatility * (sum / sqrtf(52) - volatility / 2));
}

int main(void) {
#pragma omp parallel for
  for (int i = 0; i < PATHS; ++i) {
    prices[i] = simulate(i, 100, 0.3F);
  }

  double sum = 0;
  long bins[BINS] = {0};
#pragma omp parallel for reduction(+ : sum, bins)
  for (int i = 0; i < PATHS; ++i) {
    sum += prices[i];
    ++bins[prices[i] < 25 * BINS ? (int)prices[i] / 25 : BINS - 1];
  }

  long kept = 0;
#pragma omp parallel for reduction(inscan, + : kept)
  for (int i = 0; i < PATHS; ++i) {
    kept += prices[i] > 150;
#pragma omp scan inclusive(kept)
    if (prices[i] > 150) {
      high[kept - 1] = prices[i];
    }
  }
  printf("mean %.1f, %.1f%% from 75 to 100, %.1f%% above 150, the first %.1f\n", sum / PATHS,
         100.0 * (double)bins[3] / PATHS, 100.0 * (double)kept / PATHS, high[0]);
  return 0;
}
