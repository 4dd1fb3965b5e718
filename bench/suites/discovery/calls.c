/* calls NAME root|sub-device: the time that one of the calls in the table below takes. */
#include "harness/device.h"

#include <string.h>
#include <time.h>

typedef struct {
  cpudev_device device;
  cpudev_device_info query;
} subject;

static void ask(void *context, uint64_t repeats) {
  const subject *about = context;
  static char answer[1 << 16];
  size_t size = 0;
  for (uint64_t i = 0; i < repeats; ++i) {
    bench_check(cpudev_device_get_info(about->device, about->query, sizeof answer, answer, &size));
  }
  if (size == 0 || memcmp(answer, (char[8]){0}, 8) == 0) {
    bench_fail("query %u has no answer", about->query);
  }
}

static void check_advanced(uint64_t first, uint64_t last) {
  if (last < first) {
    bench_fail("the clock went back");
  }
}

static void get_timestamps(void *context, uint64_t repeats) {
  const subject *about = context;
  const uint64_t first = bench_now_ns();
  uint64_t device_ns = 0;
  uint64_t host_ns = 0;
  for (uint64_t i = 0; i < repeats; ++i) {
    bench_check(cpudev_device_get_timestamps(about->device, &device_ns, &host_ns));
  }
  check_advanced(first, device_ns);
}

static void get_time(void *context, uint64_t repeats) {
  (void)context;
  const uint64_t first = bench_now_ns();
  struct timespec now = {0};
  for (uint64_t i = 0; i < repeats; ++i) {
    clock_gettime(CLOCK_MONOTONIC, &now);
  }
  check_advanced(first, (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec);
}

static const struct {
  const char *name;
  bench_work_fn work;
  cpudev_device_info query;
} calls[] = {
    {"number", ask, CPUDEV_DEVICE_INFO_MAX_COMPUTE_UNITS},
    {"width", ask, CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_FLOAT},
    {"string", ask, CPUDEV_DEVICE_INFO_ISA_FEATURES},
    {"list", ask, CPUDEV_DEVICE_INFO_CORE_KINDS},
    {"timestamp", get_timestamps, 0},
    {"clock_gettime", get_time, 0},
};

int main(int argc, char **argv) {
  subject about = {bench_device(), 0};
  if (strcmp(bench_argument(argc, argv, 2), "sub-device") == 0) {
    bench_check(cpudev_device_create_capped(about.device, NULL, &about.device));
  }
  for (size_t i = 0; i < sizeof calls / sizeof calls[0]; ++i) {
    if (strcmp(calls[i].name, bench_argument(argc, argv, 1)) == 0) {
      about.query = calls[i].query;
      bench_time("time", calls[i].work, &about);
      return 0;
    }
  }
  bench_fail("there is no call named %s", argv[1]);
}
