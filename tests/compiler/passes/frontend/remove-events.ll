; RUN: cpudev-opt --passes=remove-events %s | FileCheck %s

; The call that makes an event stays. Nothing stores, loads or chooses the event.
; CHECK-LABEL: @events(
; CHECK-NEXT: call target("spirv.Event") @copy()
; CHECK-NEXT: call void @wait(target("spirv.Event") zeroinitializer)
; CHECK-NEXT: ret void
define void @events(ptr %variable, i1 %first) {
  %made = call target("spirv.Event") @copy()
  store target("spirv.Event") %made, ptr %variable
  %loaded = load target("spirv.Event"), ptr %variable
  %chosen = select i1 %first, target("spirv.Event") %made, target("spirv.Event") %loaded
  call void @wait(target("spirv.Event") %chosen)
  ret void
}

; Other values stay.
; CHECK-LABEL: @numbers(
; CHECK-NEXT: store i64
; CHECK-NEXT: load i64
define i64 @numbers(ptr %variable, i64 %made) {
  store i64 %made, ptr %variable
  %loaded = load i64, ptr %variable
  ret i64 %loaded
}

declare target("spirv.Event") @copy()
declare void @wait(target("spirv.Event"))
