; RUN: cpudev-opt --passes=prune %s | FileCheck %s --implicit-check-not=unused

; What an entry reaches stays, and becomes internal.
; CHECK: @table = internal constant
@table = constant i32 1
@unused_table = constant i32 2

; A function other than an entry loses the parameter that it ignores.
; CHECK: define internal i32 @helper()
define i32 @helper(i32 %unused) {
  %value = load i32, ptr @table
  ret i32 %value
}

define void @unused_region() "cpudev.stage"="region" {
  ret void
}

; An entry stays although nothing calls it, and keeps its type.
; CHECK: define internal i32 @entry(ptr %state, i64 %first, i64 %end)
define internal i32 @entry(ptr %state, i64 %first, i64 %end) "cpudev.stage"="entry" {
  %result = call i32 @helper(i32 0)
  ret i32 %result
}
