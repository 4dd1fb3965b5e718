//! Queries for [`Program::info`](crate::Program::info).

use super::decode::Names;

queries! {
    crate::Program:
    /// The canonical target.
    Target = CPUDEV_PROGRAM_INFO_TARGET: String,
    /// The file as it was given, or empty.
    Path = CPUDEV_PROGRAM_INFO_PATH: String,
    /// Its index among the candidates.
    Selected = CPUDEV_PROGRAM_INFO_SELECTED: u32,
    /// How many kernels it has.
    NumKernels = CPUDEV_PROGRAM_INFO_NUM_KERNELS: u32,
    /// Their names, in the table's order.
    KernelNames = CPUDEV_PROGRAM_INFO_KERNEL_NAMES: Vec<String> as Names,
    /// The references held by its handle.
    ReferenceCount = CPUDEV_PROGRAM_INFO_REFERENCE_COUNT: u32,
    /// The log of the build that it came from, or empty.
    BuildLog = CPUDEV_PROGRAM_INFO_BUILD_LOG: String,
    /// The bytes of its program-scope variables.
    VariablesSize = CPUDEV_PROGRAM_INFO_VARIABLES_SIZE: u64,
    /// Whether loading it ran an initializer, as for C++ constructors.
    HasInitializer = CPUDEV_PROGRAM_INFO_HAS_INITIALIZER: bool,
}
