//! Allocations with alignment, huge pages and NUMA placement.

use crate::handle::sized;
use crate::info::{ask, Allocation, Query};
use crate::{sys, Device, Error, MemoryFlags, Placement, Result, Status};
use std::fmt;
use std::mem::{align_of, size_of, size_of_val};
use std::ops::{Deref, DerefMut};

/// How to allocate.
#[derive(Clone, Copy, Debug, Default)]
pub struct MemoryOptions {
    /// Options.
    pub flags: MemoryFlags,
    /// Where the pages come from.
    pub placement: Placement,
    /// With [`Placement::NODE`], the operating system's number for the node; otherwise zero.
    pub numa_node: u32,
    /// In bytes: zero or a power of two. Every allocation is aligned to at least 128.
    pub alignment: usize,
    /// If not zero, one of [`HugePageSizes`](crate::info::HugePageSizes). The pages then come from
    /// the pool of that size which the administrator has reserved.
    pub reserved_page_size: usize,
}

/// A slice in memory that the library allocated. Any other slice works in a kernel too.
pub struct Buffer<T> {
    first: *mut T,
    length: usize,
    /// The library only lends the device of an allocation.
    _device: Device,
}

// SAFETY: a buffer owns its items, as a `Vec` does.
unsafe impl<T: Send> Send for Buffer<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Buffer<T> {}

impl Device {
    /// Allocates `length` copies of `value`. The device's own cores write them, if they are many.
    ///
    /// # Errors
    /// `LIMIT_EXCEEDED` or `OUT_OF_MEMORY` if there is no room, and `INVALID_VALUE`,
    /// `UNSUPPORTED_FEATURE` or `SYSTEM` if the options cannot be met.
    pub fn allocate<T: Copy>(
        &self,
        length: usize,
        value: T,
        options: &MemoryOptions,
    ) -> Result<Buffer<T>> {
        let size = length.checked_mul(size_of::<T>()).filter(|&size| size <= isize::MAX as usize);
        let size = size.ok_or_else(|| {
            let message = format!("{length} items of {} bytes are too many", size_of::<T>());
            Error::new(Status::LIMIT_EXCEEDED, message)
        })?;
        let alignment = match options.alignment {
            asked if asked == 0 || asked.is_power_of_two() => asked.max(align_of::<T>()),
            refused_by_library => refused_by_library,
        };
        let options = sized!(cpudev_memory_options {
            flags: options.flags.0,
            placement: options.placement.0,
            numa_node: options.numa_node,
            alignment,
            reserved_page_size: options.reserved_page_size,
        });
        let mut first = std::ptr::null_mut();
        // SAFETY: a plain call. An empty buffer gets a byte, since the library allocates no less.
        unsafe { call!(cpudev_memory_allocate(self.as_raw(), size.max(1), &options, &mut first)) }?;
        let buffer = Buffer { first: first.cast(), length, _device: self.clone() };
        // SAFETY: the allocation has room for that many items.
        unsafe { self.fill_raw(buffer.first, length, value) }.map(|()| buffer)
    }
}

impl<T> Buffer<T> {
    /// Answers one of the queries in [`info::memory`](crate::info::memory).
    pub fn info<Q: Query<Allocation>>(&self) -> Result<Q::Answer> {
        ask!(Q::Decoder, cpudev_memory_get_info(self.first.cast(), Q::ID))
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the buffer owns that many initialised items.
        unsafe { std::slice::from_raw_parts(self.first, self.length) }
    }
}

impl<T> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`.
        unsafe { std::slice::from_raw_parts_mut(self.first, self.length) }
    }
}

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        // SAFETY: nothing borrows the items, which are `Copy` and so need no drop.
        unsafe { sys::cpudev_memory_free(self.first.cast()) };
    }
}

impl<T: fmt::Debug> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (**self).fmt(f)
    }
}

/// Hints that the calling thread will soon read `items`.
#[inline]
pub fn prefetch<T>(items: &[T]) {
    // SAFETY: a prefetch never faults.
    unsafe { sys::cpudev_prefetch(items.as_ptr().cast(), size_of_val(items)) }
}
