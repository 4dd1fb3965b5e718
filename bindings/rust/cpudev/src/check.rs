//! Checked mode, which `CPUDEV_CHECK=1` in the environment turns on.
//!
//! A slice that is an argument gives its own bounds. These functions are for memory that kernels
//! reach through raw pointers.

use crate::{sys, Checks, Result};
use std::marker::PhantomData;
use std::mem::size_of;

/// The checks that `CPUDEV_CHECK` adds to kernels.
pub fn enabled() -> Checks {
    // SAFETY: a plain call.
    Checks(unsafe { sys::cpudev_checks_enabled() })
}

/// While it lives, checked kernels must keep every pointer into a slice within that slice.
#[derive(Debug)]
pub struct Extent<'a, T> {
    first: *mut T,
    length: usize,
    items: PhantomData<&'a [T]>,
}

impl<'a, T> Extent<'a, T> {
    /// For items that kernels may read and write.
    ///
    /// # Errors
    /// `INVALID_SIZE` if the slice is empty, and `INVALID_VALUE` if it overlaps another extent.
    pub fn new(items: &'a mut [T]) -> Result<Self> {
        Self::add(items.as_mut_ptr(), items.len(), 0)
    }

    /// As [`new`](Self::new), for items that kernels must not write.
    pub fn read_only(items: &'a [T]) -> Result<Self> {
        Self::add(items.as_ptr() as *mut T, items.len(), sys::CPUDEV_EXTENT_READ_ONLY)
    }

    /// As [`new`](Self::new), for items that kernels must write before they use them.
    pub fn undefined(items: &'a mut [T]) -> Result<Self> {
        Self::add(items.as_mut_ptr(), items.len(), sys::CPUDEV_EXTENT_UNDEFINED)
    }

    fn add(first: *mut T, length: usize, flags: sys::cpudev_extent_flags) -> Result<Self> {
        let size = length * size_of::<T>();
        let extent = sys::cpudev_extent { start: first.cast(), size, flags, reserved: 0 };
        // SAFETY: the library does not read the items.
        unsafe { call!(cpudev_extent_add(&extent)) }?;
        Ok(Self { first, length, items: PhantomData })
    }

    /// The first item, for a kernel's argument.
    pub fn as_ptr(&self) -> *mut T {
        self.first
    }

    /// Tells the checks that the host has written all of the items.
    pub fn mark_written(&self) {
        // SAFETY: a plain call.
        unsafe { sys::cpudev_extent_mark_written(self.first.cast(), self.length * size_of::<T>()) }
    }
}

impl<T> Drop for Extent<'_, T> {
    fn drop(&mut self) {
        // SAFETY: a plain call.
        unsafe { sys::cpudev_extent_remove(self.first.cast()) };
    }
}
