/* A module that the device cannot run is refused with the reason, and harms nothing. */
#include "compiler/builtins/support.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { VERSION_WORD = 1, BOUND_WORD = 3, HEADER_WORDS = 5 };
enum { OP_MEMORY_MODEL = 14, OP_ENTRY_POINT = 15, OP_CAPABILITY = 17 };

static spirv_module sound_module(void) {
  write_text(SOURCE, "int twice(int x) { return 2 * x; }\n"
                     "kernel void k(global int *out) {\n"
                     "  for (int i = 0; i < 4; ++i) *out += twice(get_global_id(0) + 1);\n"
                     "}\n");
  make_spirv(SOURCE, "-O0");
  return read_spirv();
}

static uint32_t *first_instruction(spirv_module module, uint32_t operation) {
  uint32_t *instruction = module.words + HEADER_WORDS;
  while ((*instruction & 0xffff) != operation) {
    instruction += *instruction >> 16;
  }
  return instruction;
}

static void assert_refused(spirv_module module, cpudev_status status, const char *reason) {
  assert_fails(cpudev_spirv_check(module.words, module.size), status, reason);
  cpudev_program program;
  assert_fails(cpudev_program_build_spirv(the_device(), module.words, module.size, NULL, &program),
               status, reason);
  write_bytes("bad.spv", module.words, module.size);
  assert_logs(CC("bad.spv", "-o", "bad.so"), 1, reason);
}

static void modules_of_other_kinds_are_named(void **state) {
  (void)state;
  const cpudev_status unsupported = CPUDEV_ERROR_UNSUPPORTED_FORMAT;
  spirv_module module = sound_module();
  for (size_t i = 0; i < module.size / 4; ++i) {
    module.words[i] = __builtin_bswap32(module.words[i]);
  }
  assert_refused(module, unsupported, "big-endian");
  read_spirv().words[VERSION_WORD] = 0x10600;
  assert_refused(module, unsupported, "version 1.6, but the device runs 1.0 to 1.5");
  first_instruction(read_spirv(), OP_CAPABILITY)[1] = 1;
  assert_refused(module, unsupported, "a shader");
  first_instruction(read_spirv(), OP_MEMORY_MODEL)[1] = 1;
  assert_refused(module, unsupported, "32-bit");
  first_instruction(read_spirv(), OP_MEMORY_MODEL)[2] = 1;
  assert_refused(module, unsupported, "not for OpenCL");
  read_spirv().words[BOUND_WORD] = UINT32_MAX;
  assert_refused(module, CPUDEV_ERROR_INVALID_BINARY, "4294967295 ids");
  first_instruction(read_spirv(), OP_ENTRY_POINT)[3] = 0;
  assert_refused(module, CPUDEV_ERROR_INVALID_BINARY, "has no name");
  *first_instruction(read_spirv(), OP_CAPABILITY) = OP_CAPABILITY;
  assert_refused(module, CPUDEV_ERROR_INVALID_BINARY, "at byte 20 has no length");

  const char text[] = "; SPIR-V\n; Version: 1.0\n";
  assert_fails(cpudev_spirv_check(text, sizeof text), CPUDEV_ERROR_INVALID_BINARY, "spirv-as");
  assert_logs(CC_TEXT(text, "-o", "bad.so"), 1, "spirv-as");
  assert_fails(cpudev_spirv_check(NULL, 0), CPUDEV_ERROR_INVALID_BINARY, "no SPIR-V");
  assert_fails(cpudev_spirv_check(NULL, 4), CPUDEV_ERROR_INVALID_NULL_POINTER, "spirv");
}

static void a_module_that_is_cut_anywhere_is_refused(void **state) {
  (void)state;
  const spirv_module whole = sound_module();
  assert_ok(cpudev_spirv_check(whole.words, whole.size));
  /* A module that ends with its memory model is whole, and empty. */
  const size_t empty = 4 * (size_t)(first_instruction(whole, OP_MEMORY_MODEL) + 3 - whole.words);
  for (size_t size = 4; size < whole.size; size += size + 1 == empty ? 2 : 1) {
    /* The copy has no room after it, so a sanitizer sees a read that goes too far. */
    void *part = memcpy(malloc(size), whole.words, size);
    assert_fails(cpudev_spirv_check(part, size), CPUDEV_ERROR_INVALID_BINARY, "truncated");
    free(part);
  }
  assert_refused((spirv_module){whole.words, whole.size - 4}, CPUDEV_ERROR_INVALID_BINARY,
                 "ends inside a function");
}

