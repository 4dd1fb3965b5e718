/** @file
 * Traces. With `CPUDEV_TRACE=FILE` in the environment, the library records what ran where, and
 * writes it as Chrome trace JSON when the process exits.
 */
#ifndef CPUDEV_TRACE_H
#define CPUDEV_TRACE_H

#include <cpudev/status.h>

CPUDEV_BEGIN_DECLS

/** 1 if this process is being traced, else 0. Tracing starts in cpudev_platform_get(). */
CPUDEV_API cpudev_bool cpudev_trace_enabled(void);

/** Writes the records held so far, which makes room for more. Without tracing it does nothing.
 *
 * Call it now and then in a long run, and before ending in a way that runs no exit handlers.
 *
 * @retval CPUDEV_ERROR_SYSTEM The file could not be written.
 */
CPUDEV_API cpudev_status cpudev_trace_flush(void);

CPUDEV_END_DECLS

#endif
