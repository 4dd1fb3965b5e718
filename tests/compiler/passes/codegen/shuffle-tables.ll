; RUN: cpudev-opt --passes=shuffle-tables %s | FileCheck %s
; Without AVX2 there is no such shuffle.
; RUN: cpudev-opt --passes=shuffle-tables --target=x86-64-v2 %s | not grep llvm.x86

; A constant table is aligned so that it cannot cross a page.
; CHECK: @squares = {{.*}} align 128
@squares = constant [4 x i32] [i32 0, i32 1, i32 4, i32 9], align 4

; Eight entries take one shuffle, if they lie in one page and a lane is active. Inactive lanes keep
; the pass-through value.
; CHECK-LABEL: @one_piece(
; CHECK-DAG: [[OFFSET:%.+]] = and i64 %{{.+}}, 4095
; CHECK-DAG: [[FITS:%.+]] = icmp ule i64 [[OFFSET]], 4064
; CHECK-DAG: [[BITS:%.+]] = bitcast <8 x i1> %mask to i8
; CHECK-DAG: [[ANY:%.+]] = icmp ne i8 [[BITS]], 0
; CHECK: [[FAST:%.+]] = and i1 [[FITS]], [[ANY]]
; CHECK: br i1 [[FAST]]
; CHECK: [[SHUFFLED:%.+]] = call <8 x i32> @llvm.x86.avx2.permd(<8 x i32> %{{.+}}, <8 x i32> %index)
; CHECK: [[BLENDED:%.+]] = select <8 x i1> %mask, <8 x i32> [[SHUFFLED]], <8 x i32> %old
; CHECK: %values = call <8 x i32> @llvm.masked.gather
; CHECK: phi <8 x i32> [ [[BLENDED]], %{{.+}} ], [ %values,
define <8 x i32> @one_piece(ptr %table, <8 x i32> %x, <8 x i1> %mask, <8 x i32> %old) {
  %index = lshr <8 x i32> %x, splat (i32 29)
  %at = getelementptr i32, ptr %table, <8 x i32> %index
  %values = call <8 x i32> @llvm.masked.gather(<8 x ptr> %at, i32 4, <8 x i1> %mask, <8 x i32> %old)
  ret <8 x i32> %values
}

; Sixteen entries take two, and bit 3 of the index selects between them.
; CHECK-LABEL: @two_pieces(
; CHECK: icmp ule i64 %{{.+}}, 4032
; CHECK: [[LOW:%.+]] = call <8 x i32> @llvm.x86.avx2.permd
; CHECK: getelementptr i8, ptr %table, i64 32
; CHECK: [[HIGH:%.+]] = call <8 x i32> @llvm.x86.avx2.permd
; CHECK: shl <8 x i32> %index, <i32 28,
; CHECK: select <8 x i1> %{{.+}}, <8 x i32> [[HIGH]], <8 x i32> [[LOW]]
define <8 x i32> @two_pieces(ptr %table, <8 x i32> %x, <8 x i1> %mask) {
  %index = lshr <8 x i32> %x, splat (i32 28)
  %at = getelementptr i32, ptr %table, <8 x i32> %index
  %values = call <8 x i32> @llvm.masked.gather(<8 x ptr> %at, i32 4, <8 x i1> %mask, <8 x i32> poison)
  ret <8 x i32> %values
}

; CHECK-LABEL: @constant_table(
; CHECK: @llvm.x86.avx2.permd
define <8 x i32> @constant_table(<8 x i32> %x, <8 x i1> %mask) {
  %index = lshr <8 x i32> %x, splat (i32 30)
  %at = getelementptr i32, ptr @squares, <8 x i32> %index
  %values = call <8 x i32> @llvm.masked.gather(<8 x ptr> %at, i32 4, <8 x i1> %mask, <8 x i32> poison)
  ret <8 x i32> %values
}

; 64 entries would take more shuffles than the loads cost.
; CHECK-LABEL: @large(
; CHECK-NOT: @llvm.x86
; CHECK: ret
define <8 x i32> @large(ptr %table, <8 x i32> %x, <8 x i1> %mask) {
  %index = lshr <8 x i32> %x, splat (i32 26)
  %at = getelementptr i32, ptr %table, <8 x i32> %index
  %values = call <8 x i32> @llvm.masked.gather(<8 x ptr> %at, i32 4, <8 x i1> %mask, <8 x i32> poison)
  ret <8 x i32> %values
}

; An index that may be negative reaches before the base.
; CHECK-LABEL: @negative(
; CHECK-NOT: @llvm.x86
; CHECK: ret
define <8 x i32> @negative(ptr %table, <8 x i32> %x, <8 x i1> %mask) {
  %index = ashr <8 x i32> %x, splat (i32 29)
  %at = getelementptr i32, ptr %table, <8 x i32> %index
  %values = call <8 x i32> @llvm.masked.gather(<8 x ptr> %at, i32 4, <8 x i1> %mask, <8 x i32> poison)
  ret <8 x i32> %values
}

; The entries do not lie side by side.
; CHECK-LABEL: @spaced(
; CHECK-NOT: @llvm.x86
; CHECK: ret
define <8 x i32> @spaced(ptr %table, <8 x i32> %x, <8 x i1> %mask) {
  %index = lshr <8 x i32> %x, splat (i32 29)
  %at = getelementptr i64, ptr %table, <8 x i32> %index
  %values = call <8 x i32> @llvm.masked.gather(<8 x ptr> %at, i32 4, <8 x i1> %mask, <8 x i32> poison)
  ret <8 x i32> %values
}
