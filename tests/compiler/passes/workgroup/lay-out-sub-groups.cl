// RUN: cpudev-cc %s --target x86-64-v3 --emit-llvm --print-after lay-out-sub-groups -o /dev/null \
// RUN:   2>&1 | FileCheck %s --check-prefixes=CHECK,GENERIC
// RUN: cpudev-cc %s --target x86-64-v3 --emit-llvm --print-after lay-out-sub-groups -o /dev/null \
// RUN:   --launch-shape rank=2,local=8x4x1,length=2x2x1,many=0,offset=0,local-bytes= 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,SPECIALIZED

// CHECK:       @with.item({{.*}}) [[WITH:#[0-9]+]]
// GENERIC:     udiv i32 %local_id.0, %local_size.0
// SPECIALIZED: lshr i32 %local_id.0, 3
// CHECK:       and i32 %local_id.0, 15
kernel void with(global uint *a) { a[get_local_id(1)] = get_sub_group_local_id(); }

// CHECK: @without.item({{.*}}) [[WITHOUT:#[0-9]+]]
// CHECK: i32 %local_id.1 to i64
kernel void without(global uint *a) { a[get_local_id(1)] = get_max_sub_group_size(); }

// CHECK:     attributes [[WITH]] = {{.+}} "cpudev.flat"
// CHECK:     attributes [[WITHOUT]] =
// CHECK-NOT: "cpudev.flat"
