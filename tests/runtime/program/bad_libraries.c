/* Libraries that must be refused. Each has a constructor that shows if it ever runs. */
#include "runtime/program/support.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static file_image image;

static int read_sound_image(void **state) {
  (void)state;
  image = read_image(WITH_TRIPWIRE);
  return unsetenv("TRIPWIRE");
}

static int check_that_nothing_ran(void **state) {
  (void)state;
  free(image.bytes);
  return getenv("TRIPWIRE") != NULL;
}

static void assert_path_refused(const char *path, cpudev_status status, const char *text) {
  cpudev_program program = {77};
  assert_fails(cpudev_program_load_file(root_device(), path, &program), status, text);
  assert_non_null(strstr(cpudev_error_message(), path));
  assert_int_equal(program.id, 77);
}

static void assert_image_refused(cpudev_status status, const char *text) {
  cpudev_program program;
  assert_fails(cpudev_program_load_memory(root_device(), image.bytes, image.size, &program), status,
               text);
  replace_file("bad.so", image.bytes, image.size);
  assert_path_refused("bad.so", status, text);
}

static ElfW(Ehdr) * header(void) { return (ElfW(Ehdr) *)image.bytes; }

static ElfW(Phdr) * segment(uint32_t type) {
  ElfW(Phdr) *each = (ElfW(Phdr) *)(image.bytes + header()->e_phoff);
  while (each->p_type != type) {
    ++each;
  }
  return each;
}

/* Writes `size` bytes at `offset` from each occurrence of `pattern`. */
static void patch_all(const char *pattern, size_t pattern_size, size_t offset, const void *bytes,
                      size_t size) {
  const unsigned char *end = image.bytes + image.size;
  unsigned char *found = image.bytes;
  while ((found = memmem(found, end - found, pattern, pattern_size)) != NULL) {
    memcpy(found++ + offset, bytes, size);
  }
}

/* From the owner's name, the version is at offset 8 and the target at 12. */
static void patch_notes(size_t offset, const void *bytes, size_t size) {
  const struct {
    char owner[8];
    uint32_t version;
  } start = {"cpudev", CPUDEV_FORMAT_VERSION};
  patch_all((const char *)&start, sizeof start, offset, bytes, size);
}

static void missing_or_no_file(void **state) {
  (void)state;
  assert_path_refused("absent.so", CPUDEV_ERROR_NOT_FOUND, "No such file");
  assert_path_refused("libm.so.6", CPUDEV_ERROR_NOT_FOUND, "No such file");
  assert_path_refused(".", CPUDEV_ERROR_INVALID_BINARY, "not a regular file");
  assert_int_equal(mkfifo("pipe", 0600), 0);
  assert_path_refused("pipe", CPUDEV_ERROR_INVALID_BINARY, "not a regular file");
}

static void too_large(void **state) {
  (void)state;
  replace_file("huge.so", image.bytes, image.size);
  assert_int_equal(truncate("huge.so", (1 << 30) + 1), 0);
  assert_path_refused("huge.so", CPUDEV_ERROR_LIMIT_EXCEEDED, "bytes in a kernel library");
}

static void not_elf(void **state) {
  (void)state;
  memcpy(image.bytes, "#!/bin/sh\n", sizeof "#!/bin/sh\n");
  assert_image_refused(CPUDEV_ERROR_INVALID_BINARY, "not an ELF file");
  image.size = 0;
  assert_image_refused(CPUDEV_ERROR_INVALID_BINARY, "empty");
}

static void truncated_anywhere(void **state) {
  (void)state;
  uint64_t seed = 1;
  --image.size;
  for (; image.size >= SELFMAG; image.size -= 1 + next_random(&seed) % (image.size / 32 + 1)) {
    assert_image_refused(CPUDEV_ERROR_INVALID_BINARY, "truncated");
  }
}

static void truncated_and_without_sections(void **state) {
  (void)state;
  header()->e_shoff = header()->e_shnum = 0;
  image.size = segment(PT_DYNAMIC)->p_offset;
  assert_image_refused(CPUDEV_ERROR_INVALID_BINARY, "truncated or damaged: a segment");
}

static void impossible_structure(void **state) {
  (void)state;
  segment(PT_DYNAMIC)->p_vaddr += 1 << 28;
  assert_image_refused(CPUDEV_ERROR_INVALID_BINARY, "dynamic section lies outside");
  segment(PT_LOAD)->p_memsz = 1;
  assert_image_refused(CPUDEV_ERROR_INVALID_BINARY, "impossible address or size");
  header()->e_type = ET_REL;
  assert_image_refused(CPUDEV_ERROR_INVALID_BINARY, "-shared");
}

static void another_architecture(void **state) {
  (void)state;
  header()->e_machine = header()->e_machine == EM_X86_64 ? EM_AARCH64 : EM_X86_64;
  assert_image_refused(CPUDEV_ERROR_UNSUPPORTED_TARGET, "another architecture");
  header()->e_machine = EM_MIPS;
  assert_image_refused(CPUDEV_ERROR_UNSUPPORTED_TARGET, "ELF machine 8");
  header()->e_ident[EI_CLASS] ^= ELFCLASS32 ^ ELFCLASS64;
  assert_image_refused(CPUDEV_ERROR_UNSUPPORTED_TARGET, "-bit");
}

static void a_feature_that_one_of_its_files_needs(void **state) {
  (void)state;
#if defined(__x86_64__) || defined(__aarch64__)
  assert_path_refused(DEMANDING, CPUDEV_ERROR_UNSUPPORTED_TARGET, "which this device lacks");
#else
  skip();
#endif
}

