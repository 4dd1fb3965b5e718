//! The shape of a launch, and launching compiled kernels.

use crate::arguments::with_packed;
use crate::handle::sized;
use crate::job::Job;
use crate::{sys, Arguments, Commands, Device, Event, Kernel, Result};

/// The work-items of a launch, on up to three axes. Axis 0 varies fastest.
///
/// A number or an array of sizes converts to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    rank: u32,
    size: [u64; 3],
    offset: [u64; 3],
    group_size: [u64; 3],
}

/// Axes past the third are dropped: the library refuses the rank.
#[inline]
fn axes<const N: usize>(values: [usize; N], missing: u64) -> [u64; 3] {
    [0, 1, 2].map(|axis| values.get(axis).map_or(missing, |&value| value as u64))
}

impl Grid {
    /// A grid with this many work-items on each axis.
    #[inline]
    pub fn new<const N: usize>(size: [usize; N]) -> Self {
        Self { rank: N as u32, size: axes(size, 1), offset: [0; 3], group_size: [0; 3] }
    }

    /// Sets the id of the first work-item.
    #[must_use]
    pub fn offset<const N: usize>(self, offset: [usize; N]) -> Self {
        Self { offset: axes(offset, 0), ..self }
    }

    /// Sets the work-items of one group. They need not divide the grid: edge groups are then
    /// partial. By default it is the kernel's required size, or else the library's choice.
    #[must_use]
    pub fn group_size<const N: usize>(self, group_size: [usize; N]) -> Self {
        Self { group_size: axes(group_size, 1), ..self }
    }
}

impl From<usize> for Grid {
    #[inline]
    fn from(size: usize) -> Self {
        Self::new([size])
    }
}

impl<const N: usize> From<[usize; N]> for Grid {
    #[inline]
    fn from(size: [usize; N]) -> Self {
        Self::new(size)
    }
}

/// A grid, and the options of a compiled kernel's launch. Whatever makes a [`Grid`] converts to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Launch {
    grid: Grid,
    local_memory_size: u64,
    flags: sys::cpudev_launch_flags,
}

impl Launch {
    /// A launch without options.
    #[inline]
    pub fn new(grid: impl Into<Grid>) -> Self {
        Self { grid: grid.into(), local_memory_size: 0, flags: 0 }
    }

    /// Gives each group this much local memory beyond what the kernel declares.
    #[must_use]
    pub fn local_memory(self, bytes: usize) -> Self {
        Self { local_memory_size: bytes as u64, ..self }
    }

    /// Treats subnormal inputs and results as zero. Rust code must not run in that mode.
    #[must_use]
    pub fn flush_to_zero(self) -> Self {
        Self { flags: self.flags | sys::CPUDEV_LAUNCH_FLUSH_TO_ZERO, ..self }
    }

    /// Allows no partial group, so that a chosen group size divides the grid.
    #[must_use]
    pub fn whole_groups(self) -> Self {
        Self { flags: self.flags | sys::CPUDEV_LAUNCH_WHOLE_GROUPS, ..self }
    }

    #[inline]
    pub(crate) fn to_raw(self, kernel: sys::cpudev_kernel) -> sys::cpudev_launch {
        sized!(cpudev_launch {
            kernel,
            rank: self.grid.rank,
            global_size: self.grid.size,
            global_offset: self.grid.offset,
            local_size: self.grid.group_size,
            local_memory_size: self.local_memory_size,
            flags: self.flags,
        })
    }

    #[inline]
    fn with_arguments<R>(
        self,
        kernel: &Kernel,
        arguments: &mut impl Arguments,
        launch: impl FnOnce(&mut sys::cpudev_launch) -> Result<R>,
    ) -> Result<R> {
        with_packed(kernel, arguments, |packed| {
            let mut raw = self.to_raw(kernel.as_raw());
            raw.packed_arguments = packed.as_ptr().cast();
            raw.packed_size = packed.len() as u32;
            launch(&mut raw)
        })
    }
}

impl<G: Into<Grid>> From<G> for Launch {
    #[inline]
    fn from(grid: G) -> Self {
        Self::new(grid)
    }
}

impl Device {
    /// Runs a compiled kernel, and returns when it is done. The calling thread takes part.
    ///
    /// ```no_run
    /// use cpudev::{Device, Program};
    ///
    /// let device = Device::cpu()?;
    /// let (x, mut y) = (vec![1.0_f32; 1000], vec![2.0_f32; 1000]);
    /// // SAFETY: we built this library.
    /// let saxpy = unsafe { Program::load_variants(&device, "lib/kernels") }?.kernel("saxpy")?;
    /// // SAFETY: item i reads x[i] and changes y[i].
    /// unsafe { device.launch(&saxpy, y.len(), (3.0_f32, &x, &mut y)) }?;
    /// # Ok::<(), cpudev::Error>(())
    /// ```
    ///
    /// # Safety
    /// On this grid and with these arguments, the kernel stays within their memory, writes only
    /// valid values and only where it may, and has no data race.
    ///
    /// # Errors
    /// `INVALID_ARGUMENTS`, naming the parameter, if their number, a type or a size is wrong.
    /// `INVALID_RANGE`, `INVALID_GROUP_SIZE` or `LIMIT_EXCEEDED` if the grid is.
    /// `KERNEL_FAILED` with the kernel's own message.
    #[inline]
    pub unsafe fn launch(
        &self,
        kernel: &Kernel,
        launch: impl Into<Launch>,
        mut arguments: impl Arguments,
    ) -> Result<()> {
        let run = |raw: &mut _| call!(cpudev_device_launch(self.as_raw(), raw));
        launch.into().with_arguments(kernel, &mut arguments, run)
    }
}

impl<'data, Mode> Commands<'data, Mode> {
    /// Submits a launch of a compiled kernel. It is checked as [`Device::launch`] checks one.
    ///
    /// # Safety
    /// As for [`Device::launch`], whenever the command runs. Memory behind a raw pointer must last
    /// until then.
    #[inline]
    pub unsafe fn launch(
        &self,
        kernel: &Kernel,
        launch: impl Into<Launch>,
        mut arguments: impl Arguments + 'data,
    ) -> Result<Event> {
        let run = |raw: &mut _| submit!(self, self.ticket(), cpudev_queue_launch(raw));
        launch.into().with_arguments(kernel, &mut arguments, run)
    }

    /// As [`launch`](Self::launch), and drops `owner` once the kernel has stopped or is refused.
    ///
    /// # Safety
    /// As for [`launch`](Self::launch). This moves `owner`, so what the arguments point to must lie
    /// behind a pointer in it, as in a `Vec` or an `Arc`.
    pub unsafe fn launch_keeping(
        &self,
        kernel: &Kernel,
        launch: impl Into<Launch>,
        mut arguments: impl Arguments + 'data,
        owner: impl Send + 'data,
    ) -> Result<Event> {
        launch.into().with_arguments(kernel, &mut arguments, |raw| {
            let ticket = self.ticket();
            let (user, destroy) = Job { body: owner, sink: ticket.clone() }.into_user();
            (raw.keep_alive, raw.destroy) = (user.cast(), destroy);
            submit!(self, ticket, cpudev_queue_launch(raw))
        })
    }
}
