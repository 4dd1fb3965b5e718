/* Images and samplers as parameters, in helpers and in queries, from OpenCL C and from SPIR-V. */
#include <stdlib.h>

#include "compiler/builtins/image_reference.h"
#include "compiler/builtins/support.h"

#define KERNELS (BUILTINS_TESTS_DIR "/image_uses.cl")

enum { WIDTH = 40, HEIGHT = 3, ITEMS = 48 };

static unsigned char first[HEIGHT][WIDTH], second[HEIGHT][WIDTH];
static int numbers[1 + ITEMS];
static const int *const out = numbers;

static image bytes_at(unsigned char (*pixels)[WIDTH], uint16_t type) {
  return (image){*pixels, WIDTH, 0, {WIDTH, HEIGHT, 1}, R, type};
}

static void fill(void) {
  memset(numbers, 0, sizeof numbers);
  for (int index = 0; index < HEIGHT * WIDTH; ++index) {
    first[index / WIDTH][index % WIDTH] = (unsigned char)(1 + index);
    second[index / WIDTH][index % WIDTH] = (unsigned char)(255 - index);
  }
}

/* The kernel's first parameter gets `out`. */
#define LAUNCH(program, name, items, group, ...)                                                   \
  launch_with(program, name, items, group,                                                         \
              (cpudev_argument[]){CPUDEV_ARGUMENT(out), __VA_ARGS__, {NULL, 0}})

static cpudev_status launch_with(cpudev_program program, const char *name, size_t items,
                                 size_t group, const cpudev_argument *arguments) {
  cpudev_launch launch = {.struct_size = sizeof launch,
                          .global_size = {items},
                          .local_size = {group},
                          .arguments = arguments};
  while (arguments[launch.argument_count].size != 0) {
    ++launch.argument_count;
  }
  fill();
  assert_ok(cpudev_program_get_kernel(program, name, &launch.kernel));
  const cpudev_status status = cpudev_device_launch(the_device(), &launch);
  cpudev_kernel_release(launch.kernel);
  return status;
}

static void check_queries(cpudev_program program) {
  image sized[6];
  for (uint32_t index = 0; index < COUNT_OF(sized); ++index) {
    sized[index] = (image){*first, 0, 0, {10 + index, 20 + index, 30 + index}, R, UINT8};
  }
  const int answers[] = {10, 11, 22, 23, 24, 34, 35, 15, 25, 35, 0, 1, 1};
  assert_ok(LAUNCH(program, "describe", COUNT_OF(answers), 0, CPUDEV_ARGUMENT(sized[0]),
                   CPUDEV_ARGUMENT(sized[1]), CPUDEV_ARGUMENT(sized[2]), CPUDEV_ARGUMENT(sized[3]),
                   CPUDEV_ARGUMENT(sized[4]), CPUDEV_ARGUMENT(sized[5])));
  assert_memory_equal(numbers, answers, sizeof answers);
}

static void check_parameter(cpudev_program program, const char *name, uint32_t index, uint32_t kind,
                            uint32_t qualifiers, const char *type) {
  cpudev_kernel kernel;
  uint32_t number = 0;
  char text[32];
  assert_ok(cpudev_program_get_kernel(program, name, &kernel));
  assert_ok(cpudev_kernel_get_parameter_info(kernel, index, CPUDEV_PARAMETER_INFO_KIND,
                                             sizeof number, &number, NULL));
  assert_int_equal(number, kind);
  assert_ok(cpudev_kernel_get_parameter_info(kernel, index, CPUDEV_PARAMETER_INFO_QUALIFIERS,
                                             sizeof number, &number, NULL));
  assert_int_equal(number, qualifiers);
  assert_ok(cpudev_kernel_get_parameter_info(kernel, index, CPUDEV_PARAMETER_INFO_TYPE_NAME,
                                             sizeof text, text, NULL));
  assert_string_equal(text, type);
  assert_ok(cpudev_kernel_release(kernel));
}

static void assert_helpers_ran(bool has_border) {
  for (int x = 0; x < ITEMS; ++x) {
    const int beyond = x % 2 != 0 && !has_border ? first[1][WIDTH - 1] : 0;
    const int chosen = x >= WIDTH ? beyond : (x % 2 != 0 ? first : second)[1][x];
    assert_int_equal(numbers[1 + x], chosen + 256 * first[1][x == 0      ? 0
                                                             : x > WIDTH ? WIDTH - 1
                                                                         : x - 1]);
  }
}

static void check_accesses(cpudev_program program) {
  const image one = bytes_at(first, UINT8), other = bytes_at(second, UINT8);
  for (uint64_t sampler = TO_EDGE | NEAREST; sampler <= (BORDER | NEAREST); sampler += 2) {
    assert_ok(LAUNCH(program, "helpers", ITEMS, 0, CPUDEV_ARGUMENT(one), CPUDEV_ARGUMENT(other),
                     CPUDEV_ARGUMENT(sampler)));
    assert_helpers_ran(sampler & BORDER);
  }
  assert_ok(
      LAUNCH(program, "calls_kernel", ITEMS, 0, CPUDEV_ARGUMENT(other), CPUDEV_ARGUMENT(one)));
  assert_helpers_ran(true);

  assert_ok(LAUNCH(program, "in_place", WIDTH, 8, CPUDEV_ARGUMENT(one)));
  for (int x = 0; x < WIDTH; ++x) {
    assert_int_equal(numbers[x], 2 * ((x ^ 7) + 2));
  }

  const image from = bytes_at(first, UNORM8), to = bytes_at(second, UNORM8);
  assert_ok(LAUNCH(program, "halves", WIDTH, 0, CPUDEV_ARGUMENT(from), CPUDEV_ARGUMENT(to)));
  for (int x = 0; x < WIDTH; ++x) {
    assert_int_equal(second[0][x], 255 - first[0][x]);
    assert_int_equal(numbers[x], 1);
  }

  assert_ok(LAUNCH(program, "blocks", 24, 8, CPUDEV_ARGUMENT(one), CPUDEV_ARGUMENT(other)));
  assert_memory_equal(second[2], first[1], WIDTH);
  for (int item = 0; item < 24; ++item) {
    const int x = item < WIDTH / 2 ? 2 * item : WIDTH - 2;
    assert_int_equal(numbers[item], first[2][x] + 256 * first[2][x + 1]);
  }
}

