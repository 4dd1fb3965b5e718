// RUN: cpudev-cc %s --check=uninit --emit-llvm --print-after mark-for-checks -o /dev/null 2>&1 \
// RUN:   | sed '/^!/d' | FileCheck %s
// RUN: cpudev-cc %s --emit-llvm --print-after mark-for-checks -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=UNCHECKED --implicit-check-not=@cpudev.pin \
// RUN:     --implicit-check-not=@cpudev.undefined

// CHECK-DAG: [[OWN:@cpudev.checked[.0-9]*]] = {{.+}}\01\00\00\00\00\00\00\00own\00"
// CHECK-DAG: [[MAYBE:@cpudev.checked[.0-9]*]] = {{.+}}\00int maybe;\00maybe\00"

// CHECK-LABEL: define {{.+}} @variables(
// CHECK:       [[PINNED:%.+]] = call ptr @cpudev.pin(ptr %own, ptr addrspace(2) [[OWN]])
// CHECK:       @cpudev.check.fill_shadow({{.+}}, i64 16, i64 255)
// CHECK:       [[NONE:%.+]] = call i32 @cpudev.undefined{{.*}}(ptr addrspace(2) [[MAYBE]])
// CHECK:       store i32 [[NONE]], ptr %maybe
// CHECK:       getelementptr inbounds [4 x i32], ptr [[PINNED]]

// UNCHECKED: define {{.+}} @variables(
kernel void variables(global int *out, int at) {
  int own[4];
  int maybe;
  own[at] = maybe;
  out[0] = own[1];
}
