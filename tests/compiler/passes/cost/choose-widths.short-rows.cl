// In a launch of two axes, rows may be too short for the widest form.
// DEFINE: %{rest} = many=0,offset=0,local-bytes=
// DEFINE: %{cc} = cpudev-cc %s --target x86-64-v3 --emit-llvm -o /dev/null --layout rows \
// DEFINE:   --print-after choose-widths
// RUN: %{cc} --kernel horner --launch-shape=rank=2,local=0x0x0,length=16x32x1,%{rest} 2>&1 \
// RUN:   | FileCheck %s --check-prefix=KNOWN
// RUN: %{cc} --kernel horner --launch-shape=rank=2,local=0x0x0,length=32x32x1,%{rest} 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WAITS
// RUN: %{cc} --kernel horner --launch-shape=rank=1,local=0x0x0,length=32x1x1,%{rest} 2>&1 \
// RUN:   | FileCheck %s --check-prefix=USUAL
// RUN: %{cc} --kernel columns --launch-shape=rank=2,local=0x0x0,length=32x32x1,%{rest} 2>&1 \
// RUN:   | FileCheck %s --check-prefix=USUAL

// KNOWN: "cpudev.masked-lanes"="8" {{.*}} "cpudev.wide-lanes"="16"
// WAITS: "cpudev.masked-lanes"="32" {{.*}} "cpudev.wide-lanes"="64"
// USUAL: "cpudev.masked-lanes"="8" {{.*}} "cpudev.wide-lanes"="64"
kernel void horner(global float *values, constant float *terms, int count) {
  global float *own = values + get_global_id(0) + get_global_size(0) * get_global_id(1);
  float sum = 0;
  for (int k = 0; k < count; ++k) {
    sum = sum * *own + terms[k];
  }
  *own = sum;
}

// Each step would be several masked loads.
kernel void columns(global float *values, int count) {
  global float *own = values + get_global_id(0) + get_global_size(0) * get_global_id(1);
  float sum = 0;
  for (int k = 0; k < count; ++k) {
    sum += own[k * 4096];
  }
  *own = sum;
}
