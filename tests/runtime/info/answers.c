/* Properties that the answers have on any host. */
#include "harness/discovery.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void identity_names_the_library_and_its_owners(void **state) {
  (void)state;
  const cpudev_device root = the_root();
  char expected[32];
  char given[32];
  snprintf(expected, sizeof expected, "%d.%d.%d", CPUDEV_VERSION_MAJOR, CPUDEV_VERSION_MINOR,
           CPUDEV_VERSION_PATCH);
  assert_string_equal(TEXT(root, DRIVER_VERSION), expected);
  assert_ok(cpudev_platform_get_info(the_platform(), CPUDEV_PLATFORM_INFO_VERSION, sizeof given,
                                     given, NULL));
  assert_string_equal(given, expected);
  assert_ok(cpudev_platform_get_info(the_platform(), CPUDEV_PLATFORM_INFO_PROFILE, sizeof given,
                                     given, NULL));
  assert_string_equal(given, TEXT(root, PROFILE));
  assert_int_equal(strcmp(given, "FULL_PROFILE") == 0, U32(root, COMPILER_AVAILABLE));
  assert_int_equal(U32(root, TYPE), CPUDEV_DEVICE_TYPE_CPU);
  assert_int_equal(U64(root, PLATFORM), the_platform().id);
  assert_int_equal(U64(root, PARENT_DEVICE), 0);
  assert_int_equal(U32(root, ADDRESS_BITS), 8 * sizeof(void *));
  assert_int_equal(U32(root, ENDIAN_LITTLE), __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
  assert_true(U32(root, IS_THIS_SYSTEM));
  assert_unsupported(root, IP_VERSION);
  assert_unsupported(root, UUID);
}

static void limits_meet_opencls_full_profile(void **state) {
  (void)state;
  const cpudev_device root = the_root();
  size_t axes[4];
  assert_int_equal(LIST(root, MAX_WORK_ITEM_SIZES, axes), 3);
  assert_int_equal(axes[0], USIZE(root, MAX_WORK_GROUP_SIZE));
  assert_int_equal(axes[2], U32(root, MAX_NUM_SUB_GROUPS));
  assert_int_equal(LIST(root, MAX_WORK_GROUPS_3D, axes), 3);
  assert_in_range(axes[1], 1, USIZE(root, MAX_WORK_GROUPS));
  assert_true(USIZE(root, MAX_PARAMETER_SIZE) >= 1024);
  assert_true(USIZE(root, PRINTF_BUFFER_SIZE) >= 1 << 20);
  assert_true(U64(root, LOCAL_MEM_SIZE) >= 32 << 10);
  assert_true(U64(root, MAX_CONSTANT_BUFFER_SIZE) >= 64 << 10);
  assert_true(U32(root, MAX_CONSTANT_ARGS) >= 8);
  assert_true(U32(root, MEM_BASE_ADDR_ALIGN) >= 1024);
}

static void all_memory_can_be_allocated(void **state) {
  (void)state;
  const cpudev_device root = the_root();
  const uint64_t memory = U64(root, GLOBAL_MEM_SIZE);
  assert_int_equal(U64(root, MAX_MEM_ALLOC_SIZE), memory < PTRDIFF_MAX ? memory : PTRDIFF_MAX);
  assert_in_range(U64(root, GLOBAL_MEM_FREE), 1, memory);
}

static void sixty_four_gibibytes_are_not_cut_short(void **state) {
  (void)state;
  const cpudev_device root = synthetic_root("numa:2(memory=34359738368) pu:1");
  const uint64_t memory = UINT64_C(64) << 30;
  assert_int_equal(U64(root, GLOBAL_MEM_SIZE), sizeof(size_t) == 8 ? memory : SIZE_MAX);
  assert_int_equal(U64(root, MAX_MEM_ALLOC_SIZE), sizeof(size_t) == 8 ? memory : PTRDIFF_MAX);
}

