/** @file
 * Shortcuts to the facts that tuned code asks for most, and a prefetch. Each gives the same answer
 * as the matching query.
 */
#ifndef CPUDEV_HARDWARE_H
#define CPUDEV_HARDWARE_H

#include <cpudev/capabilities.h>
#include <cpudev/status.h>

CPUDEV_BEGIN_DECLS

/** Hints that a range will be read soon, once for each cache line that it overlaps.
 *
 * It never faults, whatever the address. NULL or zero bytes does nothing, and whatever lies past
 * the first 256 MiB, or past the end of the address space, is ignored.
 */
CPUDEV_API void cpudev_prefetch(const void *address, size_t bytes);

/** Gets the bytes in a cache line: a power of two. */
CPUDEV_API cpudev_status cpudev_device_get_cache_line_size(cpudev_device device, uint32_t *bytes);

/** Gets the bytes in all last-level caches that the device's CPUs use.
 *
 * @retval CPUDEV_ERROR_UNSUPPORTED_ENUMERATION The machine does not tell.
 */
CPUDEV_API cpudev_status cpudev_device_get_cache_size(cpudev_device device, uint64_t *bytes);

/** Gets how many elements of a type fit a vector register; 0 if no vector instruction takes it. */
CPUDEV_API cpudev_status cpudev_device_get_vector_width(cpudev_device device,
                                                        cpudev_element_type type,
                                                        uint32_t *elements);

/** Gets the highest clock frequency in MHz, or 0 if the machine does not tell. */
CPUDEV_API cpudev_status cpudev_device_get_clock_frequency(cpudev_device device, uint32_t *mhz);

CPUDEV_END_DECLS

#endif
