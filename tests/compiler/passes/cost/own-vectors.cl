// RUN: cpudev-cc %s --target x86-64-v4 --remarks -S -o /dev/null 2>&1 | FileCheck %s

// One chain of dependent instructions leaves the vector units idle, so four items share them.
// CHECK: kernel 'one_chain': vectorized, 4 work-items wide
kernel void one_chain(global uint16 *values, int rounds) {
  uint16 x = values[get_global_id(0)];
  for (int round = 0; round < rounds; ++round) {
    x = rotate(x, 7) + round;
  }
  values[get_global_id(0)] = x;
}

// CHECK: kernel 'four_chains': scalar, because its own vector types fill the registers
kernel void four_chains(global uint16 *values, int rounds) {
  global uint16 *own = values + 4 * get_global_id(0);
  uint16 a = own[0], b = own[1], c = own[2], d = own[3];
  for (int round = 0; round < rounds; ++round) {
    a = rotate(a, 7) + round;
    b = rotate(b, 9) + round;
    c = rotate(c, 11) + round;
    d = rotate(d, 13) + round;
  }
  own[0] = a ^ b ^ c ^ d;
}

// Two items would share a register, and one would often wait for the other.
// CHECK: kernel 'diverging': scalar, because its own vector types fill the registers
kernel void diverging(global float8 *values, global const int *rounds) {
  float8 x = values[get_global_id(0)];
  for (int left = rounds[get_global_id(0)]; left > 0; --left) {
    x = x * x + 0.1f;
  }
  values[get_global_id(0)] = x;
}

// At 64 items the two vectors would fill all 32 registers, and a rotation needs one more.
// CHECK: kernel 'rotating': vectorized, 32 work-items wide
kernel void rotating(global float4 *values, global const float4 *steps, int rounds) {
  float4 x = values[get_global_id(0)], y = steps[get_global_id(0)];
  for (int round = 0; round < rounds; ++round) {
    x = x.yzwx + y;
    y = y.wzyx - x;
  }
  values[get_global_id(0)] = x + y;
}

// The chain is too long for the CPU to overlap several items' by itself.
// CHECK: kernel 'long_chain': vectorized
kernel void long_chain(global float16 *values) {
  values[get_global_id(0)] = pow(values[get_global_id(0)], 2.2f);
}
