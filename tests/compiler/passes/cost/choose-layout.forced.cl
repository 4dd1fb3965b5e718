// Two work-items that each gather would be quicker one by one, but `--layout` overrides that.
// DEFINE: %{shape} = rank=1,local=0x0x0,length=2x1x1,many=0,offset=0,local-bytes=
// DEFINE: %{cc} = cpudev-cc %s --target x86-64-v3 --launch-shape=%{shape} --remarks -S -o /dev/null
// RUN: %{cc} 2>&1 | FileCheck %s --check-prefix=CHOSEN
// RUN: %{cc} --layout=rows 2>&1 | FileCheck %s --check-prefix=FORCED

// CHOSEN-NOT: has the layout
// CHOSEN:     too few work-items
// FORCED:     has the layout rows
kernel void gathers(global int *out, global const int *in) {
  const size_t id = get_global_id(0);
  out[id * 37] = in[in[in[id * 37]]];
}
