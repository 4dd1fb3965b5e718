// A kernel that is vectorized along its own loop also gets a wide form, for when the loop is short.
// DEFINE: %{shape} = rank=1,local=0x0x0,length=32x1x1,many=0,offset=0,local-bytes=
// DEFINE: %{cc} = cpudev-cc %s --target x86-64-v3 --emit-llvm -o /dev/null
// DEFINE: %{facts} = %{cc} --print-after choose-widths
// RUN: %{facts} --launch-shape=%{shape} --kernel sum 2>&1 | FileCheck %s --check-prefix=BOTH
// RUN: %{facts} --kernel sum 2>&1 | FileCheck %s --check-prefix=ONE
// RUN: %{facts} --launch-shape=%{shape} --kernel uneven 2>&1 | FileCheck %s --check-prefix=ONE
// RUN: %{facts} --launch-shape=%{shape} --kernel scale 2>&1 | FileCheck %s --check-prefix=ONE
// RUN: %{cc} --launch-shape=%{shape} --kernel sum --print-after build-entries 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ENTRY

// BOTH: "cpudev.along-own-loop" {{.*}} "cpudev.wide-lanes"="8"
// ONE:  "cpudev.along-own-loop" {{.*}} "cpudev.stage"="region" "denormal

// The entry chooses by the count. A few long work-items may still each get a thread.
// ENTRY:     define {{.*}} @sum.axis0(
// ENTRY:     icmp ult i32 %{{.*}}, 32
// ENTRY-NOT: "cpudev.vector-items"
kernel void sum(global const uint *in, global uint *out, uint steps) {
  const size_t first = get_global_id(0) * steps;
  uint total = 0;
  for (size_t i = first; i < first + steps; ++i) {
    total += in[i];
  }
  out[get_global_id(0)] = total;
}

kernel void uneven(global const uint *in, global uint *out, uint steps) {
  const size_t id = get_global_id(0);
  uint total = 0;
  for (size_t i = 0; i < id; ++i) {
    total += in[id * steps + i];
  }
  out[id] = total;
}

kernel void scale(global uint *out, uint steps) {
  for (size_t i = 0; i < steps; ++i) {
    out[get_global_id(0) * steps + i] *= 3;
  }
}
