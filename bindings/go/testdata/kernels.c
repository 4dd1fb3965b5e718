#include <cpudev/kernel.h>

typedef struct {
  int32_t count;
  double weight;
} sample;

CPUDEV_KERNEL(saxpy, (float, a), (const float *, x), (float *, y)) {
  CPUDEV_FOR_EACH_ITEM (i) {
    y[i] += a * x[i];
  }
}

CPUDEV_KERNEL(echo, (int8_t, tiny), (uint16_t, small), (int64_t, large), (double, real),
              (_Bool, truth), (sample, pair), (const char *, text), (double *, out)) {
  const double values[] = {tiny,  small,      (double)large, real,
                           truth, pair.count, pair.weight,   text != NULL ? text[0] : -1};
  for (size_t i = 0; i < sizeof(values) / sizeof(values[0]); ++i) {
    out[i] = values[i];
  }
}

CPUDEV_KERNEL(reverse_groups, (int32_t *, data), CPUDEV_LOCAL(int32_t *, scratch)) {
  CPUDEV_FOR_EACH_GROUP (group) {
    CPUDEV_FOR_EACH_ITEM_IN (group, i) {
      scratch[i - group.begin[0]] = data[i];
    }
    CPUDEV_FOR_EACH_ITEM_IN (group, i) {
      data[i] = scratch[group.end[0] - 1 - i];
    }
  }
}

CPUDEV_KERNEL(sum_of_eight, (int32_t *, total), (const int32_t *, a), (const int32_t *, b),
              (const int32_t *, c), (const int32_t *, d), (const int32_t *, e),
              (const int32_t *, f), (const int32_t *, g), (const int32_t *, h)) {
  *total += *a + *b + *c + *d + *e + *f + *g + *h;
}

CPUDEV_KERNEL(refuse) { CPUDEV_FAIL("the matrix is singular"); }

/* It declares its pointers as cpudev-cc and Rust would, and does nothing. */
static int32_t idle(const cpudev_kernel_state *state, uint64_t first, uint64_t end) {
  (void)state, (void)first, (void)end;
  return 0;
}

#define FLOATS(index, lanes, space, name, type)                                                    \
  {sizeof(cpudev_parameter),                                                                       \
   CPUDEV_PARAMETER_POINTER,                                                                       \
   8 * (index),                                                                                    \
   sizeof(void *),                                                                                 \
   CPUDEV_SCALAR_FLOAT32,                                                                          \
   lanes,                                                                                          \
   space,                                                                                          \
   0,                                                                                              \
   name,                                                                                           \
   type,                                                                                           \
   0}

static const cpudev_parameter vector_parameters[] = {
    FLOATS(0, 3, CPUDEV_SPACE_GLOBAL, "padded", "float3*"),
    FLOATS(1, 4, CPUDEV_SPACE_CONSTANT, "quads", "float4*"),
    FLOATS(2, 3, CPUDEV_SPACE_GLOBAL, "packed", "*mut [f32; 3]")};

static const cpudev_kernel_desc vectors_kernel = {.struct_size = sizeof(cpudev_kernel_desc),
                                                  .parameter_count = 3,
                                                  .name = "vectors",
                                                  .entry = idle,
                                                  .parameters = vector_parameters};

static const cpudev_parameter struct_parameters[] = {
    {sizeof(cpudev_parameter), CPUDEV_PARAMETER_POINTER, 0, sizeof(void *), .name = "bodies",
     .element_size = 16},
    {sizeof(cpudev_parameter), CPUDEV_PARAMETER_POINTER, 8, sizeof(void *), .name = "unknown"}};

static const cpudev_kernel_desc structs_kernel = {.struct_size = sizeof(cpudev_kernel_desc),
                                                  .parameter_count = 2,
                                                  .name = "structs",
                                                  .entry = idle,
                                                  .parameters = struct_parameters};

CPUDEV_LIBRARY(&saxpy_kernel, &echo_kernel, &reverse_groups_kernel, &sum_of_eight_kernel,
               &refuse_kernel, &vectors_kernel, &structs_kernel)
