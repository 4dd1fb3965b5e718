//! The C harness, so that every contender has the same data, compiled loop and timing.

use cpudev::sys::cpudev_launch;
use std::ffi::{c_char, c_void};

#[repr(C)]
pub struct Axpby {
    pub x: *const f32,
    pub y: *mut f32,
    pub a: f32,
    pub b: f32,
    pub count: u64,
}

#[link(name = "bench_commands", kind = "static")]
extern "C" {
    pub fn axpby_launch(data: *mut Axpby) -> *const cpudev_launch;
}

#[link(name = "bench_axpby", kind = "static")]
extern "C" {
    pub fn axpby_create(count: u64) -> *mut Axpby;
    pub fn axpby_check(data: *const Axpby, passes: u64);
    fn axpby_range(data: *const Axpby, begin: u64, end: u64) -> i32;
}

#[link(name = "bench_sum", kind = "static")]
extern "C" {
    pub fn sum_create(count: u64) -> *const f32;
    pub fn sum_check(sum: f32, count: u64);
    fn sum_floats(values: *const f32, count: u64) -> f32;
}

#[link(name = "bench_harness", kind = "static")]
extern "C" {
    fn bench_time(
        metric: *const c_char,
        work: unsafe extern "C" fn(*mut c_void, u64),
        context: *mut c_void,
    ) -> u64;
}

/// `y = x + y`, by the harness's loop.
pub fn axpby(y: &mut [f32], x: &[f32]) {
    let count = y.len().min(x.len()) as u64;
    let chunk = Axpby { x: x.as_ptr(), y: y.as_mut_ptr(), a: 1.0, b: 1.0, count };
    // SAFETY: both slices have that many items.
    unsafe { axpby_range(&chunk, 0, count) };
}

/// By the harness's loop.
pub fn sum(values: &[f32]) -> f32 {
    // SAFETY: the slice has that many items.
    unsafe { sum_floats(values.as_ptr(), values.len() as u64) }
}

/// Times `work`, prints the samples, and returns how often it ran.
pub fn time<F: FnMut()>(mut work: F) -> u64 {
    unsafe extern "C" fn repeat<F: FnMut()>(work: *mut c_void, repeats: u64) {
        let work = &mut *work.cast::<F>();
        (0..repeats).for_each(|_| work());
    }
    // SAFETY: the closure outlives the call, which uses it on this thread alone.
    unsafe { bench_time(c"time".as_ptr(), repeat::<F>, (&raw mut work).cast()) }
}
