/// @file
/// The statuses.
#ifndef CPUDEV_CPP_STATUS_HPP
#define CPUDEV_CPP_STATUS_HPP

#include <cpudev/cpp/base.hpp>

CPUDEV_BEGIN_NAMESPACE

/// How a call or a command ended. A newer library may give values that are not listed.
enum class status : cpudev_status {
  /// It worked.
  success = CPUDEV_SUCCESS,
  /// A handle is null.
  invalid_null_handle = CPUDEV_ERROR_INVALID_NULL_HANDLE,
  /// A handle was released, was never given out, or is of another kind.
  invalid_handle = CPUDEV_ERROR_INVALID_HANDLE,
  /// A required pointer is NULL.
  invalid_null_pointer = CPUDEV_ERROR_INVALID_NULL_POINTER,
  /// An enumerator or flag is not one that this library knows.
  invalid_enumeration = CPUDEV_ERROR_INVALID_ENUMERATION,
  /// The query is known, but this machine has no answer to it.
  unsupported_enumeration = CPUDEV_ERROR_UNSUPPORTED_ENUMERATION,
  /// A size or count is wrong, or a buffer is too small.
  invalid_size = CPUDEV_ERROR_INVALID_SIZE,
  /// An argument is wrong in a way that no other status names.
  invalid_value = CPUDEV_ERROR_INVALID_VALUE,
  /// The object is not in a state that allows the call.
  invalid_operation = CPUDEV_ERROR_INVALID_OPERATION,
  /// An environment variable has a bad value.
  invalid_setting = CPUDEV_ERROR_INVALID_SETTING,
  /// A kernel library is damaged or invalid, or no candidate can run on this CPU.
  invalid_binary = CPUDEV_ERROR_INVALID_BINARY,
  /// A kernel library needs another architecture or instructions that this CPU lacks.
  unsupported_target = CPUDEV_ERROR_UNSUPPORTED_TARGET,
  /// A kernel library has a newer format than this library reads.
  unsupported_format = CPUDEV_ERROR_UNSUPPORTED_FORMAT,
  /// This machine, or this version of the library, cannot do what was asked.
  unsupported_feature = CPUDEV_ERROR_UNSUPPORTED_FEATURE,
  /// There is no such file, kernel or allocation.
  not_found = CPUDEV_ERROR_NOT_FOUND,
  /// The counts of a partition are zero or exceed the device.
  invalid_device_partition_count = CPUDEV_ERROR_INVALID_DEVICE_PARTITION_COUNT,
  /// The device cannot be split that way.
  device_partition_failed = CPUDEV_ERROR_DEVICE_PARTITION_FAILED,
  /// A range has a bad rank, or overflows.
  invalid_range = CPUDEV_ERROR_INVALID_RANGE,
  /// A group size is partly zero, or is not the one that the kernel requires.
  invalid_group_size = CPUDEV_ERROR_INVALID_GROUP_SIZE,
  /// Arguments do not match the kernel's parameters.
  invalid_arguments = CPUDEV_ERROR_INVALID_ARGUMENTS,
  /// The request is past one of the documented limits.
  limit_exceeded = CPUDEV_ERROR_LIMIT_EXCEEDED,
  /// Memory ran out.
  out_of_memory = CPUDEV_ERROR_OUT_OF_MEMORY,
  /// The operating system refused something.
  system = CPUDEV_ERROR_SYSTEM,
  /// A kernel, range function or host function returned nonzero or threw.
  kernel_failed = CPUDEV_ERROR_KERNEL_FAILED,
  /// The command did not run, because one in its wait list failed.
  dependency_failed = CPUDEV_ERROR_DEPENDENCY_FAILED,
  /// The command was cancelled before all of it had run.
  cancelled = CPUDEV_ERROR_CANCELLED,
  /// A timed wait ended before the command did.
  timeout = CPUDEV_ERROR_TIMEOUT,
  /// A kernel, host function, callback or destructor tried to wait.
  wait_forbidden = CPUDEV_ERROR_WAIT_FORBIDDEN,
  /// The command was in flight when this process was forked from its parent.
  forked = CPUDEV_ERROR_FORKED,
  /// A fault in the library or in one that it uses.
  internal = CPUDEV_ERROR_INTERNAL,
  /// Building from source needs `cpudev-cc`, which is not installed or cannot be started.
  compiler_not_available = CPUDEV_ERROR_COMPILER_NOT_AVAILABLE,
  /// A build option is unknown or incomplete.
  invalid_build_options = CPUDEV_ERROR_INVALID_BUILD_OPTIONS,
  /// The source has an error, objects do not link, or the compiler crashed or took too long.
  build_failed = CPUDEV_ERROR_BUILD_FAILED,
};

/// The name of a status as the C API spells it.
inline const char *to_string(status code) noexcept {
  return cpudev_status_name(static_cast<cpudev_status>(code));
}

CPUDEV_END_NAMESPACE

#endif
