// RUN: cpudev-cc --target x86-64-v3 --emit-llvm --no-vectorize %s -o - | FileCheck %s

// LLVM vectorizes the loop within a subroutine that runs for one work-item.
// CHECK-LABEL: define {{.*}} @total(
// CHECK: add <8 x i32>
// CHECK: ret i32
__attribute__((noinline)) uint total(global const uint *row, int length) {
  uint sum = 0;
  for (int i = 0; i < length; ++i) {
    sum += (row[i] ^ row[i] >> 15) * 31 + (row[i] >> 7) * i;
  }
  return sum;
}

kernel void k(global uint *out, global const uint *rows, int length) {
  out[get_global_id(0)] = total(rows + get_global_id(0) * length, length);
}
