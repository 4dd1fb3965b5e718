// Multiplies each vector by a 4x4 matrix, and scales it to length one.
__kernel void transform(__global const float4 *in, __global float4 *out, __constant float4 *rows,
                        uint n) {
  uint i = get_global_id(0);
  if (i < n) {
    float4 v = in[i];
    out[i] =
        normalize((float4)(dot(rows[0], v), dot(rows[1], v), dot(rows[2], v), dot(rows[3], v)));
  }
}
