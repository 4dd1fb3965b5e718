//! Commands that borrow, within a closure that waits for them.

use crate::panics::{discard, lock, Payload};
use crate::{may_wait, Commands, Error, Event, Queue, Result, Status};
use std::marker::PhantomData;
use std::ops::Deref;
use std::panic::{catch_unwind, resume_unwind, AssertUnwindSafe};
use std::sync::{Arc, Mutex};

/// Takes [`Commands`] that borrow from outside it. See [`Queue::scope`].
///
/// The lifetimes are those of [`std::thread::Scope`].
#[derive(Debug)]
pub struct Scope<'scope, 'env: 'scope> {
    commands: Commands<'scope>,
    env: PhantomData<&'env mut &'env ()>,
}

impl<'scope> Deref for Scope<'scope, '_> {
    type Target = Commands<'scope>;

    fn deref(&self) -> &Self::Target {
        &self.commands
    }
}

impl Queue {
    /// Lets `body` submit commands that borrow local data, and waits for all of them, also if
    /// `body` fails or panics.
    ///
    /// ```
    /// use cpudev::{Device, Queue};
    ///
    /// let queue = Queue::new(&Device::cpu()?)?;
    /// let (mut ones, mut twos) = (vec![0; 1000], vec![0; 1000]);
    /// queue.scope(|scope| {
    ///     scope.fill(&mut ones, 1)?;
    ///     scope.for_each_chunk(&mut twos[..], 0, |_, chunk| chunk.fill(2))?;
    ///     Ok(())
    /// })?;
    /// assert_eq!(ones[999] + twos[999], 3);
    /// # Ok::<(), cpudev::Error>(())
    /// ```
    ///
    /// # Errors
    /// That of `body`, or else of the first of its commands that failed. `WAIT_FORBIDDEN`, before
    /// `body` runs, inside a closure that the library runs.
    ///
    /// # Panics
    /// Resumes the panic of `body`, or else the first of its commands' that no wait has resumed.
    pub fn scope<'env, T, F>(&self, body: F) -> Result<T>
    where
        F: for<'scope> FnOnce(&'scope Scope<'scope, 'env>) -> Result<T>,
    {
        if !may_wait() {
            let message = "a scope has to wait, so it cannot open inside a kernel or callback";
            return Err(Error::new(Status::WAIT_FORBIDDEN, message));
        }
        let events = Arc::<Mutex<_>>::default();
        // SAFETY: nothing can return or unwind between here and the end of `wait_for_all`.
        let commands =
            unsafe { Commands::new(self.queue.clone(), self.panics.clone(), Some(events.clone())) };
        let scope = Scope { commands, env: PhantomData };
        let outcome = catch_unwind(AssertUnwindSafe(|| body(&scope)));
        let (result, panic) = wait_for_all(&events);

        match (outcome, panic) {
            (Ok(value), None) => value.and_then(|value| result.map(|()| value)),
            (Ok(_), Some(payload)) | (Err(payload), None) => resume_unwind(payload),
            (Err(payload), Some(other)) => {
                discard(other);
                resume_unwind(payload)
            }
        }
    }
}

/// Returns the first failure and the first panic.
///
/// It waits for each event, because finishing a queue can fail before it has waited.
fn wait_for_all(events: &Mutex<Vec<Event>>) -> (Result<()>, Option<Payload>) {
    let (mut result, mut panic) = (Ok(()), None);
    // A command may submit others, but has listed them by the time that it is complete.
    loop {
        let batch = std::mem::take(&mut *lock(events));
        if batch.is_empty() {
            return (result, panic);
        }
        for event in batch {
            result = result.and(event.wait_without_resuming());
            match event.take_panic() {
                Some(later) if panic.is_some() => discard(later),
                first => panic = panic.or(first),
            }
        }
    }
}
