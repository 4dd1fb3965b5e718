//! Queries for [`Kernel::info`](crate::Kernel::info).

queries! {
    crate::Kernel:
    /// Its name.
    Name = CPUDEV_KERNEL_INFO_NAME: String,
    /// How many parameters it has.
    NumParameters = CPUDEV_KERNEL_INFO_NUM_PARAMETERS: u32,
    /// The bytes of packed arguments.
    ArgumentSize = CPUDEV_KERNEL_INFO_ARGUMENT_SIZE: u32,
    /// The only group size that works; all zero if any will do.
    RequiredGroupSize = CPUDEV_KERNEL_INFO_REQUIRED_GROUP_SIZE: [u64; 3],
    /// Its bytes of local memory, without local arguments.
    LocalMemorySize = CPUDEV_KERNEL_INFO_LOCAL_MEMORY_SIZE: u64,
    /// The bytes of stack that a call needs, or zero.
    StackSize = CPUDEV_KERNEL_INFO_STACK_SIZE: u64,
    /// Free text from the source language.
    Attributes = CPUDEV_KERNEL_INFO_ATTRIBUTES: String,
    /// The references held by its handle.
    ReferenceCount = CPUDEV_KERNEL_INFO_REFERENCE_COUNT: u32,
    /// The bytes that each work-item keeps across barriers, or zero.
    ItemMemorySize = CPUDEV_KERNEL_INFO_ITEM_MEMORY_SIZE: u64,
    /// The most work-items in its groups.
    MaxGroupSize = CPUDEV_KERNEL_INFO_MAX_GROUP_SIZE: u64,
    /// The work-items of a whole sub-group, or zero if it has none.
    SubGroupSize = CPUDEV_KERNEL_INFO_SUB_GROUP_SIZE: u32,
    /// The sub-group size that its source asks for, or zero.
    RequiredSubGroupSize = CPUDEV_KERNEL_INFO_REQUIRED_SUB_GROUP_SIZE: u32,
    /// The checks in its code.
    Checks = CPUDEV_KERNEL_INFO_CHECKS: crate::Checks,
    /// The sub-groups that a whole group must have, or zero.
    RequiredSubGroupCount = CPUDEV_KERNEL_INFO_REQUIRED_SUB_GROUP_COUNT: u64,
}
