// RUN: cpudev-cc %s --target x86-64-v4 --remarks -S -o /dev/null 2>&1 | FileCheck %s

// Short code takes four registers of work-items, unless their values would spill.
#define SUM(of) (of(0) + of(1) + of(2) + of(3) + of(4) + of(5) + of(6) + of(7) + of(8))
#define TAP(i) in[get_global_id(0) + i]
#define WEIGHTED(i) TAP(i) * weights[i]
#define SQUARED(i) TAP(i) * TAP(i)

// CHECK: kernel 'uses_once': vectorized, 64 work-items wide
kernel void uses_once(global const float *in, global const float *weights, global float *out) {
  out[get_global_id(0)] = SUM(WEIGHTED);
}

// CHECK: kernel 'uses_twice': vectorized, 32 work-items wide
kernel void uses_twice(global const float *in, global const float *weights, global float *out) {
  out[get_global_id(0)] = SUM(WEIGHTED) + SUM(SQUARED);
}
