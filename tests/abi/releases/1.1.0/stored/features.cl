// What a kernel library can hold beyond kernels.cl, in OpenCL C 3.0. features.c has the results.
global int total = 10, two = 2;
global int *global stride = &two;

// These pointers are generic.
static void add(int *to, const int *amount) { *to += *amount; }

kernel void count(void) { add(&total, stride); }

kernel __attribute__((intel_reqd_sub_group_size(8))) void sum(global int *values) {
  const int own = values[get_global_id(0)];
  values[get_global_id(0)] = 1000 * work_group_reduce_add(own) + sub_group_reduce_add(own);
}

kernel void shift(read_only image2d_t from, sampler_t sampler, write_only image2d_t to) {
  const int2 place = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(to, place, read_imagef(from, sampler, place + (int2)(1, 0)));
}
