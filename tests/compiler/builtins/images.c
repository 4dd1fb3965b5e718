/* Reads and writes of images, against image_reference.h. A kernel is made of probes, each with an
 * image of its own between guard pages. It is built for any format, and for those that it gets. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "compiler/builtins/image_reference.h"
#include "compiler/builtins/support.h"

enum { COLUMNS = 160, ROWS = 5, ITEMS = COLUMNS * ROWS, MOST_PROBES = 96, COLOURS = 256 };

typedef struct {
  const char *name;
  unsigned dimensions, axes;
} image_type;

static const image_type line = {"image1d_t", 1, 1}, line_buffer = {"image1d_buffer_t", 1, 1},
                        lines = {"image1d_array_t", 1, 2}, plane = {"image2d_t", 2, 2},
                        planes = {"image2d_array_t", 2, 3}, depth = {"image2d_depth_t", 2, 2},
                        depths = {"image2d_array_depth_t", 2, 3}, volume = {"image3d_t", 3, 3};

/* Where a probe's coordinates come from. Ramps follow the ids, and cross every edge. */
typedef enum {
  INT_LIST,
  INT_RAMP,
  FLOAT_LIST,
  FLOAT_RAMP,
  FLOAT_DRIFT,
  FLOAT_SUM,
  FLOAT_SLIDE
} walk;

static const char *const walk_texts[] = {
    "ints[item]",
    "(int4)(x, y, y, 0) - (int4)(3, 1, 2, 0)",
    "floats[item]",
    "convert_float4((int4)(x, y, y, 0)) + 0.5f - (float4)(3, 1.25f, 2, 0)",
    "(float4)(x, y, y, 0) + floats[0].w",
    "(float4)(x, y, y, 0) + 0.5f - convert_float4(ints[y])",
    "(float4)(x, y, y, 0) - floats[1].w"};

enum { NO_SAMPLER = 0, WRITES = 1 << 8 };

typedef struct {
  const image_type *type;
  unsigned order, channel_type;
  /* Or NO_SAMPLER, or WRITES. */
  unsigned sampler;
  walk walk;
} probe;

static int32_t ints[ITEMS][4];
static float floats[ITEMS][4];
static uint32_t colours[2][COLOURS][4];
static uint32_t results[MOST_PROBES][ITEMS][4];
static uint64_t seed = 18;

static float random_between(float low, float high) {
  return low + (high - low) * (float)(next_random(&seed) % 65536) / 65536;
}

static int choose_inputs(void **state) {
  static const int32_t wild_ints[] = {INT32_MIN, INT32_MIN + 1, -65536,
                                      1 << 24,   1 << 30,       INT32_MAX};
  static const float wild_floats[] = {NAN,      INFINITY, -INFINITY, 3e38F, -3e38F, 0x1p31F,
                                      -0x1p31F, 1e7F,     -1e-20F,   -0.0F, 1e-42F};
  static const float edge_values[] = {0, 1, -1, 0.5F, 1.5F / 255, 2.5F / 255, 65519, 65520, 6e-8F};
  for (size_t item = 0; item < ITEMS; ++item) {
    for (int axis = 0; axis < 3; ++axis) {
      const bool is_wild = next_random(&seed) % 12 == 0;
      const float near = axis == 0 ? random_between(-140, 280) : random_between(-4, 7);
      ints[item][axis] =
          is_wild ? wild_ints[next_random(&seed) % COUNT_OF(wild_ints)] : (int32_t)(near / 2);
      floats[item][axis] = is_wild         ? wild_floats[next_random(&seed) % COUNT_OF(wild_floats)]
                           : item % 2 == 0 ? near
                                           : rintf(2 * near) / 2;
    }
  }
  floats[0][3] = -1.3F;
  /* From column 33 on, the difference with this rounds to a whole number. */
  floats[1][3] = 0x1.8p-20F;
  /* FLOAT_SUM takes a row's own shift from these. The last would wrap around as an integer. */
  static const int32_t shifts[ROWS][4] = {{2}, {-3}, {0}, {1 << 24, 1}, {INT32_MIN, 2}};
  memcpy(ints, shifts, sizeof shifts);
  for (size_t index = 0; index < 4 * (size_t)COLOURS; ++index) {
    const float real = index % 7 == 0   ? wild_floats[index % COUNT_OF(wild_floats)]
                       : index % 7 == 1 ? edge_values[index % COUNT_OF(edge_values)]
                                        : random_between(-1.2F, 1.2F);
    memcpy(&colours[0][index / 4][index % 4], &real, sizeof real);
    colours[1][index / 4][index % 4] = (uint32_t)((int32_t)next_random(&seed) >> index % 31);
  }
  return enter_scratch_folder(state);
}

