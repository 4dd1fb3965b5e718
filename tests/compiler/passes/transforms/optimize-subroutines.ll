; RUN: cpudev-opt --passes=make-items,resolve-queries,optimize-subroutines %s | FileCheck %s

declare i64 @cpudev.global.id(i32) memory(none)

; It is simplified, and keeps its name. Its callers learn what it does with memory.
; CHECK: Function Attrs: {{.*}}memory(argmem: write)
; CHECK-NEXT: define internal void @writes_id({{.*}}, ptr nocapture %to)
; CHECK-NEXT: store i64 %global_id.1, ptr %to
define void @writes_id(ptr %to) "cpudev.stage"="subroutine" {
  %id = call i64 @cpudev.global.id(i32 1)
  %same = add i64 %id, 0
  store i64 %same, ptr %to
  ret void
}

; A pointer that it loads may lead anywhere, and one that it stores is captured.
; CHECK: Function Attrs: {{.*}}memory(write, argmem: readwrite
; CHECK-NEXT: define internal void @links({{.*}}, ptr nocapture %holder, ptr %stored)
define void @links(ptr %holder, ptr %stored) "cpudev.stage"="subroutine" {
  %place = load ptr, ptr %holder
  store ptr %stored, ptr %place
  ret void
}

; A pointer that a select chooses still counts as its arguments' memory.
; CHECK: Function Attrs: {{.*}}memory(argmem: readwrite)
; CHECK-NEXT: @chooses({{.*}}, ptr nocapture readonly %one, ptr nocapture readonly %other, ptr nocapture %to,
define void @chooses(ptr %one, ptr %other, ptr %to, i1 %first) "cpudev.stage"="subroutine" {
  %from = select i1 %first, ptr %one, ptr %other
  %value = load i32, ptr %from
  store i32 %value, ptr %to
  ret void
}

; A field is passed down only if it is used, at any depth.
; CHECK-LABEL: define internal void @passes_on(
; CHECK-NEXT: call void @writes_id(i64 poison, i64 %global_id.1, i64 poison, i32 poison,
define void @passes_on(ptr %to) "cpudev.stage"="subroutine" {
  call void @writes_id(ptr %to)
  ret void
}

; CHECK-LABEL: @k.item(
; CHECK: call void @passes_on(i64 poison, i64 %global_id.1, i64 poison, i32 poison,
define void @k() "cpudev.stage"="kernel" {
  %variable = alloca i64
  call void @passes_on(ptr %variable)
  call void @links(ptr %variable, ptr %variable)
  call void @chooses(ptr %variable, ptr %variable, ptr %variable, i1 true)
  ret void
}
