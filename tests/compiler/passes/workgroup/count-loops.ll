; RUN: cpudev-opt --passes=make-items,resolve-queries,split-barriers,count-loops %s | FileCheck %s

declare i64 @cpudev.global.id(i32)

; The guard keeps out a work-item whose end wraps.
; CHECK-LABEL: @guarded.item(
; CHECK:       [[STEP:%[0-9]+]] = phi i32 {{.*}}[ 0, %
; CHECK:       [[NEXT:%[0-9]+]] = add nuw i32 [[STEP]], 1
; CHECK-NEXT:  [[MORE:%[0-9]+]] = icmp ult i32 [[NEXT]], %n
; CHECK-NEXT:  br i1 [[MORE]], label %loop
define void @guarded(ptr addrspace(1) %a, i32 %n) #0 {
entry:
  %wide = call i64 @cpudev.global.id(i32 0)
  %id = trunc i64 %wide to i32
  %first = mul i32 %id, %n
  %end = add i32 %first, %n
  %runs = icmp ult i32 %first, %end
  br i1 %runs, label %loop, label %done
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %place = getelementptr i32, ptr addrspace(1) %a, i32 %i
  store volatile i32 %i, ptr addrspace(1) %place
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The end cannot wrap, and the length is positive.
; CHECK-LABEL: @signed.item(
; CHECK:       [[STEP:%[0-9]+]] = phi i32 {{.*}}[ 0, %
; CHECK:       [[NEXT:%[0-9]+]] = add nuw i32 [[STEP]], 1
; CHECK-NEXT:  [[MORE:%[0-9]+]] = icmp ult i32 [[NEXT]], %n
; CHECK-NEXT:  br i1 [[MORE]], label %loop
define void @signed(ptr addrspace(1) %a, i32 %n) #0 {
entry:
  %wide = call i64 @cpudev.global.id(i32 0)
  %id = trunc i64 %wide to i32
  %first = mul i32 %id, %n
  %end = add nsw i32 %first, %n
  %runs = icmp sgt i32 %n, 0
  br i1 %runs, label %loop, label %done
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %place = getelementptr i32, ptr addrspace(1) %a, i32 %i
  store volatile i32 %i, ptr addrspace(1) %place
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}

; If the end wraps, the loop runs once.
; CHECK-LABEL: @may_wrap.item(
; CHECK:       br i1 %more
define void @may_wrap(ptr addrspace(1) %a, i32 %n) #0 {
entry:
  %wide = call i64 @cpudev.global.id(i32 0)
  %id = trunc i64 %wide to i32
  %first = mul i32 %id, %n
  %end = add i32 %first, %n
  %runs = icmp ne i32 %n, 0
  br i1 %runs, label %loop, label %done
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %place = getelementptr i32, ptr addrspace(1) %a, i32 %i
  store volatile i32 %i, ptr addrspace(1) %place
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The same, as the flag is not that of the comparison.
; CHECK-LABEL: @other_sign.item(
; CHECK:       br i1 %more
define void @other_sign(ptr addrspace(1) %a, i32 %n) #0 {
entry:
  %wide = call i64 @cpudev.global.id(i32 0)
  %id = trunc i64 %wide to i32
  %first = mul i32 %id, %n
  %end = add nsw i32 %first, %n
  %runs = icmp sgt i32 %n, 0
  br i1 %runs, label %loop, label %done
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %place = getelementptr i32, ptr addrspace(1) %a, i32 %i
  store volatile i32 %i, ptr addrspace(1) %place
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}

; With a negative length, the loop runs once.
; CHECK-LABEL: @may_be_negative.item(
; CHECK:       br i1 %more
define void @may_be_negative(ptr addrspace(1) %a, i32 %n) #0 {
entry:
  %wide = call i64 @cpudev.global.id(i32 0)
  %id = trunc i64 %wide to i32
  %first = mul i32 %id, %n
  %end = add nsw i32 %first, %n
  %runs = icmp ne i32 %n, 0
  br i1 %runs, label %loop, label %done
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %place = getelementptr i32, ptr addrspace(1) %a, i32 %i
  store volatile i32 %i, ptr addrspace(1) %place
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The length differs between work-items.
; CHECK-LABEL: @uneven.item(
; CHECK:       br i1 %more
define void @uneven(ptr addrspace(1) %a, i32 %n) #0 {
entry:
  %wide = call i64 @cpudev.global.id(i32 0)
  %id = trunc i64 %wide to i32
  %first = mul i32 %id, %n
  %end = add i32 %first, %id
  %runs = icmp ult i32 %first, %end
  br i1 %runs, label %loop, label %done
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %place = getelementptr i32, ptr addrspace(1) %a, i32 %i
  store volatile i32 %i, ptr addrspace(1) %place
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The length is not the count.
; CHECK-LABEL: @long_steps.item(
; CHECK:       br i1 %more
define void @long_steps(ptr addrspace(1) %a, i32 %n) #0 {
entry:
  %wide = call i64 @cpudev.global.id(i32 0)
  %id = trunc i64 %wide to i32
  %first = mul i32 %id, %n
  %end = add i32 %first, %n
  %runs = icmp ult i32 %first, %end
  br i1 %runs, label %loop, label %done
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %place = getelementptr i32, ptr addrspace(1) %a, i32 %i
  store volatile i32 %i, ptr addrspace(1) %place
  %next = add i32 %i, 2
  %more = icmp ult i32 %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}

attributes #0 = { "cpudev.stage"="kernel" }
