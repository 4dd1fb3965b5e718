/* Stands in for a checked kernel: it stores how many bytes the checks allow through `items`. */
#include <cpudev/kernel.h>

typedef struct {
  uint64_t start, readable;
} object;

typedef struct {
  const object *(*argument)(const void *self, uint64_t number);
} services;

typedef struct {
  const float *items;
  uint64_t *size;
} arguments;

static int32_t measure(const cpudev_kernel_state *state, uint64_t first, uint64_t end) {
  (void)first, (void)end;
  const services *checks = state->services->checks;
  *((const arguments *)state->arguments)->size = checks->argument(state->services, 0)->readable;
  return 0;
}

static const cpudev_parameter parameters[] = {
    {sizeof(cpudev_parameter), CPUDEV_PARAMETER_POINTER, offsetof(arguments, items), sizeof(void *),
     .scalar = CPUDEV_SCALAR_FLOAT32},
    {sizeof(cpudev_parameter), CPUDEV_PARAMETER_POINTER, offsetof(arguments, size), sizeof(void *),
     .scalar = CPUDEV_SCALAR_UINT64}};

static const cpudev_kernel_desc measure_kernel = {
    sizeof(cpudev_kernel_desc), 2, "measure", measure, parameters, .flags = 1 << 8};

CPUDEV_LIBRARY(&measure_kernel)
