// RUN: cpudev-cc %s --target x86-64-v4 --width 16 --emit-llvm -o /dev/null \
// RUN:   --print-after vectorize 2>&1 | FileCheck %s

#define KERNEL(name, length)                                                                       \
  kernel void name(global float *out, global const int *index) {                                   \
    const size_t id = get_global_id(0);                                                            \
    float array[length] = {0};                                                                     \
    array[index[id]] = out[id];                                                                    \
    out[id] = array[index[id + 1]];                                                                \
  }

// Each element is compared with the index and blended.
// CHECK-LABEL: define {{.*}} @eight.item.wide(
// CHECK-NOT: masked.{{gather|scatter}}
// CHECK-COUNT-15: select <16 x i1>
// CHECK-NOT: masked.{{gather|scatter}}
// CHECK: ret i1
KERNEL(eight, 8)

// CHECK-LABEL: define {{.*}} @nine.item.wide(
// CHECK: masked.scatter
// CHECK: masked.gather
KERNEL(nine, 9)
