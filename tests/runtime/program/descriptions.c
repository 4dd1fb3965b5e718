/* The records that describe kernels, from the macros and by hand. */
#include "runtime/program/support.h"

#include <string.h>

/* These are a stored format. */
_Static_assert(sizeof(cpudev_parameter) == 40 + 2 * sizeof(void *), "");
_Static_assert(sizeof(cpudev_kernel_desc) == 88 + 4 * sizeof(void *), "");
_Static_assert(sizeof(cpudev_library) == 16 + 3 * sizeof(void *), "");
_Static_assert(sizeof(cpudev_kernel_state) == 120 + 6 * sizeof(void *), "");

static uint32_t parameter_number(cpudev_kernel kernel, uint32_t index,
                                 cpudev_parameter_info query) {
  uint32_t number = UINT32_MAX;
  assert_ok(cpudev_kernel_get_parameter_info(kernel, index, query, sizeof number, &number, NULL));
  return number;
}

static void assert_parameter(cpudev_kernel kernel, uint32_t index, const cpudev_parameter *wanted) {
  char text[64];
  assert_ok(cpudev_kernel_get_parameter_info(kernel, index, CPUDEV_PARAMETER_INFO_NAME, sizeof text,
                                             text, NULL));
  assert_string_equal(text, wanted->name);
  assert_ok(cpudev_kernel_get_parameter_info(kernel, index, CPUDEV_PARAMETER_INFO_TYPE_NAME,
                                             sizeof text, text, NULL));
  if (wanted->type_name != NULL) {
    assert_string_equal(text, wanted->type_name);
  }
  assert_int_equal(parameter_number(kernel, index, CPUDEV_PARAMETER_INFO_KIND), wanted->kind);
  assert_int_equal(parameter_number(kernel, index, CPUDEV_PARAMETER_INFO_OFFSET), wanted->offset);
  assert_int_equal(parameter_number(kernel, index, CPUDEV_PARAMETER_INFO_SIZE), wanted->size);
  assert_int_equal(parameter_number(kernel, index, CPUDEV_PARAMETER_INFO_SCALAR), wanted->scalar);
  assert_int_equal(parameter_number(kernel, index, CPUDEV_PARAMETER_INFO_LANES), 1);
  assert_int_equal(parameter_number(kernel, index, CPUDEV_PARAMETER_INFO_ADDRESS_SPACE),
                   wanted->address_space);
  assert_int_equal(parameter_number(kernel, index, CPUDEV_PARAMETER_INFO_QUALIFIERS),
                   wanted->qualifiers);
}

static cpudev_kernel load_kernel(const char *path, const char *name) {
  cpudev_program program;
  cpudev_kernel kernel;
  assert_ok(cpudev_program_load_file(root_device(), path, &program));
  assert_ok(cpudev_program_get_kernel(program, name, &kernel));
  assert_ok(cpudev_program_release(program));
  return kernel;
}

/* The arguments of the sample's kernel `types`. */
typedef struct {
  uint8_t byte;
  struct {
    char first;
    double second;
  } both;
  const void *hidden;
  uint64_t *counter;
  bool flag;
  int16_t small;
  void *anything;
} types_layout;

#define SLOT(field) .name = #field, .offset = offsetof(types_layout, field)
#define VALUE(field) SLOT(field), .size = sizeof(((types_layout *)0)->field)
#define POINTER(field)                                                                             \
  SLOT(field), .size = sizeof(void *), .kind = CPUDEV_PARAMETER_POINTER,                           \
      .address_space = CPUDEV_SPACE_GLOBAL

static void the_macro_records_each_parameter(void **path) {
  const cpudev_parameter expected[] = {
      {VALUE(byte), .type_name = "uint8_t", .scalar = CPUDEV_SCALAR_UINT8},
      {VALUE(both), .type_name = "struct pair"},
      {POINTER(hidden), .type_name = "const struct opaque *", .qualifiers = CPUDEV_QUALIFIER_CONST},
      {POINTER(counter), .scalar = CPUDEV_SCALAR_UINT64, .qualifiers = CPUDEV_QUALIFIER_VOLATILE},
      {VALUE(flag), .scalar = CPUDEV_SCALAR_BOOL},
      {VALUE(small), .scalar = CPUDEV_SCALAR_INT16},
      {POINTER(anything), .type_name = "void *"}};
  const cpudev_kernel kernel = load_kernel(*path, "types");
  for (uint32_t i = 0; i < COUNT_OF(expected); ++i) {
    assert_parameter(kernel, i, &expected[i]);
  }
  size_t size = 0;
  assert_fails(cpudev_kernel_get_parameter_info(kernel, 7, 1, 0, NULL, &size),
               CPUDEV_ERROR_INVALID_VALUE, "no parameter 7; it has 7");

  uint64_t sum = 0;
  const types_layout packed = {1, {2, 4}, &sum, &sum, true, 16, &sum};
  const cpudev_launch launch = {.struct_size = sizeof launch,
                                .kernel = kernel,
                                .global_size = {1},
                                .packed_arguments = &packed,
                                .packed_size = sizeof packed};
  assert_ok(cpudev_device_launch(root_device(), &launch));
  assert_int_equal(sum, 25);
  assert_ok(cpudev_kernel_release(kernel));
}

