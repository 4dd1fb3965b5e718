/** @file
 * Targets: what code needs of a CPU, such as `x86-64-v3`, `x86-64-v4+amx_tile+amx_bf16` or
 * `aarch64+sve2`. `native_cpu` runs anywhere. Case and punctuation within a name do not matter.
 */
#ifndef CPUDEV_TARGET_H
#define CPUDEV_TARGET_H

#include <cpudev/status.h>

CPUDEV_BEGIN_DECLS

/** Picks the most capable of `count` targets that the device can run, and stores its index.
 *
 * Ties go to the first. Foreign and unknown targets, such as `spir64`, are skipped.
 *
 * @retval CPUDEV_ERROR_INVALID_SIZE   `count` is zero.
 * @retval CPUDEV_ERROR_INVALID_BINARY None can run. The message says why.
 */
CPUDEV_API cpudev_status cpudev_select_binary(cpudev_device device, const char *const *targets,
                                              uint32_t count, uint32_t *selected);

/** Succeeds if the device can run `target`.
 *
 * @retval CPUDEV_ERROR_UNSUPPORTED_TARGET It cannot. The message names the missing features, or the
 *         part of the target that is foreign or unknown.
 */
CPUDEV_API cpudev_status cpudev_target_check(cpudev_device device, const char *target);

/** A query for the canonical spelling of `target`, which all targets that mean the same share.
 *
 * @retval CPUDEV_ERROR_UNSUPPORTED_TARGET The base or a feature is unknown.
 */
CPUDEV_API cpudev_status cpudev_target_get_name(const char *target, size_t size, void *value,
                                                size_t *size_ret);

/** Opts in to AMX. Until the process has Linux's permission to use it, no AMX target can run.
 *
 * The permission is permanent, and applies to the whole process. It makes signal frames some 8 KiB
 * larger, so Linux refuses while any thread has an alternate signal stack too small for that. After
 * a failure, selection goes on taking the best target without AMX.
 *
 * @retval CPUDEV_ERROR_UNSUPPORTED_FEATURE The device has no AMX.
 * @retval CPUDEV_ERROR_SYSTEM              Linux refused.
 */
CPUDEV_API cpudev_status cpudev_device_enable_amx(cpudev_device device);

CPUDEV_END_DECLS

#endif
