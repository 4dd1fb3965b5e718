//! Closures as the C API takes them: a function, user data and a destructor.
//!
//! The scheduler remembers how long a function takes by its address, so each type of closure gets
//! a function of its own. A body returns zero, or what [`fail`] returned.

use crate::handle::{sized, Handle};
use crate::panics::{fail, Sink, Ticket};
use crate::{sys, Group, Result};
use cpudev_kernel::Call;
use std::ffi::c_void;
use std::fmt::Display;
use std::ops::Range;

pub(crate) struct Job<F, S> {
    pub body: F,
    pub sink: S,
}

/// What a body returns for a closure's result.
#[inline]
pub(crate) fn code_of(result: Result<(), impl Display>) -> i32 {
    result.map_or_else(|error| fail(&error.to_string()), |()| 0)
}

impl<F, S> Job<F, S> {
    pub fn as_user(&self) -> *mut c_void {
        self as *const Self as *mut c_void
    }
}

impl<F: Fn(Range<usize>) -> i32 + Sync, S: Sink> Job<F, S> {
    /// The function takes this job as its user data.
    pub fn range_fn(&self) -> sys::cpudev_range_fn {
        Some(Self::run_range)
    }

    unsafe extern "C" fn run_range(user: *mut c_void, begin: u64, end: u64) -> i32 {
        let job = &*user.cast::<Self>();
        job.sink.guard(|| (job.body)(begin as usize..end as usize))
    }
}

impl<F: Fn() -> i32 + Sync, S: Sink> Job<F, S> {
    /// The function takes this job as its user data.
    pub fn host_fn(&self) -> sys::cpudev_host_fn {
        Some(Self::run_once)
    }

    unsafe extern "C" fn run_once(user: *mut c_void) -> i32 {
        let job = &*user.cast::<Self>();
        job.sink.guard(&job.body)
    }
}

impl<F: Fn(Group) + Sync, S: Sink> Job<F, S> {
    /// Makes a kernel that runs the job at `user`, and does not own it.
    pub fn kernel(user: *const Self) -> Result<Handle<sys::cpudev_kernel>> {
        let name = b"closure\0".as_ptr().cast();
        let desc = sized!(cpudev_kernel_desc { name, entry: Some(Self::run_groups) });
        // SAFETY: the library copies the description, and only a launch reads `user`.
        unsafe { get!(cpudev_kernel_create(&desc, user as *mut c_void, None)) }.map(Handle)
    }

    unsafe extern "C" fn run_groups(
        state: *const sys::cpudev_kernel_state,
        first: u64,
        end: u64,
    ) -> i32 {
        let job = &*(*state).user.cast::<Self>();
        job.sink.guard(|| {
            Call::from_raw(&*state, first, end).groups().for_each(&job.body);
            0
        })
    }
}

impl<F: Send> Job<F, Ticket> {
    /// Moves the job to the heap. The destructor must be called on the pointer, once.
    pub fn into_user(self) -> (*mut Self, sys::cpudev_destructor_fn) {
        (Box::into_raw(Box::new(self)), Some(Self::destroy))
    }

    unsafe extern "C" fn destroy(user: *mut c_void) {
        let Self { body, sink } = *Box::from_raw(user.cast::<Self>());
        sink.guard_infallible(|| drop(body));
    }
}