static void coordinates_of(const probe *of, int item, float at[3], int64_t index[3]) {
  const int x = item % COLUMNS, y = item / COLUMNS;
  const int ids[3] = {x, y, y}, back[3] = {3, 1, 2};
  const float shifts[3] = {-2.5F, -0.75F, -1.5F}, scales[3] = {0x1p-7F, 0.25F, 0.5F};
  for (unsigned axis = 0; axis < 3; ++axis) {
    index[axis] = axis >= of->type->axes ? 0
                  : of->walk == INT_LIST ? ints[item][axis]
                                         : ids[axis] - back[axis];
    at[axis] = of->walk <= INT_RAMP || axis >= of->type->axes ? (float)index[axis]
               : of->walk == FLOAT_LIST
                   ? floats[item][axis]
                   : (float)ids[axis] + (of->walk == FLOAT_RAMP ? shifts[axis] : floats[0][3]);
    if (of->walk == FLOAT_SUM && axis < of->type->axes) {
      at[axis] = (float)ids[axis] + 0.5F - (float)ints[y][axis];
    }
    if (of->walk == FLOAT_SLIDE && axis < of->type->axes) {
      at[axis] = (float)ids[axis] - floats[1][3];
    }
    at[axis] *= of->sampler & NORMALIZED ? scales[axis] : 1;
  }
}

static void write_probe(FILE *source, const probe *each, size_t number) {
  const bool is_depth = each->type == &depth || each->type == &depths;
  const bool has_ints = is_integer(each->channel_type);
  const char *suffix = !has_ints ? "f" : is_signed(each->channel_type) ? "i" : "ui";
  const char *axes = each->type->axes == 1 ? "x" : each->type->axes == 2 ? "xy" : "xyzw";
  fprintf(source, "%s4 at%zu = (%s) %s;\n", each->walk <= INT_RAMP ? "int" : "float", number,
          walk_texts[each->walk],
          each->sampler & NORMALIZED ? "* (float4)(0x1p-7f, 0.25f, 0.5f, 0)" : "");
  if (each->sampler == WRITES) {
    /* Work-items that write the same pixel write the same colour. */
    fprintf(source, "write_image%s(i%zu, at%zu.%s, as_%s4(colours[%d + (at%zu.x & 255)])%s);\n",
            suffix, number, number, axes,
            !has_ints        ? "float"
            : *suffix == 'i' ? "int"
                             : "uint",
            has_ints * COLOURS, number, is_depth ? ".x" : "");
    return;
  }
  fprintf(source, "uint4 r%zu = as_uint4(%s(read_image%s(i%zu, ", number, is_depth ? "in_red" : "",
          suffix, number);
  if (each->sampler != NO_SAMPLER) {
    fprintf(source, "s%zu, ", number);
  }
  fprintf(source, "at%zu.%s)));\n", number, axes);
}

static bool takes_sampler(const probe *each) {
  return each->sampler != NO_SAMPLER && each->sampler != WRITES;
}

/* Results are stored in batches, so that some reads come before any store and some after. */
static void write_kernel(const probe *probes, size_t count) {
  FILE *source = create_source();
  fputs("#define in_red(value) (float4)(value, 0, 0, 1)\n"
        "kernel void k(global int4 *ints, global float4 *floats, global uint4 *colours, global "
        "uint4 *out",
        source);
  for (size_t number = 0; number < count; ++number) {
    fprintf(source, ", %s %s i%zu", probes[number].sampler == WRITES ? "write_only" : "read_only",
            probes[number].type->name, number);
    if (takes_sampler(&probes[number])) {
      fprintf(source, ", sampler_t s%zu", number);
    }
  }
  fprintf(source, ") {\nint x = get_global_id(0), y = get_global_id(1), item = y * %d + x;\n",
          COLUMNS);
  for (size_t number = 0, stored = 0; number < count; ++number) {
    write_probe(source, &probes[number], number);
    for (; (number % 4 == 3 || number + 1 == count) && stored <= number; ++stored) {
      if (probes[stored].sampler != WRITES) {
        fprintf(source, "out[%zu + item] = r%zu;\n", stored * ITEMS, stored);
      }
    }
  }
  fputs("}\n", source);
  fclose(source);
}

