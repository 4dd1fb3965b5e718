// RUN: cpudev-cc --emit-llvm --no-vectorize --print-after split-barriers %s -o %t 2>&1 \
// RUN:   | FileCheck %s

#define FOUR(text) text text text text
__attribute__((noinline)) void stir(uint *words, uint at) {
  FOUR(FOUR(words[at] = (words[at] ^ words[1] >> 15) * 0x2c1b3c6du;))
}

// LLVM hoists the address of words[1] out of the loop. Each region has its own variable, so that
// address must not be saved across the barrier.
// CHECK-LABEL: define {{.*}} @k.item.0(
// CHECK: %[[WORDS:[^ ]+]] = alloca [2 x i32]
// CHECK-NOT: getelementptr {{.*}} ptr %[[WORDS]], i64 4{{$}}
// CHECK-LABEL: define {{.*}} @k.item.1(
kernel void k(global uint *out, uint rounds, uint at) {
  uint words[2];
  words[0] = out[get_global_id(0)];
  do {
    barrier(CLK_GLOBAL_MEM_FENCE);
    words[1] = rounds;
    stir(words, at);
  } while (--rounds != 0);
  out[get_global_id(0)] = words[at];
}
