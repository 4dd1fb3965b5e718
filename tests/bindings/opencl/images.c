/* The host's calls for images: creation, queries, transfers, fills and mappings. */
#include "support.h"

#include <math.h>

enum {
  line = CL_MEM_OBJECT_IMAGE1D,
  line_buffer = CL_MEM_OBJECT_IMAGE1D_BUFFER,
  lines = CL_MEM_OBJECT_IMAGE1D_ARRAY,
  plane = CL_MEM_OBJECT_IMAGE2D,
  planes = CL_MEM_OBJECT_IMAGE2D_ARRAY,
  volume = CL_MEM_OBJECT_IMAGE3D
};

static const cl_image_format rgba8 = {CL_RGBA, CL_UNORM_INT8};
static const size_t corner[3] = {0, 0, 0};
static const size_t one_pixel[3] = {1, 1, 1};

/* An array's layers are the axis after its last, as in a region. */
static cl_image_desc describe(cl_mem_object_type type, size_t x, size_t y, size_t z) {
  return (cl_image_desc){.image_type = type,
                         .image_width = x,
                         .image_height = y,
                         .image_depth = z,
                         .image_array_size = type == lines ? y : z};
}

static cl_image_desc pitched(cl_image_desc desc, size_t row_pitch, size_t slice_pitch) {
  desc.image_row_pitch = row_pitch;
  desc.image_slice_pitch = slice_pitch;
  return desc;
}

static cl_image_desc within(cl_mem whole, cl_image_desc desc) {
  desc.mem_object = whole;
  return desc;
}

static cl_mem create(cl_mem_flags flags, cl_image_format format, cl_image_desc desc, void *host) {
  return clCreateImage(context, flags, &format, &desc, host, &error);
}

static cl_int read_image(cl_mem image, const size_t *origin, const size_t *region, size_t row_pitch,
                         size_t slice_pitch, void *to) {
  return clEnqueueReadImage(queue, image, CL_TRUE, origin, region, row_pitch, slice_pitch, to, 0,
                            NULL, NULL);
}

static cl_int write_image(cl_mem image, const size_t *origin, const size_t *region,
                          size_t row_pitch, size_t slice_pitch, const void *from) {
  return clEnqueueWriteImage(queue, image, CL_TRUE, origin, region, row_pitch, slice_pitch, from, 0,
                             NULL, NULL);
}

static cl_int fill(cl_mem image, const void *colour, const size_t *origin, const size_t *region) {
  return clEnqueueFillImage(queue, image, colour, origin, region, 0, NULL, NULL);
}

static cl_int copy(cl_mem from, cl_mem to, const size_t *from_origin, const size_t *to_origin,
                   const size_t *region) {
  return clEnqueueCopyImage(queue, from, to, from_origin, to_origin, region, 0, NULL, NULL);
}

static cl_int copy_out(cl_mem image, cl_mem buffer, const size_t *origin, const size_t *region,
                       size_t offset) {
  return clEnqueueCopyImageToBuffer(queue, image, buffer, origin, region, offset, 0, NULL, NULL);
}

static cl_int copy_in(cl_mem image, cl_mem buffer, const size_t *origin, const size_t *region,
                      size_t offset) {
  return clEnqueueCopyBufferToImage(queue, buffer, image, offset, origin, region, 0, NULL, NULL);
}

static void *map(cl_mem image, cl_map_flags flags, const size_t *origin, const size_t *region,
                 size_t *row_pitch, size_t *slice_pitch) {
  return clEnqueueMapImage(queue, image, CL_TRUE, flags, origin, region, row_pitch, slice_pitch, 0,
                           NULL, NULL, &error);
}

static cl_int unmap(cl_mem image, void *pointer) {
  return clEnqueueUnmapMemObject(queue, image, pointer, 0, NULL, NULL);
}

/* Creation */

