// A loop whose count diverges. A gang covers a small tile, whose points tend to escape together.

#define BAND 8

static inline int escape_count(float cx, float cy, uniform int limit) {
  float x = 0.0f, y = 0.0f;
  int count;
  for (count = 0; count < limit; count++) {
    if (x * x + y * y > 4.0f) {
      break;
    }
    float next = x * x - y * y + cx;
    // A point that has escaped does not need its old values.
    unmasked {
      y = 2.0f * x * y + cy;
      x = next;
    }
  }
  return count;
}

task void mandelbrot_band(uniform int counts[], uniform int width, uniform int height,
                          uniform float left, uniform float top, uniform float step,
                          uniform int limit) {
  uniform int first = taskIndex * BAND;
  foreach_tiled (py = first ... min(first + BAND, height), px = 0 ... width) {
    counts[py * width + px] = escape_count(left + px * step, top + py * step, limit);
  }
}

export void mandelbrot(uniform int counts[], uniform int width, uniform int height,
                       uniform float left, uniform float top, uniform float step,
                       uniform int limit) {
  launch[(height + BAND - 1) / BAND] mandelbrot_band(counts, width, height, left, top, step, limit);
}
