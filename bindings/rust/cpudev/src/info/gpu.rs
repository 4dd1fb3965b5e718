//! Queries about GPU, FPGA and image features. A CPU has none of them, but ported code asks.

queries! {
    crate::Device:
    /// False.
    ImageSupported = CPUDEV_DEVICE_INFO_IMAGE_SUPPORTED: bool,
    /// False.
    ImageSrgb = CPUDEV_DEVICE_INFO_IMAGE_SRGB: bool,
    /// False.
    KernelSetSpecializationConstants = CPUDEV_DEVICE_INFO_KERNEL_SET_SPECIALIZATION_CONSTANTS: bool,
    /// False.
    PreferredInteropUserSync = CPUDEV_DEVICE_INFO_PREFERRED_INTEROP_USER_SYNC: bool,
    /// False.
    EsimdSupport = CPUDEV_DEVICE_INFO_ESIMD_SUPPORT: bool,
    /// False.
    MemChannelSupport = CPUDEV_DEVICE_INFO_MEM_CHANNEL_SUPPORT: bool,
    /// False.
    HostPipeReadWriteSupported = CPUDEV_DEVICE_INFO_HOST_PIPE_READ_WRITE_SUPPORTED: bool,
    /// False.
    VirtualMemorySupport = CPUDEV_DEVICE_INFO_VIRTUAL_MEMORY_SUPPORT: bool,
    /// False.
    UsmPoolSupport = CPUDEV_DEVICE_INFO_USM_POOL_SUPPORT: bool,
    /// False.
    CommandBufferEventSupport = CPUDEV_DEVICE_INFO_COMMAND_BUFFER_EVENT_SUPPORT: bool,
    /// False.
    ClusterLaunch = CPUDEV_DEVICE_INFO_CLUSTER_LAUNCH: bool,
    /// 0.
    Image2dMaxWidth = CPUDEV_DEVICE_INFO_IMAGE2D_MAX_WIDTH: usize,
    /// 0.
    Image2dMaxHeight = CPUDEV_DEVICE_INFO_IMAGE2D_MAX_HEIGHT: usize,
    /// 0.
    Image3dMaxWidth = CPUDEV_DEVICE_INFO_IMAGE3D_MAX_WIDTH: usize,
    /// 0.
    Image3dMaxHeight = CPUDEV_DEVICE_INFO_IMAGE3D_MAX_HEIGHT: usize,
    /// 0.
    Image3dMaxDepth = CPUDEV_DEVICE_INFO_IMAGE3D_MAX_DEPTH: usize,
    /// 0.
    ImageMaxBufferSize = CPUDEV_DEVICE_INFO_IMAGE_MAX_BUFFER_SIZE: usize,
    /// 0.
    ImageMaxArraySize = CPUDEV_DEVICE_INFO_IMAGE_MAX_ARRAY_SIZE: usize,
    /// 0.
    MaxReadImageArgs = CPUDEV_DEVICE_INFO_MAX_READ_IMAGE_ARGS: u32,
    /// 0.
    MaxWriteImageArgs = CPUDEV_DEVICE_INFO_MAX_WRITE_IMAGE_ARGS: u32,
    /// 0.
    MaxSamplers = CPUDEV_DEVICE_INFO_MAX_SAMPLERS: u32,
    /// 0.
    BlockArray2dCapabilities = CPUDEV_DEVICE_INFO_2D_BLOCK_ARRAY_CAPABILITIES: u32,
    /// 0.
    CommandBufferUpdateCapabilities = CPUDEV_DEVICE_INFO_COMMAND_BUFFER_UPDATE_CAPABILITIES: u32,
    /// Unsupported.
    GpuEuCount = CPUDEV_DEVICE_INFO_GPU_EU_COUNT: u32,
    /// Unsupported.
    GpuEuSlices = CPUDEV_DEVICE_INFO_GPU_EU_SLICES: u32,
    /// Unsupported.
    GpuEuSimdWidth = CPUDEV_DEVICE_INFO_GPU_EU_SIMD_WIDTH: u32,
    /// Unsupported.
    GpuEuCountPerSubslice = CPUDEV_DEVICE_INFO_GPU_EU_COUNT_PER_SUBSLICE: u32,
    /// Unsupported.
    GpuSubslicesPerSlice = CPUDEV_DEVICE_INFO_GPU_SUBSLICES_PER_SLICE: u32,
    /// Unsupported.
    GpuHwThreadsPerEu = CPUDEV_DEVICE_INFO_GPU_HW_THREADS_PER_EU: u32,
    /// Unsupported.
    PciAddress = CPUDEV_DEVICE_INFO_PCI_ADDRESS: String,
    /// Unsupported.
    Uuid = CPUDEV_DEVICE_INFO_UUID: String,
    /// Unsupported.
    MemoryClockRate = CPUDEV_DEVICE_INFO_MEMORY_CLOCK_RATE: u32,
    /// Unsupported.
    MemoryBusWidth = CPUDEV_DEVICE_INFO_MEMORY_BUS_WIDTH: u32,
    /// Unsupported.
    MaxMemoryBandwidth = CPUDEV_DEVICE_INFO_MAX_MEMORY_BANDWIDTH: u64,
    /// Unsupported.
    MaxRegistersPerWorkGroup = CPUDEV_DEVICE_INFO_MAX_REGISTERS_PER_WORK_GROUP: u32,
    /// Unsupported.
    ComponentDevices = CPUDEV_DEVICE_INFO_COMPONENT_DEVICES: Vec<crate::Device>,
    /// Unsupported.
    CompositeDevice = CPUDEV_DEVICE_INFO_COMPOSITE_DEVICE: crate::Device,
}
