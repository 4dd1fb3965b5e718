/* cpudev inspect */
#include "tools/cpudev/run.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#if defined(__x86_64__)
#define LIBRARY KERNEL_STEM ".x86-64.so"
#elif defined(__aarch64__)
#define LIBRARY KERNEL_STEM ".aarch64.so"
#else
#define LIBRARY KERNEL_STEM ".native_cpu.so"
#endif

static void it_lists_what_loading_finds(void **state) {
  (void)state;
  cpudev_platform platform;
  cpudev_device device;
  cpudev_program program;
  char names[1024];
  assert_ok(cpudev_platform_get(1, &platform, NULL));
  assert_ok(cpudev_device_get(platform, CPUDEV_DEVICE_TYPE_CPU, 1, &device, NULL));
  assert_ok(cpudev_program_load_file(device, LIBRARY, &program));
  assert_ok(cpudev_program_get_info(program, CPUDEV_PROGRAM_INFO_KERNEL_NAMES, sizeof names, names,
                                    NULL));
  assert_ok(cpudev_program_release(program));
  const char *text = output_of(RUN("inspect", (LIBRARY)));
  assert_contains(text, "Runs here  yes");
  for (const char *name = strtok(names, ";"); name != NULL; name = strtok(NULL, ";")) {
    assert_contains(text, name);
  }
  assert_contains(text,
                  "reverse(int32_t * values, local int32_t * scratch)\n    needs groups of 8x1x1");
  assert_contains(output_of(RUN("inspect", "--json", (LIBRARY))), "\"type\": \"int32_t *\"");
}

static void other_files_are_refused(void **state) {
  (void)state;
  assert_complains(RUN("inspect", "no such library.so"), 1, "no such library.so");
  assert_complains(RUN("inspect", COMMAND), 1, COMMAND);
}

static void damage_never_crashes_it(void **state) {
  (void)state;
  static char bytes[1 << 20];
  const int original = open(LIBRARY, O_RDONLY | O_CLOEXEC);
  const ssize_t size = pread(original, bytes, sizeof bytes, 0);
  close(original);
  assert_true(size > 4096);
  char path[] = "/tmp/cpudev-inspect-XXXXXX";
  const int file = mkstemp(path);
  uint64_t seed = 1;
  for (int round = 0; round < 30; ++round) {
    assert_int_equal(pwrite(file, bytes, size, 0), size);
    for (int hit = 0; hit < 10; ++hit) {
      const char value = (char)next_random(&seed);
      assert_int_equal(pwrite(file, &value, 1, (off_t)((next_random(&seed) >> 32) * size >> 32)),
                       1);
    }
    assert_in_range(RUN("inspect", path, "--json").status, 0, 1);
  }
  close(file);
  unlink(path);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(it_lists_what_loading_finds),
      cmocka_unit_test(other_files_are_refused),
      cmocka_unit_test(damage_never_crashes_it),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
