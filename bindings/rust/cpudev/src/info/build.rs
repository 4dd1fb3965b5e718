//! Queries for [`Build::info`](crate::Build::info).

queries! {
    crate::Build:
    /// Success, or the error in the options or the source.
    Status = CPUDEV_BUILD_INFO_STATUS: crate::Status,
    /// The compiler's errors, warnings and remarks.
    Log = CPUDEV_BUILD_INFO_LOG: String,
    /// The kernel library or the object, which may be stored. Empty after a failure.
    Output = CPUDEV_BUILD_INFO_OUTPUT: Vec<u8>,
    /// Whether it came from the cache.
    IsCached = CPUDEV_BUILD_INFO_IS_CACHED: bool,
    /// The references held by its handle.
    ReferenceCount = CPUDEV_BUILD_INFO_REFERENCE_COUNT: u32,
}