static void creation_checks_flags_sizes_and_pitches(void **state) {
  (void)state;
  static char host[4096];
  const cl_mem_flags use = CL_MEM_USE_HOST_PTR;
  const cl_int bad = CL_INVALID_IMAGE_DESCRIPTOR;
  const cl_image_desc square = describe(plane, 4, 4, 0);
  const cl_image_desc cube = describe(volume, 4, 4, 4);
  const struct {
    cl_mem_flags flags;
    cl_image_desc desc;
    void *host;
    cl_int code;
  } cases[] = {
      {CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, square, NULL, CL_INVALID_VALUE},
      {CL_MEM_SVM_ATOMICS, square, NULL, CL_INVALID_VALUE},
      {use, square, NULL, CL_INVALID_HOST_PTR},
      {0, square, host, CL_INVALID_HOST_PTR},
      {0, describe(CL_MEM_OBJECT_BUFFER, 4, 4, 4), NULL, bad},
      {0, describe(line, 0, 1, 1), NULL, bad},
      {0, describe(plane, 4, 0, 1), NULL, bad},
      {0, describe(volume, 4, 4, 0), NULL, bad},
      {0, describe(lines, 4, 0, 1), NULL, bad},
      {0, describe(line_buffer, 4, 0, 0), NULL, bad},
      {0, {.image_type = line, .image_width = 4, .num_mip_levels = 1}, NULL, bad},
      {0, {.image_type = line, .image_width = 4, .num_samples = 1}, NULL, bad},
      {0, describe(line, 65537, 0, 0), NULL, CL_INVALID_IMAGE_SIZE},
      {0, describe(plane, 4, SIZE_MAX, 0), NULL, CL_INVALID_IMAGE_SIZE},
      {0, describe(volume, 4, 4, 16385), NULL, CL_INVALID_IMAGE_SIZE},
      {0, describe(planes, 4, 4, 16385), NULL, CL_INVALID_IMAGE_SIZE},
      {0, describe(planes, 65536, 65536, 16384), NULL,
       sizeof(size_t) == 8 ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_INVALID_IMAGE_SIZE},
      {0, pitched(square, 16, 0), NULL, bad},
      {0, pitched(cube, 0, 64), NULL, bad},
      {use, pitched(square, 12, 0), host, bad},
      {use, pitched(square, 18, 0), host, bad},
      {use, pitched(cube, 16, 48), host, bad},
      {use, pitched(cube, 16, 72), host, bad},
      {use, pitched(square, SIZE_MAX / 2 + 1, 0), host, CL_INVALID_IMAGE_SIZE},
      {use, pitched(square, SIZE_MAX / 4 - 3, 0), host, CL_INVALID_IMAGE_SIZE},
      {use, pitched(cube, 16, SIZE_MAX / 2 + 1), host, CL_INVALID_IMAGE_SIZE},
  };
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    assert_refused(create(cases[i].flags, rgba8, cases[i].desc, cases[i].host), cases[i].code);
  }
  assert_refused(clCreateImage(context, 0, &rgba8, NULL, NULL, &error), bad);
  const cl_mem_properties unknown[] = {0x7777, 1, 0};
  assert_refused(clCreateImageWithProperties(context, unknown, 0, &rgba8, &square, NULL, &error),
                 CL_INVALID_PROPERTY);
  void *shared = clSVMAlloc(context, 0, 63, 0);
  assert_refused(create(use, rgba8, square, shared), CL_INVALID_IMAGE_SIZE);
  clSVMFree(context, shared);
}

static void the_deprecated_calls_have_their_own_errors(void **state) {
  (void)state;
  char host[256];
  const cl_mem_flags use = CL_MEM_USE_HOST_PTR;
  assert_refused(clCreateImage2D(context, 0, &rgba8, 0, 4, 0, NULL, &error), CL_INVALID_IMAGE_SIZE);
  assert_refused(clCreateImage2D(context, use, &rgba8, 4, 4, 8, host, &error),
                 CL_INVALID_IMAGE_SIZE);
  assert_refused(clCreateImage3D(context, 0, &rgba8, 4, 4, 1, 0, 0, NULL, &error),
                 CL_INVALID_IMAGE_SIZE);
  cl_mem flat = clCreateImage2D(context, use, &rgba8, 4, 3, 32, host, &error);
  assert_int_equal(INFO(size_t, clGetMemObjectInfo, flat, CL_MEM_SIZE), 96);
  cl_mem deep = clCreateImage3D(context, use, &rgba8, 4, 3, 2, 16, 64, host, &error);
  assert_int_equal(INFO(size_t, clGetMemObjectInfo, deep, CL_MEM_SIZE), 128);
  assert_works(clReleaseMemObject(flat));
  assert_works(clReleaseMemObject(deep));
}

static bool is_listed(cl_mem_flags flags, cl_mem_object_type type, cl_image_format format) {
  cl_image_format formats[256];
  cl_uint count = 0;
  assert_works(clGetSupportedImageFormats(context, flags, type, 256, formats, &count));
  assert_in_range(count, 1, 256);
  while (count != 0 && memcmp(&formats[count - 1], &format, sizeof format) != 0) {
    --count;
  }
  return count != 0;
}

