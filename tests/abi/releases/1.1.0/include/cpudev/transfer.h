/** @file
 * Copying, filling and prefetching memory on a device's cores.
 *
 * Any host memory will do, at any alignment. A transfer of no bytes succeeds, and its pointers to
 * that memory may be NULL. The `cpudev_device_` calls return when the work is done, and do a small
 * transfer on the calling thread, wherever that runs. The `cpudev_queue_` calls submit a command,
 * as command.h describes; the memory must last until it has run.
 *
 * A range that passes the end of the address space gets #CPUDEV_ERROR_INVALID_RANGE, and a copy
 * whose source and destination share a byte gets #CPUDEV_ERROR_INVALID_VALUE.
 */
#ifndef CPUDEV_TRANSFER_H
#define CPUDEV_TRANSFER_H

#include <cpudev/status.h>

CPUDEV_BEGIN_DECLS

/** Copies `size` bytes, as `memcpy` does.
 *
 * @retval CPUDEV_ERROR_INVALID_VALUE The source and the destination share a byte.
 * @retval CPUDEV_ERROR_INVALID_RANGE One of them passes the end of the address space.
 */
CPUDEV_API cpudev_status cpudev_device_copy(cpudev_device device, void *destination,
                                            const void *source, size_t size);

/** Submits a copy, as cpudev_device_copy() makes one. */
CPUDEV_API cpudev_status cpudev_queue_copy(cpudev_queue queue, void *destination,
                                           const void *source, size_t size, uint32_t wait_count,
                                           const cpudev_event *wait_list, cpudev_event *event);

/** Fills `size` bytes with copies of a pattern of any size, which may lie in the destination.
 *
 * @retval CPUDEV_ERROR_INVALID_SIZE `pattern_size` is zero, or does not divide `size`.
 */
CPUDEV_API cpudev_status cpudev_device_fill(cpudev_device device, void *destination,
                                            const void *pattern, size_t pattern_size, size_t size);

/** Submits a fill, as cpudev_device_fill() makes one. The pattern is copied before this returns. */
CPUDEV_API cpudev_status cpudev_queue_fill(cpudev_queue queue, void *destination,
                                           const void *pattern, size_t pattern_size, size_t size,
                                           uint32_t wait_count, const cpudev_event *wait_list,
                                           cpudev_event *event);

/** The shape of a rectangular copy. A pitch is the bytes from the start of one row or slice to the
 * start of the next, and zero means that there is no gap between them. */
typedef struct cpudev_rect {
  uint32_t struct_size;           /**< `sizeof(cpudev_rect)`. */
  uint32_t rank;                  /**< 2 for one slice, which ignores the slice fields, or 3. */
  size_t row_size;                /**< The bytes to copy from each row. */
  size_t rows;                    /**< The rows in each slice. */
  size_t slices;                  /**< The slices. */
  size_t destination_row_pitch;   /**< At least `row_size`. */
  size_t destination_slice_pitch; /**< At least enough to pass the end of a slice's last row. */
  size_t source_row_pitch;        /**< As for the destination. */
  size_t source_slice_pitch;      /**< As for the destination. */
} cpudev_rect;

/** Copies a rectangle or a box. Each pointer is to its first byte.
 *
 * The two may interleave, as two columns of one matrix do, so long as they share no byte.
 *
 * @retval CPUDEV_ERROR_INVALID_RANGE The rank is wrong, or a pitch is too small.
 * @retval CPUDEV_ERROR_INVALID_VALUE The source and the destination share a byte.
 */
CPUDEV_API cpudev_status cpudev_device_copy_rect(cpudev_device device, void *destination,
                                                 const void *source, const cpudev_rect *rect);

/** Submits a rectangular copy, as cpudev_device_copy_rect() makes one. */
CPUDEV_API cpudev_status cpudev_queue_copy_rect(cpudev_queue queue, void *destination,
                                                const void *source, const cpudev_rect *rect,
                                                uint32_t wait_count, const cpudev_event *wait_list,
                                                cpudev_event *event);

/** Submits a hint that draws a range into the caches of the queue's cores, a share to each.
 *
 * As with cpudev_prefetch(), it never faults and ignores whatever lies past the first 256 MiB.
 */
CPUDEV_API cpudev_status cpudev_queue_prefetch(cpudev_queue queue, const void *address, size_t size,
                                               uint32_t wait_count, const cpudev_event *wait_list,
                                               cpudev_event *event);

CPUDEV_END_DECLS

#endif
