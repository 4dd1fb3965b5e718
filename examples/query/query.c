/* Asks the device about itself: a string, a number and an array of records. */
#include <inttypes.h>

#include "../example.h"

static void print_text(cpudev_device device, const char *label, cpudev_device_info query) {
  size_t size = 0;
  char *text = query_device(device, query, &size);
  printf("%-15s%s\n", label, text != NULL ? text : "unknown");
  free(text);
}

static void print_caches(cpudev_device device) {
  size_t size = 0;
  cpudev_cache *caches = query_device(device, CPUDEV_DEVICE_INFO_CACHES, &size);
  for (size_t i = 0; i < size / sizeof *caches; ++i) {
    const cpudev_cache *cache = &caches[i];
    if (cache->kind != CPUDEV_CACHE_INSTRUCTION) {
      printf("L%" PRIu32 " cache       %" PRIu64 " KiB, for %" PRIu32 " CPU(s) from CPU %" PRIu32
             "\n",
             cache->level, cache->size / 1024, cache->cpu_count, cache->first_cpu);
    }
  }
  free(caches);
}

int main(void) {
  const cpudev_device device = cpu_device();
  print_text(device, "Name", CPUDEV_DEVICE_INFO_NAME);
  print_text(device, "Target", CPUDEV_DEVICE_INFO_TARGET);
  printf("Compute units  %" PRIu32 "\n", compute_units(device));
  print_text(device, "Because", CPUDEV_DEVICE_INFO_COMPUTE_UNITS_REASON);

  uint32_t floats = 0;
  check(cpudev_device_get_info(device, CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_FLOAT, sizeof floats,
                               &floats, NULL));
  printf("Vector width   %" PRIu32 " floats\n", floats);
  print_caches(device);
  return EXIT_SUCCESS;
}
