/* cpudev cache */
#include "tools/cpudev/run.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void it_shows_the_cache_and_clears_it(void **state) {
  (void)state;
  char folder[] = "cache \"é\" XXXXXX";
  char text[128];
  assert_non_null(mkdtemp(folder));
  snprintf(text, sizeof text, "%s/%032d.cpudev", folder, 0);
  assert_true(mknod(text, S_IFREG | S_IRUSR | S_IWUSR, 0) == 0 && truncate(text, 2048) == 0);

  snprintf(text, sizeof text, "CPUDEV_CACHE_DIR=%s", folder);
  assert_contains(output_of(RUN_WITH(text, "cache")), "1 build in 2 KiB");
  const char *json = output_of(RUN_WITH(text, "cache", "--json"));
  assert_contains(json, "cache \\\"é\\\" ");
  assert_contains(json, "\"size\": 2048");
  assert_contains(output_of(RUN_WITH(text, "cache", "--clear", "--json")), "\"entries\": 0");
  assert_int_equal(rmdir(folder), 0);
  assert_contains(output_of(RUN_WITH(text, "cache", "--clear")), "0 builds");
}

static void it_explains_its_settings(void **state) {
  (void)state;
  assert_contains(output_of(RUN_WITH("CPUDEV_CACHE_MB=0", "cache")), "off");
  assert_contains(output_of(RUN_WITH("CPUDEV_CC=nowhere", "cache")), "package cpudev-cc");
  assert_complains(RUN_WITH("CPUDEV_CACHE_MB=1G", "cache"), 1, "CPUDEV_CACHE_MB");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(it_shows_the_cache_and_clears_it),
      cmocka_unit_test(it_explains_its_settings),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