static void arithmetic_answers_agree_with_one_another(void **state) {
  (void)state;
  const cpudev_device root = the_root();
  const cpudev_fp_config ieee = CPUDEV_FP_DENORM | CPUDEV_FP_INF_NAN | CPUDEV_FP_ROUND_TO_NEAREST |
                                CPUDEV_FP_ROUND_TO_ZERO | CPUDEV_FP_ROUND_TO_INF;
  assert_int_equal(U32(root, DOUBLE_FP_CONFIG) & ~CPUDEV_FP_FMA, ieee);
  assert_int_equal(U32(root, SINGLE_FP_CONFIG),
                   U32(root, DOUBLE_FP_CONFIG) | CPUDEV_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
  const uint32_t halves = U32(root, NATIVE_VECTOR_WIDTH_HALF);
  assert_int_equal(U32(root, HALF_FP_CONFIG), halves != 0 ? ieee | CPUDEV_FP_FMA : ieee);
  assert_int_equal(U32(root, PREFERRED_VECTOR_WIDTH_HALF),
                   halves != 0 ? halves : U32(root, NATIVE_VECTOR_WIDTH_FLOAT));
  assert_int_equal(strstr(TEXT(root, EXTENSIONS), " cl_ext_float_atomics ") != NULL,
                   U32(root, ATOMIC_FLOAT));
  const bool has_vnni = strstr(TEXT(root, ISA_FEATURES), "avx512_vnni") != NULL;
  assert_int_equal(U32(root, NATIVE_DOT_PRODUCT),
                   has_vnni || strstr(TEXT(root, ISA_FEATURES), "asimddp") != NULL);
  assert_int_equal(strstr(TEXT(root, EXTENSIONS), " cl_khr_int64_base_atomics ") != NULL,
                   U32(root, ATOMIC_64));
  assert_true(U32(root, ATOMIC_MEMORY_ORDER_CAPABILITIES) & CPUDEV_MEMORY_ORDER_SEQ_CST);
  assert_true(U32(root, ATOMIC_FENCE_SCOPE_CAPABILITIES) & CPUDEV_MEMORY_SCOPE_SYSTEM);
  cpudev_matrix_combination products[8];
  assert_int_equal(LIST(root, MATRIX_COMBINATIONS, products) != 0,
                   strstr(TEXT(root, ISA_FEATURES), "amx_int8") != NULL);
}

static void a_lower_instruction_set_changes_the_answers(void **state) {
  (void)state;
#if defined(__x86_64__)
  setenv("CPUDEV_MAX_ISA", " X86_64 ", 1);
  const cpudev_device root = the_root();
  assert_string_equal(TEXT(root, TARGET), "x86-64");
  assert_string_equal(TEXT(root, ISA_FEATURES), "sse sse2");
  assert_int_equal(U32(root, X86_64_LEVEL), 1);
  assert_int_equal(U32(root, NATIVE_VECTOR_WIDTH_CHAR), 16);
  assert_int_equal(U32(root, PREFERRED_VECTOR_WIDTH_DOUBLE), 2);
  assert_false(U32(root, SINGLE_FP_CONFIG) & CPUDEV_FP_FMA);
#elif defined(__aarch64__)
  setenv("CPUDEV_MAX_ISA", "arm64", 1);
  const cpudev_device root = the_root();
  assert_string_equal(TEXT(root, TARGET), "aarch64");
  assert_int_equal(U32(root, ARCHITECTURE), CPUDEV_ARCHITECTURE_AARCH64);
  assert_int_equal(U32(root, X86_64_LEVEL), 0);
  assert_int_equal(U32(root, NATIVE_VECTOR_WIDTH_CHAR), 16);
  assert_int_equal(U32(root, NATIVE_VECTOR_WIDTH_HALF), 0);
#else
  skip_unless(false, "x86-64 or AArch64");
#endif
}

static void only_work_groups_progress_in_parallel(void **state) {
  (void)state;
  cpudev_progress guarantees[7];
  assert_int_equal(LIST(the_root(), PROGRESS_GUARANTEES, guarantees), 6);
  for (int i = 0; i < 6; ++i) {
    assert_int_equal(guarantees[i],
                     i == 0 ? CPUDEV_PROGRESS_PARALLEL : CPUDEV_PROGRESS_WEAKLY_PARALLEL);
  }
}

static void the_timer_resolution_is_the_clocks(void **state) {
  (void)state;
  struct timespec step;
  assert_int_equal(clock_getres(CLOCK_MONOTONIC, &step), 0);
  assert_int_equal(USIZE(the_root(), PROFILING_TIMER_RESOLUTION), step.tv_nsec);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(identity_names_the_library_and_its_owners),
      cmocka_unit_test(limits_meet_opencls_full_profile),
      cmocka_unit_test(all_memory_can_be_allocated),
      cmocka_unit_test(sixty_four_gibibytes_are_not_cut_short),
      cmocka_unit_test(arithmetic_answers_agree_with_one_another),
      cmocka_unit_test(a_lower_instruction_set_changes_the_answers),
      cmocka_unit_test(only_work_groups_progress_in_parallel),
      cmocka_unit_test(the_timer_resolution_is_the_clocks),
  };
  return run_in_new_processes(tests);
}
