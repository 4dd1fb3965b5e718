; RUN: cpudev-opt --passes=lower-halves %s | FileCheck %s
; Without F16C, no half is left but a parameter or a result.
; RUN: cpudev-opt --passes=lower-halves --target=x86-64 %s | grep -v 'define\|declare\|bitcast\|ret ' \
; RUN:   | not grep -w half
; RUN: cpudev-opt --passes=lower-halves --target=aarch64+asimdhp %s | grep 'fadd <8 x half>'

; CHECK-LABEL: @sums(
; CHECK: phi <8 x i16> [ zeroinitializer,
; CHECK: load <8 x i16>
; CHECK: %[[SUM:.+]] = fadd <8 x float>
; CHECK: fptrunc <8 x float> %[[SUM]] to <8 x half>
; CHECK: xor <8 x i16>
; CHECK: store <8 x i16>
define void @sums(ptr %p, i1 %again) {
entry:
  br label %loop
loop:
  %sum = phi <8 x half> [ zeroinitializer, %entry ], [ %next, %loop ]
  %x = load <8 x half>, ptr %p
  %next = fadd <8 x half> %sum, %x
  br i1 %again, label %loop, label %done
done:
  %negated = fneg <8 x half> %next
  store <8 x half> %negated, ptr %p
  ret void
}

; CHECK-LABEL: @twice_from_one_block(
; CHECK: phi i16 [ %[[BITS:.+]], %entry ], [ %[[BITS]], %entry ]
define void @twice_from_one_block(ptr %p, half %x, i1 %either) {
entry:
  br i1 %either, label %done, label %done
done:
  %y = phi half [ %x, %entry ], [ %x, %entry ]
  store half %y, ptr %p
  ret void
}

; A double is rounded to odd on its way.
; CHECK-LABEL: @narrow(
; CHECK: fptrunc double %x to float
; CHECK: fcmp one double
; CHECK: or i32
; CHECK: fptrunc float
define half @narrow(double %x) {
  %y = fptrunc double %x to half
  ret half %y
}

; CHECK-LABEL: @intrinsics(
; CHECK: @llvm.masked.gather.v4i16
; CHECK: @llvm.sqrt.v4f32
; CHECK: @llvm.is.fpclass.v4f32
define <4 x i1> @intrinsics(<4 x ptr> %p, <4 x i1> %mask) {
  %x = call <4 x half> @llvm.masked.gather(<4 x ptr> %p, i32 2, <4 x i1> %mask, <4 x half> poison)
  %root = call <4 x half> @llvm.sqrt(<4 x half> %x)
  %normal = call <4 x i1> @llvm.is.fpclass(<4 x half> %root, i32 264)
  ret <4 x i1> %normal
}

; CHECK-LABEL: @atomic(
; CHECK: fadd float
; CHECK: cmpxchg ptr %p, i16 %{{.+}} seq_cst
define void @atomic(ptr %p, half %x) {
  atomicrmw fadd ptr %p, half %x seq_cst
  ret void
}
