enumeration! {
    /// The result of a call or a command. A newer library may give values that have no name here.
    Status(i32) {
        /// It worked.
        SUCCESS = CPUDEV_SUCCESS,
        /// A handle is null.
        INVALID_NULL_HANDLE = CPUDEV_ERROR_INVALID_NULL_HANDLE,
        /// A handle was released, was never given out, or is of another kind.
        INVALID_HANDLE = CPUDEV_ERROR_INVALID_HANDLE,
        /// A required pointer is null.
        INVALID_NULL_POINTER = CPUDEV_ERROR_INVALID_NULL_POINTER,
        /// An enumerator or flag is not one that this library knows.
        INVALID_ENUMERATION = CPUDEV_ERROR_INVALID_ENUMERATION,
        /// The query is known, but this machine has no answer to it.
        UNSUPPORTED_ENUMERATION = CPUDEV_ERROR_UNSUPPORTED_ENUMERATION,
        /// A size or count is wrong, or a buffer is too small.
        INVALID_SIZE = CPUDEV_ERROR_INVALID_SIZE,
        /// An argument is wrong in a way that no other status names.
        INVALID_VALUE = CPUDEV_ERROR_INVALID_VALUE,
        /// The object is not in a state that allows the call.
        INVALID_OPERATION = CPUDEV_ERROR_INVALID_OPERATION,
        /// An environment variable has a bad value.
        INVALID_SETTING = CPUDEV_ERROR_INVALID_SETTING,
        /// A kernel library is damaged or invalid, or no candidate can run on this CPU.
        INVALID_BINARY = CPUDEV_ERROR_INVALID_BINARY,
        /// A kernel library needs another architecture or instructions that this CPU lacks.
        UNSUPPORTED_TARGET = CPUDEV_ERROR_UNSUPPORTED_TARGET,
        /// A kernel library has a newer format than this library reads.
        UNSUPPORTED_FORMAT = CPUDEV_ERROR_UNSUPPORTED_FORMAT,
        /// This machine, or this version of the library, cannot do what was asked.
        UNSUPPORTED_FEATURE = CPUDEV_ERROR_UNSUPPORTED_FEATURE,
        /// There is no such file, kernel or allocation.
        NOT_FOUND = CPUDEV_ERROR_NOT_FOUND,
        /// The counts of a partition are zero or exceed the device.
        INVALID_DEVICE_PARTITION_COUNT = CPUDEV_ERROR_INVALID_DEVICE_PARTITION_COUNT,
        /// The device cannot be split that way.
        DEVICE_PARTITION_FAILED = CPUDEV_ERROR_DEVICE_PARTITION_FAILED,
        /// A range has a bad rank, or overflows.
        INVALID_RANGE = CPUDEV_ERROR_INVALID_RANGE,
        /// A group size is partly zero, or is not the one that the kernel requires.
        INVALID_GROUP_SIZE = CPUDEV_ERROR_INVALID_GROUP_SIZE,
        /// Arguments do not match the kernel's parameters.
        INVALID_ARGUMENTS = CPUDEV_ERROR_INVALID_ARGUMENTS,
        /// The request is past one of the documented limits.
        LIMIT_EXCEEDED = CPUDEV_ERROR_LIMIT_EXCEEDED,
        /// Memory ran out.
        OUT_OF_MEMORY = CPUDEV_ERROR_OUT_OF_MEMORY,
        /// The operating system refused something.
        SYSTEM = CPUDEV_ERROR_SYSTEM,
        /// A kernel or closure reported a failure, or panicked.
        KERNEL_FAILED = CPUDEV_ERROR_KERNEL_FAILED,
        /// The command did not run, because one in its wait list failed.
        DEPENDENCY_FAILED = CPUDEV_ERROR_DEPENDENCY_FAILED,
        /// The command was cancelled before all of it had run.
        CANCELLED = CPUDEV_ERROR_CANCELLED,
        /// A timed wait ended before the command did.
        TIMEOUT = CPUDEV_ERROR_TIMEOUT,
        /// A kernel, host function, callback or destructor tried to wait.
        WAIT_FORBIDDEN = CPUDEV_ERROR_WAIT_FORBIDDEN,
        /// The command was in flight when this process was forked from its parent.
        FORKED = CPUDEV_ERROR_FORKED,
        /// A fault in the library or in one that it uses.
        INTERNAL = CPUDEV_ERROR_INTERNAL,
        /// Building from source needs `cpudev-cc`, which is not installed or cannot be started.
        COMPILER_NOT_AVAILABLE = CPUDEV_ERROR_COMPILER_NOT_AVAILABLE,
        /// A build option is unknown or incomplete.
        INVALID_BUILD_OPTIONS = CPUDEV_ERROR_INVALID_BUILD_OPTIONS,
        /// The source has an error, objects do not link, or the compiler crashed or took too long.
        BUILD_FAILED = CPUDEV_ERROR_BUILD_FAILED,
    }
}
