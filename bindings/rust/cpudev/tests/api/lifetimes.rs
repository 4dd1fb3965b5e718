//! Dropping and forgetting what is in flight. AddressSanitizer sees any use of freed memory here.

use crate::{assert_fails, device, panic_of, queue};
use cpudev::*;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant};

pub fn await_sole_owner<T>(shared: &Arc<T>) {
    let deadline = Instant::now() + Duration::from_secs(30);
    while Arc::strong_count(shared) > 1 {
        assert!(Instant::now() < deadline, "the library never dropped its closure");
        sleep(Duration::from_millis(1));
    }
}

fn slowly_fill(_: usize, chunk: &mut [u8]) {
    sleep(Duration::from_millis(5));
    chunk.fill(1);
}

#[test]
fn a_scope_waits_for_a_forgotten_event() -> Result<()> {
    let mut data = vec![0; 64];
    queue().scope(|scope| {
        scope.for_each_chunk(&mut data[..], 32, slowly_fill).map(std::mem::forget)
    })?;
    assert_eq!(data, [1; 64]);
    Ok(())
}

#[test]
fn a_scope_waits_when_its_body_panics_or_fails() {
    let (mut first, mut second) = (vec![0; 64], vec![0; 64]);
    let payload: u8 = panic_of(|| {
        queue().scope::<(), _>(|scope| {
            scope.for_each_chunk(&mut first[..], 32, slowly_fill)?;
            std::panic::panic_any(7_u8)
        })
    });
    let result = queue().scope(|scope| {
        scope.try_call(|| Err("an earlier failure"))?;
        scope.for_each_chunk(&mut second[..], 32, slowly_fill)?;
        scope.copy(&mut [0_u8; 0], &[1])
    });
    assert_fails(result, Status::INVALID_SIZE, "[0, 1]");
    assert_eq!((payload, first, second), (7, vec![1; 64], vec![1; 64]));
}

#[test]
fn a_scope_waits_for_what_its_commands_and_destructors_submit() -> Result<()> {
    struct OnDrop<F: Fn()>(F);
    impl<F: Fn()> Drop for OnDrop<F> {
        fn drop(&mut self) {
            self.0();
        }
    }

    let calls = Box::new(AtomicUsize::new(0));
    let count = || {
        sleep(Duration::from_millis(5));
        calls.fetch_add(1, Relaxed);
    };
    queue().scope(|scope| {
        let submit = move || drop(scope.call(count).unwrap());
        let submits_when_dropped = OnDrop(submit);
        scope.parallel_for(1, 0, move |_| {
            let _ = &submits_when_dropped;
            submit();
        })
    })?;
    assert_eq!(calls.into_inner(), 2);
    Ok(())
}

#[test]
fn owned_data_outlives_every_handle() -> Result<()> {
    for forgets in [false, true] {
        let (gate, visits) = (UserEvent::new()?, Arc::new(AtomicUsize::new(0)));
        let counter = visits.clone();
        let queue = Queue::new(&device().capped(&Default::default())?)?;
        let pending = queue.after([gate.event()]).for_each_chunk_owned(
            vec![1_usize; 999],
            0,
            move |_, chunk| {
                counter.fetch_add(chunk.iter().sum(), Relaxed);
            },
        )?;
        if forgets {
            std::mem::forget(pending);
        } else {
            drop(pending);
        }
        drop(queue);
        gate.complete()?;
        await_sole_owner(&visits);
        assert_eq!(visits.load(Relaxed), 999);
    }
    Ok(())
}

#[test]
fn owned_data_comes_back_only_once_the_command_has_stopped() -> Result<()> {
    let (queue, gate) = (queue(), UserEvent::new()?);
    let mut pending = queue.after([gate.event()]).for_each_chunk_owned(vec![5], 0, slowly_fill)?;
    assert_eq!(pending.try_take(), None);
    gate.signal(Status::SYSTEM, "the disk is gone")?;
    assert_fails(pending.event().wait(), Status::DEPENDENCY_FAILED, "the disk is gone");
    assert_eq!(pending.try_take(), Some(vec![5]));
    Ok(())
}

#[test]
fn a_refused_closure_is_dropped() {
    let shared = Arc::new(());
    let captured = shared.clone();
    let result = queue().for_each_group([1; 4], move |_| drop(captured.clone()));
    assert_fails(result, Status::INVALID_RANGE, "");
    assert_eq!(Arc::strong_count(&shared), 1);
}
