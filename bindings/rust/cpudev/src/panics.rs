//! Carrying panics from the threads that run closures to the thread that waits.

use crate::sys;
use cpudev_kernel::private::{failure_text, panic_text};
use std::any::Any;
use std::panic::{catch_unwind, resume_unwind, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(crate) type Payload = Box<dyn Any + Send>;

/// No lock of this crate guards state that a panic could leave half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Gives the library the reason for a failure, and returns what reports one.
#[cold]
pub(crate) fn fail(message: &str) -> i32 {
    // SAFETY: the library copies the string.
    unsafe { sys::cpudev_fail(failure_text(message).as_ptr()) }
}

/// Drops a payload, whose own destructor may panic, without unwinding.
pub(crate) fn discard(payload: Payload) {
    if let Err(another) = catch_unwind(AssertUnwindSafe(|| drop(payload))) {
        std::mem::forget(another);
    }
}

/// Somewhere to keep a panic until it is resumed.
pub(crate) trait Sink: Sync {
    fn keep(&self, payload: Payload);

    /// Runs user code that C called. A panic becomes a failure.
    #[inline]
    fn guard(&self, code: impl FnOnce() -> i32) -> i32 {
        catch_unwind(AssertUnwindSafe(code)).unwrap_or_else(|payload| {
            let message = panic_text(&*payload);
            self.keep(payload);
            fail(&message)
        })
    }

    /// Runs user code that has no way to fail.
    fn guard_infallible(&self, code: impl FnOnce()) {
        if let Err(payload) = catch_unwind(AssertUnwindSafe(code)) {
            self.keep(payload);
        }
    }
}

/// The sink of a blocking call, which keeps the first panic.
impl Sink for Mutex<Option<Payload>> {
    #[cold]
    fn keep(&self, payload: Payload) {
        let mut first = lock(self);
        if first.is_none() {
            *first = Some(payload);
        } else {
            drop(first);
            discard(payload);
        }
    }
}

/// The panics of a queue's or a graph's commands that have not been resumed, oldest first.
#[derive(Debug, Default)]
pub(crate) struct Panics {
    kept: Mutex<Vec<(u64, Payload)>>,
    /// Lets waiters skip the lock until the first panic.
    was_used: AtomicBool,
    tickets_issued: AtomicU64,
}

impl Panics {
    /// Removes the chosen panics, and returns the oldest.
    #[cold]
    fn take(&self, is_chosen: impl Fn(u64) -> bool) -> Option<Payload> {
        let mut kept = lock(&self.kept);
        let (chosen, rest): (Vec<_>, _) = kept.drain(..).partition(|entry| is_chosen(entry.0));
        *kept = rest;
        drop(kept);
        let mut payloads = chosen.into_iter().map(|entry| entry.1);
        let oldest = payloads.next();
        payloads.for_each(discard);
        oldest
    }

    /// Resumes the oldest panic of any command, and forgets the rest.
    #[inline]
    pub fn resume_any(&self) {
        if self.was_used.load(Ordering::Acquire) {
            resume(self.take(|_| true));
        }
    }
}

impl Drop for Panics {
    /// A destructor that C called may hold the last reference.
    fn drop(&mut self) {
        if let Some(payload) = self.take(|_| true) {
            discard(payload);
        }
    }
}

#[inline]
pub(crate) fn resume(payload: Option<Payload>) {
    if let Some(payload) = payload {
        resume_unwind(payload);
    }
}

/// One command's claim on a [`Panics`].
#[derive(Clone, Debug)]
pub(crate) struct Ticket {
    panics: Arc<Panics>,
    number: u64,
}

impl Ticket {
    #[inline]
    pub fn new(panics: &Arc<Panics>) -> Self {
        let number = panics.tickets_issued.fetch_add(1, Ordering::Relaxed);
        Self { panics: panics.clone(), number }
    }

    #[inline]
    pub fn take(&self) -> Option<Payload> {
        let was_used = self.panics.was_used.load(Ordering::Acquire);
        was_used.then(|| self.panics.take(|number| number == self.number))?
    }
}

impl Sink for Ticket {
    #[cold]
    fn keep(&self, payload: Payload) {
        lock(&self.panics.kept).push((self.number, payload));
        self.panics.was_used.store(true, Ordering::Release);
    }
}
