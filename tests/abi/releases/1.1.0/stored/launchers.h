/* Written by cpudev-cc. Do not edit. */
#ifndef CPUDEV_LAUNCHERS_8B4662E31289BEA8
#define CPUDEV_LAUNCHERS_8B4662E31289BEA8

#include <cpudev/dispatch.h>

#ifndef CPUDEV_HAS_cpudev_float2
#define CPUDEV_HAS_cpudev_float2
#define CPUDEV_FIELDS_cpudev_float2 0x4019569C6DC8AD27
typedef struct cpudev_float2 {
  float s[2] __attribute__((aligned(8)));
} cpudev_float2;
#elif defined(CPUDEV_FIELDS_cpudev_float2) && CPUDEV_FIELDS_cpudev_float2 != 0x4019569C6DC8AD27
#error "two sources define cpudev_float2 in different ways; rename one"
#endif

#ifndef CPUDEV_HAS_settings
#define CPUDEV_HAS_settings
#define CPUDEV_FIELDS_settings 0x121806ED24956D39
typedef struct {
  int32_t bias;
  cpudev_float2 sides;
} settings;
#elif defined(CPUDEV_FIELDS_settings) && CPUDEV_FIELDS_settings != 0x121806ED24956D39
#error "two sources define settings in different ways; rename one"
#endif

CPUDEV_ASSERT_LAYOUT_(sizeof(settings) == 16 &&
    offsetof(settings, bias) == 0 &&
    offsetof(settings, sides) == 8);

static inline cpudev_status launch_mirror(
    cpudev_dispatch cpudev_where,
    int32_t *values,
    size_t tile /* bytes */,
    settings given) {
  const cpudev_argument cpudev_arguments[] = {
      CPUDEV_ARGUMENT(values),
      CPUDEV_LOCAL_ARGUMENT(tile),
      CPUDEV_ARGUMENT(given)};
  return cpudev_dispatch_kernel(&cpudev_where, "mirror", cpudev_arguments, 3);
}

static inline cpudev_status launch_report(
    cpudev_dispatch cpudev_where,
    float *number) {
  const cpudev_argument cpudev_arguments[] = {
      CPUDEV_ARGUMENT(number)};
  return cpudev_dispatch_kernel(&cpudev_where, "report", cpudev_arguments, 1);
}

#endif
