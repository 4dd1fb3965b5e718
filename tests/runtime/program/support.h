/* What the tests of programs and kernels share. */
#ifndef CPUDEV_TESTS_PROGRAM_SUPPORT_H
#define CPUDEV_TESTS_PROGRAM_SUPPORT_H

#include "harness/harness.h"

typedef struct {
  unsigned char *bytes;
  size_t size;
} file_image;

cpudev_device root_device(void);

/* Free the bytes. */
file_image read_image(const char *path);

/* Puts a new file in the place of any old one, as a linker does. */
void replace_file(const char *path, const void *bytes, size_t size);
void copy_file(const char *from, const char *to);

/* cmocka fixtures: run the test in a new directory, and then remove that. */
int enter_scratch_directory(void **state);
int leave_scratch_directory(void **state);

/* Valid until the next call. */
const char *program_text(cpudev_program program, cpudev_program_info query);

/* Runs one work-item of the kernel `name`. */
cpudev_status run_once(cpudev_program program, const char *name, const cpudev_argument *arguments,
                       uint32_t count);

/* What the `identify` kernel of a library says of its own build. */
typedef struct {
  char target[512];
  int edition;
} identity;
identity identify(cpudev_program program);

#endif
