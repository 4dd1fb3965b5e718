/* Images and samplers as the OpenCL specification describes them, in plain C. It shares no table
 * with the compiler, and declares the descriptor as docs/reference/kernel-format.md does. */
#ifndef CPUDEV_TESTS_BUILTINS_IMAGE_REFERENCE_H
#define CPUDEV_TESTS_BUILTINS_IMAGE_REFERENCE_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { R = 0x10B0, A, RG, RA, RGB, RGBA, BGRA, ARGB, INTENSITY, LUMINANCE };
enum { DEPTH = 0x10BD, SRGBA = 0x10C1, SBGRA, ABGR };
enum { SNORM8 = 0x10D0, SNORM16, UNORM8, UNORM16, UNORM565, UNORM555, UNORM101010 };
enum { INT8 = 0x10D7, INT16, INT32, UINT8, UINT16, UINT32, HALF, FLOAT };
enum { NORMALIZED = 1, TO_EDGE = 2, BORDER = 4, REPEAT = 6, MIRRORED = 8, ADDRESSING = 14 };
enum { NEAREST = 0x10, LINEAR = 0x20 };

typedef struct {
  unsigned char *pixels;
  uint64_t row_pitch, slice_pitch;
  uint32_t size[3];
  uint16_t order, type;
} image;

typedef struct {
  double at[4];
} colour;

/* A letter for each channel in memory. */
static inline const char *channels_of(unsigned order) {
  static const char *const names[] = {"r",    "a", "rg", "ra",   "rgb",  "rgba", "bgra",
                                      "argb", "i", "l",  "",     "",     "",     "r",
                                      "",     "",  "",   "rgba", "bgra", "abgr"};
  return names[order - R];
}

static inline bool is_packed(unsigned type) { return type >= UNORM565 && type <= UNORM101010; }
static inline bool is_integer(unsigned type) { return type >= INT8 && type <= UINT32; }
static inline bool is_signed(unsigned type) {
  return type <= SNORM16 || (type >= INT8 && type <= INT32);
}
static inline bool is_srgb(unsigned order) { return order == SRGBA || order == SBGRA; }

static inline size_t type_bytes(unsigned type) { return "121222412412424"[type - SNORM8] - '0'; }

static inline size_t pixel_bytes(const image *of) {
  return type_bytes(of->type) * (is_packed(of->type) ? 1 : strlen(channels_of(of->order)));
}

static inline bool is_format(unsigned order, unsigned type) {
  if (*channels_of(order) == '\0' || is_packed(type) != (order == RGB)) {
    return false;
  }
  return order == BGRA || order == ARGB || order == ABGR ? type_bytes(type) == 1
         : order == INTENSITY || order == LUMINANCE      ? !is_integer(type)
         : order == DEPTH                                ? type == UNORM16 || type == FLOAT
                                                         : !is_srgb(order) || type == UNORM8;
}

static inline unsigned channel_bits(unsigned type, size_t channel) {
  return type == UNORM101010                ? 10
         : type == UNORM565 && channel == 1 ? 6
         : is_packed(type)                  ? 5
                                            : 8 * (unsigned)type_bytes(type);
}

/* The channel's first bit within its pixel. */
static inline unsigned channel_start(unsigned type, size_t channel) {
  if (!is_packed(type)) {
    return (unsigned)channel * channel_bits(type, 0);
  }
  return (channel < 2 ? channel_bits(type, 2) : 0) + (channel < 1 ? channel_bits(type, 1) : 0);
}

static inline double greatest_number(unsigned type, size_t channel) {
  return ldexp(1, (int)channel_bits(type, channel) - is_signed(type)) - 1;
}

static inline double decode(unsigned type, const unsigned char *pixel, size_t channel) {
  const unsigned start = channel_start(type, channel), count = channel_bits(type, channel);
  uint32_t bits = 0;
  for (unsigned bit = 0; bit < count; ++bit) {
    bits |= (uint32_t)(pixel[(start + bit) / 8] >> (start + bit) % 8 & 1) << bit;
  }
  if (type == FLOAT) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
  }
  if (type == HALF) {
    const int exponent = (int)(bits >> 10 & 31);
    const double size =
        ldexp((bits & 1023) + (exponent ? 1024 : 0), (exponent ? exponent : 1) - 25);
    return bits >> 15 ? -size : size;
  }
  const double number = bits - (is_signed(type) && bits >> (count - 1) ? ldexp(1, (int)count) : 0);
  return is_integer(type) ? number : fmax(-1, number / greatest_number(type, channel));
}

static inline uint32_t half_bits(double value) {
  const uint32_t sign = signbit(value) ? 0x8000 : 0;
  const double size = fabs(value);
  if (!(size < 65520)) {
    return sign | (isnan(size) ? 0x7e00 : 0x7c00);
  }
  const int exponent = size < 0x1p-14 ? -14 : ilogb(size);
  return sign | (((uint32_t)(exponent + 14) << 10) + (uint32_t)rint(ldexp(size, 10 - exponent)));
}

