//! Raw bindings to libcpudev. Most programs want the safe crate `cpudev`.
//!
//! Every name is that of the C headers, which document it; a field called `type` is `type_` here.
//! Each struct's `Default` is all zero, so `struct_size` is left for the caller to set.
//!
//! The build finds the library through pkg-config, and gives dependent build scripts the folder of
//! its headers in `DEP_CPUDEV_INCLUDE`. Without the default feature `link` it looks for nothing.

#![allow(non_camel_case_types)]

mod generated;

pub use generated::*;

/// Packs a version into a number that compares as versions do.
#[allow(non_snake_case)]
pub const fn CPUDEV_MAKE_VERSION(major: u32, minor: u32, patch: u32) -> u32 {
    major * 1_000_000 + minor * 1000 + patch
}

/// The version of the headers that these bindings follow.
pub const CPUDEV_VERSION: u32 =
    CPUDEV_MAKE_VERSION(CPUDEV_VERSION_MAJOR, CPUDEV_VERSION_MINOR, CPUDEV_VERSION_PATCH);

/// The folder of the headers that the build found, for compiling kernels against them.
#[cfg(feature = "link")]
pub const INCLUDE_DIR: &str = match option_env!("CPUDEV_INCLUDE_DIR") {
    Some(folder) => folder,
    None => "",
};

#[test]
fn the_crate_has_the_version_of_the_headers() {
    assert_eq!(
        format!("{CPUDEV_VERSION_MAJOR}.{CPUDEV_VERSION_MINOR}.{CPUDEV_VERSION_PATCH}"),
        env!("CARGO_PKG_VERSION")
    );
}
