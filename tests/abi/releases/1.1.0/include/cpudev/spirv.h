/** @file
 * Building SPIR-V at run time. Since 1.1.
 *
 * A module may also be one of the objects of a #cpudev_build_desc, to link it with others or to
 * compile it on demand. Building needs the translator `llvm-spirv-19` as well as the compiler:
 * #CPUDEV_DEVICE_INFO_IL_VERSION says whether both are there. A module needs no alignment.
 */
#ifndef CPUDEV_SPIRV_H
#define CPUDEV_SPIRV_H

#include <cpudev/status.h>

CPUDEV_BEGIN_DECLS

/** Builds a module for the device and loads the result. The caller releases `program`.
 *
 * This is cpudev_program_build() for SPIR-V, with its errors and those of cpudev_spirv_check().
 */
CPUDEV_API cpudev_status cpudev_program_build_spirv(cpudev_device device, const void *spirv,
                                                    size_t size, const char *options,
                                                    cpudev_program *program);

/** Checks that a module is whole, and of a kind that the device runs. This needs no compiler, and
 * finds only some of the faults that a build would.
 *
 * @retval CPUDEV_ERROR_INVALID_BINARY     It is truncated or damaged, or is not SPIR-V.
 * @retval CPUDEV_ERROR_UNSUPPORTED_FORMAT It is a shader, big-endian, 32-bit or newer than 1.5.
 * @retval CPUDEV_ERROR_LIMIT_EXCEEDED     It is too large for a build.
 */
CPUDEV_API cpudev_status cpudev_spirv_check(const void *spirv, size_t size);

/** Writes the value of a specialization constant into a module, for the builds that follow.
 *
 * `id` is the constant's `SpecId`. A boolean takes one byte. A failure changes nothing.
 *
 * @retval CPUDEV_ERROR_NOT_FOUND          No constant has that id.
 * @retval CPUDEV_ERROR_INVALID_SIZE       `value_size` is not the size of its type.
 * @retval CPUDEV_ERROR_INVALID_BINARY     As for cpudev_spirv_check().
 * @retval CPUDEV_ERROR_UNSUPPORTED_FORMAT Likewise.
 */
CPUDEV_API cpudev_status cpudev_spirv_set_constant(void *spirv, size_t size, uint32_t id,
                                                   const void *value, size_t value_size);

CPUDEV_END_DECLS

#endif
