//! Submitting closures and markers, to a queue, in a scope or into a graph.

use crate::chunks::Cutter;
use crate::error::count_of;
use crate::handle::Handle;
use crate::job::{code_of, Job};
use crate::panics::{lock, Panics, Ticket};
use crate::{sys, Chunks, Event, Grid, Group, Launch, Pending, Result};
use std::convert::Infallible;
use std::fmt::Display;
use std::marker::PhantomData;
use std::ops::{DerefMut, Range};
use std::sync::{Arc, Mutex};

/// Calls one of the C functions that take a queue first, and a wait list and an event last.
macro_rules! submit {
    ($commands:expr, $ticket:expr, $function:ident($($argument:expr),*)) => {
        $commands.submit($ticket, |queue, wait_count, wait_list| {
            get!($function(queue, $($argument,)* wait_count, wait_list))
        })
    };
}

/// Marks [`Commands`] that run once.
#[derive(Debug)]
pub enum Live {}

/// Marks [`Commands`] that are recorded into a [`Graph`](crate::Graph), to run any number of times.
#[derive(Debug)]
pub enum Recorded {}

/// The commands that a [`Queue`](crate::Queue), a [`Scope`](crate::Scope) and a
/// [`Graph`](crate::Graph)'s recorder take. What they borrow must live for `'data`.
///
/// Each call returns without waiting, and its command runs whether or not the event is kept.
/// Commands must not block until other commands have run.
#[derive(Debug)]
pub struct Commands<'data, Mode = Live> {
    pub(crate) queue: Handle<sys::cpudev_queue>,
    pub(crate) panics: Arc<Panics>,
    /// All the commands of a graph share one.
    pub(crate) shared_ticket: Option<Ticket>,
    /// The events that a scope has to wait for.
    scope: Option<Arc<Mutex<Vec<Event>>>>,
    wait_list: Vec<Event>,
    /// Invariant: if `'data` could shrink, a queue would take borrowed data.
    marker: PhantomData<(&'data mut &'data (), Mode)>,
}

impl<'data, Mode> Commands<'data, Mode> {
    /// # Safety
    /// `'data` is `'static`, or whoever holds `scope` waits for its events before `'data` ends. A
    /// queue that records has the mode `Recorded`.
    pub(crate) unsafe fn new(
        queue: Handle<sys::cpudev_queue>,
        panics: Arc<Panics>,
        scope: Option<Arc<Mutex<Vec<Event>>>>,
    ) -> Self {
        Self { queue, panics, shared_ticket: None, scope, wait_list: vec![], marker: PhantomData }
    }

    #[inline]
    pub(crate) fn ticket(&self) -> Ticket {
        self.shared_ticket.clone().unwrap_or_else(|| Ticket::new(&self.panics))
    }

    #[inline]
    pub(crate) fn submit(
        &self,
        ticket: Ticket,
        call: impl FnOnce(sys::cpudev_queue, u32, *const sys::cpudev_event) -> Result<sys::cpudev_event>,
    ) -> Result<Event> {
        let wait_list: Vec<_> = self.wait_list.iter().map(Event::as_raw).collect();
        let raw = call(self.queue.0, count_of("events", &wait_list)?, wait_list.as_ptr())?;
        let event = Event::new(Handle(raw), ticket);
        if let Some(events) = &self.scope {
            lock(events).push(event.clone());
        }
        Ok(event)
    }

