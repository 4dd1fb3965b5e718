/** @file
 * Reductions and scans whose results are the same bits on every run. Since 1.1.
 *
 * The items are cut into blocks by their count, the grain and the accumulator's size, and by
 * nothing else. Each block is added to an accumulator of its own, and those are combined from the
 * first to the last. So the result depends neither on timing nor on the number of threads.
 */
#ifndef CPUDEV_REDUCE_H
#define CPUDEV_REDUCE_H

#include <cpudev/parallel_for.h>

CPUDEV_BEGIN_DECLS

/** Adds items `begin` up to but not including `end` to `accumulator`. Nonzero fails the loop. */
typedef int32_t (*cpudev_accumulate_fn)(void *user, uint64_t begin, uint64_t end,
                                        void *accumulator);

/** Adds `right` to `left`, whose items come before it. Nonzero fails the loop.
 *
 * It should be associative, but need not be commutative. In a reduction it may take what `right`
 * owns. In a scan it must leave `right` as it is.
 */
typedef int32_t (*cpudev_combine_fn)(void *user, void *left, void *right);

/** An accumulator's type and operations. The functions run as cpudev_parallel_for()'s does. */
typedef struct cpudev_reduction {
  uint32_t struct_size; /**< `sizeof(cpudev_reduction)`. */
  /** The bytes in an accumulator, which is moved by copying them. Its type may need an alignment of
   * up to 128. */
  uint32_t size;
  cpudev_accumulate_fn accumulate; /**< Runs for many blocks at once. */
  cpudev_combine_fn combine;       /**< Runs on the calling thread. */
  /** The bytes that each accumulator starts with, or NULL for zeros. They must own nothing. */
  const void *identity;
  /** Frees what an accumulator owns, given its address. It runs for each one but the result, even
   * if the loop fails. It may be NULL. */
  cpudev_destructor_fn destroy;
} cpudev_reduction;

/** Reduces the items `[0, count)`, and returns when that is done.
 *
 * @param device    The CPUs to run on. Its cap on ranges does not shorten a block.
 * @param count     The number of items. Zero gives the identity.
 * @param grain     The items in a block, or a multiple of it where that would make more than 4,096
 *                  blocks, or more than 64 MiB of accumulators. Zero suits items that are quick.
 * @param reduction The accumulator.
 * @param user      Passed to its functions.
 * @param result    Receives an accumulator of all the items. A failure leaves it as it was.
 * @retval CPUDEV_ERROR_INVALID_SIZE The accumulator's size is zero.
 * @retval CPUDEV_ERROR_KERNEL_FAILED A function returned nonzero or threw. None is still running.
 * @retval CPUDEV_ERROR_FORKED A function forked, and this is the child.
 * @retval CPUDEV_ERROR_SYSTEM Linux would not move a thread to the CPUs of a sub-device.
 */
CPUDEV_API cpudev_status cpudev_parallel_reduce(cpudev_device device, uint64_t count,
                                                uint64_t grain, const cpudev_reduction *reduction,
                                                void *user, void *result);

/** As cpudev_parallel_reduce(), and then calls `emit` for each block, many at once.
 *
 * `emit` gets an accumulator of all the items before `begin`. It adds its own items to that one by
 * one, and writes its output as it goes: before an item's addition for an exclusive scan, and after
 * it for an inclusive one. The output may replace the input. `result` may be NULL. A scan keeps two
 * accumulators for each block.
 */
CPUDEV_API cpudev_status cpudev_parallel_scan(cpudev_device device, uint64_t count, uint64_t grain,
                                              const cpudev_reduction *reduction,
                                              cpudev_accumulate_fn emit, void *user, void *result);

CPUDEV_END_DECLS

#endif
