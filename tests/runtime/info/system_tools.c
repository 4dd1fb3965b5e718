/* The answers on this host, beside those of lscpu, getconf and the dynamic loader. */
#include "harness/discovery.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* What a program prints. The text is valid until the next call. */
static char *output_of(const char *program, const char *argument) {
  static char output[1 << 20];
  const int file = memfd_create("output", 0);
  if (file < 0) {
    abort();
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, file, STDOUT_FILENO);
  char *const arguments[] = {(char *)program, (char *)argument, NULL};
  pid_t child = 0;
  int status = 0;
  const bool ran =
      posix_spawnp(&child, program, &actions, NULL, arguments, (char *[]){NULL}) == 0 &&
      waitpid(child, &status, 0) == child && status == 0;
  posix_spawn_file_actions_destroy(&actions);
  const ssize_t size = pread(file, output, sizeof output - 1, 0);
  close(file);
  skip_unless(ran && size > 0, program);
  output[size > 0 ? size : 0] = '\0';
  return output;
}

static uint64_t configured(const char *name) {
  return strtoull(output_of("getconf", name), NULL, 10);
}

static void pages_and_memory_match_getconf(void **state) {
  (void)state;
  const cpudev_device root = the_root();
  const uint64_t limit = U64(root, CGROUP_MEMORY_LIMIT);
  uint64_t memory = configured("_PHYS_PAGES") * configured("PAGESIZE");
  memory = limit != 0 && limit < memory ? limit : memory;
  assert_int_equal(USIZE(root, PAGE_SIZE), configured("PAGESIZE"));
  assert_int_equal(U64(root, GLOBAL_MEM_SIZE), memory < SIZE_MAX ? memory : SIZE_MAX);
}

static void the_line_size_matches_getconf(void **state) {
  (void)state;
  const uint64_t line = configured("LEVEL1_DCACHE_LINESIZE");
  skip_unless(line != 0, "a C library that knows the line size");
  assert_int_equal(U32(the_root(), GLOBAL_MEM_CACHELINE_SIZE), line);
}

static void skip_unless_whole_machine(void) {
  skip_unless(usable_cpu_count() == configured("_NPROCESSORS_ONLN"), "every CPU of the machine");
}

static uint32_t distinct_values(const char *lscpu_option) {
  static bool seen[1 << 16];
  memset(seen, 0, sizeof seen);
  uint32_t count = 0;
  for (char *line = strtok(output_of("lscpu", lscpu_option), "\n"); line;
       line = strtok(NULL, "\n")) {
    if (line[0] != '#') {
      bool *entry = &seen[strtoul(line, NULL, 10) % COUNT_OF(seen)];
      count += !*entry;
      *entry = true;
    }
  }
  return count;
}

static void counts_match_lscpu(void **state) {
  (void)state;
  skip_unless_whole_machine();
  skip_unless(access("/sys/devices/system/cpu/cpu0/topology", R_OK) == 0, "sysfs");
  const cpudev_device root = the_root();
  assert_int_equal(U32(root, NUM_HW_THREADS), distinct_values("--parse=CPU"));
  assert_int_equal(U32(root, NUM_CORES), distinct_values("--parse=CORE"));
  assert_int_equal(U32(root, NUM_PACKAGES), distinct_values("--parse=SOCKET"));
}

static void the_last_level_cache_matches_lscpu(void **state) {
  (void)state;
  skip_unless_whole_machine();
  char *line = strrchr(output_of("lscpu", "-BC=ALL-SIZE"), '\n');
  while (line[-1] >= '0' && line[-1] <= '9') {
    --line;
  }
  assert_int_equal(U64(the_root(), GLOBAL_MEM_CACHE_SIZE), strtoull(line, NULL, 10));
}

static void the_x86_identity_matches_lscpu_and_the_loader(void **state) {
  (void)state;
#if defined(__x86_64__)
  const cpudev_device root = the_root();
  assert_contains(output_of("lscpu", NULL), TEXT(root, NAME));
  assert_contains(output_of("lscpu", NULL), TEXT(root, VENDOR));
  const char *help = output_of("/lib64/ld-linux-x86-64.so.2", "--help");
  skip_unless(strstr(help, "x86-64-v2") != NULL, "glibc 2.33");
  uint32_t level = 1;
  for (const char *at = help; (at = strstr(at + 1, "x86-64-v")) != NULL;) {
    level += strncmp(at + strlen("x86-64-v2"), " (supported", strlen(" (supported")) == 0;
  }
  assert_int_equal(U32(root, X86_64_LEVEL), level);
#else
  skip_unless(false, "x86-64");
#endif
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(pages_and_memory_match_getconf),
      cmocka_unit_test(the_line_size_matches_getconf),
      cmocka_unit_test(counts_match_lscpu),
      cmocka_unit_test(the_last_level_cache_matches_lscpu),
      cmocka_unit_test(the_x86_identity_matches_lscpu_and_the_loader),
  };
  return run_in_new_processes(tests);
}
