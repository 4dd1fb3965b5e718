; RUN: cpudev-opt --passes=guard-divisions %s | FileCheck %s

; A signed division divides by neither 0 nor -1, and negates for the latter.
; CHECK-LABEL: @signed(
; CHECK: [[D:%.+]] = freeze i32 %d
; CHECK: [[NEXT:%.+]] = add i32 [[D]], 1
; CHECK: [[RISKY:%.+]] = icmp ule i32 [[NEXT]], 1
; CHECK: [[SAFE:%.+]] = select i1 [[RISKY]], i32 1, i32 [[D]]
; CHECK: [[Q:%.+]] = sdiv i32 %x, [[SAFE]]
; CHECK-DAG: [[NEGATED:%.+]] = sub i32 0, %x
; CHECK-DAG: [[MINUS_ONE:%.+]] = icmp eq i32 [[D]], -1
; CHECK: select i1 [[MINUS_ONE]], i32 [[NEGATED]], i32 [[Q]]
define i32 @signed(i32 %x, i32 %d) {
  %q = sdiv i32 %x, %d
  ret i32 %q
}

; The remainder by 1 is that by -1.
; CHECK-LABEL: @remainder(
; CHECK: [[SAFE:%.+]] = select i1 %{{.+}}, i32 1,
; CHECK: [[R:%.+]] = srem i32 %x, [[SAFE]]
; CHECK-NEXT: ret i32 [[R]]
define i32 @remainder(i32 %x, i32 %d) {
  %r = srem i32 %x, %d
  ret i32 %r
}

; An unsigned division traps only for zero.
; CHECK-LABEL: @unsigned(
; CHECK: [[D:%.+]] = freeze i32 %d
; CHECK: [[ZERO:%.+]] = icmp eq i32 [[D]], 0
; CHECK: [[SAFE:%.+]] = select i1 [[ZERO]], i32 1, i32 [[D]]
; CHECK: udiv i32 %x, [[SAFE]]
define i32 @unsigned(i32 %x, i32 %d) {
  %q = udiv i32 %x, %d
  ret i32 %q
}

; The constant -1 traps for the least dividend.
; CHECK-LABEL: @by_minus_one(
; CHECK: sub i32 0, %x
define i32 @by_minus_one(i32 %x) {
  %q = sdiv i32 %x, -1
  ret i32 %q
}

; Other constants do not.
; CHECK-LABEL: @by_minus_two(
; CHECK-NEXT: sdiv i32 %x, -2
; CHECK-NEXT: ret
define i32 @by_minus_two(i32 %x) {
  %q = sdiv i32 %x, -2
  ret i32 %q
}
