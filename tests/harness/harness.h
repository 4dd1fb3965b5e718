/* What every test includes: cmocka, the public API and a few checks built on both. */
#ifndef CPUDEV_TESTS_HARNESS_H
#define CPUDEV_TESTS_HARNESS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cpudev/cpudev.h>

#ifdef __cplusplus
extern "C" {
#endif

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The call succeeds. A failure shows its status and message. */
#define assert_ok(call) check_status((call), CPUDEV_SUCCESS, NULL, __FILE__, __LINE__)

/* The call returns `status`, and its message contains `text`. */
#define assert_fails(call, status, text) check_status((call), (status), (text), __FILE__, __LINE__)

void check_status(cpudev_status actual, cpudev_status expected, const char *text, const char *file,
                  int line);

/* The next number of a seeded sequence. */
uint64_t next_random(uint64_t *seed);

#ifdef __cplusplus
}
#endif

#endif
