; RUN: not cpudev-opt --passes=check-features %s 2>&1 | FileCheck %s --check-prefix=REACHED
; RUN: cpudev-opt --passes=close-program,check-features %s | FileCheck %s --check-prefix=UNUSED

; REACHED: error: k.cl:3: 'f' takes 'p', but pipes are not supported
define spir_func void @f() "cpudev.absent-feature"="k.cl:3: 'f' takes 'p', but pipes are not supported" {
  ret void
}

; UNUSED: define spir_kernel void @k(
define spir_kernel void @k() {
  ret void
}
