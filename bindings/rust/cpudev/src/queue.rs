//! Queues, which run commands while the caller goes on.

use crate::device::spin_us;
use crate::handle::{sized, Handle};
use crate::{may_wait, sys, Commands, Device, QueueFlags, Result};
use std::ops::Deref;
use std::time::Duration;

/// How to make a queue. By default it is in order, without profiling.
#[derive(Clone, Copy, Debug, Default)]
pub struct QueueOptions {
    /// Options.
    pub flags: QueueFlags,
    /// The most threads that run one command. Zero, or more than the device has, means all.
    pub max_threads: u32,
    /// The longest that a thread spins for this queue's next piece of work before it sleeps.
    /// `None` takes the device's.
    pub spin: Option<Duration>,
}

impl QueueOptions {
    pub(crate) fn create(
        &self,
        device: &Device,
        record_into: sys::cpudev_graph,
    ) -> Result<Handle<sys::cpudev_queue>> {
        let options = sized!(cpudev_queue_options {
            flags: self.flags.0,
            max_threads: self.max_threads,
            spin_us: spin_us(self.spin),
            record_into,
        });
        // SAFETY: a plain call.
        unsafe { get!(cpudev_queue_create(device.as_raw(), &options)) }.map(Handle)
    }
}

/// Runs [`Commands`] that own their data. For borrowed data, open a [`scope`](Self::scope).
///
/// A clone is the same queue. Dropping one does not wait: its commands still run.
///
/// ```
/// use cpudev::{Device, Queue};
///
/// let queue = Queue::new(&Device::cpu()?)?;
/// let first = queue.parallel_for(1000, 0, |range| println!("{range:?}"))?;
/// let second = queue.after([&first]).call(|| println!("all done"))?;
/// second.wait()?;
/// # Ok::<(), cpudev::Error>(())
/// ```
#[derive(Debug)]
pub struct Queue(Commands<'static>);

impl Queue {
    /// Makes a queue that runs its commands in order.
    pub fn new(device: &Device) -> Result<Self> {
        Self::with_options(device, &QueueOptions::default())
    }

    /// Makes a queue with options.
    pub fn with_options(device: &Device, options: &QueueOptions) -> Result<Self> {
        let handle = options.create(device, Default::default())?;
        // SAFETY: the data is `'static`, and the queue does not record.
        Ok(Self(unsafe { Commands::new(handle, Default::default(), None) }))
    }

    /// Waits for every command submitted so far, and meanwhile runs them on this thread.
    ///
    /// # Errors
    /// That of the first command to fail since the last call, after which the queue stays usable.
    /// `WAIT_FORBIDDEN` inside a closure that the library runs.
    ///
    /// # Panics
    /// Resumes the oldest panic of the queue's closures that no other wait has resumed.
    #[inline]
    pub fn finish(&self) -> Result<()> {
        // SAFETY: a plain call.
        let result = unsafe { call!(cpudev_queue_finish(self.as_raw())) };
        if result.is_ok() || may_wait() {
            self.panics.resume_any();
        }
        result
    }

    /// Lends the handle, for use with the C API.
    #[inline]
    pub fn as_raw(&self) -> sys::cpudev_queue {
        self.queue.0
    }
}

impl Clone for Queue {
    fn clone(&self) -> Self {
        Self(self.after([]))
    }
}

impl Deref for Queue {
    type Target = Commands<'static>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}
