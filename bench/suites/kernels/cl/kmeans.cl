// The nearest centre to each point.
__kernel void kmeans(__global const float *points, __global const float *centres,
                     __global int *nearest, int count, int clusters, int features) {
  int p = get_global_id(0);
  if (p >= count) {
    return;
  }
  float least = FLT_MAX;
  int best = 0;
  for (int c = 0; c < clusters; c++) {
    float sum = 0.0f;
    for (int f = 0; f < features; f++) {
      float d = points[p * features + f] - centres[c * features + f];
      sum += d * d;
    }
    if (sum < least) {
      least = sum;
      best = c;
    }
  }
  nearest[p] = best;
}
