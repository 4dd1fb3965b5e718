// RUN: cpudev-cc %s --target x86-64-v3 --sub-group-size=32 --emit-llvm -o - | FileCheck %s

// Each record ends in the kernel's size, its required size, and its required count.

uint size(void) { return get_max_sub_group_size(); }

// CHECK: ptr @through_helper, {{.+}}, i32 32, i32 0, i64 0 }
kernel void through_helper(global uint *out) { *out = size(); }

// CHECK: ptr @without, {{.+}}, i32 0, i32 0, i64 0 }
kernel void without(global uint *out) { *out = get_local_size(0); }

// CHECK: ptr @required, {{.+}}, i32 8, i32 8, i64 0 }
__attribute__((intel_reqd_sub_group_size(8))) kernel void required(global uint *out) { *out = 1; }
