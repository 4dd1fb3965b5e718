// With rows on axis 1, the groups follow one another on the axis where their data lies closest.
// DEFINE: %{shape} = rank=2,local=2x16x1,length=32x32x1,many=1,offset=0,local-bytes=
// DEFINE: %{cc} = cpudev-cc %s --target x86-64-v3 --launch-shape=%{shape} --layout rows:1 \
// DEFINE:   --emit-llvm -o /dev/null --print-after choose-layout
// RUN: %{cc} --kernel close_on_0 2>&1 | FileCheck %s --check-prefix=LAUNCH
// RUN: %{cc} --kernel close_on_1 2>&1 | FileCheck %s --check-prefix=OWN
// RUN: %{cc} --kernel any_pitch 2>&1 | FileCheck %s --check-prefix=OWN

// LAUNCH:  "cpudev.groups-in-launch-order" {{.*}} "cpudev.vector-axis"="1"
// OWN-NOT: "cpudev.groups-in-launch-order"
// OWN:     "cpudev.vector-axis"="1"

kernel void close_on_0(global float *out) {
  const int row = get_group_id(1) * 2 + get_local_id(0);
  const int column = get_group_id(0) * 16 + get_local_id(1);
  out[row * 4096 + column] = 1;
}

kernel void close_on_1(global float *out) {
  const int row = get_group_id(0) * 2 + get_local_id(0);
  const int column = get_group_id(1) * 16 + get_local_id(1);
  out[row * 4096 + column] = 1;
}

kernel void any_pitch(global float *out, int pitch) {
  out[get_global_id(0) * pitch + get_global_id(1)] = get_local_id(0);
}
