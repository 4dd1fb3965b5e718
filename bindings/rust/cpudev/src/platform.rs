//! The library itself.

use crate::info::{ask, Dynamic, Listed, Query};
use crate::{sys, Device, DeviceType, Result};
use std::fmt;
use std::ptr::null_mut;

/// The library itself, where discovery starts. [`Device::cpu`] is a shortcut that skips it.
#[derive(Clone, Copy, Debug)]
pub struct Platform(pub(crate) sys::cpudev_platform);

impl Platform {
    /// Gets the one platform. The first call examines the machine, and starts no thread.
    ///
    /// # Errors
    /// `INVALID_SETTING` if a `CPUDEV_` environment variable, named in the message, is wrong.
    pub fn get() -> Result<Self> {
        let mut raw = Default::default();
        // SAFETY: there is room for one.
        unsafe { call!(cpudev_platform_get(1, &mut raw, null_mut())) }.map(|()| Self(raw))
    }

    /// The devices of a type: the root device, or none.
    pub fn devices(self, of_type: DeviceType) -> Result<Vec<Device>> {
        // SAFETY: `collect` passes the room that it has.
        Device::collect(|room, first| unsafe {
            get!(cpudev_device_get(self.0, of_type.0, room, first))
        })
    }

    /// Empties the cache of builds.
    pub fn clear_build_cache(self) -> Result<()> {
        // SAFETY: a plain call.
        unsafe { call!(cpudev_platform_clear_build_cache(self.0)) }
    }

    /// Answers one of the queries in [`info::platform`](crate::info::platform).
    pub fn info<Q: Query<Self>>(self) -> Result<Q::Answer> {
        ask!(Q::Decoder, cpudev_platform_get_info(self.0, Q::ID))
    }

    /// All the queries about the platform that the library in use knows.
    pub fn queries() -> Result<Vec<Listed<Self>>> {
        // SAFETY: this is a `list_queries` call.
        unsafe { Listed::all(|first| get!(cpudev_platform_list_queries(first))) }
    }

    /// Answers one of [`queries`](Self::queries).
    pub fn answer(self, query: &Listed<Self>) -> Result<Dynamic> {
        Ok(query.decode(&ask!(Vec<u8>, cpudev_platform_get_info(self.0, query.id()))?))
    }
}

/// A version of the library.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub struct Version {
    pub major: u32,
    pub minor: u32,
    pub patch: u32,
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}.{}", self.major, self.minor, self.patch)
    }
}

/// The version of the library in use.
pub fn version() -> Version {
    // SAFETY: a plain call.
    let packed = unsafe { sys::cpudev_version() };
    Version { major: packed / 1_000_000, minor: packed / 1000 % 1000, patch: packed % 1000 }
}
