#include "measure_blur.h"

#include <stdlib.h>

#include "blur/reference.h"
#include "harness/measure.h"

typedef struct {
  blur_fn blur;
  image input;
  image output;
} job;

static void run(void *context, uint64_t repeats) {
  const job *work = context;
  for (uint64_t i = 0; i < repeats; ++i) {
    work->blur(work->input, work->output);
  }
}

void measure_blur(blur_fn blur, int argc, char **argv) {
  const uint32_t width = (uint32_t)bench_number_argument(argc, argv, 1);
  const uint32_t height = (uint32_t)bench_number_argument(argc, argv, 2);
  job work = {blur, image_generate(width, height), image_create(width, height)};
  bench_time("time", run, &work);

  const image expected = image_create(width, height);
  blur_plainly(work.input, expected);
  if (count_wrong_samples(work.output, expected) != 0) {
    bench_fail("the result differs from the plain loop's");
  }
  free(expected.samples);
  free(work.input.samples);
  free(work.output.samples);
}
