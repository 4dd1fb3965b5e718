//! A launch as one call of a kernel sees it.

use cpudev_sys::cpudev_kernel_state;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

/// The most items in a span, limited so that cancellation takes effect soon.
const SPAN_ITEMS: u64 = 1 << 16;

/// One call of a kernel: a run of consecutive work-groups.
///
/// Axis 0 varies fastest. Axes beyond the rank have size 1 and offset 0.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub(crate) state: &'a cpudev_kernel_state,
    first_group: u64,
    end_group: u64,
}

/// A work-group, or a span of them side by side on axis 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    id: [u64; 3],
    items: [Range<u64>; 3],
}

impl Group {
    /// Its place among the launch's groups; of a span, the first one's.
    #[inline]
    pub fn id(&self) -> [u64; 3] {
        self.id
    }

    /// The ids of its items on axis 0, 1 or 2. They include the launch's offset.
    #[inline]
    pub fn items(&self, axis: usize) -> Range<u64> {
        self.items[axis].clone()
    }
}

impl<'a> Call<'a> {
    /// Wraps the arguments of an entry that is written by hand.
    ///
    /// # Safety
    /// They are what the library passed to an entry that has not returned.
    #[inline]
    pub unsafe fn from_raw(
        state: &'a cpudev_kernel_state,
        first_group: u64,
        end_group: u64,
    ) -> Self {
        Self { state, first_group, end_group }
    }

    /// This call's groups. They end early if the launch is cancelled.
    #[inline]
    pub fn groups(self) -> impl Iterator<Item = Group> + 'a {
        self.walk(1)
    }

    /// As [`groups`](Self::groups), but joined along axis 0, so that small ones make one long loop.
    #[inline]
    pub fn spans(self) -> impl Iterator<Item = Group> + 'a {
        let items: u64 = self.state.local_size.iter().product();
        self.walk((SPAN_ITEMS / items).max(1))
    }

    #[inline]
    fn walk(self, most_joined: u64) -> impl Iterator<Item = Group> + 'a {
        let (state, mut next) = (self.state, self.first_group);
        std::iter::from_fn(move || {
            if next == self.end_group || self.is_cancelled() {
                return None;
            }
            let [columns, rows, _] = state.group_count;
            // A 1-D launch needs no division.
            let id = if next < columns {
                [next, 0, 0]
            } else {
                [next % columns, next / columns % rows, next / columns / rows]
            };
            let joined = most_joined.min(columns - id[0]).min(self.end_group - next);
            next += joined;
            let items = |axis: usize, groups: u64| {
                let start = id[axis] * state.local_size[axis];
                let count = (groups * state.local_size[axis]).min(state.global_size[axis] - start);
                let begin = state.global_offset[axis] + start;
                begin..begin + count
            };
            Some(Group { id, items: [items(0, joined), items(1, 1), items(2, 1)] })
        })
    }

    /// Whether the launch was cancelled. A long loop within one item may poll this, and return.
    #[inline]
    pub fn is_cancelled(self) -> bool {
        // SAFETY: the flag outlives the call, and is only ever accessed atomically.
        unsafe { &*self.state.cancelled.cast::<AtomicU32>() }.load(Ordering::Relaxed) != 0
    }

    /// The number of axes, 1 to 3.
    pub fn rank(self) -> usize {
        self.state.rank as usize
    }

    /// The id of the launch's first work-item.
    pub fn global_offset(self) -> [u64; 3] {
        self.state.global_offset
    }

    /// The work-items in the launch.
    pub fn global_size(self) -> [u64; 3] {
        self.state.global_size
    }

    /// The work-items in a whole group. Edge groups may have fewer.
    pub fn group_size(self) -> [u64; 3] {
        self.state.local_size
    }

    /// The groups in the launch, partial ones included.
    pub fn group_count(self) -> [u64; 3] {
        self.state.group_count
    }

    /// Below the device's compute units, and unique among the launch's running calls.
    pub fn worker_index(self) -> usize {
        self.state.worker_index as usize
    }

    /// This call's own uninitialised scratch, aligned to 128 bytes: what the kernel's
    /// [`Needs`](crate::Needs) and the launch ask for together.
    pub fn local_memory(self) -> *mut [u8] {
        let size = self.state.local_memory_size as usize;
        std::ptr::slice_from_raw_parts_mut(self.state.local_memory.cast(), size)
    }

    /// Writes to the host's standard output, in one piece.
    pub fn print(self, text: &str) {
        // SAFETY: the services are never null, and read only the bytes that they are given.
        unsafe {
            if let Some(print) = (*self.state.services).print {
                print(text.as_ptr().cast(), text.len());
            }
        }
    }
}
