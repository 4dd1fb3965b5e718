#include "runtime/program/support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

cpudev_device root_device(void) {
  cpudev_platform platform;
  cpudev_device device;
  assert_ok(cpudev_platform_get(1, &platform, NULL));
  assert_ok(cpudev_device_get(platform, CPUDEV_DEVICE_TYPE_CPU, 1, &device, NULL));
  return device;
}

file_image read_image(const char *path) {
  struct stat status;
  FILE *file = fopen(path, "rb");
  if (file == NULL || fstat(fileno(file), &status) != 0) {
    print_error("cannot open %s\n", path);
    abort();
  }
  const file_image image = {malloc(status.st_size), status.st_size};
  assert_int_equal(fread(image.bytes, 1, image.size, file), image.size);
  fclose(file);
  return image;
}

void replace_file(const char *path, const void *bytes, size_t size) {
  unlink(path);
  FILE *file = fopen(path, "wb");
  if (file == NULL) {
    print_error("cannot create %s\n", path);
    abort();
  }
  assert_int_equal(fwrite(bytes, 1, size, file), size);
  assert_int_equal(fclose(file), 0);
}

void copy_file(const char *from, const char *to) {
  const file_image image = read_image(from);
  replace_file(to, image.bytes, image.size);
  free(image.bytes);
}

/* Not under /tmp, which may forbid execution. */
int enter_scratch_directory(void **state) {
  char name[] = BUILD_DIRECTORY "/scratch é XXXXXX";
  if (mkdtemp(name) == NULL) {
    return -1;
  }
  *state = strdup(name);
  return chdir(name);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
  (void)status;
  (void)type;
  (void)place;
  return remove(path);
}

int leave_scratch_directory(void **state) {
  const int result = chdir(BUILD_DIRECTORY) | nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
  free(*state);
  return result;
}

const char *program_text(cpudev_program program, cpudev_program_info query) {
  static char text[4096];
  assert_ok(cpudev_program_get_info(program, query, sizeof text, text, NULL));
  return text;
}

cpudev_status run_once(cpudev_program program, const char *name, const cpudev_argument *arguments,
                       uint32_t count) {
  cpudev_launch launch = {.struct_size = sizeof launch,
                          .global_size = {1},
                          .arguments = arguments,
                          .argument_count = count};
  assert_ok(cpudev_program_get_kernel(program, name, &launch.kernel));
  const cpudev_status status = cpudev_device_launch(root_device(), &launch);
  assert_ok(cpudev_kernel_release(launch.kernel));
  return status;
}

identity identify(cpudev_program program) {
  identity found = {"", 0};
  const char *stamp = NULL;
  const char **stamp_address = &stamp;
  int *edition_address = &found.edition;
  const cpudev_argument arguments[] = {CPUDEV_ARGUMENT(stamp_address),
                                       CPUDEV_ARGUMENT(edition_address)};
  assert_ok(run_once(program, "identify", arguments, COUNT_OF(arguments)));
  assert_ok(cpudev_target_get_name(stamp, sizeof found.target, found.target, NULL));
  return found;
}
