; RUN: cpudev-opt --passes=set-target-attributes,expand-gathers %s \
; RUN:   | FileCheck %s --implicit-check-not='call <4 x i64> @llvm.masked.gather'
; A target with a fast gather keeps them.
; RUN: cpudev-opt --passes=set-target-attributes,expand-gathers --target=x86-64-v4+avx512_fp16 %s \
; RUN:   | FileCheck %s --check-prefix=FAST
; FAST-COUNT-3: call <4 x i64> @llvm.masked.gather

; With all lanes active there is no branch. The narrow indices are extracted in pairs, and keep their
; kind of extension.
; CHECK-LABEL: @all_lanes(
; CHECK: bitcast <4 x i32> %{{.+}} to <2 x i64>
; CHECK-NOT: br
; CHECK: [[NARROW:%.+]] = trunc i64
; CHECK: [[WIDE:%.+]] = zext i32 [[NARROW]] to i64
; CHECK: [[AT:%.+]] = getelementptr i64, ptr %base, i64 [[WIDE]]
; CHECK: load i64, ptr [[AT]]
; CHECK-COUNT-3: load i64
define <4 x i64> @all_lanes(ptr %base, <4 x i32> %narrow) {
  %index = zext <4 x i32> %narrow to <4 x i64>
  %at = getelementptr i64, ptr %base, <4 x i64> %index
  %values = call <4 x i64> @llvm.masked.gather(<4 x ptr> %at, i32 8, <4 x i1> splat (i1 true), <4 x i64> poison)
  ret <4 x i64> %values
}

; CHECK-LABEL: @signed_index(
; CHECK-COUNT-4: sext i32 %{{.+}} to i64
define <4 x i64> @signed_index(ptr %base, <4 x i32> %narrow) {
  %index = sext <4 x i32> %narrow to <4 x i64>
  %at = getelementptr i64, ptr %base, <4 x i64> %index
  %values = call <4 x i64> @llvm.masked.gather(<4 x ptr> %at, i32 8, <4 x i1> splat (i1 true), <4 x i64> poison)
  ret <4 x i64> %values
}

; An empty mask loads nothing. Otherwise inactive lanes load from an active lane's address, and end
; with the pass-through value.
; CHECK-LABEL: @masked(
; CHECK: [[ANY:%.+]] = icmp ne i4 %{{.+}}, 0
; CHECK: br i1 [[ANY]]
; CHECK: [[LANE:%.+]] = call i4 @llvm.cttz
; CHECK: extractelement <4 x ptr> %at, i4 [[LANE]]
; CHECK: [[SAFE:%.+]] = select <4 x i1> %mask, <4 x ptr> %at,
; CHECK: extractelement <4 x ptr> [[SAFE]], i64 3
; CHECK: [[BLENDED:%.+]] = select <4 x i1> %mask, <4 x i64> %{{.+}}, <4 x i64> %old
; CHECK: phi <4 x i64> [ %old, %{{.+}} ], [ [[BLENDED]],
define <4 x i64> @masked(<4 x ptr> %at, <4 x i1> %mask, <4 x i64> %old) {
  %values = call <4 x i64> @llvm.masked.gather(<4 x ptr> %at, i32 8, <4 x i1> %mask, <4 x i64> %old)
  ret <4 x i64> %values
}

; Lanes store in their order, so the last wins.
; CHECK-LABEL: @scatter(
; CHECK: [[FIRST:%.+]] = extractelement <2 x i64> %values, i64 0
; CHECK: store i64 [[FIRST]]
; CHECK: [[SECOND:%.+]] = extractelement <2 x i64> %values, i64 1
; CHECK: store i64 [[SECOND]]
define void @scatter(<2 x ptr> %at, <2 x i64> %values) {
  call void @llvm.masked.scatter(<2 x i64> %values, <2 x ptr> %at, i32 8, <2 x i1> splat (i1 true))
  ret void
}
