// The metadata is left out, since it holds this text.
// RUN: cpudev-cc %s --check=uninit --emit-llvm --print-after check-uninit -o /dev/null 2>&1 \
// RUN:   | sed '/^!/d' | FileCheck %s \
// RUN:     --implicit-check-not='call void @cpudev.check.use_undefined'

// CHECK-DAG: [[MAYBE:@cpudev.checked[.0-9]*]] = {{.+}}\00int maybe;\00maybe\00"
// CHECK-DAG: [[BRANCH:@cpudev.checked[.0-9]*]] = {{.+}} c"\00\02\00\00{{.+}}\00if (maybe) {\00\00"

// CHECK-LABEL: define {{.+}} @branches(
// CHECK:       call void @cpudev.check.use_undefined({{.+}} [[BRANCH]], {{.+}} [[MAYBE]])
kernel void branches(global int *out, int is_set) {
  int maybe;
  if (is_set) {
    maybe = 1;
  }
  if (maybe) {
    out[0] = 1;
  }
}

// CHECK-LABEL: define {{.+}} @copies(
// CHECK:       call i64 @cpudev.check.load_shadow({{.+}} [[READ:@cpudev.checked[.0-9]*]],
// CHECK:       call i64 @cpudev.check.store_shadow(
// CHECK:       call void @cpudev.check.use_undefined({{.+}} [[READ]])
kernel void copies(global int *out, global const int *in) { *out = *in; }

// CHECK-LABEL: define {{.+}} @stores_a_constant(
// CHECK:       call i64 @cpudev.check.store_shadow({{.+}}, i64 4, i64 0)
kernel void stores_a_constant(global int *out) { *out = 1; }
