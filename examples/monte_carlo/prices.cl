float uniform(uint *state) {
  *state = *state * 1664525 + 1013904223;
  return ((*state >> 8) + 1) * 0x1p-24f;
}

// Each work-item follows a share's price through a year of weekly random steps.
kernel void simulate(global float *prices, float start, float volatility) {
  uint state = get_global_id(0) * 2654435761u;
  float sum = 0;
  for (int week = 0; week < 52; ++week) {
    const float radius = sqrt(-2 * log(uniform(&state)));
    sum += radius * cos(2 * M_PI_F * uniform(&state));
  }
  prices[get_global_id(0)] = start * exp(volatility * (sum / sqrt(52.0f) - volatility / 2));
}
