/* Images and samplers as the arguments of kernels. */
#include "support.h"

#include <math.h>

static const char source[] =
    "kernel void sample(read_only image2d_t image, sampler_t sampler, global float *out) {\n"
    "  *out = read_imagef(image, sampler, (float2)(1.25f, 0.5f)).x;\n"
    "}\n"
    "kernel void kinds(write_only image2d_t out, read_write image2d_t both,\n"
    "                  read_only image2d_depth_t depth) {}\n"
    "kernel void layers(read_only image1d_array_t lines, read_only image3d_t volume,\n"
    "                   global uint *out) {\n"
    "  out[0] = read_imageui(lines, (int2)(1, 2)).x;\n"
    "  out[1] = read_imageui(volume, (int4)(1, 0, 2, 0)).x;\n"
    "  out[2] = get_image_array_size(lines);\n"
    "}\n"
    "kernel void paint(write_only image2d_t image, global const int4 *colours) {\n"
    "  const int x = get_global_id(0);\n"
    "  const int type = get_image_channel_data_type(image);\n"
    "  if (type >= CLK_SIGNED_INT8 && type <= CLK_SIGNED_INT32)\n"
    "    write_imagei(image, (int2)(x, 0), colours[x]);\n"
    "  else if (type >= CLK_UNSIGNED_INT8 && type <= CLK_UNSIGNED_INT32)\n"
    "    write_imageui(image, (int2)(x, 0), as_uint4(colours[x]));\n"
    "  else\n"
    "    write_imagef(image, (int2)(x, 0), as_float4(colours[x]));\n"
    "}\n";

static const cl_image_format floats = {CL_R, CL_FLOAT};
static cl_program program;

static int build_kernels(void **state) {
  start_opencl(state);
  program = make_program(source);
  return clBuildProgram(program, 0, NULL, "-cl-std=CL3.0 -cl-kernel-arg-info", NULL, NULL);
}

static int release_kernels(void **state) {
  assert_works(clReleaseProgram(program));
  return stop_opencl(state);
}

static cl_mem make_row(cl_mem_flags flags, cl_image_format format, size_t width, void *host) {
  cl_mem image = clCreateImage2D(context, flags, &format, width, 1, 0, host, &error);
  assert_works(error);
  return image;
}

static cl_int set(cl_kernel kernel, cl_uint index, void *handle) {
  return clSetKernelArg(kernel, index, sizeof handle, (const void *)&handle);
}

/* Gives away the image. */
static cl_int try_image(cl_kernel kernel, cl_uint index, cl_mem image) {
  const cl_int code = set(kernel, index, image);
  assert_works(clReleaseMemObject(image));
  return code;
}

static void the_device_has_the_full_profiles_images(void **state) {
  (void)state;
  assert_true(INFO(cl_bool, clGetDeviceInfo, device, CL_DEVICE_IMAGE_SUPPORT));
  assert_true(INFO(cl_uint, clGetDeviceInfo, device, CL_DEVICE_MAX_READ_IMAGE_ARGS) >= 128);
  assert_non_null(
      strstr(TEXT(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS), "cl_khr_image2d_from_buffer"));
  const size_t widest = INFO(size_t, clGetDeviceInfo, device, CL_DEVICE_IMAGE2D_MAX_WIDTH);
  assert_true(widest >= 16384);
  assert_works(clReleaseMemObject(make_row(0, floats, widest, NULL)));
  assert_refused(clCreateImage2D(context, 0, &floats, widest + 1, 1, 0, NULL, &error),
                 CL_INVALID_IMAGE_SIZE);
}

