//! Data that a command owns for a while, and then gives back.

use crate::{Error, Event, Result, Status};
use std::fmt;
use std::future::Future;
use std::pin::Pin;
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll};

/// Data that a command is working on. As a [`Future`], it has the result of [`wait`](Self::wait).
#[must_use = "this gives the data back"]
pub struct Pending<D> {
    event: Event,
    /// The command shares this until it has stopped. The data must not be accessed before then.
    data: Option<Arc<Mutex<D>>>,
}

impl<D> Pending<D> {
    pub(crate) fn new(event: Event, data: Arc<Mutex<D>>) -> Self {
        Self { event, data: Some(data) }
    }

    /// The command's event.
    pub fn event(&self) -> &Event {
        &self.event
    }

    /// Waits as [`Event::wait`] does, and gives the data back.
    ///
    /// An error drops the data. To keep it, wait for the [`event`](Self::event) and then use
    /// [`try_take`](Self::try_take).
    pub fn wait(mut self) -> Result<D> {
        self.event.wait()?;
        self.take()
    }

    /// Takes the data if the command has stopped, whatever its result.
    pub fn try_take(&mut self) -> Option<D> {
        let data = Arc::try_unwrap(self.data.take()?).map_err(|shared| self.data = Some(shared));
        Some(data.ok()?.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    fn take(&mut self) -> Result<D> {
        let gone = || Error::new(Status::INVALID_OPERATION, "the data has been taken already");
        self.try_take().ok_or_else(gone)
    }
}

impl<D> Future for Pending<D> {
    type Output = Result<D>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Result<D>> {
        Pin::new(&mut self.event).poll(context).map(|result| result.and_then(|()| self.take()))
    }
}

impl<D> fmt::Debug for Pending<D> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Pending").field("event", &self.event).finish_non_exhaustive()
    }
}
