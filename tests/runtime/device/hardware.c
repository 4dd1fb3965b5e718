/* The direct helpers, and the prefetch. */
#include "harness/discovery.h"

#include <sys/mman.h>

static uint32_t width(cpudev_element_type type) {
  uint32_t elements = 0;
  assert_ok(cpudev_device_get_vector_width(the_root(), type, &elements));
  return elements;
}

static void helpers_agree_with_the_queries(void **state) {
  (void)state;
  const cpudev_device root = the_root();
  uint32_t value = 0;
  assert_ok(cpudev_device_get_cache_line_size(root, &value));
  assert_int_equal(value, U32(root, GLOBAL_MEM_CACHELINE_SIZE));
  assert_int_equal(__builtin_popcount(value), 1);
  assert_ok(cpudev_device_get_clock_frequency(root, &value));
  assert_int_equal(value, U32(root, MAX_CLOCK_FREQUENCY));

  const struct {
    cpudev_element_type type;
    cpudev_device_info query;
  } widths[] = {
      {CPUDEV_ELEMENT_I8, CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_CHAR},
      {CPUDEV_ELEMENT_U8, CPUDEV_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_CHAR},
      {CPUDEV_ELEMENT_I16, CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_SHORT},
      {CPUDEV_ELEMENT_U16, CPUDEV_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_SHORT},
      {CPUDEV_ELEMENT_I32, CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_INT},
      {CPUDEV_ELEMENT_U32, CPUDEV_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_INT},
      {CPUDEV_ELEMENT_I64, CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_LONG},
      {CPUDEV_ELEMENT_U64, CPUDEV_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_LONG},
      {CPUDEV_ELEMENT_F16, CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_HALF},
      {CPUDEV_ELEMENT_F32, CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_FLOAT},
      {CPUDEV_ELEMENT_F32, CPUDEV_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_FLOAT},
      {CPUDEV_ELEMENT_F64, CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_DOUBLE},
      {CPUDEV_ELEMENT_F64, CPUDEV_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_DOUBLE},
  };
  for (size_t i = 0; i < COUNT_OF(widths); ++i) {
    assert_int_equal(width(widths[i].type), query_u32(root, widths[i].query));
  }
  assert_int_equal(width(CPUDEV_ELEMENT_BF16), U32(root, BFLOAT16) * width(CPUDEV_ELEMENT_I16));
}

static void the_cache_size_is_that_of_the_last_level(void **state) {
  (void)state;
  const cpudev_device root = synthetic_root("l3:2(size=1000000) l2:2(size=1000) pu:1");
  cpudev_device part = {0};
  uint64_t bytes = 0;
  assert_ok(cpudev_device_get_cache_size(root, &bytes));
  assert_int_equal(bytes, 2000000);
  assert_int_equal(bytes, U64(root, GLOBAL_MEM_CACHE_SIZE));
  assert_ok(split(root, CPUDEV_PARTITION_EQUALLY, 1, 1, &part, NULL));
  assert_ok(cpudev_device_get_cache_size(part, &bytes));
  assert_int_equal(bytes, 1000000);
  assert_ok(cpudev_device_release(part));
}

static void helpers_refuse_what_they_cannot_answer(void **state) {
  (void)state;
  const cpudev_device root = synthetic_root("pu:5");
  uint32_t value = 7;
  uint64_t bytes = 7;
  assert_fails(cpudev_device_get_cache_size(root, &bytes), CPUDEV_ERROR_UNSUPPORTED_ENUMERATION,
               "not known");
  assert_fails(cpudev_device_get_vector_width(root, 0, &value), CPUDEV_ERROR_INVALID_ENUMERATION,
               "element type");
  assert_fails(cpudev_device_get_vector_width(root, 13, NULL), CPUDEV_ERROR_INVALID_ENUMERATION,
               "13");
  assert_fails(cpudev_device_get_cache_line_size(root, NULL), CPUDEV_ERROR_INVALID_NULL_POINTER,
               "bytes");
  assert_fails(cpudev_device_get_clock_frequency((cpudev_device){0}, &value),
               CPUDEV_ERROR_INVALID_NULL_HANDLE, "device");
  assert_int_equal(value, 7);
  assert_int_equal(bytes, 7);
}

/* cmocka turns a fault into a failure. */
static void prefetch_never_faults(void **state) {
  (void)state;
  const char *forbidden = mmap(NULL, 1 << 16, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  assert_ptr_not_equal(forbidden, MAP_FAILED);
  cpudev_prefetch(forbidden, 1 << 16);
  the_root();
  cpudev_prefetch(NULL, 4096);
  cpudev_prefetch(forbidden, 0);
  cpudev_prefetch(forbidden + 1, SIZE_MAX);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(helpers_agree_with_the_queries),
      cmocka_unit_test(the_cache_size_is_that_of_the_last_level),
      cmocka_unit_test(helpers_refuse_what_they_cannot_answer),
      cmocka_unit_test(prefetch_never_faults),
  };
  return run_in_new_processes(tests);
}
