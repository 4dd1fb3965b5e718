use crate::{assert_fails, panic_of, queue};
use cpudev::*;
use std::future::Future;
use std::pin::Pin;
use std::sync::{mpsc, Arc, Mutex};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

struct Signal(Mutex<mpsc::Sender<()>>);

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        let _ = self.0.lock().unwrap().send(());
    }
}

fn waker() -> (Waker, mpsc::Receiver<()>) {
    let (sender, receiver) = mpsc::channel();
    (Arc::new(Signal(Mutex::new(sender))).into(), receiver)
}

/// An executor that polls only when it is woken.
fn block_on<T>(future: impl Future<Output = T> + Send) -> T {
    let (mut future, (waker, wakes)) = (Box::pin(future), waker());
    loop {
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(output) => return output,
            Poll::Pending => wakes.recv_timeout(Duration::from_secs(30)).expect("never woken"),
        }
    }
}

#[test]
fn no_wake_is_lost() -> Result<()> {
    let queue = queue();
    block_on(async {
        let mut data = vec![0; 100];
        for _ in 0..500 {
            let add = |_, chunk: &mut [u32]| chunk.iter_mut().for_each(|item| *item += 1);
            data = queue.for_each_chunk_owned(data, 0, add)?.await?;
        }
        assert_eq!(data, [500; 100]);
        Ok(())
    })
}

#[test]
fn only_the_latest_waker_is_woken() -> Result<()> {
    let gate = UserEvent::new()?;
    let (mut event, (old, old_wakes), (new, new_wakes)) = (gate.event().clone(), waker(), waker());
    for waker in [&old, &new] {
        assert!(Pin::new(&mut event).poll(&mut Context::from_waker(waker)).is_pending());
    }
    gate.complete()?;
    assert_eq!((old_wakes.try_iter().count(), new_wakes.try_iter().count()), (0, 1));
    block_on(event)
}

#[test]
fn an_event_is_ready_while_its_callbacks_still_run() -> Result<()> {
    let (gate, (sender, receiver)) = (UserEvent::new()?, mpsc::channel());
    let event = gate.event().clone();
    gate.event().on_complete(move |_| sender.send(block_on(event)).unwrap())?;
    gate.complete()?;
    receiver.try_recv().unwrap()
}

#[test]
fn errors_and_panics_reach_the_task() -> Result<()> {
    assert_fails(
        block_on(queue().try_call(|| Err("singular"))?),
        Status::KERNEL_FAILED,
        "singular",
    );
    let event = queue().call(|| panic!("in a task"))?;
    assert_eq!(panic_of::<&str, _>(|| block_on(event)), "in a task");
    Ok(())
}
