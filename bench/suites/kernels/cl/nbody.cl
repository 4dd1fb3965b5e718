// A body is its position, with its mass in w.
__kernel void nbody(__global const float4 *bodies, __global float4 *accelerations, int n,
                    float softening) {
  int i = get_global_id(0);
  float4 self = bodies[i];
  float3 sum = (float3)(0.0f);
  for (int j = 0; j < n; j++) {
    float4 other = bodies[j];
    float3 d = other.xyz - self.xyz;
    float inverse = rsqrt(dot(d, d) + softening);
    sum += d * (other.w * inverse * inverse * inverse);
  }
  accelerations[i] = (float4)(sum, 0.0f);
}
