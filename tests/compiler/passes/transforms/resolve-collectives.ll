; RUN: cpudev-opt --passes=make-items,resolve-collectives %s | FileCheck %s

; CHECK:      @any_size.item({{.*}}) [[ANY:#[0-9]+]]
; CHECK-NEXT: %sum = add i32 16, %item_index
define void @any_size(ptr addrspace(1) %a) #0 {
  %size = call i32 @cpudev.sub.group.size()
  %index = call i32 @cpudev.item.index()
  %sum = add i32 %size, %index
  store i32 %sum, ptr addrspace(1) %a
  ret void
}

; A kernel that only asks for the size stays free to take any layout.
; CHECK:      @required.item({{.*}}) [[REQUIRED:#[0-9]+]]
; CHECK-NEXT: store i32 8
define void @required(ptr addrspace(1) %a) #0 "cpudev.required-sub-group-size"="8" {
  %size = call i32 @cpudev.sub.group.size()
  store i32 %size, ptr addrspace(1) %a
  ret void
}

; CHECK:      @columns.item({{.*}}) [[COLUMNS:#[0-9]+]]
; CHECK-NEXT: [[OFFSET:%.+]] = mul i64 %item_capacity, 8
; CHECK-NEXT: [[COLUMN:%.+]] = getelementptr inbounds i8, ptr %item_memory, i64 [[OFFSET]]
; CHECK-NEXT: store i32 1, ptr [[COLUMN]]
define void @columns() #0 {
  %column = call ptr @cpudev.group.column(i32 1)
  store i32 1, ptr %column
  ret void
}

; CHECK: attributes [[ANY]] = {{.+}} "cpudev.sub-group-size"="16"
; CHECK: attributes [[REQUIRED]] = {{.+}} "cpudev.stage"="item" }
; CHECK: attributes [[COLUMNS]] = {{.+}} "cpudev.item-memory-size"="16" {{.*}}"cpudev.stage"="item" }

declare i32 @cpudev.sub.group.size()
declare i32 @cpudev.item.index()
declare ptr @cpudev.group.column(i32)
attributes #0 = { "cpudev.stage"="kernel" }
