#include "compiler/builtins/support.h"

static bool can_run(const char *target) {
  return cpudev_target_check(the_device(), target) == CPUDEV_SUCCESS;
}

size_t distinct_targets(const char *targets[MOST_TARGETS]) {
  static const char *const kinds[] = {"x86-64", "x86-64-v3", "x86-64-v4", "aarch64"};
  size_t count = 0;
  for (size_t i = 0; i < COUNT_OF(kinds) && count < MOST_TARGETS; ++i) {
    if (can_run(kinds[i])) {
      targets[count++] = kinds[i];
    }
  }
  assert_true(count > 0);
  return count;
}

FILE *create_source(void) {
  FILE *source = fopen(SOURCE, "w");
  assert_non_null(source);
  return source;
}

cpudev_program build_for(const char *target, const char *path, const char *options) {
  /* One register of floats, since the time of a build grows with the width. */
  const char *width = strstr(target, "v4") ? "16" : strstr(target, "v3") ? "8" : "4";
  const char *arguments[16] = {
      COMPILER, path, "-cl-std=CL3.0", "--target", target, "--width", width, "-o", "-"};
  char words[2048];
  snprintf(words, sizeof words, "%s", options != NULL ? options : "");
  size_t count = 9;
  for (char *rest = words; rest != NULL && *rest != '\0';) {
    assert_true(count + 1 < COUNT_OF(arguments));
    arguments[count++] = strsep(&rest, " ");
  }
  const outcome run = run_program("", arguments);
  assert_quiet(run);
  cpudev_program program;
  assert_ok(cpudev_program_load_memory(the_device(), run.out, run.out_size, &program));
  return program;
}

void make_spirv(const char *path, const char *level) {
  assert_quiet(RUN(CLANG, path, "--target=spir64", "-cl-std=CL3.0", "-w", "-c", "-emit-llvm", level,
                   "-o", "module.bc"));
  const outcome run =
      RUN("llvm-spirv-19", "module.bc", "-o", MODULE, "--spirv-max-version=1.5",
          ("--spirv-ext=+SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float16_add,"
           "+SPV_EXT_shader_atomic_float_min_max,+SPV_INTEL_fp_fast_math_mode,"
           "+SPV_INTEL_global_variable_decorations,+SPV_INTEL_memory_access_aliasing,"
           "+SPV_INTEL_subgroups,+SPV_KHR_bit_instructions,+SPV_KHR_expect_assume,"
           "+SPV_KHR_integer_dot_product,+SPV_KHR_linkonce_odr,+SPV_KHR_subgroup_rotate,"
           "+SPV_KHR_uniform_group_instructions,+SPV_EXT_relaxed_printf_string_address_space"));
  if (run.status == 127) {
    print_message("This needs llvm-spirv-19\n");
    skip();
  }
  assert_quiet(run);
}

spirv_module read_spirv(void) {
  static uint32_t words[1 << 16];
  const outcome run = RUN("cat", MODULE);
  assert_in_range(run.out_size, 1, sizeof words);
  memcpy(words, run.out, run.out_size);
  return (spirv_module){words, run.out_size};
}

void run_kernel(cpudev_program program, const char *name, size_t items, size_t group,
                uint32_t flags, const void *const *pointers) {
  cpudev_argument arguments[8];
  cpudev_launch launch = {.struct_size = sizeof launch,
                          .flags = flags,
                          .global_size = {items},
                          .local_size = {group},
                          .arguments = arguments};
  for (; *pointers != NULL; ++pointers) {
    assert_true(launch.argument_count < COUNT_OF(arguments));
    arguments[launch.argument_count++] = (cpudev_argument)CPUDEV_ARGUMENT(*pointers);
  }
  assert_ok(cpudev_program_get_kernel(program, name, &launch.kernel));
  assert_ok(cpudev_device_launch(the_device(), &launch));
  assert_ok(cpudev_kernel_release(launch.kernel));
}
