use super::decode::{Names, Words};

queries! {
    crate::Device:
    /// Always CPU.
    Type = CPUDEV_DEVICE_INFO_TYPE: crate::DeviceType,
    /// The platform.
    Platform = CPUDEV_DEVICE_INFO_PLATFORM: crate::Platform,
    /// The device that this one was made from; `None` on the root.
    ParentDevice = CPUDEV_DEVICE_INFO_PARENT_DEVICE: Option<crate::Device>,
    /// The processor's brand.
    Name = CPUDEV_DEVICE_INFO_NAME: String,
    /// The processor's vendor.
    Vendor = CPUDEV_DEVICE_INFO_VENDOR: String,
    /// The vendor's PCI id, or 0.
    VendorId = CPUDEV_DEVICE_INFO_VENDOR_ID: u32,
    /// The cpuid signature, or the MIDR.
    DeviceId = CPUDEV_DEVICE_INFO_DEVICE_ID: u32,
    /// Unsupported: ask [`Architecture`].
    IpVersion = CPUDEV_DEVICE_INFO_IP_VERSION: u32,
    /// The processor's family.
    Architecture = CPUDEV_DEVICE_INFO_ARCHITECTURE: crate::Architecture,
    /// The design of its cores, such as "Zen 3".
    Microarchitecture = CPUDEV_DEVICE_INFO_MICROARCHITECTURE: String,
    /// The version of the ABI.
    Version = CPUDEV_DEVICE_INFO_VERSION: String,
    /// The version of the library.
    DriverVersion = CPUDEV_DEVICE_INFO_DRIVER_VERSION: String,
    /// The version of the oneTBB that the host has loaded, or "none".
    BackendRuntimeVersion = CPUDEV_DEVICE_INFO_BACKEND_RUNTIME_VERSION: String,
    /// FULL_PROFILE with an OpenCL C compiler, else EMBEDDED_PROFILE.
    Profile = CPUDEV_DEVICE_INFO_PROFILE: String,
    /// OpenCL extensions.
    Extensions = CPUDEV_DEVICE_INFO_EXTENSIONS: Vec<String> as Words,
    /// True.
    Available = CPUDEV_DEVICE_INFO_AVAILABLE: bool,
    /// Whether the lowest byte comes first.
    EndianLittle = CPUDEV_DEVICE_INFO_ENDIAN_LITTLE: bool,
    /// The width of a pointer.
    AddressBits = CPUDEV_DEVICE_INFO_ADDRESS_BITS: u32,
    /// References to the handle; always 1 on the root.
    ReferenceCount = CPUDEV_DEVICE_INFO_REFERENCE_COUNT: u32,
    /// False if `HWLOC_XMLFILE` or `HWLOC_SYNTHETIC` describes another machine.
    IsThisSystem = CPUDEV_DEVICE_INFO_IS_THIS_SYSTEM: bool,
    /// The most threads that run one launch; at least 1.
    MaxComputeUnits = CPUDEV_DEVICE_INFO_MAX_COMPUTE_UNITS: u32,
    /// The same as [`MaxComputeUnits`].
    NumComputeUnits = CPUDEV_DEVICE_INFO_NUM_COMPUTE_UNITS: u32,
    /// What decided that number.
    ComputeUnitsLimit = CPUDEV_DEVICE_INFO_COMPUTE_UNITS_LIMIT: crate::ThreadLimit,
    /// A sentence that explains it.
    ComputeUnitsReason = CPUDEV_DEVICE_INFO_COMPUTE_UNITS_REASON: String,
    /// Microseconds that a thread spins for more work before it sleeps.
    SpinTime = CPUDEV_DEVICE_INFO_SPIN_TIME: u32,
    /// In MHz, or 0 if unknown.
    MaxClockFrequency = CPUDEV_DEVICE_INFO_MAX_CLOCK_FREQUENCY: u32,
    /// The highest rank of a launch.
    MaxWorkItemDimensions = CPUDEV_DEVICE_INFO_MAX_WORK_ITEM_DIMENSIONS: u32,
    /// The most work-items in a group.
    MaxWorkGroupSize = CPUDEV_DEVICE_INFO_MAX_WORK_GROUP_SIZE: usize,
    /// The same on each of the three axes.
    MaxWorkItemSizes = CPUDEV_DEVICE_INFO_MAX_WORK_ITEM_SIZES: [usize; 3],
    /// The most groups in a launch.
    MaxWorkGroups = CPUDEV_DEVICE_INFO_MAX_WORK_GROUPS: usize,
    /// The same on each of the three axes.
    MaxWorkGroups3d = CPUDEV_DEVICE_INFO_MAX_WORK_GROUPS_3D: [usize; 3],
    /// Ascending: 1, for kernels in C, C++ and Rust, and then those of OpenCL C.
    SubGroupSizes = CPUDEV_DEVICE_INFO_SUB_GROUP_SIZES: Vec<u32>,
    /// The sub-group size of an OpenCL C kernel that requires none.
    DefaultSubGroupSize = CPUDEV_DEVICE_INFO_DEFAULT_SUB_GROUP_SIZE: u32,
    /// Whether `CPUDEV_DEBUG` makes every build one for a debugger.
    DebugBuilds = CPUDEV_DEVICE_INFO_DEBUG_BUILDS: bool,
    /// Whether SPIR-V can be built, with its specialization constants.
    ProgramSetSpecializationConstants =
        CPUDEV_DEVICE_INFO_PROGRAM_SET_SPECIALIZATION_CONSTANTS: bool,
    /// The versions of SPIR-V, with spaces between; unsupported without its translator.
    IlVersion = CPUDEV_DEVICE_INFO_IL_VERSION: String,
    /// The most sub-groups in a group.
    MaxNumSubGroups = CPUDEV_DEVICE_INFO_MAX_NUM_SUB_GROUPS: u32,
    /// False.
    SubGroupIndependentForwardProgress =
        CPUDEV_DEVICE_INFO_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS: bool,
    /// Six: a work-group in a launch; a sub-group in a launch and in a work-group; a work-item in a
    /// launch, in a work-group and in a sub-group.
    ProgressGuarantees = CPUDEV_DEVICE_INFO_PROGRESS_GUARANTEES: [crate::Progress; 6],
    /// The most bytes of arguments in a launch.
    MaxParameterSize = CPUDEV_DEVICE_INFO_MAX_PARAMETER_SIZE: usize,
    /// What the device can run.
    ExecutionCapabilities = CPUDEV_DEVICE_INFO_EXECUTION_CAPABILITIES: crate::ExecutionCapabilities,
    /// Whether a queue may be out of order, and may profile.
    QueueProperties = CPUDEV_DEVICE_INFO_QUEUE_PROPERTIES: crate::QueueFlags,
    /// Whether commands can be timed.
    TimestampRecordingSupport = CPUDEV_DEVICE_INFO_TIMESTAMP_RECORDING_SUPPORT: bool,
    /// The clock's step, in nanoseconds.
    ProfilingTimerResolution = CPUDEV_DEVICE_INFO_PROFILING_TIMER_RESOLUTION: usize,
    /// Whether OpenCL C can be compiled.
    CompilerAvailable = CPUDEV_DEVICE_INFO_COMPILER_AVAILABLE: bool,
    /// Whether OpenCL C can be linked.
    LinkerAvailable = CPUDEV_DEVICE_INFO_LINKER_AVAILABLE: bool,
    /// Whether OpenCL C can be built for a sub-device.
    BuildOnSubdevice = CPUDEV_DEVICE_INFO_BUILD_ON_SUBDEVICE: bool,
    /// The language's version; unsupported without a compiler.
    OpenclCVersion = CPUDEV_DEVICE_INFO_OPENCL_C_VERSION: String,
    /// Whether commands can be recorded into graphs.
    CommandBufferSupport = CPUDEV_DEVICE_INFO_COMMAND_BUFFER_SUPPORT: bool,
    /// Whether a host function can be a command.
    EnqueueNativeCommandSupport = CPUDEV_DEVICE_INFO_ENQUEUE_NATIVE_COMMAND_SUPPORT: bool,
    /// Whether there is a wait that never spins.
    LowPowerEvents = CPUDEV_DEVICE_INFO_LOW_POWER_EVENTS: bool,
    /// OpenCL's minimum. Prints are not buffered, so a launch may print any amount.
    PrintfBufferSize = CPUDEV_DEVICE_INFO_PRINTF_BUFFER_SIZE: usize,
    /// The names of the built-in kernels.
    BuiltInKernels = CPUDEV_DEVICE_INFO_BUILT_IN_KERNELS: Vec<String> as Names,
    /// The schemes that can give two or more parts.
    SupportedPartitions = CPUDEV_DEVICE_INFO_SUPPORTED_PARTITIONS: Vec<crate::PartitionScheme>,
    /// The compute units that can be shared out among parts; 0 if the device is indivisible.
    PartitionMaxSubDevices = CPUDEV_DEVICE_INFO_PARTITION_MAX_SUB_DEVICES: u32,
    /// The domains that split the device.
    PartitionAffinityDomain = CPUDEV_DEVICE_INFO_PARTITION_AFFINITY_DOMAIN: crate::AffinityDomain,
    /// The request that made this part, with the actual domain; empty for any other device.
    PartitionType = CPUDEV_DEVICE_INFO_PARTITION_TYPE: Vec<crate::PartitionProperty>,
    /// The usable instruction-set features.
    IsaFeatures = CPUDEV_DEVICE_INFO_ISA_FEATURES: Vec<String> as Words,
    /// The psABI level, from 1 to 4; 0 on other architectures.
    X86_64Level = CPUDEV_DEVICE_INFO_X86_64_LEVEL: u32,
    /// The most capable base target that the CPU runs, such as "x86-64-v3".
    Target = CPUDEV_DEVICE_INFO_TARGET: String,
    /// 8-bit integers in a vector register.
    NativeVectorWidthChar = CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_CHAR: u32,
    /// 16-bit integers in a vector register.
    NativeVectorWidthShort = CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_SHORT: u32,
    /// 32-bit integers in a vector register.
    NativeVectorWidthInt = CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_INT: u32,
    /// 64-bit integers in a vector register.
    NativeVectorWidthLong = CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_LONG: u32,
    /// Floats in a vector register.
    NativeVectorWidthFloat = CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_FLOAT: u32,
    /// Doubles in a vector register.
    NativeVectorWidthDouble = CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_DOUBLE: u32,
    /// Half-precision numbers in a vector register; 0 without such arithmetic.
    NativeVectorWidthHalf = CPUDEV_DEVICE_INFO_NATIVE_VECTOR_WIDTH_HALF: u32,
    /// The native width.
    PreferredVectorWidthChar = CPUDEV_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_CHAR: u32,
    /// The native width.
    PreferredVectorWidthShort = CPUDEV_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_SHORT: u32,
    /// The native width.
    PreferredVectorWidthInt = CPUDEV_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_INT: u32,
    /// The native width.
    PreferredVectorWidthLong = CPUDEV_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_LONG: u32,
    /// The native width.
    PreferredVectorWidthFloat = CPUDEV_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_FLOAT: u32,
    /// The native width.
    PreferredVectorWidthDouble = CPUDEV_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_DOUBLE: u32,
    /// The native width, or without one that of float, in which OpenCL C computes.
    PreferredVectorWidthHalf = CPUDEV_DEVICE_INFO_PREFERRED_VECTOR_WIDTH_HALF: u32,
    /// What `f32` supports.
    SingleFpConfig = CPUDEV_DEVICE_INFO_SINGLE_FP_CONFIG: crate::FpConfig,
    /// What `f64` supports.
    DoubleFpConfig = CPUDEV_DEVICE_INFO_DOUBLE_FP_CONFIG: crate::FpConfig,
    /// What half precision supports.
    HalfFpConfig = CPUDEV_DEVICE_INFO_HALF_FP_CONFIG: crate::FpConfig,
    /// Whether the vector unit has bfloat16 instructions.
    Bfloat16 = CPUDEV_DEVICE_INFO_BFLOAT16: bool,
    /// Whether OpenCL C's dot products of bytes are instructions of the CPU.
    NativeDotProduct = CPUDEV_DEVICE_INFO_NATIVE_DOT_PRODUCT: bool,
    /// Whether OpenCL C has atomic sums, minima and maxima of half, float and double.
    AtomicFloat = CPUDEV_DEVICE_INFO_ATOMIC_FLOAT: bool,
    /// Whether 64-bit atomics are lock-free.
    Atomic64 = CPUDEV_DEVICE_INFO_ATOMIC_64: bool,
    /// The orders of atomic operations.
    AtomicMemoryOrderCapabilities =
        CPUDEV_DEVICE_INFO_ATOMIC_MEMORY_ORDER_CAPABILITIES: crate::MemoryOrders,
    /// The orders of fences.
    AtomicFenceOrderCapabilities =
        CPUDEV_DEVICE_INFO_ATOMIC_FENCE_ORDER_CAPABILITIES: crate::MemoryOrders,
    /// The scopes of atomic operations.
    AtomicMemoryScopeCapabilities =
        CPUDEV_DEVICE_INFO_ATOMIC_MEMORY_SCOPE_CAPABILITIES: crate::MemoryScopes,
    /// The scopes of fences.
    AtomicFenceScopeCapabilities =
        CPUDEV_DEVICE_INFO_ATOMIC_FENCE_SCOPE_CAPABILITIES: crate::MemoryScopes,
    /// The products that AMX can do.
    MatrixCombinations = CPUDEV_DEVICE_INFO_MATRIX_COMBINATIONS: Vec<crate::MatrixCombination>,
    /// The least of the RAM and the limits of the cgroup and the process, in bytes.
    GlobalMemSize = CPUDEV_DEVICE_INFO_GLOBAL_MEM_SIZE: u64,
    /// The least of the available RAM and the room under each limit, in bytes.
    GlobalMemFree = CPUDEV_DEVICE_INFO_GLOBAL_MEM_FREE: u64,
    /// The most bytes in one allocation.
    MaxMemAllocSize = CPUDEV_DEVICE_INFO_MAX_MEM_ALLOC_SIZE: u64,
    /// Read-write.
    GlobalMemCacheType = CPUDEV_DEVICE_INFO_GLOBAL_MEM_CACHE_TYPE: crate::MemCacheType,
    /// The bytes in a line of the level 1 data cache; 64 if nothing tells.
    GlobalMemCachelineSize = CPUDEV_DEVICE_INFO_GLOBAL_MEM_CACHELINE_SIZE: u32,
    /// The bytes in all last-level caches that the device's CPUs use.
    GlobalMemCacheSize = CPUDEV_DEVICE_INFO_GLOBAL_MEM_CACHE_SIZE: u64,
    /// Global.
    LocalMemType = CPUDEV_DEVICE_INFO_LOCAL_MEM_TYPE: crate::LocalMemType,
    /// The most bytes of local memory for a group.
    LocalMemSize = CPUDEV_DEVICE_INFO_LOCAL_MEM_SIZE: u64,
    /// The least alignment of an allocation, in bits.
    MemBaseAddrAlign = CPUDEV_DEVICE_INFO_MEM_BASE_ADDR_ALIGN: u32,
    /// The most bytes in a constant buffer.
    MaxConstantBufferSize = CPUDEV_DEVICE_INFO_MAX_CONSTANT_BUFFER_SIZE: u64,
    /// The most constant buffers that a kernel can take.
    MaxConstantArgs = CPUDEV_DEVICE_INFO_MAX_CONSTANT_ARGS: u32,
    /// True: any host pointer works in a kernel.
    HostUnifiedMemory = CPUDEV_DEVICE_INFO_HOST_UNIFIED_MEMORY: bool,
    /// Access to host allocations.
    UsmHostSupport = CPUDEV_DEVICE_INFO_USM_HOST_SUPPORT: crate::UsmAccess,
    /// Access to device allocations.
    UsmDeviceSupport = CPUDEV_DEVICE_INFO_USM_DEVICE_SUPPORT: crate::UsmAccess,
    /// Access to allocations shared with one device.
    UsmSingleSharedSupport = CPUDEV_DEVICE_INFO_USM_SINGLE_SHARED_SUPPORT: crate::UsmAccess,
    /// Access to allocations shared among devices.
    UsmCrossSharedSupport = CPUDEV_DEVICE_INFO_USM_CROSS_SHARED_SUPPORT: crate::UsmAccess,
    /// Access to memory from any allocator.
    UsmSystemSharedSupport = CPUDEV_DEVICE_INFO_USM_SYSTEM_SHARED_SUPPORT: crate::UsmAccess,
    /// Whether Linux's EDAC driver confirms that memory errors are corrected.
    ErrorCorrectionSupport = CPUDEV_DEVICE_INFO_ERROR_CORRECTION_SUPPORT: bool,
    /// The bytes in a page.
    PageSize = CPUDEV_DEVICE_INFO_PAGE_SIZE: usize,
    /// The sizes of huge page that the kernel offers, ascending.
    HugePageSizes = CPUDEV_DEVICE_INFO_HUGE_PAGE_SIZES: Vec<u64>,
    /// Packages that hold a CPU of the device.
    NumPackages = CPUDEV_DEVICE_INFO_NUM_PACKAGES: u32,
    /// Cores that hold a CPU of the device.
    NumCores = CPUDEV_DEVICE_INFO_NUM_CORES: u32,
    /// The device's CPUs.
    NumHwThreads = CPUDEV_DEVICE_INFO_NUM_HW_THREADS: u32,
    /// The most of them on one core.
    ThreadsPerCore = CPUDEV_DEVICE_INFO_THREADS_PER_CORE: u32,
    /// Their numbers, ascending.
    CpuSet = CPUDEV_DEVICE_INFO_CPU_SET: Vec<u32>,
    /// Where each sits, with neighbours next to each other.
    Cpus = CPUDEV_DEVICE_INFO_CPUS: Vec<crate::Cpu>,
    /// Every instance, lowest level first.
    Caches = CPUDEV_DEVICE_INFO_CACHES: Vec<crate::Cache>,
    /// The nodes that are local to a CPU of the device.
    NumaNodes = CPUDEV_DEVICE_INFO_NUMA_NODES: Vec<crate::NumaNode>,
    /// Relative latencies among those nodes, row by row; empty if unknown.
    NumaDistances = CPUDEV_DEVICE_INFO_NUMA_DISTANCES: Vec<u64>,
    /// The kinds of core, the most energy-efficient first; one if all are alike.
    CoreKinds = CPUDEV_DEVICE_INFO_CORE_KINDS: Vec<crate::CoreKind>,
    /// The tightest quota and its period, in microseconds; both 0 if there is none.
    CgroupCpuQuota = CPUDEV_DEVICE_INFO_CGROUP_CPU_QUOTA: [u64; 2],
    /// The tightest limit in bytes, or 0.
    CgroupMemoryLimit = CPUDEV_DEVICE_INFO_CGROUP_MEMORY_LIMIT: u64,
}