/* `bits` are those of a float or an integer, as the type needs. */
static inline uint32_t encode(unsigned type, uint32_t bits, size_t channel) {
  float real;
  memcpy(&real, &bits, sizeof real);
  if (type == FLOAT || type == HALF) {
    return type == FLOAT ? bits : half_bits(real);
  }
  const double greatest = greatest_number(type, channel);
  const float scaled = isnan(real) ? 0 : real * (float)greatest;
  const double number = !is_integer(type) ? rintf(scaled)
                        : is_signed(type) ? (double)(int32_t)bits
                                          : bits;
  return (uint32_t)(int64_t)fmin(fmax(number, is_signed(type) ? -greatest - 1 : 0), greatest);
}

/* NULL outside the image. */
static inline unsigned char *pixel_at(const image *of, const int64_t index[3]) {
  for (int axis = 0; axis < 3; ++axis) {
    if (index[axis] < 0 || index[axis] >= of->size[axis]) {
      return NULL;
    }
  }
  return of->pixels + index[0] * pixel_bytes(of) + index[1] * of->row_pitch +
         index[2] * of->slice_pitch;
}

static inline size_t component_named(char name) {
  return name == 'g' ? 1 : name == 'b' ? 2 : name == 'a' ? 3 : 0;
}

static inline colour read_pixel(const image *of, const int64_t index[3]) {
  const unsigned char *pixel = pixel_at(of, index);
  const char *names = channels_of(of->order);
  colour result = {{0, 0, 0, 1}};
  for (size_t channel = 0; names[channel] != '\0'; ++channel) {
    const char name = names[channel];
    double value = pixel != NULL ? decode(of->type, pixel, channel) : 0;
    if (is_srgb(of->order) && name != 'a') {
      value = value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
    }
    for (size_t copy = 0; copy < (name == 'i' ? 4U : name == 'l' ? 3U : 1U); ++copy) {
      result.at[component_named(name) + copy] = value;
    }
  }
  return result;
}

static inline void write_pixel(const image *of, const int64_t index[3], const uint32_t bits[4]) {
  unsigned char *pixel = pixel_at(of, index);
  const char *names = channels_of(of->order);
  if (pixel == NULL) {
    return;
  }
  memset(pixel, 0, pixel_bytes(of));
  for (size_t channel = 0; names[channel] != '\0'; ++channel) {
    const uint32_t stored = encode(of->type, bits[component_named(names[channel])], channel);
    const unsigned start = channel_start(of->type, channel);
    for (unsigned bit = 0; bit < channel_bits(of->type, channel); ++bit) {
      pixel[(start + bit) / 8] |= (stored >> bit & 1) << (start + bit) % 8;
    }
  }
}

/* The two pixels that a read takes on one axis, and the weight of the second. */
typedef struct {
  int64_t index[2];
  double weight;
} taps;

static inline taps taps_at(float s, uint32_t size, unsigned sampler) {
  const unsigned mode = sampler & ADDRESSING;
  s = mode == REPEAT ? s - floorf(s) : mode == MIRRORED ? fabsf(s - 2 * rintf(0.5F * s)) : s;
  const float scaled = sampler & NORMALIZED ? s * (float)size : s;
  const double u = fmin(fmax(scaled - (sampler & LINEAR ? 0.5 : 0), -1e9), 1e9);
  taps result = {{(int64_t)floor(u), (int64_t)floor(u) + 1}, sampler & LINEAR ? u - floor(u) : 0};
  for (int64_t *index = result.index; index < result.index + 2; ++index) {
    if (mode == REPEAT) {
      *index = (*index + size) % size;
    } else if (mode != BORDER) {
      *index = *index < 0 ? 0 : *index >= size ? size - 1 : *index;
    }
  }
  return result;
}

/* The axis after the last of `dimensions` picks a layer. */
static inline colour sample(const image *of, unsigned dimensions, unsigned sampler,
                            const float coordinates[3]) {
  taps axes[3];
  for (unsigned axis = 0; axis < 3; ++axis) {
    axes[axis] = axis < dimensions ? taps_at(coordinates[axis], of->size[axis], sampler)
                                   : taps_at(rintf(coordinates[axis]), of->size[axis], TO_EDGE);
  }
  colour sum = {{0}};
  for (int corner = 0; corner < 8; ++corner) {
    int64_t index[3];
    double weight = 1;
    for (int axis = 0; axis < 3; ++axis) {
      index[axis] = axes[axis].index[corner >> axis & 1];
      weight *= corner >> axis & 1 ? axes[axis].weight : 1 - axes[axis].weight;
    }
    if (weight != 0) {
      const colour pixel = read_pixel(of, index);
      for (int component = 0; component < 4; ++component) {
        sum.at[component] += weight * pixel.at[component];
      }
    }
  }
  return sum;
}

#endif
