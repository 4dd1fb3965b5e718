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
    /// The `cpudev-cc` that builds from source; empty if there is none.
    CompilerPath = CPUDEV_PLATFORM_INFO_COMPILER_PATH: String,
    /// Where builds are kept; empty if the user has no such place.
    BuildCachePath = CPUDEV_PLATFORM_INFO_BUILD_CACHE_PATH: String,
    /// The most bytes that are kept there; zero if the cache is off.
    BuildCacheLimit = CPUDEV_PLATFORM_INFO_BUILD_CACHE_LIMIT: u64,
    /// The bytes that are kept there.
    BuildCacheSize = CPUDEV_PLATFORM_INFO_BUILD_CACHE_SIZE: u64,
    /// The builds that are kept there.
    BuildCacheEntries = CPUDEV_PLATFORM_INFO_BUILD_CACHE_ENTRIES: u64,
    /// The `llvm-spirv-19` that reads SPIR-V; empty if it or the compiler is missing.
    SpirvTranslatorPath = CPUDEV_PLATFORM_INFO_SPIRV_TRANSLATOR_PATH: String,
}
