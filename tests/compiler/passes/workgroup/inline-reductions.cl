// RUN: cpudev-cc %s -cl-std=CL3.0 --target x86-64-v3 --emit-llvm -o - \
// RUN:   | FileCheck %s --check-prefix=GENERIC
// RUN: cpudev-cc %s -cl-std=CL3.0 --target x86-64-v3 --emit-llvm -o - \
// RUN:   --launch-shape rank=1,local=256x1x1,length=2x1x1,many=0,offset=0,local-bytes= \
// RUN:   | FileCheck %s --check-prefix=KNOWN --implicit-check-not=@cpudev.column.reduce

// GENERIC: call {{.*}}@cpudev.column.reduce_add.float(
// KNOWN:   fadd <16 x float>
// KNOWN:   call {{.*}}@cpudev.column.scan_inclusive_add.float(
kernel void sums(global float *a) {
  const size_t id = get_global_id(0);
  a[id] = work_group_scan_inclusive_add(work_group_reduce_add(a[id]));
}
