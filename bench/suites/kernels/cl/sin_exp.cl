// A damped oscillation.
__kernel void sin_exp(__global const float *t, __global float *y, float frequency, float decay) {
  size_t i = get_global_id(0);
  y[i] = sin(frequency * t[i]) * exp(-decay * t[i]);
}
