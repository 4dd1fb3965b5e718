//! Queries for [`Buffer::info`](crate::Buffer::info).

queries! {
    super::Allocation:
    /// Its first byte.
    Base = CPUDEV_MEMORY_INFO_BASE: *mut std::ffi::c_void,
    /// The bytes that were asked for.
    Size = CPUDEV_MEMORY_INFO_SIZE: usize,
    /// The device that it was made for.
    Device = CPUDEV_MEMORY_INFO_DEVICE: crate::Device,
    /// The alignment that it was given, which may be more than was asked for.
    Alignment = CPUDEV_MEMORY_INFO_ALIGNMENT: usize,
    /// The flags that were asked for.
    Flags = CPUDEV_MEMORY_INFO_FLAGS: crate::MemoryFlags,
    /// The placement that was asked for.
    Placement = CPUDEV_MEMORY_INFO_PLACEMENT: crate::Placement,
    /// The numbers of the nodes that it is placed on; empty by default.
    NumaNodes = CPUDEV_MEMORY_INFO_NUMA_NODES: Vec<u32>,
    /// The size of its reserved pages, or 0.
    ReservedPageSize = CPUDEV_MEMORY_INFO_RESERVED_PAGE_SIZE: usize,
}
