#include "harness/discovery.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_CPUS = 8192 };

static bool runs_exit_handlers = true;
static char text[1 << 16];

static void forget_settings(void) {
  static const char *const names[] = {"CPUDEV_NUM_THREADS", "CPUDEV_CPUS",     "CPUDEV_MAX_ISA",
                                      "CPUDEV_SPIN_US",     "HWLOC_SYNTHETIC", "HWLOC_XMLFILE",
                                      "HWLOC_THISSYSTEM"};
  for (size_t i = 0; i < COUNT_OF(names); ++i) {
    unsetenv(names[i]);
  }
}

int run_each_in_new_process(const struct CMUnitTest *tests, size_t count) {
  int failures = 0;
  forget_settings();
  for (size_t i = 0; i < count; ++i) {
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
      const int failed = _cmocka_run_group_tests(tests[i].name, &tests[i], 1, NULL, NULL);
      fflush(NULL);
      (runs_exit_handlers ? exit : _exit)(failed);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0) {
      print_error("%s failed, with wait status %d\n", tests[i].name, status);
      ++failures;
    }
  }
  return failures;
}

void skip_exit_handlers(void) { runs_exit_handlers = false; }

cpudev_platform the_platform(void) {
  cpudev_platform platform = {0};
  assert_ok(cpudev_platform_get(1, &platform, NULL));
  return platform;
}

cpudev_device the_root(void) {
  cpudev_device device = {0};
  assert_ok(cpudev_device_get(the_platform(), CPUDEV_DEVICE_TYPE_CPU, 1, &device, NULL));
  return device;
}

long bytes_printed_by_discovery(void) {
  fflush(NULL);
  const int capture = memfd_create("output", 0);
  const int output = dup(STDOUT_FILENO);
  const int errors = dup(STDERR_FILENO);
  if (capture < 0 || output < 0 || errors < 0) {
    return -1;
  }
  dup2(capture, STDOUT_FILENO);
  dup2(capture, STDERR_FILENO);
  cpudev_platform platform = {0};
  cpudev_device root = {0};
  cpudev_platform_get(1, &platform, NULL);
  cpudev_device_get(platform, CPUDEV_DEVICE_TYPE_CPU, 1, &root, NULL);
  const cpudev_status status =
      cpudev_device_get_info(root, CPUDEV_DEVICE_INFO_CPUS, 0, NULL, &(size_t){0});
  fflush(NULL);
  dup2(output, STDOUT_FILENO);
  dup2(errors, STDERR_FILENO);
  assert_ok(status);
  return lseek(capture, 0, SEEK_END);
}

cpudev_device synthetic_root(const char *description) {
  setenv("HWLOC_SYNTHETIC", description, 1);
  return the_root();
}

size_t query_bytes(cpudev_device device, cpudev_device_info query, void *buffer, size_t size) {
  size_t written = 0;
  assert_ok(cpudev_device_get_info(device, query, size, buffer, &written));
  return written;
}

uint32_t query_u32(cpudev_device device, cpudev_device_info query) {
  uint32_t value = 0;
  assert_int_equal(query_bytes(device, query, &value, sizeof value), sizeof value);
  return value;
}

uint64_t query_u64(cpudev_device device, cpudev_device_info query) {
  uint64_t value = 0;
  assert_int_equal(query_bytes(device, query, &value, sizeof value), sizeof value);
  return value;
}

size_t query_usize(cpudev_device device, cpudev_device_info query) {
  size_t value = 0;
  assert_int_equal(query_bytes(device, query, &value, sizeof value), sizeof value);
  return value;
}

const char *query_text(cpudev_device device, cpudev_device_info query) {
  query_bytes(device, query, text, sizeof text);
  return text;
}

const char *cpus_of(cpudev_device device) {
  static uint32_t cpus[MOST_CPUS];
  const size_t count = LIST(device, CPU_SET, cpus);
  char *end = text;
  for (size_t i = 0; i < count; ++i) {
    const bool follows = i > 0 && cpus[i - 1] + 1 == cpus[i];
    const bool leads = i + 1 < count && cpus[i] + 1 == cpus[i + 1];
    if (!follows || !leads) {
      end += sprintf(end, "%s%u", follows ? "-" : i > 0 ? "," : "", cpus[i]);
    }
  }
  return text;
}

void check_contains(const char *whole, const char *part, const char *file, int line) {
  if (strstr(whole, part) == NULL) {
    print_error("\"%s\" is not in \"%s\"\n", part, whole);
    _fail(file, line);
  }
}

cpudev_status split(cpudev_device device, cpudev_partition_scheme scheme, uint32_t value,
                    uint32_t capacity, cpudev_device *parts, uint32_t *count) {
  const cpudev_partition_property property = {scheme, value};
  const cpudev_partition_request request = {sizeof request, 1, &property};
  return cpudev_device_partition(device, &request, capacity, parts, count);
}

typedef cpu_set_t large_cpu_set[MOST_CPUS / CPU_SETSIZE];

uint32_t usable_cpu_count(void) {
  large_cpu_set mask = {0};
  assert_int_equal(sched_getaffinity(0, sizeof mask, mask), 0);
  return (uint32_t)CPU_COUNT_S(sizeof mask, mask);
}

uint32_t last_usable_cpu(void) {
  large_cpu_set mask = {0};
  assert_int_equal(sched_getaffinity(0, sizeof mask, mask), 0);
  uint32_t cpu = MOST_CPUS - 1;
  while (cpu > 0 && !CPU_ISSET_S(cpu, sizeof mask, mask)) {
    --cpu;
  }
  return cpu;
}

void pin_to(uint32_t cpu) {
  large_cpu_set mask = {0};
  CPU_SET_S(cpu, sizeof mask, mask);
  assert_int_equal(sched_setaffinity(0, sizeof mask, mask), 0);
}
