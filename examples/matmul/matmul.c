/* Multiplies two matrices with a tiled kernel. No size is a multiple of the tile's. */
#include "../example.h"

enum { ROWS = 300, DEPTH = 260, COLUMNS = 420 };

CPUDEV_DECLARE_VARIANTS(matmul_kernels);

/* Small whole numbers, whose products add up exactly in any order. */
static float *make_matrix(size_t rows, size_t columns) {
  float *matrix = allocate(rows * columns, sizeof *matrix);
  for (size_t i = 0; i < rows * columns; ++i) {
    matrix[i] = (float)(i * 7 % 23) - 11;
  }
  return matrix;
}

static int count_errors(const float *a, const float *b, const float *c) {
  int errors = 0;
  for (int y = 0; y < ROWS; ++y) {
    for (int x = 0; x < COLUMNS; ++x) {
      float sum = 0;
      for (int k = 0; k < DEPTH; ++k) {
        sum += a[y * DEPTH + k] * b[k * COLUMNS + x];
      }
      errors += c[y * COLUMNS + x] != sum;
    }
  }
  return errors;
}

int main(void) {
  const cpudev_device device = cpu_device();
  cpudev_program program;
  cpudev_kernel kernel;
  check(cpudev_program_load_linked(device, matmul_kernels_variants, &program));
  check(cpudev_program_get_kernel(program, "matmul", &kernel));

  float *a = make_matrix(ROWS, DEPTH);
  float *b = make_matrix(DEPTH, COLUMNS);
  float *c = make_matrix(ROWS, COLUMNS);
  const uint64_t depth = DEPTH;
  const cpudev_argument arguments[] = {CPUDEV_ARGUMENT(a), CPUDEV_ARGUMENT(b), CPUDEV_ARGUMENT(c),
                                       CPUDEV_ARGUMENT(depth)};
  /* The group size and the local memory are those that the kernel declares. */
  const cpudev_launch launch = {.struct_size = sizeof launch,
                                .rank = 2,
                                .kernel = kernel,
                                .global_size = {COLUMNS, ROWS},
                                .arguments = arguments,
                                .argument_count = sizeof arguments / sizeof *arguments};
  const double start = now_ms(device);
  check(cpudev_device_launch(device, &launch));
  printf("(%d x %d) times (%d x %d) in %.2f ms\n", ROWS, DEPTH, DEPTH, COLUMNS,
         now_ms(device) - start);

  const int errors = count_errors(a, b, c);
  printf("%d elements differ from a plain loop's\n", errors);
  free(a);
  free(b);
  free(c);
  check(cpudev_kernel_release(kernel));
  check(cpudev_program_release(program));
  return errors == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
