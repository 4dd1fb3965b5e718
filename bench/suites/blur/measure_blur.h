#ifndef CPUDEV_BENCH_MEASURE_BLUR_H
#define CPUDEV_BENCH_MEASURE_BLUR_H

#include "blur/image.h"

typedef void (*blur_fn)(image input, image output);

/* Times and checks `blur`, on an image whose width and height are the program's arguments. */
void measure_blur(blur_fn blur, int argc, char **argv);

#endif
