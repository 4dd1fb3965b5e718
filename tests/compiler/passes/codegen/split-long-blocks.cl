// RUN: cpudev-cc --emit-llvm --no-vectorize %s -o - | FileCheck %s

#define FOUR(text) text text text text
#define SIXTY_FOUR(text) FOUR(FOUR(FOUR(text)))
// Of four instructions.
#define ROUND x = (x ^ x >> 15) * 0x2c1b3c6du + 1;

// CHECK-LABEL: define {{.*}} @brief(
// CHECK: lshr i32 %{{.*}}, 15
// CHECK-NOT: br
// CHECK: store i32
kernel void brief(global uint *p) {
  uint x = p[get_global_id(0)];
  SIXTY_FOUR(ROUND ROUND ROUND)
  p[get_global_id(0)] = x;
}

// Its 1,280 instructions make two pieces.
// CHECK-LABEL: define {{.*}} @lengthy(
// CHECK: lshr i32 %{{.*}}, 15
// CHECK-NOT: store i32
// CHECK: br label
// CHECK-NOT: br
// CHECK: store i32
kernel void lengthy(global uint *p) {
  uint x = p[get_global_id(0)];
  SIXTY_FOUR(FOUR(ROUND) ROUND)
  p[get_global_id(0)] = x;
}
