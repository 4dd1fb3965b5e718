//! What a device is and can do.

enumeration! {
    /// A class of device.
    DeviceType(u32) {
        /// The platform's usual device.
        DEFAULT = CPUDEV_DEVICE_TYPE_DEFAULT,
        /// Any device.
        ALL = CPUDEV_DEVICE_TYPE_ALL,
        /// The host's processors.
        CPU = CPUDEV_DEVICE_TYPE_CPU,
        /// A graphics processor.
        GPU = CPUDEV_DEVICE_TYPE_GPU,
        /// A gate array.
        FPGA = CPUDEV_DEVICE_TYPE_FPGA,
        /// A memory-copy accelerator.
        MCA = CPUDEV_DEVICE_TYPE_MCA,
        /// A vision processor.
        VPU = CPUDEV_DEVICE_TYPE_VPU,
    }
}

enumeration! {
    /// A processor family.
    Architecture(u32) {
        /// None of those below.
        UNKNOWN = CPUDEV_ARCHITECTURE_UNKNOWN,
        /// Any other x86-64.
        X86_64 = CPUDEV_ARCHITECTURE_X86_64,
        /// Any 64-bit Arm.
        AARCH64 = CPUDEV_ARCHITECTURE_AARCH64,
        /// Intel Sapphire Rapids or Emerald Rapids.
        INTEL_CPU_SPR = CPUDEV_ARCHITECTURE_INTEL_CPU_SPR,
        /// Intel Granite Rapids.
        INTEL_CPU_GNR = CPUDEV_ARCHITECTURE_INTEL_CPU_GNR,
        /// Intel Diamond Rapids.
        INTEL_CPU_DMR = CPUDEV_ARCHITECTURE_INTEL_CPU_DMR,
    }
}

enumeration! {
    /// What decided a device's number of compute units.
    ThreadLimit(u32) {
        /// Nothing: it has every CPU of the machine.
        NONE = CPUDEV_THREAD_LIMIT_NONE,
        /// The main thread's affinity mask.
        AFFINITY = CPUDEV_THREAD_LIMIT_AFFINITY,
        /// A cgroup's cpuset.
        CGROUP_CPUSET = CPUDEV_THREAD_LIMIT_CGROUP_CPUSET,
        /// `CPUDEV_CPUS`.
        CPUS_SETTING = CPUDEV_THREAD_LIMIT_CPUS_SETTING,
        /// `CPUDEV_NUM_THREADS`.
        NUM_THREADS_SETTING = CPUDEV_THREAD_LIMIT_NUM_THREADS_SETTING,
        /// A cgroup's CPU quota.
        CGROUP_QUOTA = CPUDEV_THREAD_LIMIT_CGROUP_QUOTA,
        /// OneTBB's limit on threads.
        ONETBB = CPUDEV_THREAD_LIMIT_ONETBB,
        /// The room under a cgroup's `pids.max`.
        CGROUP_PIDS = CPUDEV_THREAD_LIMIT_CGROUP_PIDS,
        /// The room under `RLIMIT_NPROC`.
        RLIMIT_NPROC = CPUDEV_THREAD_LIMIT_RLIMIT_NPROC,
        /// The CPUs that a sub-device was given.
        PARTITION = CPUDEV_THREAD_LIMIT_PARTITION,
        /// [`DeviceOptions::max_threads`](crate::DeviceOptions::max_threads).
        MAX_THREADS = CPUDEV_THREAD_LIMIT_MAX_THREADS,
        /// The library's own limit on threads.
        LIBRARY = CPUDEV_THREAD_LIMIT_LIBRARY,
    }
}

flags! {
    /// What a device can run.
    ExecutionCapabilities(u32) {
        /// Kernels from a library.
        KERNEL = CPUDEV_EXECUTION_KERNEL,
        /// Kernels made from a function pointer.
        NATIVE_KERNEL = CPUDEV_EXECUTION_NATIVE_KERNEL,
    }
}

flags! {
    /// What a floating-point type supports.
    FpConfig(u32) {
        /// Subnormal numbers.
        DENORM = CPUDEV_FP_DENORM,
        /// Infinities and quiet NaNs.
        INF_NAN = CPUDEV_FP_INF_NAN,
        /// Rounding to the nearest even.
        ROUND_TO_NEAREST = CPUDEV_FP_ROUND_TO_NEAREST,
        /// Rounding towards zero.
        ROUND_TO_ZERO = CPUDEV_FP_ROUND_TO_ZERO,
        /// Rounding towards either infinity.
        ROUND_TO_INF = CPUDEV_FP_ROUND_TO_INF,
        /// Fused multiply-add, in hardware.
        FMA = CPUDEV_FP_FMA,
        /// Basic operations are done in software.
        SOFT_FLOAT = CPUDEV_FP_SOFT_FLOAT,
        /// Division and square root round as IEEE 754 says.
        CORRECTLY_ROUNDED_DIVIDE_SQRT = CPUDEV_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT,
    }
}

