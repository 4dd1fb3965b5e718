//! Cutting slices into the disjoint chunks that a loop's ranges stand for.

use crate::{Error, Result, Status};
use std::ops::Range;

/// Data that a loop hands out in disjoint chunks: `&mut [T]`, `&[T]`, or a tuple of up to six
/// of these that have the same length. A chunk has the type of the whole.
pub trait Chunks: Cut {}

impl<T: Cut> Chunks for T {}

pub trait Cut: Sized {
    type Start: Copy;

    /// Where the data starts, and its length.
    fn into_parts(self) -> Result<(Self::Start, usize)>;

    /// # Safety
    /// The range lies within the data, and no item of it is in any other chunk ever made.
    unsafe fn chunk(start: Self::Start, range: Range<usize>) -> Self;
}

impl<T: Send> Cut for &mut [T] {
    type Start = *mut T;

    fn into_parts(self) -> Result<(*mut T, usize)> {
        let length = self.len();
        Ok((self.as_mut_ptr(), length))
    }

    unsafe fn chunk(start: *mut T, range: Range<usize>) -> Self {
        std::slice::from_raw_parts_mut(start.add(range.start), range.end - range.start)
    }
}

impl<T: Sync> Cut for &[T] {
    type Start = *const T;

    fn into_parts(self) -> Result<(*const T, usize)> {
        Ok((self.as_ptr(), self.len()))
    }

    unsafe fn chunk(start: *const T, range: Range<usize>) -> Self {
        std::slice::from_raw_parts(start.add(range.start), range.end - range.start)
    }
}

#[inline]
pub(crate) fn common_length<const N: usize>(lengths: [usize; N]) -> Result<usize> {
    if lengths.iter().all(|&length| length == lengths[0]) {
        Ok(lengths[0])
    } else {
        Err(Error::new(Status::INVALID_SIZE, format!("the slices differ in length: {lengths:?}")))
    }
}

macro_rules! tuples {
    ($(($($type:ident $index:tt),+))*) => {$(
        impl<$($type: Cut),+> Cut for ($($type,)+) {
            type Start = ($($type::Start,)+);

            fn into_parts(self) -> Result<(Self::Start, usize)> {
                let parts = ($(self.$index.into_parts()?,)+);
                Ok((($(parts.$index.0,)+), common_length([$(parts.$index.1),+])?))
            }

            unsafe fn chunk(start: Self::Start, range: Range<usize>) -> Self {
                ($($type::chunk(start.$index, range.clone()),)+)
            }
        }
    )*};
}

tuples! {
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}

/// Data that has been given to one loop.
pub(crate) struct Cutter<D: Cut>(D::Start);

// SAFETY: each thread gets chunks of its own, and every `Cut` is `Send`.
unsafe impl<D: Cut> Send for Cutter<D> {}
// SAFETY: as above.
unsafe impl<D: Cut> Sync for Cutter<D> {}

impl<D: Cut> Cutter<D> {
    /// Also returns the loop's count.
    pub fn new(data: D) -> Result<(Self, usize)> {
        data.into_parts().map(|(start, length)| (Self(start), length))
    }

    /// # Safety
    /// The range is one of a loop over that count, which runs only once.
    pub unsafe fn chunk(&self, range: Range<usize>) -> D {
        D::chunk(self.0, range)
    }
}
