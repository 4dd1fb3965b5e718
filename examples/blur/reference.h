/* The same blur as a plain loop in exact arithmetic, to check the kernel against. */
#ifndef BLUR_REFERENCE_H
#define BLUR_REFERENCE_H

#include "image.h"

void blur_plainly(image input, image output);

/* The samples that differ by more than the kernel's rounding explains. */
size_t count_wrong_samples(image actual, image expected);

#endif
