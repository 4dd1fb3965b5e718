// The passes together turn a kernel over work-items into vector code, unless it is not optimised.
// RUN: cpudev-cc --target x86-64-v3 --emit-llvm %s -o - | FileCheck %s --check-prefix=VECTOR
// RUN: cpudev-cc --target x86-64-v3 --emit-llvm -cl-opt-disable %s -o - \
// RUN:   | FileCheck %s --check-prefix=SCALAR --implicit-check-not='x float>'

// VECTOR: fadd <{{[0-9]+}} x float>
// SCALAR: fadd float
kernel void add(global float *sum, global const float *term) {
  sum[get_global_id(0)] += term[get_global_id(0)];
}