static void exactly_the_listed_formats_can_be_made(void **state) {
  (void)state;
  const cl_mem_flags accesses[] = {CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY};
  for (cl_channel_order order = CL_R - 1; order <= CL_ABGR + 1; ++order) {
    for (cl_channel_type type = CL_SNORM_INT8 - 1; type <= CL_UNORM_INT_101010_2 + 1; ++type) {
      for (size_t i = 0; i < 4; ++i) {
        const cl_image_format format = {order, type};
        const cl_image_desc desc = describe(i < 2 ? plane : volume, 2, 2, 2);
        cl_mem image = create(accesses[i % 2], format, desc, NULL);
        if (is_listed(accesses[i % 2], desc.image_type, format)) {
          assert_works(clReleaseMemObject(image));
        } else {
          assert_true(error == CL_IMAGE_FORMAT_NOT_SUPPORTED ||
                      error == CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
        }
      }
    }
  }
  assert_true(is_listed(CL_MEM_KERNEL_READ_AND_WRITE, volume, (cl_image_format){CL_R, CL_FLOAT}));
  assert_true(is_listed(CL_MEM_READ_ONLY, plane, (cl_image_format){CL_sRGBA, CL_UNORM_INT8}));
  assert_true(is_listed(0, planes, (cl_image_format){CL_DEPTH, CL_FLOAT}));
  assert_false(is_listed(0, line, (cl_image_format){CL_DEPTH, CL_FLOAT}));

  const cl_image_desc desc = describe(plane, 2, 2, 0);
  const cl_image_format invalid[] = {
      {CL_RGB, CL_FLOAT}, {CL_RGBA, CL_UNORM_SHORT_565}, {CL_R + 0x10000, CL_FLOAT}, {CL_R, 0}};
  for (size_t i = 0; i < COUNT_OF(invalid); ++i) {
    assert_refused(create(0, invalid[i], desc, NULL), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  }
  assert_refused(clCreateImage(context, 0, NULL, &desc, NULL, &error),
                 CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  assert_refused(create(0, (cl_image_format){CL_Rx, CL_FLOAT}, desc, NULL),
                 CL_IMAGE_FORMAT_NOT_SUPPORTED);

  cl_image_format few[2] = {{0, 0}, {0, 0}};
  assert_works(clGetSupportedImageFormats(context, 0, plane, 1, few, NULL));
  assert_true(few[0].image_channel_order != 0 && few[1].image_channel_order == 0);
  assert_gives(clGetSupportedImageFormats(context, 0, plane, 0, few, NULL), CL_INVALID_VALUE);
  assert_gives(clGetSupportedImageFormats(context, 0, 0, 1, few, NULL), CL_INVALID_VALUE);
  assert_gives(clGetSupportedImageFormats(context, 1 << 30, plane, 1, few, NULL), CL_INVALID_VALUE);
}

static void queries_give_what_the_image_was_made_with(void **state) {
  (void)state;
  const cl_image_info queries[] = {CL_IMAGE_WIDTH,      CL_IMAGE_HEIGHT,    CL_IMAGE_DEPTH,
                                   CL_IMAGE_ARRAY_SIZE, CL_IMAGE_ROW_PITCH, CL_IMAGE_SLICE_PITCH};
  const struct {
    cl_mem_object_type type;
    size_t answers[6];
  } cases[] = {{line, {128, 0, 0, 0, 512, 0}},
               {lines, {128, 0, 0, 3, 512, 512}},
               {plane, {128, 3, 0, 0, 512, 0}},
               {planes, {128, 3, 0, 2, 512, 1536}},
               {volume, {128, 3, 2, 0, 512, 1536}}};
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    cl_mem image = create(0, rgba8, describe(cases[i].type, 128, 3, 2), NULL);
    for (size_t j = 0; j < COUNT_OF(queries); ++j) {
      assert_int_equal(INFO(size_t, clGetImageInfo, image, queries[j]), cases[i].answers[j]);
    }
    const cl_image_format format = INFO(cl_image_format, clGetImageInfo, image, CL_IMAGE_FORMAT);
    assert_memory_equal(&format, &rgba8, sizeof format);
    assert_int_equal(INFO(size_t, clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE), 4);
    assert_int_equal(INFO(cl_uint, clGetImageInfo, image, CL_IMAGE_NUM_SAMPLES), 0);
    assert_null(INFO(cl_mem, clGetImageInfo, image, CL_IMAGE_BUFFER));
    assert_int_equal(INFO(cl_uint, clGetMemObjectInfo, image, CL_MEM_TYPE), cases[i].type);
    assert_int_equal(INFO(cl_mem_flags, clGetMemObjectInfo, image, CL_MEM_FLAGS),
                     CL_MEM_READ_WRITE);
    assert_gives(clGetImageInfo(image, CL_MEM_TYPE, 0, NULL, NULL), CL_INVALID_VALUE);
    assert_works(clReleaseMemObject(image));
  }
}

static void long_rows_start_on_lines_that_spread_over_the_cache(void **state) {
  (void)state;
  const size_t widths[][2] = {{3, 12}, {100, 448}, {1024, 4160}};
  for (size_t i = 0; i < COUNT_OF(widths); ++i) {
    cl_mem image = create(0, rgba8, describe(volume, widths[i][0], 64, 2), NULL);
    size_t row_pitch = 0;
    size_t slice_pitch = 0;
    void *start = map(image, CL_MAP_READ, corner, one_pixel, &row_pitch, &slice_pitch);
    assert_int_equal((uintptr_t)start % 64, 0);
    assert_int_equal(row_pitch, widths[i][1]);
    assert_int_not_equal(slice_pitch % 512, 0);
    assert_works(unmap(image, start));
    assert_works(clReleaseMemObject(image));
  }
}

static void an_image_shares_the_memory_of_its_buffer(void **state) {
  (void)state;
  cl_uint words[] = {0, 1, 2, 3, 4, 5, 6, 7};
  cl_mem buffer =
      clCreateBuffer(context, CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY, sizeof words, words, &error);
  const cl_image_desc desc = within(buffer, describe(plane, 3, 2, 0));
  assert_refused(create(CL_MEM_READ_WRITE, rgba8, desc, NULL), CL_INVALID_VALUE);
  assert_refused(create(CL_MEM_USE_HOST_PTR, rgba8, desc, words), CL_INVALID_VALUE);
  assert_refused(create(0, rgba8, pitched(desc, 14, 0), NULL), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  const cl_image_desc invalid[] = {
      pitched(desc, 20, 0), within(buffer, describe(line_buffer, 9, 0, 0)),
      within(buffer, describe(volume, 1, 1, 1)), within((cl_mem)queue, describe(plane, 1, 1, 0))};
  for (size_t i = 0; i < COUNT_OF(invalid); ++i) {
    assert_refused(create(0, rgba8, invalid[i], NULL), CL_INVALID_IMAGE_DESCRIPTOR);
  }
  cl_mem askew = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 24, (char *)words + 1, &error);
  assert_refused(create(0, rgba8, within(askew, desc), NULL), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  assert_works(clReleaseMemObject(askew));

  cl_mem row = create(0, rgba8, within(buffer, describe(line_buffer, 8, 0, 0)), NULL);
  assert_gives(copy_out(row, buffer, corner, one_pixel, 16), CL_INVALID_MEM_OBJECT);
  assert_gives(copy_in(row, buffer, corner, one_pixel, 16), CL_INVALID_MEM_OBJECT);
  assert_works(clReleaseMemObject(row));

  cl_mem image = create(0, rgba8, pitched(desc, 16, 0), NULL);
  atomic_int destroyed = 0;
  assert_works(clSetMemObjectDestructorCallback(buffer, count_destruction, &destroyed));
  assert_works(clReleaseMemObject(buffer));
  assert_ptr_equal(INFO(cl_mem, clGetImageInfo, image, CL_IMAGE_BUFFER), buffer);
  assert_int_equal(INFO(cl_mem_flags, clGetMemObjectInfo, image, CL_MEM_FLAGS),
                   CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY);
  cl_uint pixel = 0;
  assert_works(read_image(image, (size_t[]){2, 1, 0}, one_pixel, 0, 0, &pixel));
  assert_int_equal(pixel, 6);
  assert_int_equal(destroyed, 0);
  assert_works(clReleaseMemObject(image));
  assert_true(comes_to(&destroyed, 1));
}

static void an_image_views_another_in_a_compatible_order(void **state) {
  (void)state;
  const cl_image_format srgba = {CL_sRGBA, CL_UNORM_INT8};
  const cl_int incompatible = CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
  cl_mem original = create(0, rgba8, describe(plane, 128, 2, 0), NULL);
  const cl_image_desc desc = within(original, describe(plane, 128, 2, 0));
  assert_refused(create(0, (cl_image_format){CL_BGRA, CL_UNORM_INT8}, desc, NULL), incompatible);
  assert_refused(create(0, (cl_image_format){CL_RGBA, CL_SNORM_INT8}, desc, NULL), incompatible);
  assert_refused(create(0, srgba, pitched(desc, 1024, 0), NULL), incompatible);
  assert_refused(create(0, srgba, within(original, describe(plane, 128, 1, 0)), NULL),
                 incompatible);
  assert_refused(create(0, rgba8, within(original, describe(line_buffer, 4, 0, 0)), NULL),
                 CL_INVALID_IMAGE_DESCRIPTOR);

  cl_mem view = create(CL_MEM_READ_ONLY, srgba, pitched(desc, 512, 0), NULL);
  const size_t last[] = {127, 1, 0};
  assert_works(fill(view, (float[]){0.5F, 0, 1, 0.5F}, last, one_pixel));
  cl_uint pixel = 0;
  assert_works(read_image(original, last, one_pixel, 0, 0, &pixel));
  assert_int_equal(pixel, 0x80FF00BC);
  assert_works(clReleaseMemObject(original));
  assert_works(clReleaseMemObject(view));
}

/* Commands */

static void fills_convert_their_colour(void **state) {
  (void)state;
  const struct {
    cl_image_format format;
    const void *colour;
    cl_ulong pixel;
  } cases[] = {
      {{CL_RGBA, CL_UNORM_INT8}, (float[]){0.5F, -1, INFINITY, NAN}, 0x00FF0080},
      {{CL_BGRA, CL_UNORM_INT8}, (float[]){1, 0.2F, 0, 0.4F}, 0x66FF3300},
      {{CL_ARGB, CL_SNORM_INT8}, (float[]){-1, 2, -0.5F, -2}, 0xC07F8180},
      {{CL_RA, CL_UNORM_INT16}, (float[]){1, 0, 0, 0.25F}, 0x4000FFFF},
      {{CL_RGBA, CL_HALF_FLOAT}, (float[]){1.00048828125F, -2, 1e9F, 6e-8F}, 0x00017C00C0003C00},
      {{CL_A, CL_FLOAT}, (float[]){0, 0, 0, -2}, 0xC0000000},
      {{CL_DEPTH, CL_UNORM_INT16}, (float[]){0.2F}, 0x3333},
      {{CL_sBGRA, CL_UNORM_INT8}, (float[]){0.001F, 0.2F, NAN, 0.2F}, 0x33037C00},
      {{CL_RGB, CL_UNORM_SHORT_565}, (float[]){1, 0.5F, 0.1F, 1}, 0xFC03},
      {{CL_RGB, CL_UNORM_INT_101010}, (float[]){1, 0, 0.5F, 1}, 0x3FF00200},
      {{CL_RGBA, CL_SIGNED_INT8}, (cl_int[]){-1, -500, 500, 5}, 0x057F80FF},
      {{CL_RG, CL_SIGNED_INT32}, (cl_int[]){INT32_MIN, INT32_MAX, 0, 0}, 0x7FFFFFFF80000000},
      {{CL_RG, CL_UNSIGNED_INT16}, (cl_uint[]){0x80000000, 7, 0, 0}, 0x0007FFFF},
  };
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    cl_mem image = create(0, cases[i].format, describe(plane, 1, 1, 0), NULL);
    cl_ulong pixel = 0;
    assert_works(fill(image, cases[i].colour, corner, one_pixel));
    assert_works(read_image(image, corner, one_pixel, 0, 0, &pixel));
    assert_int_equal(pixel, cases[i].pixel);
    assert_works(clReleaseMemObject(image));
  }
}

static void a_bad_region_or_pitch_changes_nothing(void **state) {
  (void)state;
  const cl_uint zeros[16] = {0};
  cl_uint image_bytes[16] = {0};
  cl_uint host[64];
  memset(host, 1, sizeof host);
  cl_mem image = create(CL_MEM_USE_HOST_PTR, rgba8, describe(plane, 4, 4, 0), image_bytes);
  cl_mem other = create(CL_MEM_COPY_HOST_PTR, rgba8, describe(volume, 4, 4, 4), host);
  cl_mem buffer = make_buffer(sizeof host, host);
  const float white[] = {1, 1, 1, 1};
  size_t pitch = 0;
  const size_t *const cases[][2] = {
      {NULL, one_pixel},
      {corner, NULL},
      {corner, (size_t[]){1, 0, 1}},
      {corner, (size_t[]){1, 1, 2}},
      {(size_t[]){0, 0, 1}, one_pixel},
      {(size_t[]){3, 0, 0}, (size_t[]){2, 1, 1}},
      {(size_t[]){0, SIZE_MAX, 0}, (size_t[]){1, 2, 1}},
      {(size_t[]){0, 2, 0}, (size_t[]){1, SIZE_MAX, 1}},
  };
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    const size_t *origin = cases[i][0];
    const size_t *region = cases[i][1];
    assert_gives(read_image(image, origin, region, 0, 0, host), CL_INVALID_VALUE);
    assert_gives(write_image(image, origin, region, 0, 0, host), CL_INVALID_VALUE);
    assert_gives(fill(image, white, origin, region), CL_INVALID_VALUE);
    assert_gives(copy(other, image, corner, origin, region), CL_INVALID_VALUE);
    assert_gives(copy(image, other, origin, corner, region), CL_INVALID_VALUE);
    assert_gives(copy_in(image, buffer, origin, region, 0), CL_INVALID_VALUE);
    assert_gives(copy_out(image, buffer, origin, region, 0), CL_INVALID_VALUE);
    assert_refused(map(image, CL_MAP_READ, origin, region, &pitch, NULL), CL_INVALID_VALUE);
  }
  const size_t four[] = {2, 2, 1};
  assert_gives(write_image(image, corner, four, 7, 0, host), CL_INVALID_VALUE);
  assert_gives(write_image(image, corner, four, SIZE_MAX, 0, host), CL_INVALID_VALUE);
  assert_gives(write_image(image, corner, four, 0, 16, host), CL_INVALID_VALUE);
  assert_gives(write_image(image, corner, four, 0, 0, NULL), CL_INVALID_VALUE);
  assert_gives(read_image(other, corner, four, 8, 15, image_bytes), CL_INVALID_VALUE);
  assert_gives(fill(image, NULL, corner, four), CL_INVALID_VALUE);
  assert_gives(copy_in(image, buffer, corner, four, sizeof host - 15), CL_INVALID_VALUE);
  assert_gives(copy_out(image, buffer, corner, four, SIZE_MAX), CL_INVALID_VALUE);
  assert_gives(copy(image, image, corner, (size_t[]){1, 1, 0}, four), CL_MEM_COPY_OVERLAP);
  assert_works(copy(image, image, corner, (size_t[]){2, 1, 0}, four));
  assert_refused(map(image, 8, corner, four, &pitch, NULL), CL_INVALID_VALUE);
  assert_refused(map(image, CL_MAP_READ, corner, four, NULL, &pitch), CL_INVALID_VALUE);
  assert_refused(map(other, CL_MAP_READ, corner, four, &pitch, NULL), CL_INVALID_VALUE);
  assert_int_equal(INFO(cl_uint, clGetMemObjectInfo, image, CL_MEM_MAP_COUNT), 0);
  assert_works(clFinish(queue));
  assert_memory_equal(image_bytes, zeros, sizeof image_bytes);
  assert_int_equal(host[0], 0x01010101);
  assert_works(clReleaseMemObject(image));
  assert_works(clReleaseMemObject(other));
  assert_works(clReleaseMemObject(buffer));
}

static void commands_check_the_kind_format_and_access_of_objects(void **state) {
  (void)state;
  const cl_int wrong_kind = CL_INVALID_MEM_OBJECT;
  const cl_image_desc desc = describe(line, 64, 0, 0);
  cl_mem image = create(0, rgba8, desc, NULL);
  cl_mem hidden = create(CL_MEM_HOST_NO_ACCESS, (cl_image_format){CL_R, CL_FLOAT}, desc, NULL);
  cl_mem buffer = make_buffer(256, NULL);
  float host[4] = {0};
  size_t pitch = 0;

  assert_gives(read_image(buffer, corner, one_pixel, 0, 0, host), wrong_kind);
  assert_gives(write_image(buffer, corner, one_pixel, 0, 0, host), wrong_kind);
  assert_gives(fill(buffer, host, corner, one_pixel), wrong_kind);
  assert_gives(copy(image, buffer, corner, corner, one_pixel), wrong_kind);
  assert_gives(copy_out(image, hidden, corner, one_pixel, 0), wrong_kind);
  assert_gives(copy_in(buffer, buffer, corner, one_pixel, 0), wrong_kind);
  assert_refused(map(buffer, CL_MAP_READ, corner, one_pixel, &pitch, NULL), wrong_kind);
  assert_gives(clGetImageInfo(buffer, CL_IMAGE_WIDTH, 0, NULL, NULL), wrong_kind);

  assert_gives(clEnqueueReadBuffer(queue, image, CL_TRUE, 0, 4, host, 0, NULL, NULL), wrong_kind);
  assert_gives(clEnqueueWriteBufferRect(queue, image, CL_TRUE, corner, corner, one_pixel, 0, 0, 0,
                                        0, host, 0, NULL, NULL),
               wrong_kind);
  assert_gives(clEnqueueCopyBuffer(queue, buffer, image, 0, 0, 4, 0, NULL, NULL), wrong_kind);
  assert_gives(clEnqueueFillBuffer(queue, image, host, 4, 0, 4, 0, NULL, NULL), wrong_kind);
  assert_refused(clEnqueueMapBuffer(queue, image, CL_TRUE, 0, 0, 4, 0, NULL, NULL, &error),
                 wrong_kind);
  const cl_buffer_region part = {0, 4};
  assert_refused(clCreateSubBuffer(image, 0, CL_BUFFER_CREATE_TYPE_REGION, &part, &error),
                 wrong_kind);
  assert_works(clEnqueueMigrateMemObjects(queue, 1, &image, 0, 0, NULL, NULL));

  assert_gives(copy(image, hidden, corner, corner, one_pixel), CL_IMAGE_FORMAT_MISMATCH);
  assert_gives(read_image(hidden, corner, one_pixel, 0, 0, host), CL_INVALID_OPERATION);
  assert_gives(write_image(hidden, corner, one_pixel, 0, 0, host), CL_INVALID_OPERATION);
  assert_refused(map(hidden, CL_MAP_WRITE, corner, one_pixel, &pitch, NULL), CL_INVALID_OPERATION);
  assert_works(fill(hidden, host, corner, one_pixel));
  assert_works(clReleaseMemObject(image));
  assert_works(clReleaseMemObject(hidden));
  assert_works(clReleaseMemObject(buffer));
}

static void a_host_pointer_is_the_image_itself(void **state) {
  (void)state;
  cl_uint host[3][8] = {{0}};
  cl_mem image =
      create(CL_MEM_USE_HOST_PTR, rgba8, pitched(describe(lines, 3, 3, 0), 16, 32), host);
  const size_t origin[] = {1, 1, 0};
  const size_t region[] = {2, 2, 1};
  size_t row_pitch = 0;
  size_t slice_pitch = 0;
  void *start = map(image, CL_MAP_WRITE, origin, region, &row_pitch, &slice_pitch);
  assert_ptr_equal(start, &host[1][1]);
  assert_true(row_pitch == 16 && slice_pitch == 32);
  assert_ptr_equal(INFO(void *, clGetMemObjectInfo, image, CL_MEM_HOST_PTR), host);
  assert_works(unmap(image, start));
  assert_gives(unmap(image, start), CL_INVALID_VALUE);
  assert_works(read_image(image, origin, region, 16, 32, start));
  assert_works(clReleaseMemObject(image));
}

static void a_fill_keeps_its_image_and_colour_until_it_has_run(void **state) {
  (void)state;
  cl_uint host[2][2] = {{0}};
  cl_mem image = create(CL_MEM_USE_HOST_PTR, rgba8, describe(plane, 2, 2, 0), host);
  atomic_int destroyed = 0;
  assert_works(clSetMemObjectDestructorCallback(image, count_destruction, &destroyed));
  cl_event gate = make_user_event();
  cl_event filled = NULL;
  float colour[] = {1, 0, 0, 0};
  assert_works(
      clEnqueueFillImage(queue, image, colour, corner, (size_t[]){1, 2, 1}, 1, &gate, &filled));
  colour[0] = 0;
  assert_works(clReleaseMemObject(image));
  assert_int_equal(INFO(cl_uint, clGetEventInfo, filled, CL_EVENT_COMMAND_TYPE),
                   CL_COMMAND_FILL_IMAGE);
  assert_int_equal(destroyed + host[0][0], 0);
  assert_works(clSetUserEventStatus(gate, CL_COMPLETE));
  assert_works(clWaitForEvents(1, &filled));
  assert_true(host[1][0] == 255 && host[1][1] == 0 && comes_to(&destroyed, 1));
  assert_works(clReleaseEvent(gate));
  assert_works(clReleaseEvent(filled));
}

/* Random commands, against a model */

static uint64_t seed = 18;

static size_t below(size_t limit) { return (size_t)(next_random(&seed) % limit); }

/* Pixels in the host's memory. A step is the bytes to the next pixel along an axis. */
typedef struct {
  unsigned char *bytes;
  size_t steps[3];
  size_t size;
  size_t row_pitch;
  size_t slice_pitch;
} Box;

static bool has_slices(cl_mem_object_type type) {
  return type == lines || type == planes || type == volume;
}

static Box box_at(void *bytes, cl_mem_object_type type, size_t pixel, size_t row_pitch,
                  size_t slice_pitch) {
  return (Box){bytes,
               {pixel, type == lines ? slice_pitch : row_pitch, slice_pitch},
               0,
               row_pitch,
               has_slices(type) ? slice_pitch : 0};
}

/* Random bytes, with up to `gap` spare pixels in each row and as many spare rows in each slice. */
static Box random_box(cl_mem_object_type type, size_t pixel, const size_t *size, size_t gap) {
  const size_t row = (size[0] + below(gap + 1)) * pixel;
  const size_t slice = row * ((type == lines ? 1 : size[1]) + below(gap + 1));
  const size_t bytes = slice * size[type == lines ? 1 : 2];
  Box box = box_at(malloc(bytes), type, pixel, row, slice);
  assert_non_null(box.bytes);
  box.size = bytes;
  for (size_t i = 0; i < bytes; ++i) {
    box.bytes[i] = (unsigned char)next_random(&seed);
  }
  return box;
}

static unsigned char *pixel_at(const Box *box, const size_t *origin, size_t x, size_t y, size_t z) {
  return box->bytes + (origin[0] + x) * box->steps[0] + (origin[1] + y) * box->steps[1] +
         (origin[2] + z) * box->steps[2];
}

static void copy_box(const Box *to, const size_t *to_origin, const Box *from,
                     const size_t *from_origin, const size_t *region) {
  for (size_t z = 0; z < region[2]; ++z) {
    for (size_t y = 0; y < region[1]; ++y) {
      for (size_t x = 0; x < region[0]; ++x) {
        memcpy(pixel_at(to, to_origin, x, y, z), pixel_at(from, from_origin, x, y, z),
               to->steps[0]);
      }
    }
  }
}

/* Formats of unsigned integers, whose fills need no rounding. Row i has pixels of 2^i bytes. */
static const struct {
  cl_image_format format;
  size_t channel_bytes;
} plain_formats[] = {{{CL_R, CL_UNSIGNED_INT8}, 1},
                     {{CL_RG, CL_UNSIGNED_INT8}, 1},
                     {{CL_RG, CL_UNSIGNED_INT16}, 2},
                     {{CL_RGBA, CL_UNSIGNED_INT16}, 2},
                     {{CL_RGBA, CL_UNSIGNED_INT32}, 4}};

typedef struct {
  cl_mem image;
  cl_mem_object_type type;
  size_t format;
  size_t size[3];
  Box host;
  Box model;
} Subject;

static Subject random_subject(size_t format, bool is_large) {
  const cl_mem_object_type types[] = {line, line_buffer, lines, plane, planes, volume};
  const cl_mem_object_type type = types[is_large ? 3 + below(3) : below(6)];
  const size_t pixel = (size_t)1 << format;
  Subject made = {.type = type, .format = format};
  made.size[0] = is_large ? 2048 / pixel : 1 + below(400 / pixel);
  made.size[1] = type == line || type == line_buffer ? 1 : is_large ? 96 : 1 + below(6);
  made.size[2] = type == planes || type == volume ? 1 + below(3) : 1;
  made.host = random_box(type, pixel, made.size, below(2) * 3);
  made.model = random_box(type, pixel, made.size, 0);
  copy_box(&made.model, corner, &made.host, corner, made.size);

  const cl_mem_flags flags = below(2) != 0 ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR;
  const cl_image_desc desc = pitched(describe(type, made.size[0], made.size[1], made.size[2]),
                                     made.host.row_pitch, made.host.slice_pitch);
  if (type == line_buffer || (type == plane && below(3) == 0)) {
    cl_mem buffer = clCreateBuffer(context, flags, made.host.size, made.host.bytes, &error);
    made.image = create(0, plain_formats[format].format, within(buffer, desc), NULL);
    assert_works(clReleaseMemObject(buffer));
  } else {
    made.image = create(flags, plain_formats[format].format, desc, made.host.bytes);
  }
  assert_works(error);
  return made;
}

static void fill_randomly(const Subject *subject, const size_t *origin, const size_t *region) {
  const size_t channel_bytes = plain_formats[subject->format].channel_bytes;
  cl_uint colour[4];
  unsigned char pixel[16] = {0};
  for (size_t i = 0; i < 4; ++i) {
    colour[i] = (cl_uint)next_random(&seed) >> (32 - 8 * channel_bytes);
    memcpy(pixel + i * channel_bytes, &colour[i], channel_bytes);
  }
  assert_works(fill(subject->image, colour, origin, region));
  copy_box(&subject->model, origin, &(Box){.bytes = pixel}, corner, region);
}

static void run_random_command(const Subject *subject, const Subject *other) {
  enum { reads, writes, maps, to_buffer, from_buffer, fills, copies, kinds };
  const size_t kind = below(kinds);
  size_t region[3];
  size_t origin[3];
  size_t other_origin[3];
  for (size_t axis = 0; axis < 3; ++axis) {
    const size_t own = subject->size[axis];
    const size_t most = kind == copies && other->size[axis] < own ? other->size[axis] : own;
    region[axis] = below(2) != 0 ? most : 1 + below(most);
    origin[axis] = below(own - region[axis] + 1);
    other_origin[axis] = kind == copies ? below(other->size[axis] - region[axis] + 1) : 0;
  }
  const size_t pixel = subject->model.steps[0];
  const size_t gap = kind == reads || kind == writes ? below(2) * 3 : 0;
  const Box data = random_box(subject->type, pixel, region, gap);
  const size_t row_pitch = gap != 0 ? data.row_pitch : 0;
  const size_t slice_pitch = gap != 0 ? data.slice_pitch : 0;
  Box expected = data;
  expected.bytes = malloc(data.size);
  assert_non_null(expected.bytes);
  memcpy(expected.bytes, data.bytes, data.size);
  const size_t offset = below(5);
  cl_mem buffer = make_buffer(offset + data.size, NULL);

  if (kind == reads) {
    assert_works(read_image(subject->image, origin, region, row_pitch, slice_pitch, data.bytes));
  } else if (kind == writes) {
    assert_works(write_image(subject->image, origin, region, row_pitch, slice_pitch, data.bytes));
  } else if (kind == maps) {
    size_t pitches[2];
    void *start = map(subject->image, CL_MAP_WRITE, origin, region, &pitches[0], &pitches[1]);
    const Box mapped = box_at(start, subject->type, pixel, pitches[0], pitches[1]);
    copy_box(&mapped, corner, &data, corner, region);
    assert_works(unmap(subject->image, start));
  } else if (kind == to_buffer) {
    assert_works(copy_out(subject->image, buffer, origin, region, offset));
    assert_works(
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, data.size, data.bytes, 0, NULL, NULL));
  } else if (kind == from_buffer) {
    assert_works(
        clEnqueueWriteBuffer(queue, buffer, CL_TRUE, offset, data.size, data.bytes, 0, NULL, NULL));
    assert_works(copy_in(subject->image, buffer, origin, region, offset));
  } else if (kind == fills) {
    fill_randomly(subject, origin, region);
  } else {
    assert_works(copy(other->image, subject->image, other_origin, origin, region));
    copy_box(&subject->model, origin, &other->model, other_origin, region);
  }
  if (kind == reads || kind == to_buffer) {
    copy_box(&expected, corner, &subject->model, origin, region);
    assert_memory_equal(data.bytes, expected.bytes, data.size);
  } else if (kind == writes || kind == maps || kind == from_buffer) {
    copy_box(&subject->model, origin, &data, corner, region);
  }
  assert_works(clReleaseMemObject(buffer));
  free(data.bytes);
  free(expected.bytes);
}

