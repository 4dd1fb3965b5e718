/* For tests of discovery, which happens once in a process. */
#ifndef CPUDEV_TESTS_DISCOVERY_H
#define CPUDEV_TESTS_DISCOVERY_H

#include "harness/harness.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Runs each test in a new process that has no CPUDEV_ or HWLOC_ setting, so that it can arrange
 * what discovery will find. Returns the number that failed. */
#define run_in_new_processes(tests) run_each_in_new_process((tests), COUNT_OF(tests))
int run_each_in_new_process(const struct CMUnitTest *tests, size_t count);

/* For a test that leaves its process unfit for a sanitizer's checks at exit. */
void skip_exit_handlers(void);

/* Skips the test, and says what it needs, unless the condition holds. */
#define skip_unless(condition, need)                                                               \
  do {                                                                                             \
    if (!(condition)) {                                                                            \
      print_message("needs %s\n", (need));                                                         \
      skip();                                                                                      \
    }                                                                                              \
  } while (0)

cpudev_platform the_platform(void);
cpudev_device the_root(void);

/* Starts the platform, loads the topology, and counts what that writes to the standard output and
 * error. */
long bytes_printed_by_discovery(void);

/* The root device of a machine that HWLOC_SYNTHETIC describes. */
cpudev_device synthetic_root(const char *description);

/* Each fails the test unless the query has an answer of that size. Names have no prefix. */
#define U32(device, name) query_u32((device), CPUDEV_DEVICE_INFO_##name)
#define U64(device, name) query_u64((device), CPUDEV_DEVICE_INFO_##name)
#define USIZE(device, name) query_usize((device), CPUDEV_DEVICE_INFO_##name)
uint32_t query_u32(cpudev_device device, cpudev_device_info query);
uint64_t query_u64(cpudev_device device, cpudev_device_info query);
size_t query_usize(cpudev_device device, cpudev_device_info query);

/* Fills an array, and gives the number of elements. */
#define LIST(device, name, array)                                                                  \
  (query_bytes((device), CPUDEV_DEVICE_INFO_##name, (array), sizeof(array)) / sizeof((array)[0]))
size_t query_bytes(cpudev_device device, cpudev_device_info query, void *buffer, size_t size);

/* The text is valid until the next call of either. CPUs are written as "0-3,8". */
#define TEXT(device, name) query_text((device), CPUDEV_DEVICE_INFO_##name)
const char *query_text(cpudev_device device, cpudev_device_info query);
const char *cpus_of(cpudev_device device);

#define assert_unsupported(device, name)                                                           \
  assert_fails(cpudev_device_get_info((device), CPUDEV_DEVICE_INFO_##name, 0, NULL, &(size_t){0}), \
               CPUDEV_ERROR_UNSUPPORTED_ENUMERATION, #name)

#define assert_contains(text, part) check_contains((text), (part), __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);

/* cpudev_device_partition() with one property. */
cpudev_status split(cpudev_device device, cpudev_partition_scheme scheme, uint32_t value,
                    uint32_t capacity, cpudev_device *parts, uint32_t *count);

/* How many CPUs the calling thread may run on, and the highest of them. */
uint32_t usable_cpu_count(void);
uint32_t last_usable_cpu(void);
void pin_to(uint32_t cpu);

#ifdef __cplusplus
}
#endif

#endif
