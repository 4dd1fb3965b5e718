// Groups of 4 x 4 x 4 whose work-items are numbered in order run as one flat row.
// DEFINE: %{shape} = rank=3,local=4x4x4,length=1x1x32,many=1,offset=0,local-bytes=
// DEFINE: %{cc} = cpudev-cc %s --launch-shape=%{shape} --remarks --emit-llvm -o /dev/null
// RUN: %{cc} --target x86-64-v3 2>&1 | FileCheck %s
// RUN: %{cc} --target x86-64-v4 2>&1 | FileCheck %s

#define ID (get_global_id(0) + 4 * get_global_id(1) + 16 * get_global_id(2))

// The loop that is kept for short rows must not count, even once it is unrolled.
// CHECK-DAG: 'checksum': has the layout flat
kernel void checksum(global const uchar *in, uint length, constant uint *table, global uint *out) {
  global const uchar *row = in + ID * length;
  uint sum = 1;
  for (uint i = 0; i < length; ++i) {
    sum = table[(sum ^ row[i]) & 0xFF] ^ (sum >> 8);
  }
  out[ID] = sum;
}

// Fused groups are estimated a little quicker, which is not enough to reorder the work-items.
// CHECK-DAG: 'prefix_sums': has the layout flat
kernel void prefix_sums(global int *values) {
  local int sums[64];
  const int id = ID;
  const int own = get_local_id(0) + 4 * get_local_id(1) + 16 * get_local_id(2);
  sums[own] = values[id];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int distance = 1; distance < 64; distance *= 2) {
    const int earlier = own >= distance ? sums[own - distance] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[own] += earlier;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  values[id] = sums[own];
}
