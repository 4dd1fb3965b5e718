// RUN: cpudev-cc %s --target x86-64-v3 --remarks --emit-llvm -o /dev/null 2>&1 | FileCheck %s

// The clamps keep these rows out of row buffers.
// CHECK: 'box_filter': scalar, because its strided and scattered accesses
kernel void box_filter(global const float *in, global float *out, int width) {
  const int row = get_global_id(0) * width;
  float sum = 0;
  for (int x = 0; x < width; ++x) {
    sum += in[row + min(x + 4, width - 1)] - in[row + max(x - 5, 0)];
    out[row + x] = sum;
  }
}

// CHECK: 'walk_tree': scalar, because its loop counts diverge and its loads would be gathers
kernel void walk_tree(global const float *nodes, global float *values) {
  int stack[32];
  int depth = 0;
  float sum = 0;
  const float wanted = values[get_global_id(0)];
  for (stack[depth++] = 1; depth != 0;) {
    const int node = stack[--depth];
    if (node >= 4096) {
      sum += nodes[node];
      continue;
    }
    if (wanted - nodes[node] < 0.3f) {
      stack[depth++] = 2 * node;
    }
    if (wanted - nodes[node] > -0.3f) {
      stack[depth++] = 2 * node + 1;
    }
  }
  values[get_global_id(0)] = sum;
}

// CHECK: 'fill_structs': vectorized, 8 work-items wide
kernel void fill_structs(global const float *in, global float *out, int count) {
  for (int i = get_global_id(0); i < count; i += get_global_size(0)) {
    for (int field = 0; field < 3; ++field) {
      out[3 * i + field] = in[i] * field;
    }
  }
}
