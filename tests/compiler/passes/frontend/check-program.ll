; RUN: split-file %s %t
; RUN: cpudev-opt --passes=check-program %t/valid.ll | FileCheck %s --check-prefix=VALID
; RUN: not cpudev-opt --passes=check-program %t/undefined.ll 2>&1 | FileCheck %s --check-prefix=UNDEFINED
; RUN: not cpudev-opt --passes=check-program %t/unknown.ll 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; RUN: not cpudev-opt --passes=check-program %t/types.ll 2>&1 | FileCheck %s --check-prefix=TYPES
; RUN: not cpudev-opt --passes=check-program %t/indirect.ll 2>&1 | FileCheck %s --check-prefix=INDIRECT
; RUN: not cpudev-opt --passes=check-program %t/address.ll 2>&1 | FileCheck %s --check-prefix=ADDRESS
; RUN: not cpudev-opt --passes=check-program %t/table.ll 2>&1 | FileCheck %s --check-prefix=ADDRESS

;--- valid.ll
; Built-ins and LLVM's intrinsics need no definition, and the attribute `used` takes no address.
; VALID: define void @k(
@llvm.used = appending global [1 x ptr] [ptr @k], section "llvm.metadata"
declare float @"cpudev.builtin.sin(float)"(float)
define void @k(float %x) {
  %sine = call float @"cpudev.builtin.sin(float)"(float %x)
  %size = call float @llvm.fabs.f32(float %sine)
  call void asm "", ""()
  ret void
}

;--- undefined.ll
; A message has the names of the source.
; UNDEFINED: 'f(body)' is used in 'memset' but is not defined
declare void @"cl.f(body)"() "cpudev.name-in-source"="f(body)"
define void @memset.cl() "cpudev.name-in-source"="memset" {
  call void @"cl.f(body)"()
  ret void
}

;--- unknown.ll
; UNKNOWN: 'llvm.invented' is used in 'k' but is not defined
declare void @llvm.invented()
define void @k() {
  call void @llvm.invented()
  ret void
}

;--- types.ll
; TYPES: 'k' calls 'f' with other types than its definition has
define void @f() {
  ret void
}
define void @k() {
  call void @f(i32 1)
  ret void
}

;--- indirect.ll
; INDIRECT: 'k' calls through a pointer
define void @k(ptr %f) {
  call void %f()
  ret void
}

;--- address.ll
; ADDRESS: the address of 'f()' is taken
declare void @"cpudev.builtin.f()"() "cpudev.name-in-source"="f()"
define void @k(ptr %out) {
  store ptr @"cpudev.builtin.f()", ptr %out
  ret void
}

;--- table.ll
@table = constant [1 x ptr] [ptr @"f()"]
define void @"f()"() {
  ret void
}
