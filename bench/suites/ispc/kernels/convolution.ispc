// A stencil. Only a row's ends clamp their columns, so the rest of it loads whole vectors.

#define BAND 8

static inline void convolve_span(const uniform float image[], uniform float out[],
                                 const uniform float filter[], uniform int width,
                                 uniform int height, uniform int radius, uniform int y,
                                 uniform int begin, uniform int end, uniform bool clamps) {
  foreach (x = begin ... end) {
    float sum = 0.0f;
    uniform int tap = 0;
    for (uniform int dy = -radius; dy <= radius; dy++) {
      const uniform float *uniform row = image + clamp(y + dy, 0, height - 1) * width;
      for (uniform int dx = -radius; dx <= radius; dx++) {
        if (clamps) {
          sum += row[clamp(x + dx, 0, width - 1)] * filter[tap++];
        } else {
          sum += row[x + dx] * filter[tap++];
        }
      }
    }
    out[y * width + x] = sum;
  }
}

task void convolve_band(const uniform float image[], uniform float out[],
                        const uniform float filter[], uniform int width, uniform int height,
                        uniform int radius) {
  uniform int left = min(radius, width);
  uniform int right = max(width - radius, left);
  uniform int first = taskIndex * BAND;
  for (uniform int y = first; y < min(first + BAND, height); y++) {
    convolve_span(image, out, filter, width, height, radius, y, 0, left, true);
    convolve_span(image, out, filter, width, height, radius, y, left, right, false);
    convolve_span(image, out, filter, width, height, radius, y, right, width, true);
  }
}

export void convolution(const uniform float image[], uniform float out[],
                        const uniform float filter[], uniform int width, uniform int height,
                        uniform int radius) {
  launch[(height + BAND - 1) / BAND] convolve_band(image, out, filter, width, height, radius);
}
