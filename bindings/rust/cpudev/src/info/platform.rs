//! Queries for [`Platform::info`](crate::Platform::info).

use super::decode::Words;

queries! {
    crate::Platform:
    /// The library's name.
    Name = CPUDEV_PLATFORM_INFO_NAME: String,
    /// Who makes the library.
    VendorName = CPUDEV_PLATFORM_INFO_VENDOR_NAME: String,
    /// The library's version, as major.minor.patch.
    Version = CPUDEV_PLATFORM_INFO_VERSION: String,
    /// The same as the device's profile.
    Profile = CPUDEV_PLATFORM_INFO_PROFILE: String,
    /// Extensions of the library.
    Extensions = CPUDEV_PLATFORM_INFO_EXTENSIONS: Vec<String> as Words,
}
