#pragma OPENCL EXTENSION cl_khr_fp16 : enable

typedef struct {
  char tag;
  float3 position;
  half weight;
  int grid[2][3];
} particle;

struct node {
  global struct node *next;
  union {
    long whole;
    uchar bytes[8];
  } value;
  struct __attribute__((packed)) tight {
    char first;
    int second;
  } tight;
  enum { LEAF, BRANCH } class;
  short lonely __attribute__((aligned(32)));
};

kernel void scale(global float *out, constant float *in, float new, long offset) {
  const size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
  out[i] = cos(in[i] * new) + lgamma((float)offset);
}

kernel void gather(global int (*out)[4], particle one, global const struct node *list,
                   local int *scratch, int2 pair) {
  *scratch = one.grid[1][2] + (int)one.position.z;
  (*out)[0] = *scratch;
  (*out)[1] = list->next->tight.second + list->lonely;
  (*out)[2] = list->value.bytes[7] + list->class;
  (*out)[3] = pair.y;
}

kernel void idle(void) {}
