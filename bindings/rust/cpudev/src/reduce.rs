//! Reductions and scans of closures. The library's accumulator is an `Option<T>`, with `None` for
//! the identity.

use crate::chunks::Cutter;
use crate::handle::sized;
use crate::panics::{discard, resume, Payload, Sink};
use crate::{Chunks, Device, Error, Result, Status};
use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem::{align_of, size_of};
use std::ops::Range;
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::sync::{Mutex, PoisonError};

struct Reduction<T, I, A, C, E> {
    identity: I,
    accumulate: A,
    /// Gets the right operand's place, from which it takes or clones.
    combine: C,
    emit: E,
    sink: Mutex<Option<Payload>>,
    accumulator: PhantomData<fn(T) -> T>,
}

impl<T, I, A, C, E> Reduction<T, I, A, C, E>
where
    T: Send,
    I: Fn() -> T + Sync,
    A: Fn(T, Range<usize>) -> T + Sync,
    C: Fn(Option<T>, &mut Option<T>) -> Option<T>,
    E: Fn(T, Range<usize>) -> T + Sync,
{
    fn new(identity: I, accumulate: A, combine: C, emit: E) -> Self {
        Self {
            identity,
            accumulate,
            combine,
            emit,
            sink: Mutex::new(None),
            accumulator: PhantomData,
        }
    }

    #[inline]
    fn run(self, device: &Device, count: usize, grain: usize, scans: bool) -> Result<T> {
        let size = u32::try_from(size_of::<Option<T>>()).ok();
        let size = size.filter(|_| align_of::<T>() <= 128).ok_or_else(|| {
            Error::new(Status::INVALID_SIZE, "the accumulator is too large or too aligned; box it")
        })?;
        let (none, mut total) = (None::<T>, None::<T>);
        let raw = sized!(cpudev_reduction {
            size,
            accumulate: Some(Self::run_accumulate),
            combine: Some(Self::run_combine),
            identity: (&none as *const Option<T>).cast(),
            destroy: std::mem::needs_drop::<T>().then_some(Self::destroy as _),
        });
        let (device, count, grain) = (device.as_raw(), count as u64, grain as u64);
        let (user, result) =
            (&self as *const Self as *mut c_void, (&mut total as *mut Option<T>).cast());
        // SAFETY: all of these outlive the call, which returns only when no function is running.
        let status = unsafe {
            if scans {
                let emit = Some(Self::run_emit as _);
                call!(cpudev_parallel_scan(device, count, grain, &raw, emit, user, result))
            } else {
                call!(cpudev_parallel_reduce(device, count, grain, &raw, user, result))
            }
        };
        resume(self.sink.into_inner().unwrap_or_else(PoisonError::into_inner));
        status.map(|()| total.unwrap_or_else(self.identity))
    }

    #[inline]
    unsafe fn update(&self, sum: *mut c_void, add: impl FnOnce(T) -> T) -> i32 {
        let sum = &mut *sum.cast::<Option<T>>();
        self.sink.guard(|| {
            *sum = Some(add(sum.take().unwrap_or_else(&self.identity)));
            0
        })
    }

    unsafe extern "C" fn run_accumulate(
        user: *mut c_void,
        begin: u64,
        end: u64,
        sum: *mut c_void,
    ) -> i32 {
        let this = &*user.cast::<Self>();
        this.update(sum, |sum| (this.accumulate)(sum, begin as usize..end as usize))
    }

    unsafe extern "C" fn run_emit(
        user: *mut c_void,
        begin: u64,
        end: u64,
        sum: *mut c_void,
    ) -> i32 {
        let this = &*user.cast::<Self>();
        this.update(sum, |sum| (this.emit)(sum, begin as usize..end as usize))
    }

    unsafe extern "C" fn run_combine(
        user: *mut c_void,
        left: *mut c_void,
        right: *mut c_void,
    ) -> i32 {
        let (this, left) = (&*user.cast::<Self>(), &mut *left.cast::<Option<T>>());
        this.sink.guard(|| {
            *left = (this.combine)(left.take(), &mut *right.cast());
            0
        })
    }

    unsafe extern "C" fn destroy(sum: *mut c_void) {
        let sum = (*sum.cast::<Option<T>>()).take();
        catch_unwind(AssertUnwindSafe(|| drop(sum))).unwrap_or_else(discard);
    }
}

