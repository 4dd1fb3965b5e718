// A filter of 9 taps, whose helpers serve private, local and global memory alike.
#define GROUP 256
#define TAPS 9

void copy(float *to, const float *from, int count) {
  for (int i = 0; i < count; ++i) {
    to[i] = from[i];
  }
}

float inner_product(const float *one, const float *other, int count) {
  float sum = 0;
  for (int i = 0; i < count; ++i) {
    sum += one[i] * other[i];
  }
  return sum;
}

kernel void generic_helpers(global const float *in, global const float *weights,
                            global float *out) {
  local float tile[GROUP + TAPS - 1];
  const size_t id = get_global_id(0), place = get_local_id(0);
  copy(tile + place, in + id, 1);
  if (place < TAPS - 1) {
    copy(tile + GROUP + place, in + GROUP + id, 1);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  float window[TAPS];
  copy(window, tile + place, TAPS);
  const float result = inner_product(window, weights, TAPS) + inner_product(window, window, TAPS);
  copy(out + id, &result, 1);
}
