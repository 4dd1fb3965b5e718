/** @file
 * Devices. The root device is all the CPUs that this process may use; others are made from it.
 */
#ifndef CPUDEV_DEVICE_H
#define CPUDEV_DEVICE_H

#include <cpudev/status.h>

CPUDEV_BEGIN_DECLS

/** A class of device. */
typedef uint32_t cpudev_device_type;

/** Values of #cpudev_device_type. The first three find the root device, and the rest nothing. */
enum {
  CPUDEV_DEVICE_TYPE_DEFAULT = 1, /**< The platform's usual device. */
  CPUDEV_DEVICE_TYPE_ALL = 2,     /**< Any device. */
  CPUDEV_DEVICE_TYPE_CPU = 3,     /**< The host's processors. */
  CPUDEV_DEVICE_TYPE_GPU = 4,     /**< A graphics processor. */
  CPUDEV_DEVICE_TYPE_FPGA = 5,    /**< A gate array. */
  CPUDEV_DEVICE_TYPE_MCA = 6,     /**< A memory-copy accelerator. */
  CPUDEV_DEVICE_TYPE_VPU = 7      /**< A vision processor. */
};

/** Gets the devices of a type: the root device, or none. The root need not be released.
 *
 * @param platform From cpudev_platform_get().
 * @param type     Which devices to get.
 * @param capacity The room in `devices`; zero to ask only for the count.
 * @param devices  Receives the devices. NULL exactly when `capacity` is zero.
 * @param count    Receives the number that there are. May be NULL.
 */
CPUDEV_API cpudev_status cpudev_device_get(cpudev_platform platform, cpudev_device_type type,
                                           uint32_t capacity, cpudev_device *devices,
                                           uint32_t *count);

/** Adds a reference to a device. On the root it does nothing. */
CPUDEV_API cpudev_status cpudev_device_retain(cpudev_device device);

/** Drops a reference to a device. On the root it does nothing. */
CPUDEV_API cpudev_status cpudev_device_release(cpudev_device device);

/** Caps on a new device. They can only lower the thread count. */
typedef struct cpudev_device_options {
  uint32_t struct_size; /**< `sizeof(cpudev_device_options)`. */
  /** The most threads that run one launch. Zero, or more than the parent has, means all. */
  uint32_t max_threads;
  /** The most microseconds that a thread spins for more work before it sleeps, or
   * #CPUDEV_SPIN_NONE. Zero takes the parent's. */
  uint32_t spin_us;
} cpudev_device_options;

/** Makes a device with the CPUs of `device`, but fewer threads or another spin time.
 *
 * It pins no thread that `device` would not. This is how a library, which cannot safely set the
 * environment, keeps to a budget. `options` may be NULL.
 *
 * The caller releases `capped`.
 *
 * @retval CPUDEV_ERROR_LIMIT_EXCEEDED The spin time is over a second.
 */
CPUDEV_API cpudev_status cpudev_device_create_capped(cpudev_device device,
                                                     const cpudev_device_options *options,
                                                     cpudev_device *capped);

/** Reads the clock that events use, in nanoseconds of `CLOCK_MONOTONIC`.
 *
 * The device is the host, so both outputs get the same reading. Either or both may be NULL.
 */
CPUDEV_API cpudev_status cpudev_device_get_timestamps(cpudev_device device, uint64_t *device_ns,
                                                      uint64_t *host_ns);

CPUDEV_END_DECLS

#endif
