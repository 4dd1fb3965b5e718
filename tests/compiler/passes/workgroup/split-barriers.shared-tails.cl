// RUN: cpudev-cc --emit-llvm --no-vectorize --print-after split-barriers %s -o %t 2>%t.ll
// RUN: grep 'fmul.*1.250000e+00' %t.ll | count 4
// RUN: grep 'fmul.*1.750000e+00' %t.ll | count 9
// RUN: grep 'fmul.*2.250000e+00' %t.ll | count 2
// RUN: grep 'fmul.*2.750000e+00' %t.ll | count 1

#define FOUR(text) text text text text
#define STEP(condition)                                                                            \
  if (condition) {                                                                                 \
    *own += 1;                                                                                     \
    barrier(CLK_GLOBAL_MEM_FENCE);                                                                 \
  }
#define KERNEL(name, barriers, tail)                                                               \
  kernel void name(global float *out, global const int *flags) {                                   \
    global float *own = out + get_global_id(0);                                                    \
    barriers if (flags[get_global_id(0)] > 5) { tail }                                             \
  }

// The tail is in at most four regions.
KERNEL(many, FOUR(STEP(*flags++) STEP(*flags++)) FOUR(STEP(*flags++)) STEP(*flags++)
       STEP(*flags++) STEP(*flags++), *own *= 1.25f;)

// The items might not agree on a barrier after these, so each of the nine regions has the tail.
KERNEL(divergent, FOUR(STEP(flags++[get_local_id(0)]) STEP(flags++[get_local_id(0)])),
       *own *= 1.75f;)

// Two regions share a tail only if it is short.
KERNEL(short_tail, STEP(*flags), *own *= 2.25f;)
KERNEL(long_tail, STEP(*flags), *own *= 2.75f; FOUR(FOUR(FOUR(FOUR(*own = *own / 3 - 1;)))))
