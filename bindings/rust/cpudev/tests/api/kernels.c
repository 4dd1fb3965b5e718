/* The C side of kernels.rs. */
#include <cpudev/kernel.h>

typedef struct {
  double values[40];
} table;

CPUDEV_KERNEL(saxpy, (float, a), (const float *, x), (float *, y)) {
  CPUDEV_FOR_EACH_ITEM (i) {
    y[i] += a * x[i];
  }
}

CPUDEV_KERNEL(look_up, (uint8_t, index), (table, from), CPUDEV_LOCAL(double *, scratch),
              (double *, out)) {
  *scratch = from.values[index];
  *out = *scratch;
}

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

static const cpudev_parameter half_parameter = {.struct_size = sizeof(cpudev_parameter),
                                                .kind = CPUDEV_PARAMETER_VALUE,
                                                .size = 2,
                                                .scalar = CPUDEV_SCALAR_FLOAT16,
                                                .lanes = 1,
                                                .name = "scale",
                                                .type_name = "half"};

static const cpudev_kernel_desc half_kernel = {.struct_size = sizeof(cpudev_kernel_desc),
                                               .parameter_count = 1,
                                               .name = "half",
                                               .entry = idle,
                                               .parameters = &half_parameter};

CPUDEV_LIBRARY(&saxpy_kernel, &look_up_kernel, &vectors_kernel, &half_kernel)