static void arguments_are_checked_for_kind_type_and_access(void **state) {
  (void)state;
  cl_kernel sample = make_kernel(program, "sample");
  cl_kernel kinds = make_kernel(program, "kinds");
  cl_mem image = make_row(0, floats, 1, NULL);
  cl_context other = make_context();
  cl_sampler foreign = clCreateSamplerWithProperties(other, NULL, &error);
  const cl_int wrong = CL_INVALID_MEM_OBJECT;

  assert_gives(set(sample, 0, NULL), wrong);
  assert_gives(try_image(sample, 0, make_buffer(4, NULL)), wrong);
  assert_gives(
      try_image(sample, 0, clCreateImage3D(context, 0, &floats, 2, 2, 2, 0, 0, NULL, &error)),
      wrong);
  assert_gives(try_image(sample, 0, clCreateImage2D(other, 0, &floats, 1, 1, 0, NULL, &error)),
               wrong);
  assert_gives(set(sample, 2, image), wrong);
  assert_gives(set(kinds, 2, image), wrong);
  assert_works(try_image(kinds, 2, make_row(0, (cl_image_format){CL_DEPTH, CL_FLOAT}, 1, NULL)));
  assert_gives(set(sample, 1, image), CL_INVALID_SAMPLER);
  assert_gives(set(sample, 1, foreign), CL_INVALID_SAMPLER);
  for (cl_uint index = 0; index < 2; ++index) {
    assert_gives(clSetKernelArg(sample, index, 1, (const void *)&image), CL_INVALID_ARG_SIZE);
    assert_gives(clSetKernelArg(sample, index, sizeof(cl_mem), NULL),
                 index == 0 ? CL_INVALID_MEM_OBJECT : CL_INVALID_SAMPLER);
    assert_gives(clSetKernelArgSVMPointer(sample, index, &error), CL_INVALID_ARG_VALUE);
  }

  const cl_int forbidden = CL_INVALID_ARG_VALUE;
  const cl_image_format srgba = {CL_sRGBA, CL_UNORM_INT8};
  assert_gives(try_image(sample, 0, make_row(CL_MEM_WRITE_ONLY, floats, 1, NULL)), forbidden);
  assert_gives(try_image(kinds, 1, make_row(CL_MEM_WRITE_ONLY, floats, 1, NULL)), forbidden);
  assert_works(try_image(sample, 0, make_row(0, srgba, 1, NULL)));
  for (cl_uint index = 0; index < 2; ++index) {
    assert_gives(try_image(kinds, index, make_row(CL_MEM_READ_ONLY, floats, 1, NULL)), forbidden);
    assert_gives(try_image(kinds, index, make_row(0, srgba, 1, NULL)), forbidden);
    assert_works(set(kinds, index, image));
  }
  assert_works(clReleaseSampler(foreign));
  assert_works(clReleaseContext(other));
  assert_works(clReleaseMemObject(image));
  assert_works(clReleaseKernel(sample));
  assert_works(clReleaseKernel(kinds));
}

static void argument_information_names_the_access(void **state) {
  (void)state;
  const struct {
    const char *kernel;
    cl_uint index;
    const char *type;
    cl_uint access;
    cl_uint space;
  } cases[] = {
      {"kinds", 0, "image2d_t", CL_KERNEL_ARG_ACCESS_WRITE_ONLY, CL_KERNEL_ARG_ADDRESS_GLOBAL},
      {"kinds", 1, "image2d_t", CL_KERNEL_ARG_ACCESS_READ_WRITE, CL_KERNEL_ARG_ADDRESS_GLOBAL},
      {"layers", 1, "image3d_t", CL_KERNEL_ARG_ACCESS_READ_ONLY, CL_KERNEL_ARG_ADDRESS_GLOBAL},
      {"sample", 1, "sampler_t", CL_KERNEL_ARG_ACCESS_NONE, CL_KERNEL_ARG_ADDRESS_PRIVATE},
  };
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    cl_kernel kernel = make_kernel(program, cases[i].kernel);
#define FACT(type, query) INFO(type, clGetKernelArgInfo, kernel, cases[i].index, query)
    assert_string_equal(TEXT(clGetKernelArgInfo, kernel, cases[i].index, CL_KERNEL_ARG_TYPE_NAME),
                        cases[i].type);
    assert_int_equal(FACT(cl_uint, CL_KERNEL_ARG_ACCESS_QUALIFIER), cases[i].access);
    assert_int_equal(FACT(cl_uint, CL_KERNEL_ARG_ADDRESS_QUALIFIER), cases[i].space);
    assert_int_equal(FACT(cl_bitfield, CL_KERNEL_ARG_TYPE_QUALIFIER), CL_KERNEL_ARG_TYPE_NONE);
    assert_works(clReleaseKernel(kernel));
  }
}

static void a_launch_keeps_its_image_and_a_kernel_its_samplers_settings(void **state) {
  (void)state;
  cl_kernel kernel = make_kernel(program, "sample");
  cl_mem image = make_row(CL_MEM_COPY_HOST_PTR, floats, 2, (float[]){4, 8});
  cl_mem out = make_buffer(sizeof(float), NULL);
  cl_sampler sampler =
      clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR, &error);
  atomic_int destroyed = 0;
  assert_works(clSetMemObjectDestructorCallback(image, count_destruction, &destroyed));
  assert_works(set(kernel, 0, image));
  assert_works(set(kernel, 1, sampler));
  assert_works(set(kernel, 2, out));
  assert_works(clReleaseSampler(sampler));
  cl_kernel clone = clCloneKernel(kernel, &error);

  cl_event gate = make_user_event();
  assert_works(clEnqueueTask(queue, clone, 1, &gate, NULL));
  assert_works(clReleaseMemObject(image));
  assert_int_equal(destroyed, 0);
  assert_works(clSetUserEventStatus(gate, CL_COMPLETE));
  float sampled = 0;
  read_buffer(out, sizeof sampled, &sampled);
  assert_true(sampled == 7);
  assert_true(comes_to(&destroyed, 1));
  assert_gives(clEnqueueTask(queue, kernel, 0, NULL, NULL), CL_INVALID_KERNEL_ARGS);
  assert_works(clReleaseEvent(gate));
  assert_works(clReleaseMemObject(out));
  assert_works(clReleaseKernel(clone));
  assert_works(clReleaseKernel(kernel));
}