static void check_and_release(cpudev_program program) {
  check_parameter(program, "describe", 4, CPUDEV_PARAMETER_IMAGE, CPUDEV_QUALIFIER_CONST,
                  "image2d_t");
  check_parameter(program, "describe", 5, CPUDEV_PARAMETER_IMAGE, CPUDEV_QUALIFIER_WRITE_ONLY,
                  "image2d_array_t");
  check_parameter(program, "describe", 6, CPUDEV_PARAMETER_IMAGE, 0, "image3d_t");
  check_parameter(program, "helpers", 3, CPUDEV_PARAMETER_SAMPLER, 0, "sampler_t");
  check_queries(program);
  check_accesses(program);
  assert_ok(cpudev_program_release(program));
}

static cpudev_program library_of(outcome run) {
  cpudev_program program;
  assert_quiet(run);
  assert_ok(cpudev_program_load_memory(the_device(), run.out, run.out_size, &program));
  return program;
}

static cpudev_program on_demand(void) {
  const cpudev_build_desc desc = {.struct_size = sizeof desc,
                                  .kind = CPUDEV_BUILD_ON_DEMAND,
                                  .source = TEXT_OF(KERNELS),
                                  .options = "-cl-std=CL3.0"};
  cpudev_build build;
  cpudev_program program;
  assert_ok(cpudev_build_create(the_device(), &desc, &build));
  assert_ok(cpudev_program_load_build(the_device(), build, &program));
  assert_ok(cpudev_build_release(build));
  return program;
}

static void generic_code_takes_any_image(void **state) {
  (void)state;
  check_and_release(library_of(CC(KERNELS, "-cl-std=CL3.0", "-o", "-")));
  check_and_release(library_of(CC(KERNELS, "-cl-std=CL2.0", "-cl-opt-disable", "-g", "-o", "-")));
}

/* The two launches of `helpers` differ only in their sampler. */
static void so_do_kernels_compiled_on_demand(void **state) {
  (void)state;
  check_and_release(on_demand());
}

static void a_form_runs_only_the_format_that_it_was_made_for(void **state) {
  (void)state;
  const cpudev_program program = on_demand();
  for (int round = 0; round < 4; ++round) {
    const image from = bytes_at(first, UNORM8),
                to = bytes_at(second, round % 2 != 0 ? SNORM8 : UNORM8);
    assert_ok(LAUNCH(program, "halves", WIDTH, 0, CPUDEV_ARGUMENT(from), CPUDEV_ARGUMENT(to)));
    assert_int_equal(second[0][1], round % 2 != 0 ? 126 : 253);
  }
  assert_ok(cpudev_program_release(program));
}

static void spirv_has_them_too(void **state) {
  (void)state;
  make_spirv(KERNELS, "-O0");
  check_and_release(library_of(CC(MODULE, "--fallback", "-o", "-")));
  make_spirv(KERNELS, "-O2");
  check_and_release(library_of(CC(MODULE, "-o", "-")));
}

static void a_bad_descriptor_is_refused(void **state) {
  (void)state;
  static const struct {
    image given;
    const char *reason;
  } cases[] = {{{*first, 0, 0, {1, 1, 1}, RGB, UINT8}, "of a format that is not supported"},
               {{*first, 0, 0, {1, 1, 1}, R, 0}, "of a format that is not supported"},
               {{*first, 0, 0, {1, 1, 1}, SRGBA, UNORM8}, "of a format that kernels cannot write"},
               {{NULL, 0, 0, {1, 1, 1}, R, UINT8}, "without pixels"},
               {{*first, 0, 0, {1, 0, 1}, R, UINT8}, "without pixels"},
               {{*first, 0, 0, {1U << 31, 1, 1}, R, UINT8}, "too large"}};
  const cpudev_program program = on_demand();
  for (size_t index = 0; index < COUNT_OF(cases); ++index) {
    assert_fails(LAUNCH(program, "in_place", 1, 1, CPUDEV_ARGUMENT(cases[index].given)),
                 CPUDEV_ERROR_INVALID_ARGUMENTS, cases[index].reason);
  }
  assert_ok(cpudev_program_release(program));
}

static int enter_with_compiler(void **state) {
  setenv("CPUDEV_CC", COMPILER, 1);
  setenv("CPUDEV_CACHE_MB", "0", 1);
  return enter_scratch_folder(state);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(generic_code_takes_any_image),
      cmocka_unit_test(so_do_kernels_compiled_on_demand),
      cmocka_unit_test(a_form_runs_only_the_format_that_it_was_made_for),
      cmocka_unit_test(spirv_has_them_too),
      cmocka_unit_test(a_bad_descriptor_is_refused),
  };
  return cmocka_run_group_tests(tests, enter_with_compiler, leave_scratch_folder);
}
