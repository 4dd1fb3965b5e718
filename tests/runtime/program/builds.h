/* What the tests of building share. Each runs in a process and a directory of its own. */
#ifndef CPUDEV_TESTS_PROGRAM_BUILDS_H
#define CPUDEV_TESTS_PROGRAM_BUILDS_H

#include "harness/discovery.h"
#include "runtime/program/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static inline void write_text(const char *path, const char *text) {
  replace_file(path, text, strlen(text));
}

static inline int enter_with_own_cache(void **state) {
  unsetenv("CPUDEV_CC");
  unsetenv("CPUDEV_CACHE_MB");
  unsetenv("CPUDEV_BUILD_SECONDS");
  unsetenv("CPUDEV_SPECIALIZE");
  unsetenv("CPUDEV_STORED_CODE");
  setenv("CPUDEV_CACHE_DIR", "the cache", 1);
  return enter_scratch_directory(state);
}

/* A compiler that misbehaves as a test tells it to. Its source is a shell script, after which it
 * gives the sample library, or `$made`, and the status `$verdict`. */
static inline void write_stand_in(void) {
  write_text("cc", "#!/bin/sh\n"
                   "status=$2 output=$4 verdict=0 made='" FIRST_EDITION "'\n"
                   "for word; do [ \"$last\" = -MF ] && rule=$word; last=$word; done\n"
                   ". /proc/self/fd/0\n"
                   "cat \"$made\" >\"$output\"\n"
                   "echo $verdict >\"$status\"\n"
                   "exit $verdict\n");
  assert_int_equal(chmod("cc", 0700), 0);
}

static inline int enter_with_stand_in(void **state) {
  const int result = enter_with_own_cache(state);
  write_stand_in();
  setenv("CPUDEV_CC", "cc", 1);
  return result;
}

#define with_stand_in(test)                                                                        \
  cmocka_unit_test_setup_teardown(test, enter_with_stand_in, leave_scratch_directory)

/* What a build gave. The log lasts until the thread's next build. */
typedef struct {
  cpudev_status status;
  cpudev_bool is_cached;
  size_t size;
  const char *log;
} outcome;

static inline outcome build_as(cpudev_build_desc desc) {
  static _Thread_local char log[4096];
  cpudev_build build;
  outcome got = {.log = log};
  desc.struct_size = sizeof desc;
  assert_ok(cpudev_build_create(root_device(), &desc, &build));
  assert_ok(cpudev_build_get_info(build, CPUDEV_BUILD_INFO_STATUS, 4, &got.status, NULL));
  assert_ok(cpudev_build_get_info(build, CPUDEV_BUILD_INFO_IS_CACHED, 4, &got.is_cached, NULL));
  assert_ok(cpudev_build_get_info(build, CPUDEV_BUILD_INFO_OUTPUT, 0, NULL, &got.size));
  assert_ok(cpudev_build_get_info(build, CPUDEV_BUILD_INFO_LOG, sizeof log, log, NULL));
  assert_ok(cpudev_build_release(build));
  return got;
}

static inline outcome build(const char *source, const char *options) {
  return build_as((cpudev_build_desc){.source = source, .options = options});
}

/* The build works, and came from the cache or not. */
#define assert_built(call, from_cache)                                                             \
  do {                                                                                             \
    const outcome got_ = (call);                                                                   \
    if (got_.status != CPUDEV_SUCCESS) {                                                           \
      fail_msg("%s", got_.log);                                                                    \
    }                                                                                              \
    assert_int_equal(got_.is_cached, (from_cache));                                                \
  } while (0)
#define assert_compiled(call) assert_built(call, false)
#define assert_cached(call) assert_built(call, true)

static inline void assert_refused(outcome got, cpudev_status status, const char *text) {
  assert_contains(got.log, text);
  assert_int_equal(got.status, status);
  assert_int_equal(got.size, 0);
}

static inline void build_and_run_sample(const char *source, const char *options) {
  cpudev_program program;
  assert_ok(cpudev_program_build(root_device(), source, options, &program));
  assert_int_equal(identify(program).edition, 1);
  assert_ok(cpudev_program_release(program));
}

/* A child in which a failed check aborts, instead of going on to the next test. */
static inline pid_t start_child(void) {
  fflush(NULL);
  const pid_t child = fork();
  assert_true(child >= 0);
  if (child == 0) {
    setenv("CMOCKA_TEST_ABORT", "1", 1);
  }
  return child;
}

static inline int wait_for(pid_t child) {
  int status = 0;
  assert_int_equal(waitpid(child, &status, 0), child);
  return status;
}

/* Runs the statements in a child, where the library starts anew unless this process has used it.
 */
#define IN_CHILD(...)                                                                              \
  do {                                                                                             \
    const pid_t child_ = start_child();                                                            \
    if (child_ == 0) {                                                                             \
      __VA_ARGS__;                                                                                 \
      _exit(0);                                                                                    \
    }                                                                                              \
    assert_int_equal(wait_for(child_), 0);                                                         \
  } while (0)

#endif
