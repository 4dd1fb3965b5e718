/* Images in memory and in PNG files. A function that fails says why and ends the program. */
#ifndef BLUR_IMAGE_H
#define BLUR_IMAGE_H

#include <stddef.h>
#include <stdint.h>

enum { CHANNELS = 4 };

/* Red, green, blue and alpha, in linear light and multiplied by alpha. Averaging is right only in
 * that form: in any other, edges darken and invisible colours bleed into visible ones. */
typedef struct {
  uint16_t *samples;
  uint32_t width;
  uint32_t height;
} image;

static inline size_t image_samples(image picture) {
  return (size_t)picture.width * picture.height * CHANNELS;
}

/* A transparent image. The caller frees the samples of this and the next two. */
image image_create(uint32_t width, uint32_t height);

/* A test card with sharp edges. */
image image_generate(uint32_t width, uint32_t height);

/* Reads a PNG of any colour type and depth. */
image image_read(const char *path);

/* Writes 8-bit sRGB with alpha. */
void image_write(image picture, const char *path);

#endif
