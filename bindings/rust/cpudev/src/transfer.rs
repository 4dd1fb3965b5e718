//! Copying, filling and prefetching slices on a device's cores.

use crate::chunks::common_length;
use crate::handle::sized;
use crate::{sys, Commands, Device, Error, Event, Live, Result, Status};
use std::ffi::c_void;
use std::mem::{size_of, size_of_val};

/// The items from the start of one row or slice to the start of the next. Zero means no gap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pitch {
    /// At least the width.
    pub row: usize,
    /// At least enough to pass the end of a slice's last row.
    pub slice: usize,
}

/// The shape of a rectangular copy, in items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    /// The items in a row, the rows in a slice, and the slices: 1 for a flat rectangle.
    pub size: [usize; 3],
    /// The layout of the destination.
    pub destination: Pitch,
    /// The layout of the source.
    pub source: Pitch,
}

impl Rect {
    /// The row and slice pitch in bytes, if the shape lies within `items`.
    fn fit<T>(&self, side: &str, pitch: Pitch, items: &[T]) -> Result<[usize; 2]> {
        let [width, rows, slices] = self.size;
        if self.size.contains(&0) {
            return Ok([0, 0]);
        }
        let fitting = || {
            let row = if pitch.row == 0 { width } else { pitch.row };
            let slice = if pitch.slice == 0 { row.checked_mul(rows)? } else { pitch.slice };
            let last_row =
                row.checked_mul(rows - 1)?.checked_add(slice.checked_mul(slices - 1)?)?;
            let bytes = [row.checked_mul(size_of::<T>())?, slice.checked_mul(size_of::<T>())?];
            (last_row.checked_add(width)? <= items.len()).then_some(bytes)
        };
        fitting().ok_or_else(|| {
            let (size, length) = (self.size, items.len());
            let message = format!("{size:?} items at {pitch:?} do not fit the {side}'s {length}");
            Error::new(Status::INVALID_RANGE, message)
        })
    }

    fn to_raw<T>(self, destination: &[T], source: &[T]) -> Result<sys::cpudev_rect> {
        let to = self.fit("destination", self.destination, destination)?;
        let from = self.fit("source", self.source, source)?;
        let [width, rows, slices] = if self.size.contains(&0) { [0; 3] } else { self.size };
        Ok(sized!(cpudev_rect {
            rank: 3,
            row_size: width * size_of::<T>(),
            rows,
            slices,
            destination_row_pitch: to[0],
            destination_slice_pitch: to[1],
            source_row_pitch: from[0],
            source_slice_pitch: from[1],
        }))
    }
}

/// A fill's pattern and its size. The library takes no empty one, so a byte stands in for that.
fn pattern<T>(value: &T) -> (*const c_void, usize) {
    match size_of::<T>() {
        0 => (b"\0".as_ptr().cast(), 1),
        size => ((value as *const T).cast(), size),
    }
}

fn pointers<T>(destination: &mut [T], source: &[T]) -> (*mut c_void, *const c_void) {
    (destination.as_mut_ptr().cast(), source.as_ptr().cast())
}

impl Device {
    /// Copies a slice to another of the same length.
    pub fn copy<T: Copy>(&self, destination: &mut [T], source: &[T]) -> Result<()> {
        common_length([destination.len(), source.len()])?;
        let (to, from) = pointers(destination, source);
        // SAFETY: both have that size.
        unsafe { call!(cpudev_device_copy(self.as_raw(), to, from, size_of_val(source))) }
    }

    /// Copies a rectangle or a box that starts at the first item of each slice.
    ///
    /// # Errors
    /// `INVALID_RANGE` if a pitch is too small, or the shape passes the end of a slice.
    pub fn copy_rect<T: Copy>(
        &self,
        destination: &mut [T],
        source: &[T],
        rect: Rect,
    ) -> Result<()> {
        let rect = rect.to_raw(destination, source)?;
        let (to, from) = pointers(destination, source);
        // SAFETY: the shape lies within both.
        unsafe { call!(cpudev_device_copy_rect(self.as_raw(), to, from, &rect)) }
    }

    /// Sets every item of a slice.
    pub fn fill<T: Copy>(&self, destination: &mut [T], value: T) -> Result<()> {
        // SAFETY: the slice has that many items.
        unsafe { self.fill_raw(destination.as_mut_ptr(), destination.len(), value) }
    }

    /// # Safety
    /// There is room for `length` items at `first`.
    pub(crate) unsafe fn fill_raw<T: Copy>(
        &self,
        first: *mut T,
        length: usize,
        value: T,
    ) -> Result<()> {
        let ((pattern, step), size) = (pattern(&value), length * size_of::<T>());
        call!(cpudev_device_fill(self.as_raw(), first.cast(), pattern, step, size))
    }
}

impl<'data> Commands<'data, Live> {
    /// Submits a copy, as [`Device::copy`] makes one.
    pub fn copy<T: Copy>(&self, destination: &'data mut [T], source: &'data [T]) -> Result<Event> {
        common_length([destination.len(), source.len()])?;
        let (to, from) = pointers(destination, source);
        // SAFETY: both have that size, and are borrowed until the command has run.
        unsafe { submit!(self, self.ticket(), cpudev_queue_copy(to, from, size_of_val(source))) }
    }

    /// Submits a rectangular copy, as [`Device::copy_rect`] makes one.
    pub fn copy_rect<T: Copy>(
        &self,
        destination: &'data mut [T],
        source: &'data [T],
        rect: Rect,
    ) -> Result<Event> {
        let rect = rect.to_raw(destination, source)?;
        let (to, from) = pointers(destination, source);
        // SAFETY: the shape lies within both, and they are borrowed until the command has run.
        unsafe { submit!(self, self.ticket(), cpudev_queue_copy_rect(to, from, &rect)) }
    }

    /// Submits a fill, as [`Device::fill`] makes one.
    pub fn fill<T: Copy>(&self, destination: &'data mut [T], value: T) -> Result<Event> {
        let ((pattern, step), size) = (pattern(&value), size_of_val(destination));
        let to = destination.as_mut_ptr().cast();
        // SAFETY: the pattern is copied, and the slice is borrowed until the command has run.
        unsafe { submit!(self, self.ticket(), cpudev_queue_fill(to, pattern, step, size)) }
    }
}

impl<Mode> Commands<'_, Mode> {
    /// Submits a hint that draws `items` into the caches of the queue's cores, a share to each.
    pub fn prefetch<T>(&self, items: &[T]) -> Result<Event> {
        let (address, size) = (items.as_ptr().cast(), size_of_val(items));
        // SAFETY: a prefetch never faults, even if the memory has gone.
        unsafe { submit!(self, self.ticket(), cpudev_queue_prefetch(address, size)) }
    }
}
