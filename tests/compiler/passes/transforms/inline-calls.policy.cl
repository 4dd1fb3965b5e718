// RUN: cpudev-cc -cl-std=CL3.0 --emit-llvm --no-vectorize --print-after optimize-items %s -o %t 2>&1 \
// RUN:   | FileCheck %s

#define NOINLINE __attribute__((noinline))
#define FOUR(text) text text text text
#define ROUND x = (x ^ x >> 15) * 0x2c1b3c6du + 1;
// Of about 16 and about 256 instructions.
#define SHORT FOUR(ROUND)
#define LONG FOUR(FOUR(SHORT))

uint brief(uint x) { SHORT return x; }
uint lengthy(uint x) { LONG return x; }
__attribute__((always_inline)) uint always(uint x) { LONG return x; }
NOINLINE uint tiny(uint x) { return x + 1; }
NOINLINE uint never(uint x) { SHORT SHORT return x; }
NOINLINE uint waits(uint x) { SHORT SHORT barrier(CLK_LOCAL_MEM_FENCE); return x; }
NOINLINE uint counts(uint x, global uint *p) { SHORT SHORT return atomic_add(p, x); }
NOINLINE uint fences(uint x) { SHORT SHORT mem_fence(CLK_GLOBAL_MEM_FENCE); return x; }

// It is short only until it is unrolled.
uint unrolled(uint x) {
#pragma unroll
  for (int i = 0; i < 64; ++i) { ROUND }
  return x;
}

// A long function that is called often stays, but a short one does not.
// CHECK-LABEL: define {{.*}} @often.item(
// CHECK-COUNT-16: call i32 @lengthy(
// CHECK-COUNT-16: call i32 @unrolled(
// CHECK-NOT: call i32
// CHECK: ret void
kernel void often(global uint *p) {
  FOUR(FOUR(*p = lengthy(*p);))
  FOUR(FOUR(*p = unrolled(*p);))
  FOUR(FOUR(*p = always(brief(*p));))
}

// A kernel that calls it seldom inlines it all the same.
// CHECK-LABEL: define {{.*}} @seldom.item(
// CHECK-NOT: call i32
// CHECK: ret void
kernel void seldom(global uint *p) { *p = lengthy(lengthy(*p)); }

// So does one that has a few of its calls in a loop.
// CHECK-LABEL: define {{.*}} @in_loop.item(
// CHECK-COUNT-16: call i32 @lengthy(
// CHECK-NOT: call i32
// CHECK: ret void
kernel void in_loop(global uint *p) {
  FOUR(FOUR(*p = lengthy(*p);))
  for (uint i = 0; i < p[1]; ++i) {
    *p = lengthy(*p);
  }
}

// noinline holds, except of a tiny function and of one that concerns other work-items.
// CHECK-LABEL: define {{.*}} @asked.item(
// CHECK-NOT: call i32
// CHECK: call i32 @never(
// CHECK-NOT: call i32
// CHECK: ret void
kernel void asked(global uint *p) { *p = fences(counts(waits(never(tiny(*p))), p + 1)); }

typedef struct {
  uint words[2], length;
} hash;

NOINLINE void compress(uint *words) {
  uint x = words[0];
  LONG words[1] = x;
}

void update(hash *h, uint x) {
  switch (h->length++) {
  case 0: compress(h->words); break;
  case 1: LONG LONG LONG LONG h->words[0] = x; break;
  default: LONG LONG LONG LONG h->words[1] = x;
  }
}

// Inlined, a function that branches can shrink. For that the length must stay known, so the callee
// that stays gets a copy of the words.
// CHECK-LABEL: define {{.*}} @folds.item(
// CHECK-NOT: {{call void @update|switch|lshr}}
// CHECK-COUNT-4: call void @compress(
// CHECK-NOT: {{call void @update|switch}}
// CHECK: ret void
kernel void folds(global uint *p) {
  hash h = {{p[0], p[1]}, 0};
  FOUR(update(&h, *p); h.length -= 1;)
  *p = h.words[1];
}

// CHECK-LABEL: define {{.*}} @does_not_fold.item(
// CHECK-COUNT-4: call void @update(
kernel void does_not_fold(global uint *p) {
  hash h = {{p[0], p[1]}, p[2]};
  FOUR(update(&h, *p);)
  *p = h.words[0] + h.words[1];
}

uint aligned(uint high, uint low, uint bytes) {
  switch (bytes & 3) {
  case 0: return low;
  case 1: return high << 24 | low >> 8;
  case 2: return high << 16 | low >> 16;
  default: return high << 8 | low >> 24;
  }
}

// A helper that is inlined very often brings no switch along.
// CHECK-LABEL: define {{.*}} @aligns.item(
// CHECK-NOT: {{switch|br }}
// CHECK: ret void
kernel void aligns(global uint *p, uint bytes) { FOUR(FOUR(FOUR(++p; *p = aligned(*p, p[1], bytes);))) }
