//! Tests of the public API, in one program so that they link once.

mod builds;
mod coverage;
mod devices;
mod futures;
mod kernels;
mod lifetimes;
mod loops;
mod memory;
mod panics;
mod queues;
mod reductions;

use cpudev::{Device, Queue, Result, Status};
use std::panic::{catch_unwind, AssertUnwindSafe};

fn device() -> Device {
    Device::cpu().unwrap()
}

fn queue() -> Queue {
    Queue::new(&device()).unwrap()
}

#[track_caller]
fn assert_fails<T>(result: Result<T>, status: Status, text: &str) {
    let error = result.map(drop).expect_err("it succeeded");
    assert_eq!(error.status(), status, "{error}");
    assert!(error.message().contains(text), "{error:?} lacks {text:?}");
}

/// The payload with which `code` panics.
#[track_caller]
fn panic_of<P: 'static, T>(code: impl FnOnce() -> T) -> P {
    let payload = catch_unwind(AssertUnwindSafe(code)).map(drop).expect_err("it did not panic");
    *payload.downcast().expect("the payload has another type")
}
