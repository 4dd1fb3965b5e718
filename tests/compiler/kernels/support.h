/* Running cpudev-cc and what it makes, in a scratch folder that is the working directory. */
#ifndef CPUDEV_TESTS_KERNELS_SUPPORT_H
#define CPUDEV_TESTS_KERNELS_SUPPORT_H

#include <string.h>

#include "compiler/kernels/language.h"
#include "harness/harness.h"

/* A group's set-up and tear-down. */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);

typedef struct {
  /* The exit code, or 128 plus the signal; 127 if there is no such program. */
  int status;
  const char *out;
  size_t out_size;
  const char *err;
} outcome;

/* `input` is the text of standard input. The outcome lasts until the next run. */
outcome run_program(const char *input, const char *const *arguments);

#define RUN(...) run_program("", (const char *[]){__VA_ARGS__, NULL})
#define CC(...) RUN(COMPILER, __VA_ARGS__)
/* Compiles the text `source`. */
#define CC_TEXT(source, ...) run_program(source, (const char *[]){COMPILER, "-", __VA_ARGS__, NULL})

/* The run succeeded, with nothing on standard error. Returns its output. */
const char *assert_quiet(outcome run);

/* The run ended with `status`, and its log has `text`. */
void assert_logs(outcome run, int status, const char *text);

void assert_has(const char *text, const char *part);
void assert_lacks(const char *text, const char *part);

void write_bytes(const char *path, const void *bytes, size_t size);
void write_text(const char *path, const char *text);

/* Lasts until the next run. */
#define TEXT_OF(path) assert_quiet(RUN("cat", path))

bool file_exists(const char *path);

cpudev_device the_device(void);

/* The caller releases it. */
cpudev_kernel load_kernel(const char *library, const char *name);

/* Runs one item of the kernel `k(global int *out)`, and returns what it stored. */
int answer_of(const char *library);

/* Builds bare_runner.c for AArch64, or skips the test if this machine cannot emulate that. */
void prepare_aarch64(void);

/* Then runs it, on the file `requests`. */
outcome run_on_aarch64(const char *library, const char *requests);

/* Or runs the kernels of a list that ends in NULL, in one program and on one axis. Returns a row
 * of results for each, which lasts until the next call. */
typedef uint32_t result_row[MOST_ITEMS];
result_row *launch_on_aarch64(const char *library, const char *const *kernels, uint64_t items,
                              uint64_t group);

#endif
