use crate::{assert_fails, device, panic_of, queue};
use cpudev::*;
use std::panic::panic_any;

struct Bomb;

impl Drop for Bomb {
    fn drop(&mut self) {
        panic_any(9_u8);
    }
}

#[test]
fn a_blocking_call_resumes_the_payload() {
    let device = device();
    assert_eq!(panic_of::<u8, _>(|| device.parallel_for(1 << 20, 1, |_| panic_any(1_u8))), 1);
    assert_eq!(panic_of::<u8, _>(|| device.for_each_group([9, 9], |_| panic_any(2_u8))), 2);
}

#[test]
fn the_first_waiter_gets_the_panic_and_later_ones_its_text() -> Result<()> {
    let queue = queue();
    let (first, second) = (queue.call(|| panic!("first"))?, queue.call(|| panic!("second"))?);
    assert_eq!(panic_of::<&str, _>(|| second.wait()), "second");
    assert_fails(second.wait(), Status::KERNEL_FAILED, "panicked: second");
    assert_eq!(panic_of::<&str, _>(|| queue.finish()), "first");
    assert_fails(first.wait(), Status::KERNEL_FAILED, "panicked: first");
    queue.finish()
}

#[test]
fn a_scope_resumes_a_commands_panic() {
    let scope = || queue().scope(|scope| scope.parallel_for(9, 0, |_| panic_any(3_u8)));
    assert_eq!(panic_of::<u8, _>(scope), 3);
}

#[test]
fn a_replay_resumes_a_recorded_commands_panic() -> Result<()> {
    let graph = Graph::new()?;
    graph.recorder(&device(), &Default::default())?.call(|| panic_any(4_u8))?;
    graph.finalize()?;
    assert_eq!(panic_of::<u8, _>(|| queue().replay(&graph)?.wait()), 4);
    Ok(())
}

#[test]
fn destructors_and_callbacks_may_panic() -> Result<()> {
    let (queue, bomb) = (queue(), Bomb);
    let event = queue.parallel_for(1, 0, move |_| {
        let _ = &bomb;
    })?;
    assert_eq!(panic_of::<u8, _>(|| event.wait()), 9);
    event.on_complete(|_| panic_any(5_u8))?;
    assert_eq!(panic_of::<u8, _>(|| event.wait()), 5);
    Ok(())
}

#[test]
fn a_payload_that_nobody_takes_may_panic_when_dropped() -> Result<()> {
    let queue = queue();
    queue.call(|| panic_any(6_u8))?;
    queue.call(|| panic_any(Bomb))?;
    assert_eq!(panic_of::<u8, _>(|| queue.finish()), 6);
    queue.finish()
}
