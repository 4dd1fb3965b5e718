#include "compiler/builtins/builds.h"

static void build_runner_or_skip(void) {
  if (file_exists("memory_runner")) {
    return;
  }
  if (RUN("aarch64-linux-gnu-gcc", "--version").status == 127 ||
      RUN("qemu-aarch64", "--version").status == 127) {
    print_message("This needs aarch64-linux-gnu-gcc and qemu-aarch64\n");
    skip();
  }
  assert_quiet(RUN("aarch64-linux-gnu-gcc", "-I" BUILTINS_TESTS_DIR "/../../../include",
                   BUILTINS_TESTS_DIR "/memory_runner.c", "-o", "memory_runner"));
}

void build_or_skip(const kernel_build *build, const char *path) {
  if (build->emulated_cpu != NULL) {
    build_runner_or_skip();
  } else if (strcmp(build->target, "native") != 0 &&
             cpudev_target_check(the_device(), build->target) != CPUDEV_SUCCESS) {
    skip();
  }
  assert_quiet(
      CC(path, "-cl-std=CL3.0", "--target", build->target, build->option, "-o", "kernels.so"));
  /* LLVM would call libgcc for what the target has no instruction for. */
  assert_int_equal(RUN("grep", "-q", "libgcc", "kernels.so").status, 1);
}

static void run_emulated(const char *cpu, const char *name, size_t items, size_t group,
                         void *memory, size_t size) {
  char sizes[2][24];
  snprintf(sizes[0], sizeof sizes[0], "%zu", items);
  snprintf(sizes[1], sizeof sizes[1], "%zu", group);
  write_bytes("memory", memory, size);
  assert_quiet(RUN("qemu-aarch64", "-cpu", cpu, "-L", "/usr/aarch64-linux-gnu", "./memory_runner",
                   "./kernels.so", name, sizes[0], sizes[1], "memory"));
  const outcome after = RUN("cat", "memory");
  assert_int_equal(after.out_size, size);
  memcpy(memory, after.out, size);
}

void run_on_memory(const kernel_build *build, const char *name, size_t items, size_t group,
                   void *memory, size_t size) {
  if (build->emulated_cpu != NULL) {
    run_emulated(build->emulated_cpu, name, items, group, memory, size);
    return;
  }
  cpudev_program program;
  assert_ok(cpudev_program_load_file(the_device(), "kernels.so", &program));
  RUN_KERNEL(program, name, items, group, memory);
  assert_ok(cpudev_program_release(program));
}
