//! Devices: finding them, asking about them, and making others from them.

use crate::error::count_of;
use crate::handle::{sized, Handle};
use crate::info::{self, ask, Dynamic, Listed, Query};
use crate::{sys, AffinityDomain, DeviceType, ElementType, Error, PartitionScheme};
use crate::{Platform, Result, Status};
use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::Arc;
use std::time::Duration;

/// The CPUs that this process may use, or a part of them. A clone is the same device.
#[derive(Clone, Debug)]
pub struct Device {
    handle: Handle<sys::cpudev_device>,
    /// The library only lends a device's parent, so the device holds a reference to it.
    _parent: Option<Arc<Device>>,
}

/// Caps on a new device.
#[derive(Clone, Copy, Debug, Default)]
pub struct DeviceOptions {
    /// The most threads that run one launch. Zero, or more than the parent has, means all.
    pub max_threads: u32,
    /// The longest that a thread spins for more work before it sleeps. `None` takes the parent's.
    pub spin: Option<Duration>,
}

impl DeviceOptions {
    fn to_raw(self) -> sys::cpudev_device_options {
        sized!(cpudev_device_options { max_threads: self.max_threads, spin_us: spin_us(self.spin) })
    }
}

pub(crate) fn spin_us(spin: Option<Duration>) -> u32 {
    match spin.map(|spin| spin.as_micros()) {
        None => 0,
        Some(0) => sys::CPUDEV_SPIN_NONE,
        Some(micros) => micros.min(u128::from(sys::CPUDEV_SPIN_NONE - 1)) as u32,
    }
}

/// A way to split a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Partition<'a> {
    /// As many parts as fit, each of this many compute units.
    Equally(u32),
    /// One part for each of these numbers of compute units.
    ByCounts(&'a [u32]),
    /// One part for each instance of the domain.
    ByAffinityDomain(AffinityDomain),
    /// One part for each kind of core, the most energy-efficient first.
    ByCoreKind,
}

impl Device {
    /// The root device: all the CPUs that this process may use.
    ///
    /// # Errors
    /// Those of [`Platform::get`].
    pub fn cpu() -> Result<Self> {
        let root = Platform::get()?.devices(DeviceType::CPU)?.pop();
        root.ok_or_else(|| Error::new(Status::NOT_FOUND, "the platform has no CPU device"))
    }

    /// Adds a reference to a device that C code made.
    pub fn from_raw(raw: sys::cpudev_device) -> Result<Self> {
        Ok(Self::adopt(Handle::share(raw)?))
    }

    /// Lends the handle, for use with the C API.
    #[inline]
    pub fn as_raw(&self) -> sys::cpudev_device {
        self.handle.0
    }

    fn adopt(handle: Handle<sys::cpudev_device>) -> Self {
        let mut device = Self { handle, _parent: None };
        // C code may have released the parent already.
        device._parent = device.info::<info::ParentDevice>().ok().flatten().map(Arc::new);
        device
    }

    /// Gathers the devices of a call that takes a capacity and an array, and gives a count.
    pub(crate) fn collect(
        list: impl Fn(u32, *mut sys::cpudev_device) -> Result<u32>,
    ) -> Result<Vec<Self>> {
        let count = list(0, null_mut())?;
        let mut raw = vec![Default::default(); count as usize];
        if count != 0 {
            list(count, raw.as_mut_ptr())?;
        }
        Ok(raw.into_iter().map(Handle).map(Self::adopt).collect())
    }

    /// Answers one of the queries in [`info`].
    ///
    /// # Errors
    /// `UNSUPPORTED_ENUMERATION` if the query has no meaning here, or the machine hides the fact.
    pub fn info<Q: Query<Self>>(&self) -> Result<Q::Answer> {
        ask!(Q::Decoder, cpudev_device_get_info(self.as_raw(), Q::ID))
    }

    /// Whether a query has an answer on this device.
    pub fn has<Q: Query<Self>>(&self) -> bool {
        self.info::<Q>().is_ok()
    }

    /// All the queries about devices that the library in use knows.
    pub fn queries() -> Result<Vec<Listed<Self>>> {
        // SAFETY: this is a `list_queries` call.
        unsafe { Listed::all(|first| get!(cpudev_device_list_queries(first))) }
    }

    /// Answers one of [`queries`](Self::queries).
    pub fn answer(&self, query: &Listed<Self>) -> Result<Dynamic> {
        Ok(query.decode(&ask!(Vec<u8>, cpudev_device_get_info(self.as_raw(), query.id()))?))
    }

    /// The bytes in a cache line.
    pub fn cache_line_size(&self) -> Result<u32> {
        // SAFETY: a plain call.
        unsafe { get!(cpudev_device_get_cache_line_size(self.as_raw())) }
    }

