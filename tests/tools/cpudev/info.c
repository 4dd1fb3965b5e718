/* cpudev info */
#include <ctype.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tools/cpudev/run.h"

#define TWO_NODES "HWLOC_SYNTHETIC=pack:2 numa:1 l3:1(size=8MiB) l2:4(size=1MiB) core:1 pu:2"

static void assert_fits_a_screen(const char *text) {
  int lines = 0;
  for (int column = 0; *text != '\0'; ++text) {
    const bool continues_a_letter = (*text & 0xc0) == 0x80;
    column = *text == '\n' ? 0 : column + !continues_a_letter;
    lines += *text == '\n';
    assert_in_range(column, 0, 80);
  }
  assert_in_range(lines, 8, 24);
}

static void the_summary_folds_into_one_screen(void **state) {
  (void)state;
  assert_fits_a_screen(output_of(RUN("info")));
  assert_contains(output_of(RUN_WITH("HWLOC_SYNTHETIC=pu:5", "info")), "5 CPUs (0-4)");
  const char *text =
      output_of(RUN_WITH("HWLOC_SYNTHETIC=pack:8 l3:8(size=32MiB) core:16 pu:2", "info"));
  assert_fits_a_screen(text);
  assert_contains(text, "8 x L3 32 MiB\n");
  assert_contains(text, "16 x core (2 CPUs)\n");
  assert_contains(output_of(RUN_WITH("CPUDEV_NUM_THREADS=1", "info")), "CPUDEV_NUM_THREADS");
}

static void the_summary_says_what_to_install(void **state) {
  (void)state;
  assert_contains(output_of(RUN_WITH("CPUDEV_CC=/no/such", "info")), "install cpudev-cc");
  assert_contains(output_of(RUN_WITH("CPUDEV_SPIRV_TRANSLATOR=/no/such", "info")), "llvm-spirv-19");
}

static void captured_machines_fit_one_screen(void **state) {
  (void)state;
  glob_t found = {0};
  if (chdir(MACHINES_DIR) != 0 || glob("*.xml", 0, NULL, &found) != 0) {
    skip();
  }
  for (size_t i = 0; i < found.gl_pathc; ++i) {
    char setting[512];
    snprintf(setting, sizeof setting, "HWLOC_XMLFILE=%s", found.gl_pathv[i]);
    assert_fits_a_screen(output_of(RUN_WITH(setting, "info")));
  }
  globfree(&found);
  assert_contains(output_of(RUN_WITH("HWLOC_XMLFILE=hybrid-laptop.xml", "info")),
                  "6 x core (5 GHz, 2 CPUs)");
}

static void assert_lists_every_query(const char *text, const char *before, const char *after) {
  const cpudev_query *queries = NULL;
  uint32_t count = 0;
  assert_ok(cpudev_device_list_queries(&queries, &count));
  for (uint32_t i = 0; i < count; ++i) {
    char key[128];
    snprintf(key, sizeof key, "%s%s%s", before, queries[i].name, after);
    for (char *letter = key; *letter != '\0'; ++letter) {
      *letter = (char)tolower(*letter);
    }
    assert_contains(text, key);
  }
}

static void every_query_is_listed(void **state) {
  (void)state;
  const char *text = output_of(RUN_WITH(TWO_NODES, "info", "--all"));
  assert_lists_every_query(text, "\n  ", "");
  assert_contains(text, "size=8 MiB");
  text = output_of(RUN_WITH(TWO_NODES, "info", "--json"));
  assert_lists_every_query(text, "\"", "\": ");
  assert_contains(text, "\"platform\": {");
  assert_contains(text, "\"uuid\": null");
  assert_contains(text, "\"num_cores\": 8");
  assert_null(strstr(text, "sub_devices\": ["));
}

