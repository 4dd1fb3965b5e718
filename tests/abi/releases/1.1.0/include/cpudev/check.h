/** @file
 * Checked mode: telling the checks which memory a pointer may reach. Since 1.1.
 *
 * The library knows the extents of its own allocations. A pointer into other memory is never
 * reported, unless it gets an extent from cpudev_extent_add() or from its argument.
 */
#ifndef CPUDEV_CHECK_H
#define CPUDEV_CHECK_H

#include <cpudev/status.h>

CPUDEV_BEGIN_DECLS

/** A set of checks. */
typedef uint32_t cpudev_checks;

/** Values of #cpudev_checks. */
enum {
  /** Accesses that leave their object, are misaligned, or that it does not allow. */
  CPUDEV_CHECKS_BOUNDS = 1,
  /** Data races. */
  CPUDEV_CHECKS_RACES = 2,
  /** Barriers and collectives that not all of their work-items reach. */
  CPUDEV_CHECKS_BARRIERS = 4,
  /** Uses of values that nothing wrote. */
  CPUDEV_CHECKS_UNINIT = 8
};

/** The checks that the setting `CPUDEV_CHECK` adds to kernels. None until the platform exists. */
CPUDEV_API cpudev_checks cpudev_checks_enabled(void);

/** Options of an extent. */
typedef uint32_t cpudev_extent_flags;

/** Values of #cpudev_extent_flags. */
enum {
  /** Kernels must not write to it. */
  CPUDEV_EXTENT_READ_ONLY = 1,
  /** Its bytes are undefined until a kernel, a copy or a fill writes them, or until
   * cpudev_extent_mark_written(). Only for cpudev_extent_add(). */
  CPUDEV_EXTENT_UNDEFINED = 2
};

/** A range of memory that kernels must keep within.
 *
 * A pointer parameter of any kernel accepts one as its argument, in place of the pointer `start`.
 * Packed arguments may be followed directly by one for each parameter, which `packed_size` then
 * includes. Of those, only a pointer's is read, and one whose `start` is NULL tells nothing. The
 * extents of arguments may overlap.
 */
typedef struct cpudev_extent {
  const void *start;         /**< Its first byte. */
  size_t size;               /**< In bytes. */
  cpudev_extent_flags flags; /**< Options. */
  uint32_t reserved;         /**< Zero. */
} cpudev_extent;

/** Gives an extent to every pointer into a range, including those that kernels load from memory.
 * It replaces one with the same start. One within an allocation of the library takes precedence
 * over that, and ends with it. Remove any other before its memory is reused.
 *
 * @retval CPUDEV_ERROR_INVALID_SIZE  Its size is zero.
 * @retval CPUDEV_ERROR_INVALID_RANGE It overflows the address space.
 * @retval CPUDEV_ERROR_INVALID_VALUE It overlaps another that was added.
 */
CPUDEV_API cpudev_status cpudev_extent_add(const cpudev_extent *extent);

/** Withdraws what cpudev_extent_add() gave.
 *
 * @retval CPUDEV_ERROR_NOT_FOUND No added extent has this start.
 */
CPUDEV_API cpudev_status cpudev_extent_remove(const void *start);

/** Tells the checks that the host has written these bytes. Any range may be given; none is read. */
CPUDEV_API void cpudev_extent_mark_written(const void *start, size_t size);

CPUDEV_END_DECLS

#endif