static void kernels_follow_the_pitches_of_a_host_pointer(void **state) {
  (void)state;
  cl_uchar host[48];
  for (size_t i = 0; i < sizeof host; ++i) {
    host[i] = (cl_uchar)i;
  }
  const cl_image_format bytes = {CL_R, CL_UNSIGNED_INT8};
  cl_image_desc desc = {CL_MEM_OBJECT_IMAGE1D_ARRAY, 2, 2, 3, 3, 4, 16, 0, 0, {NULL}};
  cl_mem objects[3];
  objects[0] = clCreateImage(context, CL_MEM_USE_HOST_PTR, &bytes, &desc, host, &error);
  desc.image_type = CL_MEM_OBJECT_IMAGE3D;
  desc.image_slice_pitch = 12;
  objects[1] = clCreateImage(context, CL_MEM_USE_HOST_PTR, &bytes, &desc, host, &error);
  cl_uint found[3];
  objects[2] = make_buffer(sizeof found, NULL);
  cl_kernel kernel = make_kernel(program, "layers");
  for (cl_uint i = 0; i < 3; ++i) {
    assert_works(set(kernel, i, objects[i]));
  }
  assert_works(clEnqueueTask(queue, kernel, 0, NULL, NULL));
  read_buffer(objects[2], sizeof found, found);
  assert_memory_equal(found, ((cl_uint[]){33, 25, 3}), sizeof found);
  for (size_t i = 0; i < 3; ++i) {
    assert_works(clReleaseMemObject(objects[i]));
  }
  assert_works(clReleaseKernel(kernel));
}

/* Each kind of format, rather than each one, since a kernel may be compiled for its format. */
static void a_fill_stores_what_a_kernel_writes(void **state) {
  (void)state;
  enum { width = 64 };
  const cl_image_format formats[] = {{CL_BGRA, CL_UNORM_INT8},  {CL_RA, CL_SNORM_INT16},
                                     {CL_RGBA, CL_HALF_FLOAT},  {CL_RGB, CL_UNORM_SHORT_555},
                                     {CL_ARGB, CL_SIGNED_INT8}, {CL_RG, CL_UNSIGNED_INT16}};
  const float special[] = {0.5F, -0.5F, INFINITY, -INFINITY, -0.0F, 1e-7F, -1, 65520};
  uint64_t seed = 5;
  float colours[width][4];
  for (size_t i = 0; i < (size_t)width * 4; ++i) {
    colours[i / 4][i % 4] =
        i < 32 ? special[i / 4] : (float)(next_random(&seed) % 3001) / 1000 - 1.5F;
  }
  cl_mem buffer = make_buffer(sizeof colours, colours);
  cl_kernel kernel = make_kernel(program, "paint");
  assert_works(set(kernel, 1, buffer));
  for (size_t i = 0; i < COUNT_OF(formats); ++i) {
    cl_ulong pixels[2][width] = {{0}};
    cl_mem written = make_row(CL_MEM_USE_HOST_PTR, formats[i], width, pixels[0]);
    cl_mem filled = make_row(CL_MEM_USE_HOST_PTR, formats[i], width, pixels[1]);
    assert_works(set(kernel, 0, written));
    assert_works(
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, (size_t[]){width}, NULL, 0, NULL, NULL));
    for (size_t x = 0; x < width; ++x) {
      assert_works(clEnqueueFillImage(queue, filled, colours[x], (size_t[]){x, 0, 0},
                                      (size_t[]){1, 1, 1}, 0, NULL, NULL));
    }
    assert_works(clFinish(queue));
    assert_memory_equal(pixels[0], pixels[1], sizeof pixels[0]);
    assert_works(clReleaseMemObject(written));
    assert_works(clReleaseMemObject(filled));
  }
  assert_works(clReleaseMemObject(buffer));
  assert_works(clReleaseKernel(kernel));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_device_has_the_full_profiles_images),
      cmocka_unit_test(arguments_are_checked_for_kind_type_and_access),
      cmocka_unit_test(argument_information_names_the_access),
      cmocka_unit_test(a_launch_keeps_its_image_and_a_kernel_its_samplers_settings),
      cmocka_unit_test(kernels_follow_the_pitches_of_a_host_pointer),
      cmocka_unit_test(a_fill_stores_what_a_kernel_writes),
  };
  return cmocka_run_group_tests(tests, build_kernels, release_kernels);
}