    /// The bytes in all last-level caches that the device's CPUs use, if the machine tells.
    pub fn cache_size(&self) -> Result<u64> {
        // SAFETY: a plain call.
        unsafe { get!(cpudev_device_get_cache_size(self.as_raw())) }
    }

    /// How many elements of a type fit a vector register; 0 if no vector instruction takes it.
    pub fn vector_width(&self, element: ElementType) -> Result<u32> {
        // SAFETY: a plain call.
        unsafe { get!(cpudev_device_get_vector_width(self.as_raw(), element.0)) }
    }

    /// The highest clock frequency in MHz, or 0 if the machine does not tell.
    pub fn clock_frequency(&self) -> Result<u32> {
        // SAFETY: a plain call.
        unsafe { get!(cpudev_device_get_clock_frequency(self.as_raw())) }
    }

    /// Reads the clock of [`Times`](crate::Times), which is `CLOCK_MONOTONIC`.
    pub fn timestamp(&self) -> Result<Duration> {
        // SAFETY: either output may be null.
        unsafe { get!(cpudev_device_get_timestamps(self.as_raw(), null_mut())) }
            .map(Duration::from_nanos)
    }

    /// Makes a device with the same CPUs, but fewer threads or another spin time.
    pub fn capped(&self, options: &DeviceOptions) -> Result<Self> {
        // SAFETY: a plain call.
        let raw = unsafe { get!(cpudev_device_create_capped(self.as_raw(), &options.to_raw())) }?;
        Ok(Self::adopt(Handle(raw)))
    }

    /// Makes a device on which no range of a loop has more than `max_range` items, unless its grain
    /// does, and no range of a kernel more groups.
    ///
    /// The library learns how finely to cut a loop with a few slow items. This cap balances the
    /// first launch too.
    ///
    /// # Errors
    /// `INVALID_SIZE` if `max_range` is zero.
    pub fn with_max_range(&self, max_range: usize) -> Result<Self> {
        // SAFETY: a plain call.
        let raw =
            unsafe { get!(cpudev_device_create_with_max_range(self.as_raw(), max_range as u64)) }?;
        Ok(Self::adopt(Handle(raw)))
    }

    /// Splits the device into sub-devices with disjoint CPUs.
    ///
    /// # Errors
    /// `INVALID_DEVICE_PARTITION_COUNT` if a count is zero or they exceed the device, and
    /// `DEVICE_PARTITION_FAILED` if it does not split that way.
    pub fn partition(&self, how: Partition) -> Result<Vec<Self>> {
        let (PartitionScheme(scheme), values) = match how {
            Partition::Equally(units) => (PartitionScheme::EQUALLY, vec![units]),
            Partition::ByCounts(counts) => (PartitionScheme::BY_COUNTS, counts.to_vec()),
            Partition::ByAffinityDomain(domain) => {
                (PartitionScheme::BY_AFFINITY_DOMAIN, vec![domain.0])
            }
            Partition::ByCoreKind => (PartitionScheme::BY_CORE_KIND, vec![0]),
        };
        let property = |value| sys::cpudev_partition_property { scheme, value };
        let properties: Vec<_> = values.into_iter().map(property).collect();
        let count = count_of("counts", &properties)?;
        let request = sized!(cpudev_partition_request { count, properties: properties.as_ptr() });
        // SAFETY: the properties outlive the call, and `collect` passes the room that it has.
        Self::collect(|room, first| unsafe {
            get!(cpudev_device_partition(self.as_raw(), &request, room, first))
        })
    }

    /// Lends the device's `hwloc_const_cpuset_t`, which lasts as long as the device.
    pub fn hwloc_cpuset(&self) -> Result<*const c_void> {
        let kind = sys::CPUDEV_NATIVE_HWLOC_CPUSET;
        // SAFETY: a plain call.
        unsafe { get!(cpudev_device_get_native_handle(self.as_raw(), kind)) }
            .map(|address: usize| address as *const c_void)
    }

    /// Makes a sub-device of the root from a set of CPUs, which is copied.
    ///
    /// # Safety
    /// `cpuset` is a live `hwloc_const_cpuset_t` of hwloc 2.
    pub unsafe fn from_hwloc_cpuset(
        cpuset: *const c_void,
        options: &DeviceOptions,
    ) -> Result<Self> {
        let raw = get!(cpudev_device_create_with_native_handle(
            Platform::get()?.0,
            sys::CPUDEV_NATIVE_HWLOC_CPUSET,
            cpuset as usize,
            &options.to_raw(),
        ))?;
        Ok(Self::adopt(Handle(raw)))
    }
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        self.as_raw().id == other.as_raw().id
    }
}

impl Eq for Device {}