fn combine_present<T>(left: Option<T>, right: Option<T>, combine: impl Fn(T, T) -> T) -> Option<T> {
    match (left, right) {
        (Some(left), Some(right)) => Some(combine(left, right)),
        (left, right) => left.or(right),
    }
}

impl Device {
    /// Reduces the items `0..count`, to the same bits on every run and for any number of threads.
    ///
    /// `accumulate` adds a block of items to what `identity` made. `combine` joins the blocks in
    /// order, so it need not be commutative. A block has `grain` items; zero suits quick ones.
    ///
    /// ```
    /// let values = vec![0.5_f32; 1000];
    /// let sum = cpudev::Device::cpu()?.parallel_reduce(
    ///     values.len(),
    ///     0,
    ///     || 0.0,
    ///     |sum, block| sum + values[block].iter().sum::<f32>(),
    ///     |left, right| left + right,
    /// )?;
    /// assert_eq!(sum, 500.0);
    /// # Ok::<(), cpudev::Error>(())
    /// ```
    #[inline]
    pub fn parallel_reduce<T: Send>(
        &self,
        count: usize,
        grain: usize,
        identity: impl Fn() -> T + Sync,
        accumulate: impl Fn(T, Range<usize>) -> T + Sync,
        combine: impl Fn(T, T) -> T,
    ) -> Result<T> {
        let combine = |left, right: &mut Option<T>| combine_present(left, right.take(), &combine);
        Reduction::new(identity, accumulate, combine, |sum, _| sum).run(self, count, grain, false)
    }

    /// Reduces `data` as [`parallel_reduce`](Self::parallel_reduce) does, and then calls `emit` with
    /// each chunk and the sum of all that comes before it. Both get the chunk's first index too.
    ///
    /// ```
    /// let mut values = vec![1; 1000];
    /// let total = cpudev::Device::cpu()?.parallel_scan(
    ///     &mut values[..],
    ///     0,
    ///     || 0,
    ///     |sum, _, chunk| sum + chunk.iter().sum::<i32>(),
    ///     |left, right| left + right,
    ///     |mut sum, _, chunk| {
    ///         for value in chunk {
    ///             sum += *value;
    ///             *value = sum;
    ///         }
    ///     },
    /// )?;
    /// assert_eq!((values[41], total), (42, 1000));
    /// # Ok::<(), cpudev::Error>(())
    /// ```
    ///
    /// # Errors
    /// `INVALID_SIZE` if the slices of a tuple differ in length.
    pub fn parallel_scan<D: Chunks, T: Clone + Send>(
        &self,
        data: D,
        grain: usize,
        identity: impl Fn() -> T + Sync,
        accumulate: impl Fn(T, usize, &D) -> T + Sync,
        combine: impl Fn(T, T) -> T,
        emit: impl Fn(T, usize, D) + Sync,
    ) -> Result<T> {
        let (cutter, count) = Cutter::new(data)?;
        let accumulate = |sum, block: Range<usize>| {
            // SAFETY: the block is this loop's. It is only lent, and ends before `emit` begins.
            accumulate(sum, block.start, &unsafe { cutter.chunk(block) })
        };
        let combine = |left, right: &mut Option<T>| combine_present(left, right.clone(), &combine);
        let emit = |sum, block: Range<usize>| {
            // SAFETY: the block is one of this loop's.
            emit(sum, block.start, unsafe { cutter.chunk(block) });
            identity()
        };
        Reduction::new(&identity, accumulate, combine, emit).run(self, count, grain, true)
    }
}
