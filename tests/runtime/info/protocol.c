/* The size-query/fill protocol, for every query that the library lists. */
#include "harness/discovery.h"

#include <string.h>

typedef cpudev_status (*get_info_fn)(uint64_t id, uint32_t query, size_t size, void *value,
                                     size_t *size_ret);

static cpudev_status of_platform(uint64_t id, uint32_t query, size_t size, void *value,
                                 size_t *size_ret) {
  return cpudev_platform_get_info((cpudev_platform){id}, query, size, value, size_ret);
}

static cpudev_status of_device(uint64_t id, uint32_t query, size_t size, void *value,
                               size_t *size_ret) {
  return cpudev_device_get_info((cpudev_device){id}, query, size, value, size_ret);
}

enum { UNTOUCHED = 0xa5 };
static unsigned char buffer[1 << 20];

/* The value is one that its description can name. */
static void check_value(const cpudev_value_type *type, const unsigned char *bytes) {
  uint32_t value = 0;
  memcpy(&value, bytes, sizeof value);
  uint32_t named = 0;
  size_t end = 0;
  for (uint32_t i = 0; i < type->count; ++i) {
    if (type->kind == CPUDEV_VALUE_RECORD) {
      assert_int_equal(type->fields[i].offset, end);
      check_value(type->fields[i].type, bytes + end);
      end += type->fields[i].type->size;
    } else if (type->kind == CPUDEV_VALUE_FLAGS) {
      named |= value & type->enumerators[i].value;
    } else {
      named += value == type->enumerators[i].value;
    }
  }
  assert_true(type->kind != CPUDEV_VALUE_RECORD || end == type->size);
  assert_true(type->kind != CPUDEV_VALUE_FLAGS || named == value);
  assert_true(type->kind != CPUDEV_VALUE_ENUM || named == 1);
  assert_true(type->kind != CPUDEV_VALUE_BOOL || value <= 1);
}

static void check_answer(const cpudev_query *query, size_t size) {
  if (query->type->kind == CPUDEV_VALUE_STRING) {
    assert_int_equal(strlen((const char *)buffer) + 1, size);
    return;
  }
  assert_int_equal(size % query->type->size, 0);
  assert_true(query->flags & CPUDEV_QUERY_LIST || size == query->type->size);
  for (size_t offset = 0; offset < size; offset += query->type->size) {
    check_value(query->type, buffer + offset);
  }
  for (size_t i = 0; i < size && query->flags & CPUDEV_QUERY_NOT_OFFERED; ++i) {
    assert_int_equal(buffer[i], 0);
  }
}

static void check_query(get_info_fn get, uint64_t id, const cpudev_query *query) {
  size_t needed = SIZE_MAX;
  if (get(id, query->id, 0, NULL, &needed) != CPUDEV_SUCCESS) {
    assert_fails(get(id, query->id, 0, NULL, &needed), CPUDEV_ERROR_UNSUPPORTED_ENUMERATION,
                 query->name);
    assert_int_equal(needed, SIZE_MAX);
    return;
  }
  assert_fails(get(id, query->id, 0, NULL, NULL), CPUDEV_ERROR_INVALID_NULL_POINTER, "size_ret");
  assert_fails(get(id, query->id, 1, NULL, &needed), CPUDEV_ERROR_INVALID_NULL_POINTER, "value");

  size_t size = 0;
  assert_in_range(needed, 0, sizeof buffer - 1);
  memset(buffer, UNTOUCHED, needed + 1);
  assert_fails(get(id, query->id, 0, buffer, NULL), CPUDEV_ERROR_INVALID_SIZE, "holds 0");
  if (needed != 0) {
    assert_fails(get(id, query->id, needed - 1, buffer, &size), CPUDEV_ERROR_INVALID_SIZE, "holds");
    assert_int_equal(size, needed);
    assert_int_equal(buffer[0], UNTOUCHED);
    assert_ok(get(id, query->id, needed, buffer, NULL));
  }
  assert_ok(get(id, query->id, sizeof buffer, buffer, &size));
  assert_int_equal(size, needed);
  assert_int_equal(buffer[needed], UNTOUCHED);
  check_answer(query, size);
}

static void check_all(get_info_fn get, uint64_t id, const cpudev_query *queries, uint32_t count) {
  size_t size = 0;
  uint32_t next = 0;
  for (uint32_t query = 0; query <= queries[count - 1].id + 1; ++query) {
    if (next < count && queries[next].id == query) {
      check_query(get, id, &queries[next++]);
    } else if (query % 16 == 0 || (next > 0 && queries[next - 1].id + 1 == query)) {
      assert_fails(get(id, query, 1, NULL, NULL), CPUDEV_ERROR_INVALID_ENUMERATION, "query");
    }
  }
  assert_int_equal(next, count);
  assert_fails(get(id, UINT32_MAX, 0, NULL, &size), CPUDEV_ERROR_INVALID_ENUMERATION, "4294967295");
  assert_fails(get(0, UINT32_MAX, 1, NULL, NULL), CPUDEV_ERROR_INVALID_NULL_HANDLE, "null");
  assert_fails(get(id + 1, queries[0].id, 0, NULL, &size), CPUDEV_ERROR_INVALID_HANDLE, "handle");
}

static void check_device(cpudev_device device) {
  const cpudev_query *queries = NULL;
  uint32_t count = 0;
  assert_ok(cpudev_device_list_queries(&queries, &count));
  check_all(of_device, device.id, queries, count);
}

static void on_the_platform(void **state) {
  (void)state;
  const cpudev_query *queries = NULL;
  uint32_t count = 0;
  assert_ok(cpudev_platform_list_queries(&queries, &count));
  check_all(of_platform, the_platform().id, queries, count);
}

static void on_this_machine(void **state) {
  (void)state;
  check_device(the_root());
}

static void on_a_machine_that_tells_nothing(void **state) {
  (void)state;
  check_device(synthetic_root("pu:5"));
}

static void on_a_part_of_a_large_machine(void **state) {
  (void)state;
  const cpudev_device root = synthetic_root("package:4 numa:2 l3:4 l2:8 l1i:1 l1d:1 core:1 pu:2");
  cpudev_device part = {0};
  assert_ok(split(root, CPUDEV_PARTITION_EQUALLY, 201, 1, &part, NULL));
  check_device(part);
  assert_ok(cpudev_device_release(part));
}

static void listing_needs_both_outputs(void **state) {
  (void)state;
  const cpudev_query *queries = NULL;
  uint32_t count = 0;
  assert_fails(cpudev_device_list_queries(NULL, &count), CPUDEV_ERROR_INVALID_NULL_POINTER,
               "queries");
  assert_fails(cpudev_platform_list_queries(&queries, NULL), CPUDEV_ERROR_INVALID_NULL_POINTER,
               "count");
  assert_null(queries);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(on_the_platform),
      cmocka_unit_test(on_this_machine),
      cmocka_unit_test(on_a_machine_that_tells_nothing),
      cmocka_unit_test(on_a_part_of_a_large_machine),
      cmocka_unit_test(listing_needs_both_outputs),
  };
  return run_in_new_processes(tests);
}