static void random_damage_builds_or_gives_a_reason(void **state) {
  (void)state;
  sound_module();
  uint64_t seed = 1;
  int refusals = 0;
  for (int round = 0; round < 30; ++round) {
    const spirv_module module = read_spirv();
    const size_t word = 1 + next_random(&seed) % (module.size / 4 - 1);
    module.words[word] ^= 1U << next_random(&seed) % 20;
    write_bytes("bad.spv", module.words, module.size);
    const outcome run = CC("bad.spv", "--manifest", "-o", "bad.so");
    if (run.status != 0) {
      assert_logs(run, 1, "cpudev-cc: error: ");
      assert_lacks(run.err, "crashed");
      ++refusals;
    }
  }
  assert_true(refusals > 0);
}

static outcome build_with_translator(const char *script) {
  write_text("translator", script);
  assert_int_equal(chmod("translator", 0700), 0);
  return CC(MODULE, "--translator", "./translator", "-o", "bad.so");
}

static void a_translator_that_fails_fails_only_the_build(void **state) {
  (void)state;
  sound_module();
  assert_logs(build_with_translator("#!/bin/sh\necho 'InvalidModule: why' >&2; exit 8\n"), 1,
              "InvalidModule: why");
  assert_logs(build_with_translator("#!/bin/sh\nkill -SEGV $$\n"), 1, "killed by signal 11");
  assert_logs(build_with_translator("#!/bin/sh\nwhile :; do :; done\n"), 1, "killed by signal");
  assert_logs(build_with_translator("#!/bin/sh\nfor last; do :; done; echo junk >$last\n"), 1,
              "must be for LLVM 19");
  assert_logs(RUN("env", "CPUDEV_SPIRV_TRANSLATOR=/no/such", COMPILER, MODULE, "-o", "bad.so"), 1,
              "install llvm-spirv-19");
}

static void an_instruction_that_the_device_lacks_is_named(void **state) {
  (void)state;
  write_text(SOURCE, "kernel void k(global int *out) { *out = 8; }\n"
                     "void unused(read_only pipe int p, int *x) { read_pipe(p, x); }\n"
                     "#ifndef ONLY_UNUSED\n"
                     "kernel void q(global int *out) { *out = enqueue_marker(0, 0, 0, 0); }\n"
                     "#endif\n");
  make_spirv(SOURCE, "-DONLY_UNUSED");
  assert_quiet(CC(MODULE, "-o", "k.so"));
  assert_int_equal(answer_of("k.so"), 8);
  make_spirv(SOURCE, "-O0");
  assert_logs(CC(MODULE, "-o", "k.so"), 1, "enqueue_marker");
}

static outcome build_kernel(const char *parameter, const char *body) {
  char text[300];
  snprintf(text, sizeof text, "define spir_kernel void @k(%s %%out) {\n%s\nret void\n}\n",
           parameter, body);
  write_text("k.ll", text);
  make_spirv("k.ll", "-O0");
  return CC(MODULE, "-o", "k.so");
}

static void a_kernel_that_no_launch_could_run_is_refused(void **state) {
  (void)state;
  assert_logs(build_kernel("ptr addrspace(4)", ""), 1, "takes a generic pointer");
  assert_logs(build_kernel("i32", "%wraps = alloca [u0x40000000 x [u0x100000000 x i32]]"), 1,
              "a variable has more than");
  assert_logs(build_kernel("ptr addrspace(1)", "%own = alloca i32, align 536870912\n"
                                               "store ptr %own, ptr addrspace(1) %out"),
              1, "bytes of kernel stack");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(modules_of_other_kinds_are_named),
      cmocka_unit_test(a_module_that_is_cut_anywhere_is_refused),
      cmocka_unit_test(random_damage_builds_or_gives_a_reason),
      cmocka_unit_test(a_translator_that_fails_fails_only_the_build),
      cmocka_unit_test(an_instruction_that_the_device_lacks_is_named),
      cmocka_unit_test(a_kernel_that_no_launch_could_run_is_refused),
  };
  return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
