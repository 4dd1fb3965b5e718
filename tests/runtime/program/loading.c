/* Loading sound libraries. */
#include "runtime/program/support.h"

#include <fenv.h>
#include <float.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static cpudev_program load_file(const char *path) {
  cpudev_program program;
  assert_ok(cpudev_program_load_file(root_device(), path, &program));
  return program;
}

static void a_program_describes_itself(void **state) {
  (void)state;
  const cpudev_program program = load_file(FIRST_EDITION);
  assert_string_equal(program_text(program, CPUDEV_PROGRAM_INFO_KERNEL_NAMES),
                      "saxpy;identify;refuse;reverse;types");
  assert_string_equal(program_text(program, CPUDEV_PROGRAM_INFO_PATH), FIRST_EDITION);
  uint32_t number = 0;
  assert_ok(cpudev_program_get_info(program, CPUDEV_PROGRAM_INFO_NUM_KERNELS, 4, &number, NULL));
  assert_int_equal(number, 5);
  assert_ok(cpudev_program_retain(program));
  assert_ok(
      cpudev_program_get_info(program, CPUDEV_PROGRAM_INFO_REFERENCE_COUNT, 4, &number, NULL));
  assert_int_equal(number, 2);
  assert_ok(cpudev_program_release(program));
  assert_fails(cpudev_program_get_info(program, 0, 4, &number, NULL),
               CPUDEV_ERROR_INVALID_ENUMERATION, "not a program query");
  cpudev_kernel kernel;
  assert_fails(cpudev_program_get_kernel(program, "daxpy", &kernel), CPUDEV_ERROR_NOT_FOUND,
               "no kernel \"daxpy\"; it has saxpy;");
  assert_fails(run_once(program, "refuse", NULL, 0), CPUDEV_ERROR_KERNEL_FAILED, "no, thank you");
  assert_ok(cpudev_program_release(program));
  assert_fails(cpudev_program_get_kernel(program, "saxpy", &kernel), CPUDEV_ERROR_INVALID_HANDLE,
               "released");
}

static void assert_editions_and_release(cpudev_program first, cpudev_program second) {
  assert_int_equal(identify(first).edition, 1);
  assert_int_equal(identify(second).edition, 2);
  assert_ok(cpudev_program_release(first));
  assert_int_equal(identify(second).edition, 2);
  assert_ok(cpudev_program_release(second));
}

static void a_rebuilt_file_gives_the_new_code(void **state) {
  (void)state;
  const char *const names[] = {"kernels.so", "$LIB $ORIGIN.so"};
  for (size_t i = 0; i < COUNT_OF(names); ++i) {
    copy_file(FIRST_EDITION, names[i]);
    const cpudev_program first = load_file(names[i]);
    copy_file(SECOND_EDITION, names[i]);
    assert_editions_and_release(first, load_file(names[i]));
  }
}

static cpudev_program load_unaligned_copy(const char *path) {
  const file_image image = read_image(path);
  unsigned char *copy = malloc(image.size + 1);
  memcpy(copy + 1, image.bytes, image.size);
  cpudev_program program;
  assert_ok(cpudev_program_load_memory(root_device(), copy + 1, image.size, &program));
  free(copy);
  free(image.bytes);
  return program;
}

static void images_that_share_a_descriptor_keep_their_own_code(void **state) {
  (void)state;
  const cpudev_program first = load_unaligned_copy(FIRST_EDITION);
  assert_editions_and_release(first, load_unaligned_copy(SECOND_EDITION));
}

static void *load_repeatedly(void *path) {
  bool is_right = true;
  for (int round = 0; round < 50; ++round) {
    const cpudev_program program = round % 2 != 0 ? load_file(path) : load_unaligned_copy(path);
    is_right &= identify(program).edition == (strcmp(path, FIRST_EDITION) == 0 ? 1 : 2);
    is_right &= cpudev_program_release(program) == CPUDEV_SUCCESS;
  }
  return is_right ? path : NULL;
}

static void threads_load_and_release_at_once(void **state) {
  (void)state;
  pthread_t threads[4];
  for (size_t i = 0; i < COUNT_OF(threads); ++i) {
    char *path = i % 2 != 0 ? FIRST_EDITION : SECOND_EDITION;
    assert_int_equal(pthread_create(&threads[i], NULL, load_repeatedly, path), 0);
  }
  for (size_t i = 0; i < COUNT_OF(threads); ++i) {
    void *result = NULL;
    assert_int_equal(pthread_join(threads[i], &result), 0);
    assert_non_null(result);
  }
}

