//! Events: waiting for commands, by blocking or as futures.

use crate::error::copy_text;
use crate::handle::Handle;
use crate::job::Job;
use crate::panics::{lock, resume, Payload, Sink, Ticket};
use crate::{sys, Error, EventState, Result, Status};
use cpudev_kernel::private::failure_text;
use std::ffi::c_void;
use std::future::Future;
use std::os::raw::c_char;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

/// The progress and the result of one command. Dropping it does not stop the command.
///
/// It is a [`Future`] under any executor, with the result of [`wait`](Self::wait).
#[derive(Debug)]
pub struct Event {
    handle: Handle<sys::cpudev_event>,
    ticket: Ticket,
    /// Shared with a callback, from the first poll that has to wait.
    waker: Option<Arc<Mutex<Option<Waker>>>>,
}

/// When a command reached each state, on the clock of [`Device::timestamp`](crate::Device::timestamp).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Times {
    /// The submitting call was entered.
    pub queued: Duration,
    /// All that it waited for was complete.
    pub submitted: Duration,
    /// Just before its first work-group.
    pub started: Duration,
    /// Just after its last.
    pub ended: Duration,
}

/// False inside a closure, callback or destructor that the library runs, where waits are refused.
#[inline]
pub fn may_wait() -> bool {
    // SAFETY: a plain call.
    unsafe { sys::cpudev_may_wait() != 0 }
}

impl Event {
    #[inline]
    pub(crate) fn new(handle: Handle<sys::cpudev_event>, ticket: Ticket) -> Self {
        Self { handle, ticket, waker: None }
    }

    /// Adds a reference to an event that C code made.
    pub fn from_raw(raw: sys::cpudev_event) -> Result<Self> {
        Ok(Self::new(Handle::share(raw)?, Ticket::new(&Default::default())))
    }

    /// Lends the handle, for use with the C API.
    #[inline]
    pub fn as_raw(&self) -> sys::cpudev_event {
        self.handle.0
    }

    /// Waits for the command, and meanwhile runs it on this thread. On return its closure has
    /// stopped, and has been dropped.
    ///
    /// # Errors
    /// The command's, or `WAIT_FORBIDDEN` where [`may_wait`] is false.
    ///
    /// # Panics
    /// Resumes the command's panic, unless another wait has.
    #[inline]
    pub fn wait(&self) -> Result<()> {
        self.conclude(self.wait_without_resuming())
    }

    /// As [`wait`](Self::wait), but only sleeps, and fails with `TIMEOUT` after `timeout`.
    /// A timeout of zero fetches the result, and is allowed where waiting is not.
    pub fn wait_timeout(&self, timeout: Duration) -> Result<()> {
        let nanoseconds = timeout.as_nanos().try_into().unwrap_or(u64::MAX);
        // SAFETY: a plain call.
        self.conclude(unsafe { call!(cpudev_event_wait_for(self.as_raw(), nanoseconds)) })
    }

    #[inline]
    pub(crate) fn wait_without_resuming(&self) -> Result<()> {
        // SAFETY: a plain call.
        unsafe { call!(cpudev_event_wait(self.as_raw())) }
    }

    pub(crate) fn take_panic(&self) -> Option<Payload> {
        self.ticket.take()
    }

    #[inline]
    fn conclude(&self, result: Result<()>) -> Result<()> {
        let status = result.as_ref().map_err(Error::status);
        if !matches!(status, Err(Status::TIMEOUT | Status::WAIT_FORBIDDEN)) {
            resume(self.ticket.take());
        }
        result
    }

    /// How far the command has come.
    pub fn state(&self) -> Result<EventState> {
        // SAFETY: a plain call.
        unsafe { get!(cpudev_event_poll(self.as_raw())) }.map(EventState)
    }

    /// The times of the command.
    ///
    /// # Errors
    /// `INVALID_OPERATION` unless it is complete, and its queue was made with `PROFILING`.
    pub fn times(&self) -> Result<Times> {
        // SAFETY: a plain call.
        let raw: sys::cpudev_event_times = unsafe { get!(cpudev_event_get_times(self.as_raw())) }?;
        let [queued, submitted, started, ended] =
            [raw.queued, raw.submitted, raw.started, raw.ended].map(Duration::from_nanos);
        Ok(Times { queued, submitted, started, ended })
    }

