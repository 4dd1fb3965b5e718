#include "harness/harness.h"

#include <string.h>

void check_status(cpudev_status actual, cpudev_status expected, const char *text, const char *file,
                  int line) {
  const char *message = actual == CPUDEV_SUCCESS ? "" : cpudev_error_message();
  if (actual != expected || (text != NULL && strstr(message, text) == NULL)) {
    print_error("expected %s \"%s\"\n     got %s \"%s\"\n", cpudev_status_name(expected),
                text != NULL ? text : "", cpudev_status_name(actual), message);
    _fail(file, line);
  }
}

uint64_t next_random(uint64_t *seed) {
  *seed = *seed * 6364136223846793005U + 1442695040888963407U;
  /* The low bits of a linear congruential sequence have short periods. */
  return *seed ^ (*seed >> 32);
}
