// Horner's rule, highest power first.
__kernel void polynomial(__global const float *x, __constant float *coefficients, int count,
                         __global float *y) {
  size_t i = get_global_id(0);
  float sum = 0.0f;
  for (int k = 0; k < count; k++) {
    sum = sum * x[i] + coefficients[k];
  }
  y[i] = sum;
}
