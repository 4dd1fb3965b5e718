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