static void the_macro_records_needs(void **path) {
  const cpudev_kernel kernel = load_kernel(*path, "reverse");
  uint64_t sizes[3];
  assert_ok(
      cpudev_kernel_get_info(kernel, CPUDEV_KERNEL_INFO_REQUIRED_GROUP_SIZE, 24, sizes, NULL));
  assert_memory_equal(sizes, ((uint64_t[]){8, 1, 1}), sizeof sizes);
  assert_ok(cpudev_kernel_get_info(kernel, CPUDEV_KERNEL_INFO_LOCAL_MEMORY_SIZE, 8, sizes, NULL));
  assert_int_equal(sizes[0], 24);
  assert_ok(cpudev_kernel_get_info(kernel, CPUDEV_KERNEL_INFO_STACK_SIZE, 8, sizes, NULL));
  assert_int_equal(sizes[0], 4096);
  assert_int_equal(parameter_number(kernel, 1, CPUDEV_PARAMETER_INFO_KIND), CPUDEV_PARAMETER_LOCAL);
  assert_int_equal(parameter_number(kernel, 1, CPUDEV_PARAMETER_INFO_ADDRESS_SPACE),
                   CPUDEV_SPACE_LOCAL);
  assert_int_equal(parameter_number(kernel, 1, CPUDEV_PARAMETER_INFO_SCALAR), CPUDEV_SCALAR_INT32);
  assert_ok(cpudev_kernel_release(kernel));
}

static int32_t add_to_user(const cpudev_kernel_state *state, uint64_t first, uint64_t end) {
  *(int32_t *)state->user += *(const int32_t *)state->arguments * (int32_t)(end - first);
  return 0;
}

static void negate(void *user) { *(int32_t *)user *= -1; }

static void a_function_makes_a_kernel(void **state) {
  (void)state;
  char name[] = "add";
  cpudev_parameter amount = {.struct_size = sizeof amount, .size = 4, .name = name};
  const cpudev_kernel_desc desc = {.struct_size = sizeof desc,
                                   .name = name,
                                   .entry = add_to_user,
                                   .parameters = &amount,
                                   .parameter_count = 1};
  int32_t total = 1;
  const int32_t five = 5;
  cpudev_launch launch = {.struct_size = sizeof launch,
                          .global_size = {1},
                          .packed_arguments = &five,
                          .packed_size = sizeof five};
  assert_ok(cpudev_kernel_create(&desc, &total, negate, &launch.kernel));
  memset(&amount, 0, sizeof amount);
  name[0] = '?';
  assert_ok(cpudev_kernel_get_info(launch.kernel, CPUDEV_KERNEL_INFO_NAME, 4, name, NULL));
  assert_string_equal(name, "add");
  assert_ok(cpudev_kernel_retain(launch.kernel));
  assert_ok(cpudev_kernel_release(launch.kernel));
  assert_ok(cpudev_device_launch(root_device(), &launch));
  assert_int_equal(total, 6);
  assert_ok(cpudev_kernel_release(launch.kernel));
  assert_int_equal(total, -6);
  assert_fails(cpudev_kernel_release(launch.kernel), CPUDEV_ERROR_INVALID_HANDLE, "released");
}

static void assert_refused(const cpudev_kernel_desc *desc, cpudev_status status, const char *text) {
  int32_t user = 1;
  cpudev_kernel kernel = {77};
  assert_fails(cpudev_kernel_create(desc, &user, negate, &kernel), status, text);
  assert_int_equal(user, -1);
  assert_int_equal(kernel.id, 77);
}

static void bad_descriptions_are_refused(void **state) {
  (void)state;
  static const struct {
    cpudev_kernel_desc desc;
    cpudev_status status;
    const char *text;
  } cases[] = {
      {{.parameter_count = 1}, CPUDEV_ERROR_INVALID_NULL_POINTER, "parameters is NULL"},
      {{.item_memory_size = UINT32_MAX}, CPUDEV_ERROR_LIMIT_EXCEEDED, "item memory"},
      {{.required_group_size = {0, 4}}, CPUDEV_ERROR_INVALID_GROUP_SIZE, "axis 0"},
      {{.sub_group_size = 12}, CPUDEV_ERROR_INVALID_VALUE, "power of two"},
      {{.sub_group_size = 128}, CPUDEV_ERROR_INVALID_VALUE, "up to 64"},
      {{.sub_group_size = 8, .required_sub_group_size = 4}, CPUDEV_ERROR_INVALID_VALUE, "requires"},
      {{.required_sub_group_count = 2}, CPUDEV_ERROR_INVALID_VALUE, "no sub_group_size"},
      {{.sub_group_size = 16, .required_sub_group_count = 513},
       CPUDEV_ERROR_LIMIT_EXCEEDED,
       "group"},
      {{.required_group_size = {128, 128}}, CPUDEV_ERROR_LIMIT_EXCEEDED, "in a group"},
      {{.required_group_size = {1ULL << 32, 1ULL << 32}}, CPUDEV_ERROR_LIMIT_EXCEEDED, "group"},
      {{.local_memory_size = UINT64_MAX}, CPUDEV_ERROR_LIMIT_EXCEEDED, "local memory"},
      {{.stack_size = UINT64_MAX}, CPUDEV_ERROR_LIMIT_EXCEEDED, "stack"},
      {{.argument_size = UINT32_MAX}, CPUDEV_ERROR_LIMIT_EXCEEDED, "arguments"}};
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    cpudev_kernel_desc desc = cases[i].desc;
    assert_refused(&desc, CPUDEV_ERROR_INVALID_SIZE, "struct_size");
    desc.struct_size = sizeof desc;
    desc.entry = add_to_user;
    assert_refused(&desc, cases[i].status, cases[i].text);
  }
  assert_refused(NULL, CPUDEV_ERROR_INVALID_NULL_POINTER, "desc");
}

