// A pointer in a struct shows its space only after inlining. The subroutine then gets a variant.
// RUN: cpudev-cc --target x86-64-v3 --emit-llvm -cl-std=CL3.0 %s -o %t.ll \
// RUN:   --print-after=specialize-subroutines 2>&1 | FileCheck %s --implicit-check-not='addrspace(4)'

typedef struct {
  float *values;
} view;

// CHECK: define internal void @scale{{[.0-9]*}}(ptr addrspace(1) {{.*}}) #[[FACTS:[0-9]+]]
__attribute__((noinline)) void scale(float *p, int n) {
  for (int i = 0; i < n; ++i) {
    p[i] = p[i] * p[i + n] + p[i + 2 * n] * p[i + 3 * n];
  }
}

void scale_view(const view *of, int n) { scale(of->values, n); }

// CHECK: attributes #[[FACTS]] = {{.*}}"cpudev.stage"="subroutine"
kernel void k(global float *a, int n) {
  const view whole = {a};
  scale_view(&whole, n);
}
