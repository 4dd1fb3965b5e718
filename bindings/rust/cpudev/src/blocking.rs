//! Running closures on a device, and returning when they are done.

use crate::chunks::Cutter;
use crate::job::Job;
use crate::panics::{lock, resume, Payload};
use crate::{sys, Chunks, Device, Error, Grid, Group, Launch, Result};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

type BlockingJob<F> = Job<F, Mutex<Option<Payload>>>;

#[inline]
fn run<F>(body: F, launch: impl FnOnce(&BlockingJob<F>) -> Result<()>) -> Result<()> {
    let job = Job { body, sink: Mutex::new(None) };
    let result = launch(&job);
    resume(job.sink.into_inner().unwrap_or_else(PoisonError::into_inner));
    result
}

/// These run on the calling thread too, and may be nested. A panic resumes in the caller once every
/// thread has stopped.
impl Device {
    #[inline]
    fn run_loop(
        &self,
        count: usize,
        grain: usize,
        body: impl Fn(Range<usize>) -> i32 + Sync,
    ) -> Result<()> {
        let (count, grain) = (count as u64, grain as u64);
        // SAFETY: the job outlives the call, which returns only when no range is running.
        run(body, |job| unsafe {
            call!(cpudev_parallel_for(self.as_raw(), count, grain, job.range_fn(), job.as_user()))
        })
    }

    /// Calls `body` on ranges that cover `0..count` exactly once, in any order and at the same time.
    ///
    /// Every range starts on a multiple of `grain`; zero lets the library choose. A loop that is
    /// too short to gain from more cores stays on the calling thread, and needs no hint for that.
    #[inline]
    pub fn parallel_for<F>(&self, count: usize, grain: usize, body: F) -> Result<()>
    where
        F: Fn(Range<usize>) + Sync,
    {
        self.run_loop(count, grain, move |range| {
            body(range);
            0
        })
    }

    /// As [`parallel_for`](Self::parallel_for), but an error stops the loop, and the first one is
    /// returned.
    pub fn try_parallel_for<F, E>(&self, count: usize, grain: usize, body: F) -> Result<(), E>
    where
        F: Fn(Range<usize>) -> Result<(), E> + Sync,
        E: From<Error> + Send,
    {
        let first_error = Mutex::new(None);
        let result = self.run_loop(count, grain, |range| match body(range) {
            Ok(()) => 0,
            Err(error) => {
                lock(&first_error).get_or_insert(error);
                1
            }
        });
        result.map_err(|failure| lock(&first_error).take().unwrap_or_else(|| failure.into()))
    }

    /// Calls `body` on disjoint chunks that cover `data`, each with the index of its first item.
    ///
    /// The library sizes the chunks. Each starts on a multiple of `grain`, such as the length of a
    /// row; zero lets the library choose that too.
    ///
    /// ```
    /// let mut squares = vec![0; 1000];
    /// cpudev::Device::cpu()?.for_each_chunk(&mut squares[..], 0, |start, chunk| {
    ///     for (i, square) in (start..).zip(chunk) {
    ///         *square = i * i;
    ///     }
    /// })?;
    /// assert_eq!(squares[999], 998_001);
    /// # Ok::<(), cpudev::Error>(())
    /// ```
    ///
    /// # Errors
    /// `INVALID_SIZE` if the slices of a tuple differ in length.
    #[inline]
    pub fn for_each_chunk<D, F>(&self, data: D, grain: usize, body: F) -> Result<()>
    where
        D: Chunks,
        F: Fn(usize, D) + Sync,
    {
        let (cutter, count) = Cutter::new(data)?;
        self.parallel_for(count, grain, move |range| {
            // SAFETY: the range is one of this loop's.
            body(range.start, unsafe { cutter.chunk(range) })
        })
    }

    /// As [`for_each_chunk`](Self::for_each_chunk), but an error stops the loop, and the first one
    /// is returned.
    pub fn try_for_each_chunk<D, F, E>(&self, data: D, grain: usize, body: F) -> Result<(), E>
    where
        D: Chunks,
        F: Fn(usize, D) -> Result<(), E> + Sync,
        E: From<Error> + Send,
    {
        let (cutter, count) = Cutter::new(data)?;
        // SAFETY: the range is one of this loop's.
        let body = move |range: Range<usize>| body(range.start, unsafe { cutter.chunk(range) });
        self.try_parallel_for(count, grain, body)
    }

    /// Calls `body` on each work-group of a grid of up to three axes.
    pub fn for_each_group<F>(&self, grid: impl Into<Grid>, body: F) -> Result<()>
    where
        F: Fn(Group) + Sync,
    {
        run(body, |job| {
            let kernel = Job::kernel(job)?;
            let launch = Launch::new(grid).to_raw(kernel.0);
            // SAFETY: the job outlives the call, which returns only when no group is running.
            unsafe { call!(cpudev_device_launch(self.as_raw(), &launch)) }
        })
    }
}

/// Inside a loop's closure, an index for per-thread scratch; elsewhere 0.
///
/// It is below the device's compute units, and no other running call of the same loop has it.
#[inline]
pub fn worker_index() -> usize {
    // SAFETY: a plain call.
    unsafe { sys::cpudev_worker_index() as usize }
}
