// Only a vector that is known to start at an aligned local id needs no check and no second form.
// DEFINE: %{forms} = cpudev-cc %s --target x86-64-v3 --width 8 --emit-llvm -o /dev/null \
// DEFINE:   --print-after vectorize
// RUN: %{forms} --launch-shape rank=1,local=64x1x1,length=32x1x1,many=0,offset=0,local-bytes= 2>&1 \
// RUN:   | grep -o '^define [^(]*(' | FileCheck %s --implicit-check-not=.masked
// RUN: %{forms} 2>&1 | grep ^define | FileCheck %s --check-prefix=GENERIC

// CHECK:   @tiles.{{.*}}.wide(
// GENERIC: @tiles.{{.*}}.masked(
kernel void tiles(global float *out, global const float *in) {
  const uint id = get_local_id(0);
  out[id % 16 + id / 16 * 100] = in[(id + 24) % 32];
}

// CHECK: @blocks.{{.*}}.wide(
kernel void blocks(global float *out, global const float *in) {
  const uint id = get_local_id(0);
  out[id] = in[id / 8 * 256 + id % 8];
}

// CHECK: @shifted.{{.*}}.masked(
kernel void shifted(global float *out, global const float *in) {
  out[get_local_id(0)] = in[((uint)get_local_id(0) + 3) % 32];
}

// CHECK: @uneven.{{.*}}.masked(
kernel void uneven(global float *out, global const float *in) {
  out[get_local_id(0)] = in[(uint)get_local_id(0) % 20];
}
