/* blur_baseline|blur_native WIDTH HEIGHT: the example's source under OpenMP. */
#include "blur/blur_row.h"
#include "measure_blur.h"

static void blur(image input, image output) {
#pragma omp parallel for schedule(static)
  for (uint32_t y = 0; y < input.height; ++y) {
    blur_row(input.samples, output.samples, input.width, input.height, y);
  }
}

int main(int argc, char **argv) {
  measure_blur(blur, argc, argv);
  return 0;
}