static void queued_work_keeps_its_code_mapped(void **state) {
  (void)state;
  const cpudev_program program = load_unaligned_copy(FIRST_EDITION);
  int32_t values[11] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
  int32_t *address = values;
  const cpudev_argument arguments[] = {CPUDEV_ARGUMENT(address), CPUDEV_LOCAL_ARGUMENT(32)};
  cpudev_launch launch = {.struct_size = sizeof launch,
                          .global_size = {COUNT_OF(values)},
                          .arguments = arguments,
                          .argument_count = COUNT_OF(arguments)};
  assert_ok(cpudev_program_get_kernel(program, "reverse", &launch.kernel));
  cpudev_queue queue;
  cpudev_event gate;
  assert_ok(cpudev_queue_create(root_device(), NULL, &queue));
  assert_ok(cpudev_user_event_create(&gate));
  assert_ok(cpudev_queue_launch(queue, &launch, 1, &gate, NULL));
  assert_ok(cpudev_kernel_release(launch.kernel));
  assert_ok(cpudev_program_release(program));

  assert_ok(cpudev_user_event_signal(gate, CPUDEV_SUCCESS, NULL));
  assert_ok(cpudev_queue_finish(queue));
  assert_ok(cpudev_event_release(gate));
  assert_ok(cpudev_queue_release(queue));
  const int32_t expected[] = {7, 6, 5, 4, 3, 2, 1, 0, 10, 9, 8};
  assert_memory_equal(values, expected, sizeof values);
}

static void assert_float_mode_is_ours(void) {
  volatile float smallest = FLT_MIN;
  volatile float subnormal = smallest / 4;
  assert_true(subnormal * 4 == smallest);
  assert_int_equal(fegetround(), FE_TOWARDZERO);
}

static void a_library_cannot_change_the_float_mode(void **state) {
  (void)state;
  unsetenv("TRIPWIRE");
  fesetround(FE_TOWARDZERO);
  const cpudev_program program = load_file(WITH_TRIPWIRE);
  assert_non_null(getenv("TRIPWIRE"));
  assert_float_mode_is_ours();
  assert_ok(cpudev_program_release(program));
  assert_float_mode_is_ours();
  fesetround(FE_TONEAREST);
}

static void candidates_may_be_of_any_kind(void **state) {
  (void)state;
  const file_image image = read_image(SECOND_EDITION);
  const cpudev_library foreign = {
      sizeof foreign, CPUDEV_FORMAT_VERSION, 0, 0, "spir64", NULL, NULL};
  const cpudev_library newer = {sizeof newer, CPUDEV_FORMAT_VERSION + 1, 0, 0, "native_cpu", NULL,
                                NULL};
  /* As a later header might have it. */
  const struct {
    cpudev_binary known;
    uint64_t added;
  } candidates[] = {
      {{.struct_size = sizeof candidates[0], .table = &foreign}, 0},
      {{.struct_size = sizeof candidates[0], .table = &newer}, 0},
      {{.struct_size = sizeof candidates[0], .image = image.bytes, .image_size = image.size}, 0},
      {{.struct_size = sizeof candidates[0], .path = FIRST_EDITION}, 0}};
  cpudev_program program;
  assert_ok(cpudev_program_load(root_device(), &candidates[0].known, 4, &program));
  free(image.bytes);
  uint32_t selected = 0;
  assert_ok(cpudev_program_get_info(program, CPUDEV_PROGRAM_INFO_SELECTED, 4, &selected, NULL));
  assert_int_equal(selected, 2);
  assert_int_equal(identify(program).edition, 2);
  assert_ok(cpudev_program_release(program));
  assert_fails(cpudev_program_load(root_device(), &candidates[0].known, 2, &program),
               CPUDEV_ERROR_INVALID_BINARY, "; table 1: its format version is 2");
}

static void a_stem_finds_only_its_own_variants(void **state) {
  (void)state;
  cpudev_program program;
  assert_fails(cpudev_program_load_variants(root_device(), "k", &program), CPUDEV_ERROR_NOT_FOUND,
               "k.TARGET.so");
  assert_fails(cpudev_program_load_variants(root_device(), "absent/k", &program),
               CPUDEV_ERROR_NOT_FOUND, "absent/k.TARGET.so");
  const char *const others[] = {"k.so", "k.old.x86-64.so", "k.x86-64.so.bak", "k2.x86-64.so"};
  for (size_t i = 0; i < COUNT_OF(others); ++i) {
    replace_file(others[i], "junk", 4);
  }
  copy_file(FIRST_EDITION, "k.native_cpu.so");
  assert_ok(cpudev_program_load_variants(root_device(), "k", &program));
  assert_string_equal(program_text(program, CPUDEV_PROGRAM_INFO_PATH), "k.native_cpu.so");
  assert_ok(cpudev_program_release(program));
  replace_file("k.x86-64-v4.so", "junk", 4);
  assert_fails(cpudev_program_load_variants(root_device(), "./k", &program),
               CPUDEV_ERROR_INVALID_BINARY, "./k.x86-64-v4.so: not an ELF file");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_program_describes_itself),
      cmocka_unit_test(a_rebuilt_file_gives_the_new_code),
      cmocka_unit_test(images_that_share_a_descriptor_keep_their_own_code),
      cmocka_unit_test(threads_load_and_release_at_once),
      cmocka_unit_test(queued_work_keeps_its_code_mapped),
      cmocka_unit_test(a_library_cannot_change_the_float_mode),
      cmocka_unit_test(candidates_may_be_of_any_kind),
      cmocka_unit_test(a_stem_finds_only_its_own_variants),
  };
  return cmocka_run_group_tests(tests, enter_scratch_directory, leave_scratch_directory);
}
