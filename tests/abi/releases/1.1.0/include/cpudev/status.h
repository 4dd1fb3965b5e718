/** @file
 * Statuses and their messages.
 */
#ifndef CPUDEV_STATUS_H
#define CPUDEV_STATUS_H

#include <cpudev/base.h>

CPUDEV_BEGIN_DECLS

/** The result of a call or a command. Later versions add values, so expect unknown ones. */
typedef int32_t cpudev_status;

/** Values of #cpudev_status. */
enum {
  /** It worked. */
  CPUDEV_SUCCESS = 0,
  /** A handle is null. */
  CPUDEV_ERROR_INVALID_NULL_HANDLE = 1,
  /** A handle was released, was never given out, or is of another kind. */
  CPUDEV_ERROR_INVALID_HANDLE = 2,
  /** A required pointer is NULL. */
  CPUDEV_ERROR_INVALID_NULL_POINTER = 3,
  /** An enumerator or flag is not one that this library knows. */
  CPUDEV_ERROR_INVALID_ENUMERATION = 4,
  /** The query is known, but this machine has no answer to it. */
  CPUDEV_ERROR_UNSUPPORTED_ENUMERATION = 5,
  /** A size or count is wrong, or a buffer is too small. */
  CPUDEV_ERROR_INVALID_SIZE = 6,
  /** An argument is wrong in a way that no other status names. */
  CPUDEV_ERROR_INVALID_VALUE = 7,
  /** The object is not in a state that allows the call. */
  CPUDEV_ERROR_INVALID_OPERATION = 8,
  /** An environment variable has a bad value. */
  CPUDEV_ERROR_INVALID_SETTING = 9,
  /** A kernel library is damaged or invalid, or no candidate can run on this CPU. */
  CPUDEV_ERROR_INVALID_BINARY = 10,
  /** A kernel library needs another architecture or instructions that this CPU lacks. */
  CPUDEV_ERROR_UNSUPPORTED_TARGET = 11,
  /** A kernel library has a newer format than this library reads. */
  CPUDEV_ERROR_UNSUPPORTED_FORMAT = 12,
  /** This machine, or this version of the library, cannot do what was asked. */
  CPUDEV_ERROR_UNSUPPORTED_FEATURE = 13,
  /** There is no such file, kernel or allocation. */
  CPUDEV_ERROR_NOT_FOUND = 14,
  /** The counts of a partition are zero or exceed the device. */
  CPUDEV_ERROR_INVALID_DEVICE_PARTITION_COUNT = 15,
  /** The device cannot be split that way. */
  CPUDEV_ERROR_DEVICE_PARTITION_FAILED = 16,
  /** A range has a bad rank, or overflows. */
  CPUDEV_ERROR_INVALID_RANGE = 17,
  /** A group size is partly zero, is not the one that the kernel requires, or does not divide a
   * range that needs whole groups. */
  CPUDEV_ERROR_INVALID_GROUP_SIZE = 18,
  /** Arguments do not match the kernel's parameters. */
  CPUDEV_ERROR_INVALID_ARGUMENTS = 19,
  /** The request is past one of the documented limits. */
  CPUDEV_ERROR_LIMIT_EXCEEDED = 20,
  /** Memory ran out. */
  CPUDEV_ERROR_OUT_OF_MEMORY = 21,
  /** The operating system refused something. */
  CPUDEV_ERROR_SYSTEM = 22,
  /** A kernel, range function or host function returned nonzero or threw. */
  CPUDEV_ERROR_KERNEL_FAILED = 23,
  /** The command did not run, because one in its wait list failed. */
  CPUDEV_ERROR_DEPENDENCY_FAILED = 24,
  /** The command was cancelled before all of it had run. */
  CPUDEV_ERROR_CANCELLED = 25,
  /** A timed wait ended before the command did. */
  CPUDEV_ERROR_TIMEOUT = 26,
  /** A kernel, host function, callback or destructor tried to wait. */
  CPUDEV_ERROR_WAIT_FORBIDDEN = 27,
  /** The command was in flight when this process was forked from its parent. */
  CPUDEV_ERROR_FORKED = 28,
  /** A fault in the library or in one that it uses. */
  CPUDEV_ERROR_INTERNAL = 29,
  /** Building from source needs `cpudev-cc`, which is not installed or cannot be started. */
  CPUDEV_ERROR_COMPILER_NOT_AVAILABLE = 30,
  /** A build option is unknown or incomplete. */
  CPUDEV_ERROR_INVALID_BUILD_OPTIONS = 31,
  /** The source has an error, objects do not link, or the compiler crashed or took too long. */
  CPUDEV_ERROR_BUILD_FAILED = 32
};

/** The name of a status as this header spells it, or "CPUDEV_UNKNOWN_STATUS". Never NULL. */
CPUDEV_API const char *cpudev_status_name(cpudev_status status);

/** Why the calling thread's last failed call failed: the cause and the values involved.
 *
 * The text is empty before any failure, and stays valid until the thread's next failed call.
 */
CPUDEV_API const char *cpudev_error_message(void);

CPUDEV_END_DECLS

#endif
