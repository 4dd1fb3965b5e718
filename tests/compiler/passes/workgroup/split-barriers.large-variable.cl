// A variable that a subroutine gets is copied at barriers only if it is small. A large one is in item
// memory, once, and not on the stack.
// RUN: cpudev-cc %s -DWORDS=5000 --emit-llvm --print-after split-barriers -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=alloca
// RUN: cpudev-cc %s -DWORDS=20 --emit-llvm --print-after split-barriers -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SMALL

// CHECK: "cpudev.item-memory-size"="200{{[0-9][0-9]}}"
// SMALL: alloca
__attribute__((noinline)) static void stir(uint *hash, int count) {
  for (int round = 0; round < count; ++round) {
    hash[0] = (hash[0] ^ hash[0] >> 7) * 77 + round;
    hash[1] += (hash[1] ^ hash[0] >> 5) * 79;
  }
}

kernel void k(global uint *out, int count) {
  struct {
    uint hash[2];
    uint words[WORDS];
  } state = {{get_global_id(0), 1}};
  for (int round = 0; round < count; ++round) {
    stir(state.hash, count);
    barrier(CLK_LOCAL_MEM_FENCE);
    state.words[state.hash[0] % count] += state.hash[1];
  }
  out[get_global_id(0)] = state.words[count];
}
