// Transcendental functions, from ISPC's default library.
#include "tasks.isph"

// The normal distribution, by formula 26.2.17 of Abramowitz and Stegun.
static inline float normal_cdf(float d) {
  float k = 1.0f / (1.0f + 0.2316419f * abs(d));
  float series =
      k * (0.31938153f +
           k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
  float tail = 0.39894228f * exp(-0.5f * d * d) * series;
  return d > 0.0f ? 1.0f - tail : tail;
}

task void price_options(const uniform float price[], const uniform float strike[],
                        const uniform float years[], uniform float call[], uniform float put[],
                        uniform float rate, uniform float volatility, uniform int n) {
  foreach (i = share_begin(n, taskIndex, taskCount) ... share_begin(n, taskIndex + 1, taskCount)) {
    float s = price[i], x = strike[i], t = years[i];
    float spread = volatility * sqrt(t);
    float d1 = (log(s / x) + (rate + 0.5f * volatility * volatility) * t) / spread;
    float d2 = d1 - spread;
    float discounted = x * exp(-rate * t);
    call[i] = s * normal_cdf(d1) - discounted * normal_cdf(d2);
    put[i] = discounted * normal_cdf(-d2) - s * normal_cdf(-d1);
  }
}

export void black_scholes(const uniform float price[], const uniform float strike[],
                          const uniform float years[], uniform float call[], uniform float put[],
                          uniform float rate, uniform float volatility, uniform int n) {
  launch[task_count()] price_options(price, strike, years, call, put, rate, volatility, n);
}