static void a_name_may_be_spelled_many_ways(void **state) {
  (void)state;
  const char *names[] = {"num_cores", "NUM-CORES", "CPUDEV_DEVICE_INFO_NUM_CORES", "num_cores\r"};
  for (size_t i = 0; i < COUNT_OF(names); ++i) {
    assert_string_equal(output_of(RUN_WITH(TWO_NODES, "info", names[i])), "8\n");
  }
  assert_string_equal(output_of(RUN_WITH(TWO_NODES, "info", "global_mem_cache_size")),
                      "16777216\n");
  assert_string_equal(output_of(RUN("info", "type", "--json")), "\"cpu\"\n");
  assert_contains(output_of(RUN("info", "platform-name")), "cpudev");
  assert_complains(RUN("info", "uuid"), 1, "UUID");
  assert_complains(RUN("info", "num_coers"), 2, "did you mean 'num_cores'?");
}

static void a_partition_adds_the_parts(void **state) {
  (void)state;
  assert_contains(output_of(RUN_WITH(TWO_NODES, "info", "--partition", "NUMA")),
                  "Part 1    CPUs 8-15");
  assert_string_equal(output_of(RUN_WITH(TWO_NODES, "info", "cpu_set", "--partition=equally=7")),
                      "0 1 2 3 4 5 6\n7 8 9 10 11 12 13\n");
  const char *text = output_of(RUN_WITH(TWO_NODES, "info", "--json", "--partition", "l3"));
  assert_contains(text, "\"sub_devices\": [");
  assert_lists_every_query(strstr(text, "\"sub_devices\": ["), "\"", "\": ");
  assert_complains(RUN_WITH(TWO_NODES, "info", "--partition", "core-kind"), 1, "kind");
  assert_complains(RUN("info", "--partition", "nuam"), 2, "did you mean 'numa'?");
  const char *bad_counts[] = {"equally=", "equally=0", "equally=-1", "equally=2x",
                              "equally=4294967297"};
  for (size_t i = 0; i < COUNT_OF(bad_counts); ++i) {
    assert_complains(RUN("info", "--partition", bad_counts[i]), 2, "1 or more");
  }
}

static void any_bytes_in_a_name_stay_text(void **state) {
  (void)state;
#define SETS "cpuset=\"0x1\" complete_cpuset=\"0x1\" nodeset=\"0x1\" complete_nodeset=\"0x1\""
  static const char machine[] =
      "<topology version=\"2.0\">\n<object type=\"Machine\" os_index=\"0\" " SETS ">\n"
      "<object type=\"NUMANode\" os_index=\"0\" " SETS "/>\n"
      "<object type=\"Package\" os_index=\"0\" " SETS ">\n"
      "<info name=\"CPUModel\" value=\"a&quot;b\\c&#10;d\xff\"/>\n"
      "<object type=\"PU\" os_index=\"0\" " SETS "/>\n</object>\n</object>\n</topology>\n";
  char setting[] = "HWLOC_XMLFILE=/tmp/cpudev cli XXXXXX";
  char *path = strchr(setting, '/');
  const int file = mkstemp(path);
  assert_int_equal(write(file, machine, sizeof machine - 1), sizeof machine - 1);
  close(file);
  /* hwloc's own reader lets a byte through that is not UTF-8. */
  setenv("HWLOC_LIBXML", "0", 1);
  assert_string_equal(output_of(RUN_WITH(setting, "info", "name", "--json")),
                      "\"a\\\"b\\\\c\\nd\xef\xbf\xbd\"\n");
  assert_contains(output_of(RUN_WITH(setting, "info")), "c\\x0ad");
  unlink(path);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_summary_folds_into_one_screen),
      cmocka_unit_test(the_summary_says_what_to_install),
      cmocka_unit_test(captured_machines_fit_one_screen),
      cmocka_unit_test(every_query_is_listed),
      cmocka_unit_test(a_name_may_be_spelled_many_ways),
      cmocka_unit_test(a_partition_adds_the_parts),
      cmocka_unit_test(any_bytes_in_a_name_stay_text),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