/* The image equals its model, and the gaps between the host's rows are as they were. */
static void check_and_release(const Subject *subject, unsigned char *host_before) {
  const Box all = random_box(subject->type, subject->model.steps[0], subject->size, 0);
  assert_works(read_image(subject->image, corner, subject->size, 0, 0, all.bytes));
  assert_memory_equal(all.bytes, subject->model.bytes, all.size);
  if (INFO(void *, clGetMemObjectInfo, subject->image, CL_MEM_HOST_PTR) != NULL) {
    Box expected = subject->host;
    expected.bytes = host_before;
    copy_box(&expected, corner, &subject->model, corner, subject->size);
  }
  assert_memory_equal(subject->host.bytes, host_before, subject->host.size);
  assert_works(clReleaseMemObject(subject->image));
  free(all.bytes);
  free(subject->host.bytes);
  free(subject->model.bytes);
}

static void random_commands_match_a_model(void **state) {
  (void)state;
  for (size_t round = 0; round < 300; ++round) {
    /* Large transfers are shared among the cores. */
    const bool is_large = round < 3;
    const size_t format = is_large ? 2 + round : below(COUNT_OF(plain_formats));
    Subject pair[2];
    unsigned char *before[2];
    for (size_t i = 0; i < 2; ++i) {
      pair[i] = random_subject(format, is_large);
      before[i] = malloc(pair[i].host.size);
      assert_non_null(before[i]);
      memcpy(before[i], pair[i].host.bytes, pair[i].host.size);
    }
    for (size_t i = 0; i < 14; ++i) {
      run_random_command(&pair[i % 2], &pair[1 - i % 2]);
    }
    for (size_t i = 0; i < 2; ++i) {
      check_and_release(&pair[i], before[i]);
      free(before[i]);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(creation_checks_flags_sizes_and_pitches),
      cmocka_unit_test(the_deprecated_calls_have_their_own_errors),
      cmocka_unit_test(exactly_the_listed_formats_can_be_made),
      cmocka_unit_test(queries_give_what_the_image_was_made_with),
      cmocka_unit_test(long_rows_start_on_lines_that_spread_over_the_cache),
      cmocka_unit_test(an_image_shares_the_memory_of_its_buffer),
      cmocka_unit_test(an_image_views_another_in_a_compatible_order),
      cmocka_unit_test(fills_convert_their_colour),
      cmocka_unit_test(a_bad_region_or_pitch_changes_nothing),
      cmocka_unit_test(commands_check_the_kind_format_and_access_of_objects),
      cmocka_unit_test(a_host_pointer_is_the_image_itself),
      cmocka_unit_test(a_fill_keeps_its_image_and_colour_until_it_has_run),
      cmocka_unit_test(random_commands_match_a_model),
  };
  return cmocka_run_group_tests(tests, start_opencl, stop_opencl);
}