    /// Commands that start only once `events`, from any queues, are complete. If one of those
    /// failed, they fail with `DEPENDENCY_FAILED` and do not run.
    ///
    /// A queue's own order only says when a command runs: failure passes along these lists alone.
    #[must_use]
    pub fn after<'a>(&self, events: impl IntoIterator<Item = &'a Event>) -> Self {
        Self {
            queue: self.queue.clone(),
            panics: self.panics.clone(),
            shared_ticket: self.shared_ticket.clone(),
            scope: self.scope.clone(),
            wait_list: self.wait_list.iter().cloned().chain(events.into_iter().cloned()).collect(),
            marker: PhantomData,
        }
    }

    /// Submits a loop, as [`Device::parallel_for`](crate::Device::parallel_for) runs one.
    pub fn parallel_for<F>(&self, count: usize, grain: usize, body: F) -> Result<Event>
    where
        F: Fn(Range<usize>) + Send + Sync + 'data,
    {
        self.try_parallel_for(count, grain, move |range| {
            body(range);
            Ok::<(), Infallible>(())
        })
    }

    /// Submits a loop that an error stops. The command then fails with that error's text.
    pub fn try_parallel_for<F, E>(&self, count: usize, grain: usize, body: F) -> Result<Event>
    where
        F: Fn(Range<usize>) -> Result<(), E> + Send + Sync + 'data,
        E: Display,
    {
        let (count, grain, ticket) = (count as u64, grain as u64, self.ticket());
        let job = Job { body: move |range| code_of(body(range)), sink: ticket.clone() };
        let (function, (user, destroy)) = (job.range_fn(), job.into_user());
        // SAFETY: the library owns the job from here on, and is done with it within `'data`.
        unsafe {
            submit!(
                self,
                ticket,
                cpudev_queue_parallel_for(count, grain, function, user.cast(), destroy)
            )
        }
    }

    /// Submits a closure for each work-group of a grid of up to three axes.
    pub fn for_each_group<F>(&self, grid: impl Into<Grid>, body: F) -> Result<Event>
    where
        F: Fn(Group) + Send + Sync + 'data,
    {
        let (launch, ticket) = (Launch::new(grid), self.ticket());
        let (user, destroy) = Job { body, sink: ticket.clone() }.into_user();
        let kernel = Job::kernel(user).map_err(|error| {
            // SAFETY: nothing else has the job.
            drop(unsafe { Box::from_raw(user) });
            error
        })?;
        let launch =
            sys::cpudev_launch { keep_alive: user.cast(), destroy, ..launch.to_raw(kernel.0) };
        // SAFETY: the launch owns the job from here on, and is done with it within `'data`.
        unsafe { submit!(self, ticket, cpudev_queue_launch(&launch)) }
    }

    fn submit_call(&self, body: impl Fn() -> i32 + Send + Sync + 'data) -> Result<Event> {
        let ticket = self.ticket();
        let job = Job { body, sink: ticket.clone() };
        let (function, (user, destroy)) = (job.host_fn(), job.into_user());
        // SAFETY: the library owns the job from here on, and is done with it within `'data`.
        unsafe { submit!(self, ticket, cpudev_queue_call(function, user.cast(), destroy)) }
    }

    /// Submits a command that does nothing, to join events into one. Without
    /// [`after`](Self::after) it follows every earlier command of the queue.
    pub fn marker(&self) -> Result<Event> {
        // SAFETY: a plain call.
        unsafe { submit!(self, self.ticket(), cpudev_queue_marker()) }
    }

    /// Submits a marker that every later command of the queue follows.
    pub fn barrier(&self) -> Result<Event> {
        // SAFETY: a plain call.
        unsafe { submit!(self, self.ticket(), cpudev_queue_barrier()) }
    }
}

impl<'data> Commands<'data, Live> {
    /// Submits one call of `body`, on any thread.
    pub fn call(&self, body: impl FnOnce() + Send + 'data) -> Result<Event> {
        self.try_call(move || {
            body();
            Ok::<(), Infallible>(())
        })
    }

    /// Submits one call of `body`, whose error fails the command with its text.
    pub fn try_call<E: Display>(
        &self,
        body: impl FnOnce() -> Result<(), E> + Send + 'data,
    ) -> Result<Event> {
        let body = Mutex::new(Some(body));
        self.submit_call(move || lock(&body).take().map_or(0, |body| code_of(body())))
    }

    /// Submits a loop over chunks, as [`Device::for_each_chunk`](crate::Device::for_each_chunk)
    /// runs one. In a [`Scope`](crate::Scope) the data may be borrowed.
    pub fn for_each_chunk<D, F>(&self, data: D, grain: usize, body: F) -> Result<Event>
    where
        D: Chunks + 'data,
        F: Fn(usize, D) + Send + Sync + 'data,
    {
        let (cutter, count) = Cutter::new(data)?;
        self.parallel_for(count, grain, move |range| {
            // SAFETY: the range is one of this loop's, and a live command runs once.
            body(range.start, unsafe { cutter.chunk(range) })
        })
    }

    /// Submits a loop over the chunks of a `Vec`, a [`Buffer`](crate::Buffer) or the like, which the
    /// result gives back. The result may be dropped or forgotten at any time.
    ///
    /// ```
    /// async fn double(queue: &cpudev::Queue, numbers: Vec<u32>) -> cpudev::Result<Vec<u32>> {
    ///     let body = |_, chunk: &mut [u32]| chunk.iter_mut().for_each(|number| *number *= 2);
    ///     queue.for_each_chunk_owned(numbers, 0, body)?.await
    /// }
    /// ```
    pub fn for_each_chunk_owned<D, T, F>(
        &self,
        data: D,
        grain: usize,
        body: F,
    ) -> Result<Pending<D>>
    where
        D: DerefMut<Target = [T]> + Send + 'data,
        T: Send + 'data,
        F: Fn(usize, &mut [T]) + Send + Sync + 'data,
    {
        // The data never moves within the `Arc`, and is not touched while the command shares that.
        let home = Arc::new(Mutex::new(data));
        let items: *mut [T] = lock(&home).deref_mut().deref_mut();
        let lease = home.clone();
        // SAFETY: the closure keeps the data alive, and lends out each chunk only for one call.
        let event = self.for_each_chunk(unsafe { &mut *items }, grain, move |start, chunk| {
            let _ = &lease;
            body(start, chunk);
        })?;
        Ok(Pending::new(event, home))
    }
}

impl Commands<'static, Recorded> {
    /// Records one call of `body` for each replay. Replays may overlap.
    pub fn call(&self, body: impl Fn() + Send + Sync + 'static) -> Result<Event> {
        self.submit_call(move || {
            body();
            0
        })
    }

    /// Records one call of `body` for each replay, which an error fails with its text.
    pub fn try_call<E: Display>(
        &self,
        body: impl Fn() -> Result<(), E> + Send + Sync + 'static,
    ) -> Result<Event> {
        self.submit_call(move || code_of(body()))
    }
}
