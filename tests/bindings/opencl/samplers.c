/* Creating and querying samplers. */
#include "support.h"

static void assert_settings(cl_sampler sampler, cl_bool normalized, cl_addressing_mode addressing,
                            cl_filter_mode filter) {
  assert_int_equal(INFO(cl_bool, clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS),
                   normalized);
  assert_int_equal(INFO(cl_addressing_mode, clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE),
                   addressing);
  assert_int_equal(INFO(cl_filter_mode, clGetSamplerInfo, sampler, CL_SAMPLER_FILTER_MODE), filter);
}

static size_t property_bytes(cl_sampler sampler) {
  size_t size = 1;
  assert_works(clGetSamplerInfo(sampler, CL_SAMPLER_PROPERTIES, 0, NULL, &size));
  return size;
}

static void both_calls_make_every_sampler(void **state) {
  (void)state;
  for (cl_uint i = 0; i < 20; ++i) {
    const cl_bool normalized = i % 2;
    const cl_filter_mode filter = CL_FILTER_NEAREST + i / 2 % 2;
    const cl_addressing_mode addressing = CL_ADDRESS_NONE + i / 4;
    cl_sampler sampler = clCreateSampler(context, normalized, addressing, filter, &error);
    assert_settings(sampler, normalized, addressing, filter);
    assert_int_equal(property_bytes(sampler), 0);
    assert_works(clReleaseSampler(sampler));

    const cl_sampler_properties given[] = {CL_SAMPLER_FILTER_MODE,
                                           filter,
                                           CL_SAMPLER_NORMALIZED_COORDS,
                                           normalized,
                                           CL_SAMPLER_ADDRESSING_MODE,
                                           addressing,
                                           0};
    cl_sampler_properties kept[COUNT_OF(given)];
    sampler = clCreateSamplerWithProperties(context, given, &error);
    assert_settings(sampler, normalized, addressing, filter);
    assert_int_equal(property_bytes(sampler), sizeof given);
    assert_works(clGetSamplerInfo(sampler, CL_SAMPLER_PROPERTIES, sizeof kept, kept, NULL));
    assert_memory_equal(kept, given, sizeof given);
    assert_works(clReleaseSampler(sampler));
  }
}

static void absent_properties_have_defaults(void **state) {
  (void)state;
  const cl_sampler_properties empty[] = {0};
  for (int has_list = 0; has_list < 2; ++has_list) {
    cl_sampler sampler = clCreateSamplerWithProperties(context, has_list ? empty : NULL, &error);
    assert_settings(sampler, CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST);
    assert_int_equal(property_bytes(sampler), has_list ? sizeof empty : 0);
    assert_works(clReleaseSampler(sampler));
  }
}

static void bad_settings_are_refused(void **state) {
  (void)state;
  const cl_sampler_properties lists[][5] = {
      {CL_SAMPLER_NORMALIZED_COORDS, 2},
      {CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_NONE - 1},
      {CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_MIRRORED_REPEAT + 1},
      {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR + (1ULL << 32)},
      {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR},
      {CL_SAMPLER_MIP_FILTER_MODE, CL_FILTER_LINEAR},
  };
  for (size_t i = 0; i < COUNT_OF(lists); ++i) {
    assert_refused(clCreateSamplerWithProperties(context, lists[i], &error), CL_INVALID_VALUE);
  }
  assert_refused(clCreateSampler(context, CL_TRUE, CL_FILTER_LINEAR, CL_ADDRESS_NONE, &error),
                 CL_INVALID_VALUE);
}

static void a_sampler_is_counted_and_keeps_its_context(void **state) {
  (void)state;
  cl_context own = make_context();
  cl_sampler sampler = clCreateSamplerWithProperties(own, NULL, &error);
  assert_works(clReleaseContext(own));
  assert_ptr_equal(INFO(cl_context, clGetSamplerInfo, sampler, CL_SAMPLER_CONTEXT), own);
  assert_int_equal(INFO(cl_uint, clGetContextInfo, own, CL_CONTEXT_NUM_DEVICES), 1);
  assert_gives(clGetSamplerInfo(sampler, CL_MEM_TYPE, 0, NULL, NULL), CL_INVALID_VALUE);
  assert_works(clRetainSampler(sampler));
  assert_int_equal(INFO(cl_uint, clGetSamplerInfo, sampler, CL_SAMPLER_REFERENCE_COUNT), 2);
  assert_works(clReleaseSampler(sampler));
  assert_works(clReleaseSampler(sampler));
  assert_gives(clRetainSampler(sampler), CL_INVALID_SAMPLER);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(both_calls_make_every_sampler),
      cmocka_unit_test(absent_properties_have_defaults),
      cmocka_unit_test(bad_settings_are_refused),
      cmocka_unit_test(a_sampler_is_counted_and_keeps_its_context),
  };
  return cmocka_run_group_tests(tests, start_opencl, stop_opencl);
}
