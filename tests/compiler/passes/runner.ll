; The wrapper prints and times the passes that it is asked to, and stops at a failure.
; RUN: split-file %s %t

; RUN: cpudev-opt --passes=make-items,resolve-queries --print-before=make-items \
; RUN:   --print-after=resolve-queries %t/plain.ll 2>&1 >/dev/null \
; RUN:   | FileCheck %s --check-prefix=PRINT --implicit-check-not='*** IR'
; PRINT: *** IR before make-items ***
; PRINT: define void @k(
; PRINT: *** IR after resolve-queries ***
; PRINT: store i64 %global_id.0

; RUN: cpudev-opt --passes=make-items,resolve-queries --time-passes %t/plain.ll 2>&1 >/dev/null \
; RUN:   | FileCheck %s --check-prefix=TIME
; TIME-DAG: %) make-items
; TIME-DAG: %) resolve-queries

; LLVM's passes can run between ours.
; RUN: cpudev-opt --passes='make-items,function(dce),resolve-queries' %t/plain.ll \
; RUN:   | FileCheck %s --check-prefix=MIXED --implicit-check-not=%unused
; MIXED: store i64 %global_id.0

; RUN: not cpudev-opt --passes=inline-calls,make-items --print-before=all %t/recursive.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=FAILURE --implicit-check-not=make-items
; FAILURE: *** IR before inline-calls ***
; FAILURE: error: the function 'k' calls itself

; RUN: not cpudev-opt --passes=make-item %t/plain.ll 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; UNKNOWN: error: unknown pass name 'make-item'

; RUN: not cpudev-opt --passes=prune %t/invalid.ll 2>&1 | FileCheck %s --check-prefix=INVALID
; INVALID: invalid.ll is not valid IR

;--- plain.ll
declare i64 @cpudev.global.id(i32)

define void @k(ptr addrspace(1) %out) "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  %unused = add i64 %id, 1
  store i64 %id, ptr addrspace(1) %out
  ret void
}

;--- recursive.ll
define void @k() "cpudev.stage"="kernel" {
  call void @k()
  ret void
}

;--- invalid.ll
define i32 @f() {
  %early = add i32 %late, 1
  %late = add i32 1, 1
  ret i32 %early
}