static void bad_parameters_are_named(void **state) {
  (void)state;
  static const struct {
    cpudev_parameter second;
    cpudev_status status;
    const char *text;
  } cases[] = {
      {{.offset = 8}, CPUDEV_ERROR_INVALID_VALUE, "size is 0"},
      {{.offset = 3, .size = 4}, CPUDEV_ERROR_INVALID_VALUE, "overlaps an earlier one at byte 3"},
      {{.offset = 13, .size = 4}, CPUDEV_ERROR_INVALID_VALUE, "past the argument_size of 16"},
      {{.offset = UINT32_MAX, .size = 2}, CPUDEV_ERROR_LIMIT_EXCEEDED, "bytes of arguments"},
      {{.offset = 8, .size = 2, .kind = 1}, CPUDEV_ERROR_INVALID_VALUE, "a pointer has"},
      {{.offset = 8, .size = 4, .kind = 2}, CPUDEV_ERROR_INVALID_VALUE, "8 bytes, not 4"},
      {{.offset = 8, .size = 8, .kind = 3}, CPUDEV_ERROR_INVALID_VALUE, "40 bytes, not 8"},
      {{.offset = 8, .size = 4, .kind = 4}, CPUDEV_ERROR_INVALID_VALUE, "a sampler has 8 bytes"},
      {{.offset = 8, .size = 4, .kind = 5}, CPUDEV_ERROR_INVALID_ENUMERATION, "kind 5"},
      {{.offset = 8, .size = 4, .address_space = 3}, CPUDEV_ERROR_INVALID_VALUE, "address space"}};
  for (size_t i = 0; i < COUNT_OF(cases); ++i) {
    cpudev_parameter parameters[2] = {{.size = 4}, cases[i].second};
    parameters[0].struct_size = parameters[1].struct_size = sizeof parameters[0];
    parameters[1].name = "culprit";
    const cpudev_kernel_desc desc = {.struct_size = sizeof desc,
                                     .name = "k",
                                     .entry = add_to_user,
                                     .parameters = parameters,
                                     .parameter_count = 2,
                                     .argument_size = 16};
    assert_refused(&desc, cases[i].status, cases[i].text);
    assert_non_null(strstr(cpudev_error_message(), "kernel \"k\": parameter 1 \"culprit\""));
  }
}

static void parameters_may_end_before_their_element_size(void **state) {
  (void)state;
  enum { SHORT = offsetof(cpudev_parameter, element_size) };
  const cpudev_parameter whole[] = {
      {SHORT, CPUDEV_PARAMETER_POINTER, 0, sizeof(void *), .name = "structs"},
      {SHORT, CPUDEV_PARAMETER_POINTER, 8, sizeof(void *), CPUDEV_SCALAR_FLOAT32, .lanes = 3}};
  _Alignas(cpudev_parameter) unsigned char stored[2][SHORT];
  memcpy(stored[0], &whole[0], SHORT);
  memcpy(stored[1], &whole[1], SHORT);
  const cpudev_kernel_desc desc = {.struct_size = sizeof desc,
                                   .entry = add_to_user,
                                   .parameters = (const void *)stored,
                                   .parameter_count = 2};
  cpudev_kernel kernel;
  assert_ok(cpudev_kernel_create(&desc, NULL, NULL, &kernel));
  for (uint32_t i = 0; i < 2; ++i) {
    uint64_t size = UINT64_MAX;
    assert_ok(cpudev_kernel_get_parameter_info(kernel, i, CPUDEV_PARAMETER_INFO_ELEMENT_SIZE,
                                               sizeof size, &size, NULL));
    assert_int_equal(size, i == 0 ? 0 : 16);
  }
  assert_ok(cpudev_kernel_release(kernel));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_prestate(the_macro_records_each_parameter, FIRST_EDITION),
      cmocka_unit_test_prestate(the_macro_records_each_parameter, AS_CXX),
      cmocka_unit_test_prestate(the_macro_records_needs, FIRST_EDITION),
      cmocka_unit_test_prestate(the_macro_records_needs, AS_CXX),
      cmocka_unit_test(a_function_makes_a_kernel),
      cmocka_unit_test(bad_descriptions_are_refused),
      cmocka_unit_test(bad_parameters_are_named),
      cmocka_unit_test(parameters_may_end_before_their_element_size),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
