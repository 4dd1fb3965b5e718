// RUN: cpudev-cc %s --check --emit-llvm --print-after drop-marks -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=@cpudev.pin --implicit-check-not=@cpudev.undefined \
// RUN:     --implicit-check-not='!dbg'
// RUN: cpudev-cc %s --check -g --emit-llvm --print-after drop-marks -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=DEBUG

// CHECK-LABEL: define {{.+}} @variables(
// CHECK:       getelementptr inbounds [4 x i32], ptr %own

// DEBUG: define {{.+}} @variables({{.+}} !dbg
kernel void variables(global int *out, int at) {
  int own[4];
  int maybe;
  own[at] = maybe;
  out[0] = own[1];
}
