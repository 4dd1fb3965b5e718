// RUN: cpudev-cc %s --target x86-64-v3 --width 8 -S -o - | FileCheck %s --implicit-check-not=fill.rows

// AVX2 masks no bytes, but a uchar4 is a word.
// CHECK-LABEL: {{^}}guarded_pixels:
// CHECK: vpmaskmovd
kernel void guarded_pixels(global uchar4 *pixels, global const int *chosen) {
  if (chosen[get_global_id(0)]) {
    pixels[get_global_id(0)] += (uchar)1;
  }
}

// Both halves of each register are transposed at once.
// CHECK-LABEL: {{^}}dot_products:
// CHECK-NOT: vpermps
// CHECK: vshufps
kernel void dot_products(global const float4 *points, global float *squares) {
  squares[get_global_id(0)] = dot(points[get_global_id(0)], points[get_global_id(0)]);
}

// Whole vectors go through no row buffer.
kernel void row_sums(global const float4 *rows, global float4 *sums, int length) {
  float4 sum = 0;
  for (int column = 0; column < length; ++column) {
    sum += rows[get_global_id(0) * length + column];
  }
  sums[get_global_id(0)] = sum;
}

// Each register is permuted in place, with no way through the stack.
// CHECK-LABEL: {{^}}chosen_elements:
// CHECK-COUNT-8: vperm{{ps|d}}
kernel void chosen_elements(global const float8 *rows, global const uint *choices,
                            global float *out) {
  const float8 row = rows[get_global_id(0)] + 1;
  out[get_global_id(0)] = row[choices[get_global_id(0)]];
}
