; RUN: cpudev-opt --passes=set-target-attributes,legalize-masks %s | FileCheck %s
; RUN: cpudev-opt --passes=set-target-attributes,legalize-masks --target=x86-64-v4 %s \
; RUN:   | FileCheck %s --check-prefix=AVX512

; With AVX2, a mask of 16 floats crosses blocks as two vectors of integers, and its select is split
; to match. With AVX-512 it fits one mask register, and stays.
; CHECK-LABEL: @across_blocks(
; CHECK-COUNT-2: fcmp olt <8 x float>
; CHECK-COUNT-2: phi <8 x i32>
; CHECK-COUNT-2: select <8 x i1>
; AVX512-LABEL: @across_blocks(
; AVX512: %mask = phi <16 x i1> [ %less, %compare ]
; AVX512-NEXT: select <16 x i1> %mask
define <16 x float> @across_blocks(i1 %flag, <16 x float> %a, <16 x float> %b) {
start:
  br i1 %flag, label %compare, label %join
compare:
  %less = fcmp olt <16 x float> %a, %b
  br label %join
join:
  %mask = phi <16 x i1> [ %less, %compare ], [ zeroinitializer, %start ]
  %result = select <16 x i1> %mask, <16 x float> %a, <16 x float> %b
  ret <16 x float> %result
}

; The widest comparison in a web sets the pieces of all its masks.
; CHECK-LABEL: @mixed_widths(
; CHECK-COUNT-2: sext <4 x i1> %{{.+}} to <4 x i64>
; CHECK-COUNT-2: sext <4 x i1> %{{.+}} to <4 x i64>
; CHECK-COUNT-2: and <4 x i64>
define <8 x i1> @mixed_widths(<8 x i32> %narrow, <8 x i64> %wide) {
  %one = icmp eq <8 x i32> %narrow, zeroinitializer
  %other = icmp eq <8 x i64> %wide, zeroinitializer
  %both = and <8 x i1> %one, %other
  ret <8 x i1> %both
}

; A test for any lane merges the pieces first.
; CHECK-LABEL: @any_lane(
; CHECK: or <8 x i32>
; CHECK: bitcast <8 x i1> %{{.+}} to i8
; CHECK-NOT: bitcast <8 x i1>
; CHECK: ret
define i1 @any_lane(<16 x i32> %x) {
  %mask = icmp eq <16 x i32> %x, zeroinitializer
  %bits = bitcast <16 x i1> %mask to i16
  %any = icmp ne i16 %bits, 0
  ret i1 %any
}

; Any other test needs each bit in its place.
; CHECK-LABEL: @exact_bits(
; CHECK-NOT: or <8 x i32>
; CHECK-COUNT-2: bitcast <8 x i1> %{{.+}} to i8
; CHECK: shl i16 %{{.+}}, 8
define i1 @exact_bits(<16 x i32> %x) {
  %mask = icmp eq <16 x i32> %x, zeroinitializer
  %bits = bitcast <16 x i1> %mask to i16
  %any = icmp ne i16 %bits, 1
  ret i1 %any
}

; Each part of a masked store has its own address.
; CHECK-LABEL: @masked_store(
; CHECK: call void @llvm.masked.store.v8i32
; CHECK: [[SECOND:%.+]] = getelementptr i32, ptr %out, i32 8
; CHECK: call void @llvm.masked.store.v8i32.p0(<8 x i32> %{{.+}}, ptr [[SECOND]],
define void @masked_store(ptr %out, <16 x i32> %x) {
  %mask = icmp sgt <16 x i32> %x, zeroinitializer
  call void @llvm.masked.store(<16 x i32> %x, ptr %out, i32 4, <16 x i1> %mask)
  ret void
}

; A shuffle moves integers.
; CHECK-LABEL: @shuffled(
; CHECK: shufflevector <2 x i32> %{{.+}}, <2 x i32> {{.+}}, <4 x i32> <i32 0, i32 0, i32 1, i32 1>
define <4 x i1> @shuffled(<2 x i1> %mask) {
  %twice = shufflevector <2 x i1> %mask, <2 x i1> poison, <4 x i32> <i32 0, i32 0, i32 1, i32 1>
  ret <4 x i1> %twice
}

; The piece of a parameter is made where it dominates the phi.
; CHECK-LABEL: @parameter(
; CHECK: [[FIRST:%.+]] = sext <8 x i1> %first to <8 x i32>
; CHECK: loop:
; CHECK: phi <8 x i32> [ [[FIRST]], %start ]
define <8 x i1> @parameter(<8 x i1> %first, ptr %in) {
start:
  br label %loop
loop:
  %mask = phi <8 x i1> [ %first, %start ], [ %next, %loop ]
  %x = load volatile <8 x i32>, ptr %in
  %next = icmp eq <8 x i32> %x, zeroinitializer
  %again = load volatile i1, ptr %in
  br i1 %again, label %loop, label %end
end:
  ret <8 x i1> %mask
}