typedef struct {
  image image;
  size_t bytes;
  unsigned char *mapping;
  size_t mapped_bytes;
  unsigned char *before;
} guarded_image;

/* The first pixel follows a guard page, or the last precedes one. */
static guarded_image make_image(const probe *of, bool touches_end) {
  guarded_image made = {
      .image = {.size = {141, of->type->axes > 1 ? 3 : 1, of->type->axes > 2 ? 2 : 1},
                .order = (uint16_t)of->order,
                .type = (uint16_t)of->channel_type}};
  image *const new = &made.image;
  new->row_pitch = (new->size[0] + 3) * pixel_bytes(new);
  new->slice_pitch = (new->size[1] + 1) * new->row_pitch;
  made.bytes = (new->size[2] - 1) * new->slice_pitch + (new->size[1] - 1) * new->row_pitch +
               new->size[0] * pixel_bytes(new);
  const size_t page = (size_t)sysconf(_SC_PAGESIZE), room = (made.bytes + page - 1) / page * page;
  made.mapped_bytes = room + 2 * page;
  made.mapping = mmap(NULL, made.mapped_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  assert_int_equal(mprotect(made.mapping + page, room, PROT_READ | PROT_WRITE), 0);
  new->pixels = made.mapping + page + (touches_end ? room - made.bytes : 0);
  for (size_t byte = 0; byte < made.bytes; ++byte) {
    /* The first pixels have the extreme values. Every half and float is finite, and below 2. */
    static const unsigned char extremes[] = {0xff, 0xff, 0xff, 0x7f, 0x00, 0x80, 0x00, 0x00};
    new->pixels[byte] =
        byte < 64 ? (byte < 16 ? 0xff : extremes[byte % 8]) : (unsigned char)next_random(&seed);
    if (of->channel_type >= HALF && (byte + 1) % type_bytes(of->channel_type) == 0) {
      new->pixels[byte] =
          of->channel_type == HALF ? new->pixels[byte] & 0xbf : (new->pixels[byte] & 0x81) | 0x3e;
    }
  }
  made.before = memcpy(malloc(made.mapped_bytes), new->pixels, made.bytes);
  return made;
}

static void check_read(const probe *each, const image *from, int item, const uint32_t got[4]) {
  float at[3];
  int64_t index[3];
  coordinates_of(each, item, at, index);
  if (!isfinite(at[0]) || !isfinite(at[1]) || !isfinite(at[2])) {
    return;
  }
  const colour wanted = sample(from, each->type->dimensions, each->sampler, at);
  for (int component = 0; component < 4; ++component) {
    const double exact = wanted.at[component];
    float real;
    memcpy(&real, &got[component], sizeof real);
    const double value = !is_integer(from->type) ? real
                         : is_signed(from->type) ? (double)(int32_t)got[component]
                                                 : got[component];
    const bool is_exact = from->type >= INT8 || exact == 0 || fabs(exact) == 1;
    const double tolerance = each->sampler & LINEAR ? 1e-5
                             : is_exact             ? 0
                                                    : ldexp(1.5, ilogb(exact) - 23);
    if (!(fabs(value - exact) <= tolerance)) {
      fail_msg("%s of %#x %#x, sampler %#x, walk %d, at (%.9g, %.9g, %.9g): component %d is %.9g, "
               "not %.9g",
               each->type->name, from->order, from->type, each->sampler, each->walk, at[0], at[1],
               at[2], component, value, exact);
    }
  }
}

static void check_probe(const probe *each, const guarded_image *used, uint32_t (*got)[4]) {
  image wanted = used->image;
  wanted.pixels = used->before;
  for (int item = 0; item < ITEMS; ++item) {
    if (each->sampler != WRITES) {
      check_read(each, &wanted, item, got[item]);
      continue;
    }
    float at[3];
    int64_t index[3];
    coordinates_of(each, item, at, index);
    write_pixel(&wanted, index, colours[is_integer(wanted.type)][index[0] & 255]);
  }
  for (size_t byte = 0; byte < used->bytes; ++byte) {
    if (used->image.pixels[byte] != wanted.pixels[byte]) {
      fail_msg("%s of %#x %#x, walk %d: byte %zu is %#x, not %#x", each->type->name, wanted.order,
               wanted.type, each->walk, byte, used->image.pixels[byte], wanted.pixels[byte]);
    }
  }
}

static void run_probes(cpudev_kernel kernel, const probe *probes, size_t count, bool touches_end) {
  const void *const buffers[] = {ints, floats, colours, results};
  cpudev_argument arguments[COUNT_OF(buffers) + 2 * (size_t)MOST_PROBES];
  guarded_image images[MOST_PROBES];
  uint64_t samplers[MOST_PROBES];
  cpudev_launch launch = {.struct_size = sizeof launch,
                          .rank = 2,
                          .kernel = kernel,
                          .global_size = {COLUMNS, ROWS},
                          .arguments = arguments};
  for (size_t index = 0; index < COUNT_OF(buffers); ++index) {
    arguments[launch.argument_count++] = (cpudev_argument)CPUDEV_ARGUMENT(buffers[index]);
  }
  for (size_t number = 0; number < count; ++number) {
    images[number] = make_image(&probes[number], touches_end);
    samplers[number] = probes[number].sampler;
    arguments[launch.argument_count++] = (cpudev_argument)CPUDEV_ARGUMENT(images[number].image);
    if (takes_sampler(&probes[number])) {
      arguments[launch.argument_count++] = (cpudev_argument)CPUDEV_ARGUMENT(samplers[number]);
    }
  }
  assert_ok(cpudev_device_launch(the_device(), &launch));
  for (size_t number = 0; number < count; ++number) {
    check_probe(&probes[number], &images[number], results[number]);
    munmap(images[number].mapping, images[number].mapped_bytes);
    free(images[number].before);
  }
}

static void build_and_run(const probe *probes, size_t count, const char *target,
                          const char *options) {
  const cpudev_program program = build_for(target, SOURCE, options);
  cpudev_kernel kernel;
  assert_ok(cpudev_program_get_kernel(program, "k", &kernel));
  run_probes(kernel, probes, count, false);
  run_probes(kernel, probes, count, true);
  assert_ok(cpudev_kernel_release(kernel));
  assert_ok(cpudev_program_release(program));
}

/* Successive calls take turns with the targets. */
static void check_probes(const probe *probes, size_t count) {
  static size_t turn;
  const char *targets[MOST_TARGETS];
  const size_t target_count = distinct_targets(targets);
  const char *target = targets[target_count - 1 - turn++ % target_count];
  assert_in_range(count, 1, MOST_PROBES);
  write_kernel(probes, count);
  build_and_run(probes, count, target, NULL);

  char shape[2048] =
      "--launch-shape=rank=2,local=0x0x0,length=32x4x1,many=0,offset=0,local-bytes=,images";
  for (size_t number = 0; number < count; ++number) {
    sprintf(strchr(shape, '\0'), "%c%u", number == 0 ? '=' : 'x',
            probes[number].order | probes[number].channel_type << 16);
  }
  for (size_t number = 0; number < count; ++number) {
    if (takes_sampler(&probes[number])) {
      sprintf(strchr(shape, '\0'), "x%u", probes[number].sampler);
    }
  }
  build_and_run(probes, count, target, shape);
}

static void check_every_format(unsigned sampler) {
  probe probes[MOST_PROBES];
  size_t count = 0;
  for (unsigned order = R; order <= ABGR; ++order) {
    for (unsigned type = SNORM8; type <= FLOAT; ++type) {
      if (is_format(order, type) && !(sampler == WRITES && is_srgb(order))) {
        probes[count++] = (probe){order == DEPTH ? &depth : &plane, order, type, sampler, INT_RAMP};
      }
    }
  }
  assert_int_equal(count, sampler == WRITES ? 89 : 91);
  for (size_t first = 0; first < count; first += 46) {
    check_probes(probes + first, count - first < 46 ? count - first : 46);
  }
}

static void every_format_is_read(void **state) {
  (void)state;
  check_every_format(BORDER | NEAREST);
}

static void every_format_is_written(void **state) {
  (void)state;
  check_every_format(WRITES);
}

static void every_sampler_works(void **state) {
  (void)state;
  static const unsigned formats[][2] = {{R, FLOAT}, {RG, UNORM8}, {RGBA, FLOAT}};
  probe probes[MOST_PROBES];
  size_t count = 0;
  for (unsigned bits = 0; bits <= (MIRRORED | NORMALIZED); ++bits) {
    for (unsigned filter = NEAREST; filter <= LINEAR && (bits < REPEAT || bits & NORMALIZED);
         filter += NEAREST) {
      const unsigned *format = formats[count % COUNT_OF(formats)];
      probes[count++] = (probe){&plane, format[0], format[1], bits | filter, FLOAT_LIST};
    }
  }
  for (int round = 0; round < MOST_TARGETS; ++round) {
    check_probes(probes, count);
  }
}

static void every_type_is_read(void **state) {
  (void)state;
  static const probe probes[] = {
      {&line, RGBA, UNORM8, BORDER | LINEAR, FLOAT_LIST},
      {&line, R, UINT16, NO_SAMPLER, INT_LIST},
      {&line_buffer, RG, INT32, NO_SAMPLER, INT_LIST},
      {&lines, R, HALF, NORMALIZED | REPEAT | LINEAR, FLOAT_LIST},
      {&lines, RGBA, INT8, BORDER | NEAREST, INT_LIST},
      {&planes, R, UNORM16, BORDER | LINEAR, FLOAT_LIST},
      {&planes, RGBA, UINT32, NORMALIZED | MIRRORED | NEAREST, FLOAT_LIST},
      {&depth, DEPTH, FLOAT, BORDER | LINEAR, FLOAT_LIST},
      {&depths, DEPTH, UNORM16, TO_EDGE | NEAREST, FLOAT_LIST},
      {&plane, SRGBA, UNORM8, BORDER | LINEAR, FLOAT_LIST},
      {&volume, R, FLOAT, BORDER | LINEAR, FLOAT_LIST},
      {&volume, RG, SNORM8, NORMALIZED | REPEAT | LINEAR, FLOAT_LIST},
      {&volume, RGBA, UNORM16, BORDER | NEAREST, INT_LIST}};
  check_probes(probes, COUNT_OF(probes));
}

static void every_type_is_written(void **state) {
  (void)state;
  static const probe probes[] = {
      {&line, R, UNORM8, WRITES, INT_LIST},        {&line_buffer, RGBA, FLOAT, WRITES, INT_LIST},
      {&lines, RG, INT16, WRITES, INT_LIST},       {&planes, BGRA, UNORM8, WRITES, INT_LIST},
      {&depths, DEPTH, UNORM16, WRITES, INT_LIST}, {&volume, RGBA, HALF, WRITES, INT_LIST},
      {&volume, R, UINT8, WRITES, INT_RAMP}};
  check_probes(probes, COUNT_OF(probes));
}

static void neighbouring_pixels_stop_at_the_edges(void **state) {
  (void)state;
  static const probe probes[] = {
      {&plane, R, UNORM8, TO_EDGE | NEAREST, INT_RAMP},
      {&plane, RGBA, UNORM8, BORDER | NEAREST, FLOAT_RAMP},
      {&plane, RG, UNORM8, TO_EDGE | LINEAR, FLOAT_RAMP},
      {&plane, RGBA, FLOAT, BORDER | NEAREST, FLOAT_DRIFT},
      {&plane, R, UNORM8, BORDER | LINEAR, FLOAT_DRIFT},
      {&plane, R, UNORM16, NORMALIZED | TO_EDGE | LINEAR, FLOAT_RAMP},
      {&plane, RGBA, UNORM8, NORMALIZED | MIRRORED | NEAREST, FLOAT_RAMP},
      {&volume, R, FLOAT, NORMALIZED | REPEAT | NEAREST, FLOAT_DRIFT},
      {&planes, RG, FLOAT, NEAREST, FLOAT_RAMP},
      {&plane, R, HALF, TO_EDGE | NEAREST, FLOAT_SUM},
      {&plane, R, UINT16, TO_EDGE | NEAREST, FLOAT_SLIDE},
      {&plane, R, UNORM8, WRITES, INT_RAMP},
      {&plane, RGBA, UNORM16, WRITES, INT_RAMP}};
  for (int round = 0; round < MOST_TARGETS; ++round) {
    check_probes(probes, COUNT_OF(probes));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_format_is_read),
      cmocka_unit_test(every_format_is_written),
      cmocka_unit_test(every_sampler_works),
      cmocka_unit_test(every_type_is_read),
      cmocka_unit_test(every_type_is_written),
      cmocka_unit_test(neighbouring_pixels_stop_at_the_edges),
  };
  return cmocka_run_group_tests(tests, choose_inputs, leave_scratch_folder);
}
