/* Running the cpudev command. */
#ifndef CPUDEV_TESTS_CLI_RUN_H
#define CPUDEV_TESTS_CLI_RUN_H

#include <string.h>

#include "harness/harness.h"

typedef struct {
  /* The exit code, or 128 plus the signal. */
  int status;
  const char *out;
  const char *err;
} result;

/* `setting`, unless NULL, is NAME=VALUE for the environment. The standard output goes to `output`,
 * or is captured if that is -1. The result lasts until the next run. */
result run_command(const char *setting, int output, const char *const *arguments);

#define RUN_TO(setting, output, ...)                                                               \
  run_command((setting), (output), (const char *[]){"cpudev", __VA_ARGS__, NULL})
#define RUN_WITH(setting, ...) RUN_TO(setting, -1, __VA_ARGS__)
#define RUN(...) RUN_WITH(NULL, __VA_ARGS__)

/* The output of a run that must have succeeded, with nothing on the standard error. */
const char *output_of(result run);

/* The run printed only a complaint, which contains `text`. */
void assert_complains(result run, int status, const char *text);

void assert_contains(const char *text, const char *part);

#endif