static void an_unknown_target(void **state) {
  (void)state;
  patch_notes(12, "vax", 4);
  assert_image_refused(CPUDEV_ERROR_UNSUPPORTED_TARGET, "\"vax\" is not a CPU target");
}

static void a_newer_format(void **state) {
  (void)state;
  const uint32_t version = CPUDEV_FORMAT_VERSION + 1;
  patch_notes(8, &version, sizeof version);
  assert_image_refused(CPUDEV_ERROR_UNSUPPORTED_FORMAT, "format version is 2");
}

static void no_kernel_library(void **state) {
  (void)state;
  patch_all("cpudev_library_table", sizeof "cpudev_library_table", 0, "x", 1);
  assert_image_refused(CPUDEV_ERROR_INVALID_BINARY, "CPUDEV_LIBRARY()");
  patch_notes(0, "x", 1);
  assert_image_refused(CPUDEV_ERROR_INVALID_BINARY, "lacks the note");
}

static void a_missing_dependency(void **state) {
  (void)state;
  patch_all("setenv", sizeof "setenv", 0, "zzz", 3);
  assert_image_refused(CPUDEV_ERROR_INVALID_BINARY, "undefined symbol: zzzenv");
}

static int32_t do_nothing(const cpudev_kernel_state *state, uint64_t first, uint64_t end) {
  return state == NULL || first > end;
}

static void a_broken_table(void **state) {
  (void)state;
  cpudev_kernel_desc kernel = {.struct_size = sizeof kernel, .name = "twin", .entry = do_nothing};
  const cpudev_kernel_desc *kernels[] = {&kernel, &kernel};
  cpudev_library table = {sizeof table, CPUDEV_FORMAT_VERSION, 2, 0, "native_cpu", kernels, NULL};
  const cpudev_library *const tables[] = {&table, NULL};
  cpudev_program program;
  const cpudev_device device = root_device();
  assert_fails(cpudev_program_load_linked(device, tables, &program), CPUDEV_ERROR_INVALID_BINARY,
               "two kernels are called \"twin\"");
  kernel.name = NULL;
  assert_fails(cpudev_program_load_linked(device, tables, &program), CPUDEV_ERROR_INVALID_BINARY,
               "is empty");
  kernel.entry = NULL;
  assert_fails(cpudev_program_load_linked(device, tables, &program), CPUDEV_ERROR_INVALID_BINARY,
               "entry is NULL");
  table.reserved = 1;
  assert_fails(cpudev_program_load_linked(device, tables, &program),
               CPUDEV_ERROR_UNSUPPORTED_FORMAT, "does not know");
  table.reserved = 0;
  table.kernels = NULL;
  assert_fails(cpudev_program_load_linked(device, tables, &program), CPUDEV_ERROR_INVALID_BINARY,
               "list of kernels is NULL");
  table.target = NULL;
  assert_fails(cpudev_program_load_linked(device, tables, &program), CPUDEV_ERROR_INVALID_BINARY,
               "target is NULL");
  assert_fails(cpudev_program_load_linked(device, tables + 1, &program), CPUDEV_ERROR_INVALID_SIZE,
               "no candidates");
}

static void bad_arguments(void **state) {
  (void)state;
  const cpudev_device device = root_device();
  cpudev_program program;
  cpudev_binary binary = {.path = WITH_TRIPWIRE};
  assert_fails(cpudev_program_load(device, &binary, 1, &program), CPUDEV_ERROR_INVALID_SIZE,
               "struct_size");
  binary.struct_size = sizeof binary;
  assert_fails(cpudev_program_load(device, &binary, 0, &program), CPUDEV_ERROR_INVALID_SIZE,
               "no candidates");
  assert_fails(cpudev_program_load(device, &binary, 1, NULL), CPUDEV_ERROR_INVALID_NULL_POINTER,
               "program");
  assert_fails(cpudev_program_load((cpudev_device){0}, &binary, 1, &program),
               CPUDEV_ERROR_INVALID_NULL_HANDLE, "device");
  binary.image = image.bytes;
  assert_fails(cpudev_program_load(device, &binary, 1, &program), CPUDEV_ERROR_INVALID_VALUE,
               "exactly one");
  assert_fails(cpudev_program_load_file(device, NULL, &program), CPUDEV_ERROR_INVALID_NULL_POINTER,
               "path");
  assert_fails(cpudev_program_release((cpudev_program){device.id}), CPUDEV_ERROR_INVALID_HANDLE,
               "another kind");
}

#define REFUSES(test)                                                                              \
  cmocka_unit_test_setup_teardown(test, read_sound_image, check_that_nothing_ran)

int main(void) {
  const struct CMUnitTest tests[] = {
      REFUSES(missing_or_no_file),
      REFUSES(too_large),
      REFUSES(not_elf),
      REFUSES(truncated_anywhere),
      REFUSES(truncated_and_without_sections),
      REFUSES(impossible_structure),
      REFUSES(another_architecture),
      REFUSES(a_feature_that_one_of_its_files_needs),
      REFUSES(an_unknown_target),
      REFUSES(a_newer_format),
      REFUSES(no_kernel_library),
      REFUSES(a_missing_dependency),
      REFUSES(a_broken_table),
      REFUSES(bad_arguments),
  };
  return cmocka_run_group_tests(tests, enter_scratch_directory, leave_scratch_directory);
}