    /// Asks the command to stop, without waiting. Unless it is complete, it fails with `CANCELLED`.
    pub fn cancel(&self) -> Result<()> {
        // SAFETY: a plain call.
        unsafe { call!(cpudev_event_cancel(self.as_raw())) }
    }

    /// Gives `callback` the result on the thread that completes the command, or now if it is
    /// complete. A panic in it counts as one of the command's, but does not fail that.
    pub fn on_complete<F>(&self, callback: F) -> Result<()>
    where
        F: FnOnce(Result<()>) + Send + 'static,
    {
        let (user, destroy) = Job { body: Some(callback), sink: self.ticket.clone() }.into_user();
        // SAFETY: the library owns the job from here on, and calls `notify` at most once.
        unsafe {
            call!(cpudev_event_on_complete(self.as_raw(), Some(notify::<F>), user.cast(), destroy))
        }
    }

    /// The same when the command reaches `state`, which is not `QUEUED`. If it fails or is
    /// cancelled before that, `callback` gets its error on completion.
    pub fn on_state<F>(&self, state: EventState, callback: F) -> Result<()>
    where
        F: FnOnce(Result<()>) + Send + 'static,
    {
        let (user, destroy) = Job { body: Some(callback), sink: self.ticket.clone() }.into_user();
        let (event, state) = (self.as_raw(), state.0);
        // SAFETY: as above.
        unsafe {
            call!(cpudev_event_on_state(event, state, Some(notify::<F>), user.cast(), destroy))
        }
    }

    fn wake_on_completion(&mut self, waker: &Waker) -> Result<()> {
        let waker = Some(waker.clone());
        if let Some(shared) = &self.waker {
            // The old waker is dropped after the lock.
            let _old = std::mem::replace(&mut *lock(shared), waker);
            return Ok(());
        }
        let shared = Arc::new(Mutex::new(waker));
        self.waker = Some(shared.clone());
        self.on_complete(move |_| {
            let waker = lock(&shared).take();
            waker.into_iter().for_each(Waker::wake);
        })
    }
}

unsafe extern "C" fn notify<F: FnOnce(Result<()>)>(
    user: *mut c_void,
    status: sys::cpudev_status,
    message: *const c_char,
) {
    let job = &mut *user.cast::<Job<Option<F>, Ticket>>();
    let result = match status {
        sys::CPUDEV_SUCCESS => Ok(()),
        _ => Err(Error::from_library("cpudev_event_on_complete", status, copy_text(message))),
    };
    if let Some(callback) = job.body.take() {
        job.sink.guard_infallible(|| callback(result));
    }
}

impl Clone for Event {
    fn clone(&self) -> Self {
        Self::new(self.handle.clone(), self.ticket.clone())
    }
}

impl Future for Event {
    type Output = Result<()>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Result<()>> {
        if self.state()? != EventState::COMPLETE {
            self.wake_on_completion(context.waker())?;
            // The callback may have taken an earlier waker meanwhile.
            if self.state()? != EventState::COMPLETE {
                return Poll::Pending;
            }
        }
        Poll::Ready(self.wait_timeout(Duration::ZERO))
    }
}

/// An event that completes when its owner says so. Dropping it before that cancels it.
#[derive(Debug)]
pub struct UserEvent(Event);

impl UserEvent {
    /// Makes one that is not complete.
    pub fn new() -> Result<Self> {
        // SAFETY: a plain call.
        let handle = Handle(unsafe { get!(cpudev_user_event_create()) }?);
        Ok(Self(Event::new(handle, Ticket::new(&Default::default()))))
    }

    /// The event, to wait for or to clone.
    pub fn event(&self) -> &Event {
        &self.0
    }

    /// Completes it with success.
    pub fn complete(self) -> Result<()> {
        self.signal(Status::SUCCESS, "")
    }

    /// Completes it with any status but `TIMEOUT` and `WAIT_FORBIDDEN`. `message` explains a failure.
    pub fn signal(self, status: Status, message: &str) -> Result<()> {
        let message = failure_text(message);
        // SAFETY: the library copies the string.
        unsafe { call!(cpudev_user_event_signal(self.0.as_raw(), status.0, message.as_ptr())) }
    }
}

impl Drop for UserEvent {
    fn drop(&mut self) {
        // The library would cancel only at the last reference, and clones of the event may remain.
        let _ = self.0.cancel();
    }
}
