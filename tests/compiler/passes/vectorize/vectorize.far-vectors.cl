// RUN: cpudev-cc %s --target x86-64-v3 --width 8 --emit-llvm -o /dev/null \
// RUN:   --print-after vectorize 2>&1 | FileCheck %s

// Each lane's vector is stored from its register, with no way through the stack.
// CHECK-LABEL:   @columns.item{{.*}}.wide(
// CHECK-NOT:     alloca
// CHECK-COUNT-8: store <4 x float> {{.+}} addrspace(1)
// A mask needs a loop over the lanes.
// CHECK-LABEL:   @columns.item{{.*}}.masked(
// CHECK:         @llvm.cttz
kernel void columns(global float4 *out, global const float4 *in) {
  out[64 * get_global_id(0)] = in[get_global_id(0)];
}