flags! {
    /// A set of memory orders.
    MemoryOrders(u32) {
        /// Relaxed.
        RELAXED = CPUDEV_MEMORY_ORDER_RELAXED,
        /// Acquire.
        ACQUIRE = CPUDEV_MEMORY_ORDER_ACQUIRE,
        /// Release.
        RELEASE = CPUDEV_MEMORY_ORDER_RELEASE,
        /// Acquire and release.
        ACQ_REL = CPUDEV_MEMORY_ORDER_ACQ_REL,
        /// Sequentially consistent.
        SEQ_CST = CPUDEV_MEMORY_ORDER_SEQ_CST,
    }
}

flags! {
    /// The work-items among which an atomic operation or a fence can order memory.
    MemoryScopes(u32) {
        /// One work-item.
        WORK_ITEM = CPUDEV_MEMORY_SCOPE_WORK_ITEM,
        /// A sub-group.
        SUB_GROUP = CPUDEV_MEMORY_SCOPE_SUB_GROUP,
        /// A work-group.
        WORK_GROUP = CPUDEV_MEMORY_SCOPE_WORK_GROUP,
        /// All work on the device.
        DEVICE = CPUDEV_MEMORY_SCOPE_DEVICE,
        /// The whole process.
        SYSTEM = CPUDEV_MEMORY_SCOPE_SYSTEM,
    }
}

enumeration! {
    /// How global memory is cached.
    MemCacheType(u32) {
        /// Not at all.
        NONE = CPUDEV_MEM_CACHE_NONE,
        /// For reads.
        READ_ONLY = CPUDEV_MEM_CACHE_READ_ONLY,
        /// For reads and writes.
        READ_WRITE = CPUDEV_MEM_CACHE_READ_WRITE,
    }
}

enumeration! {
    /// Where local memory lives.
    LocalMemType(u32) {
        /// There is none.
        NONE = CPUDEV_LOCAL_MEM_NONE,
        /// In storage of its own.
        LOCAL = CPUDEV_LOCAL_MEM_LOCAL,
        /// In ordinary memory.
        GLOBAL = CPUDEV_LOCAL_MEM_GLOBAL,
    }
}

flags! {
    /// What a kernel may do with a class of unified shared memory.
    UsmAccess(u32) {
        /// Read and write it.
        ACCESS = CPUDEV_USM_ACCESS,
        /// Use atomic operations on it.
        ATOMIC_ACCESS = CPUDEV_USM_ATOMIC_ACCESS,
        /// Use it while the host does.
        CONCURRENT_ACCESS = CPUDEV_USM_CONCURRENT_ACCESS,
        /// Share atomic objects in it with the host.
        ATOMIC_CONCURRENT_ACCESS = CPUDEV_USM_ATOMIC_CONCURRENT_ACCESS,
    }
}

enumeration! {
    /// A forward-progress guarantee. Each includes those after it.
    Progress(u32) {
        /// It will make progress.
        CONCURRENT = CPUDEV_PROGRESS_CONCURRENT,
        /// Once it has begun, it will make progress.
        PARALLEL = CPUDEV_PROGRESS_PARALLEL,
        /// It may be held up until another has ended.
        WEAKLY_PARALLEL = CPUDEV_PROGRESS_WEAKLY_PARALLEL,
    }
}

enumeration! {
    /// The type of an element of a vector or matrix.
    ElementType(u32) {
        /// `i8`.
        I8 = CPUDEV_ELEMENT_I8,
        /// `u8`.
        U8 = CPUDEV_ELEMENT_U8,
        /// `i16`.
        I16 = CPUDEV_ELEMENT_I16,
        /// `u16`.
        U16 = CPUDEV_ELEMENT_U16,
        /// `i32`.
        I32 = CPUDEV_ELEMENT_I32,
        /// `u32`.
        U32 = CPUDEV_ELEMENT_U32,
        /// `i64`.
        I64 = CPUDEV_ELEMENT_I64,
        /// `u64`.
        U64 = CPUDEV_ELEMENT_U64,
        /// IEEE half precision.
        F16 = CPUDEV_ELEMENT_F16,
        /// `f32`.
        F32 = CPUDEV_ELEMENT_F32,
        /// `f64`.
        F64 = CPUDEV_ELEMENT_F64,
        /// Bfloat16.
        BF16 = CPUDEV_ELEMENT_BF16,
    }
}

enumeration! {
    /// What a cache holds.
    CacheKind(u32) {
        /// Data and instructions.
        UNIFIED = CPUDEV_CACHE_UNIFIED,
        /// Data.
        DATA = CPUDEV_CACHE_DATA,
        /// Instructions.
        INSTRUCTION = CPUDEV_CACHE_INSTRUCTION,
    }
}
