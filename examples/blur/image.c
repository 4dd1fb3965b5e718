#include "image.h"

#include <endian.h>
#include <errno.h>
#include <math.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PIXELS = 250 * 1000 * 1000 };

static _Noreturn void fail(const char *action, const char *path, const char *reason) {
  fprintf(stderr, "blur: cannot %s %s: %s\n", action, path, reason);
  exit(EXIT_FAILURE);
}

image image_create(uint32_t width, uint32_t height) {
  image picture = {NULL, width, height};
  picture.samples = calloc(image_samples(picture), sizeof *picture.samples);
  if (picture.samples == NULL) {
    fail("make", "an image", "out of memory");
  }
  return picture;
}

image image_generate(uint32_t width, uint32_t height) {
  const image picture = image_create(width, height);
  uint16_t *pixel = picture.samples;
  for (int64_t y = 0; y < height; ++y) {
    for (int64_t x = 0; x < width; ++x, pixel += CHANNELS) {
      /* Rings that narrow outwards, over a chequerboard: the blur fades the finer ones. */
      const int64_t dx = x - width / 2;
      const int64_t dy = y - height / 2;
      const int ring = (dx * dx + dy * dy) / 8192 % 2 == 0;
      const int square = (x / 120 + y / 120) % 2 == 0;
      pixel[0] = ring ? (uint16_t)(UINT16_MAX * x / width) : 0;
      pixel[1] = ring ? (uint16_t)(UINT16_MAX * y / height) : 0;
      pixel[2] = square ? UINT16_MAX / 3 : 0;
      pixel[3] = UINT16_MAX;
    }
  }
  return picture;
}

/* From sRGB in a PNG's byte order. */
static void convert_to_linear(image picture) {
  static float linear[UINT16_MAX + 1];
  for (int code = 0; code <= UINT16_MAX; ++code) {
    const float value = (float)code / UINT16_MAX;
    linear[code] = value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
  }
  for (size_t i = 0; i < image_samples(picture); i += CHANNELS) {
    uint16_t *pixel = &picture.samples[i];
    pixel[3] = be16toh(pixel[3]);
    for (int colour = 0; colour < 3; ++colour) {
      pixel[colour] = (uint16_t)lrintf(linear[be16toh(pixel[colour])] * (float)pixel[3]);
    }
  }
}

/* libpng says only "Read Error" for both of the first two. */
static void on_read_error(png_structp png, const char *message) {
  FILE *file = png_get_io_ptr(png);
  if (ferror(file)) {
    message = strerror(errno);
  } else if (feof(file)) {
    message = "the file ends too soon";
  }
  fail("read", png_get_error_ptr(png), message);
}

/* libpng's one-call reader will not do. In 8 bits, some versions garble interlaced 16-bit files;
 * in linear light, it reads by a power law what it writes by the sRGB curve, and darkens shadows.
 */
image image_read(const char *path) {
  FILE *file = fopen(path, "rb");
  if (file == NULL) {
    fail("read", path, strerror(errno));
  }
  png_structp png =
      png_create_read_struct(PNG_LIBPNG_VER_STRING, (void *)path, on_read_error, NULL);
  png_infop info = png_create_info_struct(png);
  if (info == NULL) {
    fail("read", path, "out of memory");
  }
  png_init_io(png, file);
  png_set_alpha_mode(png, PNG_ALPHA_PNG, PNG_DEFAULT_sRGB);
  png_read_info(png, info);
  const uint32_t width = png_get_image_width(png, info);
  const uint32_t height = png_get_image_height(png, info);
  if ((uint64_t)width * height > MAX_PIXELS) {
    png_error(png, "it is over the limit of 250 million pixels");
  }

  png_set_expand_16(png);
  png_set_gray_to_rgb(png);
  png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  const image picture = image_create(width, height);
  for (int pass = 0; pass < passes; ++pass) {
    for (size_t y = 0; y < height; ++y) {
      png_read_row(png, (png_bytep)&picture.samples[y * width * CHANNELS], NULL);
    }
  }
  png_destroy_read_struct(&png, &info, NULL);
  fclose(file);
  convert_to_linear(picture);
  return picture;
}

void image_write(image picture, const char *path) {
  png_image png = {.version = PNG_IMAGE_VERSION,
                   .width = picture.width,
                   .height = picture.height,
                   .format = PNG_FORMAT_LINEAR_RGB_ALPHA,
                   .flags = PNG_IMAGE_FLAG_FAST};
  const int convert_to_8_bits = 1;
  if (!png_image_write_to_file(&png, path, convert_to_8_bits, picture.samples, 0, NULL)) {
    fail("write", path, png.message);
  }
}
