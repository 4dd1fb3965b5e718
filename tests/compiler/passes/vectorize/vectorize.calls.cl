// RUN: cpudev-cc --target x86-64-v3 --width 8 --emit-llvm %s -o %t.ll
// RUN: FileCheck %s --check-prefix=MIXED <%t.ll
// RUN: FileCheck %s --check-prefix=SHAPES <%t.ll
// RUN: FileCheck %s --check-prefix=ESCAPES <%t.ll
// RUN: FileCheck %s --check-prefix=BARRIER <%t.ll

#define NOINLINE __attribute__((noinline))
#define FOUR(text) text text text text
#define STIR(x) FOUR(x = (x ^ x >> 15) * 0x2c1b3c6du + 1;)

typedef struct {
  ulong sum;
  uint words[8];
  uchar bytes[8];
} state;

// A struct is interleaved by words, whatever its fields. The callee takes whole vectors.
// MIXED-LABEL: define {{.*}} @absorb.x8.0(ptr "cpudev.interleaved"="4" "cpudev.stride"="4"
// MIXED-SAME: i32 "cpudev.stride"="0"
// MIXED-NOT: {{extractelement|masked|load i}}
// MIXED: store <8 x i32>
// MIXED-NOT: {{extractelement|masked|load i}}
// MIXED: ret void
NOINLINE void absorb(state *s, uint at) {
  uint x = s->words[at] + s->bytes[at];
  STIR(x)
  s->sum += x;
  s->bytes[at] = x;
}

kernel void mixed(global ulong *out, uint at) {
  state s = {get_global_id(0)};
  absorb(&s, at);
  out[get_global_id(0)] = s.sum;
}

// The first three patterns get their own forms. The fourth form serves all further calls.
// SHAPES-NOT: @pair.x8.4
// SHAPES: define {{.*}} @pair.x8.3(<8 x i32> %{{[0-9]+}}, <8 x i32> %
// SHAPES-NOT: @pair.x8.4
NOINLINE uint pair(uint x, uint y) {
  STIR(x)
  STIR(y)
  return x - y;
}

kernel void shapes(global uint *out, uint n) {
  const uint id = get_global_id(0), x = out[id];
  out[id] = pair(x, n) + pair(n, x) + pair(id, n) + pair(n, id) + pair(id, x) + pair(id, 2 * id);
}

// A variable whose address is stored keeps its layout.
// ESCAPES: define {{.*}} @retain.x8.0(ptr "cpudev.interleaved"="8" "cpudev.stride"="8" %{{[0-9]+}}, ptr "cpudev.stride"="16"
NOINLINE void retain(uint **holder, uint *words) {
  STIR(words[1])
  *holder = words + (words[1] & 3);
}

kernel void escapes(global uint *out) {
  uint words[4] = {1, out[get_global_id(0)]}, *chosen;
  retain(&chosen, words);
  out[get_global_id(0)] = *chosen;
}

// One that lives across a barrier is interleaved too.
// BARRIER-NOT: @advance.x8.1
// BARRIER: define {{.*}} @advance.x8.0(ptr "cpudev.interleaved"="4" "cpudev.stride"="4"
// BARRIER-NOT: @advance.x8.1
NOINLINE void advance(uint *words) { STIR(words[0]) STIR(words[1]) }

kernel void across_barrier(global uint *out) {
  uint words[2] = {1, out[get_global_id(0)]};
  advance(words);
  barrier(CLK_GLOBAL_MEM_FENCE);
  advance(words);
  out[get_global_id(0)] = words[0] + words[1];
}
